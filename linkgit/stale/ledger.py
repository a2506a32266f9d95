"""Verdicts kept from one command to the next, each good for as long as the files that it rests on are unchanged."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from linkgit import __version__
from linkgit.memory.model import Memory
from linkgit.store.checkout import Checkout
from linkgit.store.workspace import Workspace

_FILE_NAME = f"verdicts-{__version__}-3.sqlite"  # Raise the number when a check's answers change.
_SCHEMA = """CREATE TABLE IF NOT EXISTS verdicts (
    checkout TEXT, id TEXT, digest TEXT, is_stale INTEGER, entry TEXT, PRIMARY KEY (id, checkout)) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS stale ON verdicts (id) WHERE is_stale"""


class Entry(NamedTuple):
    verdict: str = ""
    findings: Sequence[str] = ()
    notes: Sequence[str] = ()
    witnesses: Sequence[str] = ()
    stamp: int = 0  # Of the witnesses.
    head: str = ""  # Its stamp, if the verdict rests on history too.
    idle: Sequence[str] = ()  # What the text seemed to name and the repository never had. Searching for it is slow.
    searched_at: str = ""  # HEAD's stamp, if all was searched for then.

    def applied_to(self, memory: Memory) -> Memory:
        return memory._replace(code_verdict=self.verdict, code_findings=self.findings, code_notes=self.notes)


class Ledger:
    """If its file cannot be read or written, it knows nothing, and every verdict is worked out afresh."""

    def __init__(self, workspace: Workspace, checkout: Checkout) -> None:
        self._workspace, self._file, self._checkout = workspace, workspace.cache / _FILE_NAME, checkout
        self._key = json.dumps(str(checkout.top))

    @cached_property
    def _head(self) -> str:
        return self._checkout.head_stamp()

    def entries(self, memories: Iterable[Memory]) -> dict[str, Entry]:
        """By id, whether they still hold or not."""
        query = """SELECT verdicts.id, entry FROM json_each(?2) AS wanted CROSS JOIN verdicts
            ON (checkout, verdicts.id, digest) = (?1, wanted.key, wanted.value)"""
        keys = {memory.id: memory.digest for memory in memories}
        return {key: Entry(*json.loads(entry)) for key, entry in self._select(query, json.dumps(keys))}

    def stale_ids(self) -> list[str]:
        return [key for (key,) in self._select("SELECT id FROM verdicts WHERE checkout = ? AND is_stale")]

    def holds(self, entry: Entry) -> bool:
        is_at_head = not entry.head or entry.head == self._head
        return is_at_head and entry.stamp == self._checkout.stamp(entry.witnesses)

    def keep(self, entries: Iterable[tuple[Memory, Entry]]) -> None:
        rows = [(self._key, it.id, it.digest, bool(entry.findings), json.dumps(entry)) for it, entry in entries]
        try:
            with closing(sqlite3.connect(self._file, timeout=0.2)) as db, db:
                db.executescript(f"PRAGMA synchronous = OFF; {_SCHEMA}")
                db.executemany("REPLACE INTO verdicts VALUES (?, ?, ?, ?, ?)", rows)
        except sqlite3.OperationalError:
            return
        except sqlite3.DatabaseError:
            self._file.unlink(missing_ok=True)
        if not self._workspace.forgotten_ids().isdisjoint(row[1] for row in rows):  # While it was being checked.
            self._file.unlink(missing_ok=True)

    def _select(self, query: str, *values: str) -> list[tuple[str, ...]]:
        return _select(self._file, query, self._key, *values)


def stale_wherever_checked(workspace: Workspace) -> dict[str, Checkout]:
    """The ids that no checkout last found sound, each with one that found it stale."""
    query = """SELECT id, min(checkout) FROM verdicts WHERE id IN (SELECT id FROM verdicts WHERE is_stale)
        GROUP BY id HAVING min(is_stale)"""
    return {key: Checkout(Path(json.loads(top))) for key, top in _select(workspace.cache / _FILE_NAME, query)}


def _select(file: Path, query: str, *values: str) -> list[tuple[str, ...]]:
    if file.exists():
        with suppress(sqlite3.Error), closing(sqlite3.connect(file, timeout=0.2)) as db:
            return db.execute(query, values).fetchall()
    return []
