"""Turning changed files into rows of the index."""

import json
import sqlite3
import time
from collections.abc import Iterable
from functools import cached_property

from linkgit.memory import policy
from linkgit.memory.abbreviations import other_spellings
from linkgit.memory.anchors import may_name_code, read_anchors
from linkgit.memory.constraints import is_constraint
from linkgit.memory.model import Memory
from linkgit.memory.names import fold, slug
from linkgit.memory.reading import own_id, read_memory, unreadable
from linkgit.memory.screening import screened
from linkgit.memory.secrets import Scanner
from linkgit.memory.words import terms
from linkgit.store.approved_rules import ApprovedRules
from linkgit.store.files import blob_id, read_file
from linkgit.store.graph_indexing import GraphIndexer
from linkgit.store.layout import is_committed, is_in_graph, is_memory
from linkgit.store.patterns import scanner
from linkgit.store.scan import spelled_out, stamp_of
from linkgit.store.spelling import Files
from linkgit.store.vector_cache import content_key
from linkgit.store.workspace import Workspace

_SAVE_EVERY = 4000


class Indexer:
    def __init__(self, db: sqlite3.Connection, workspace: Workspace) -> None:
        self._db = db
        self._workspace = workspace
        self._trust_link = not workspace.is_adopted()
        self._files = Files(workspace.root)
        self._rules = ApprovedRules(workspace)
        self._graph = GraphIndexer(db, workspace)

    @cached_property
    def _scanner(self) -> Scanner:
        return scanner(self._workspace)

    def update(self, paths: Iterable[str]) -> None:
        for done, path in enumerate(self._workspace.counting("Indexing", list(paths)), 1):
            self._update(path)
            if done % _SAVE_EVERY == 0:  # So that a hook which runs out of time has not worked for nothing.
                self._graph.finish()
                self._db.commit()
                self._db.execute("BEGIN IMMEDIATE")
        self._graph.finish()

    def put(self, memories: Iterable[Memory]) -> None:
        for memory in memories:
            self._remove(memory.path)
            self._add(memory)

    def _update(self, found_at: str) -> None:
        file, path = self._workspace.root / found_at, spelled_out(found_at)
        stamp = None if self._files.has_namesake(found_at) else stamp_of(file)
        data, failure = None, ""
        try:
            if stamp is not None and _may_change_unseen(file.lstat().st_ctime_ns):
                stamp = 0  # Matches no file, so the next read looks again.
            if stamp is not None and path != found_at:
                raise OSError(0, "its name is not UTF-8, so rename it")
            data = None if stamp is None else read_file(file)
        except OSError as error:
            failure = f"The file was not read: {error.strerror}."
        blob = blob_id(data)
        is_unchanged = self._db.execute("SELECT 1 FROM files WHERE path = ? AND blob = ?", (path, blob)).fetchone()
        if stamp is None:
            self._db.execute("DELETE FROM files WHERE path = ?", (path,))
        else:
            self._db.execute("REPLACE INTO files VALUES (?, ?, ?)", (path, stamp, blob))
        if is_unchanged:
            return
        memory = None
        if is_memory(path):
            self._remove(path)
            memory = self._read(path, data) if data is not None else unreadable(path, failure) if failure else None
            if memory:
                self._add(memory)
        is_linked_folder = path.startswith("wiki/") and not is_committed(path)  # A scan lists no other such path.
        if is_in_graph(path) or is_linked_folder:
            self._graph.put(path, data, memory, failure)

    def _read(self, path: str, data: bytes) -> Memory:
        memory = read_memory(path, data, trust_link=self._trust_link)
        if not memory.approved:
            memory = self._rules.applied_to(memory, has_id=bool(own_id(data)))
        return screened(memory, self._scanner)

    def _remove(self, path: str) -> None:
        for (row,) in self._db.execute("SELECT row FROM memories WHERE path = ?", (path,)).fetchall():
            for table in ("memories", "records", "search"):
                self._db.execute(f"DELETE FROM {table} WHERE rowid = ?", (row,))

    def _add(self, memory: Memory) -> None:
        columns = (
            *(memory.path, memory.id, slug(memory.name), fold(memory.title)),
            *(memory.memory_type, memory.scope, memory.visibility, memory.status),
            *(policy.fence(memory), " ".join(memory.project_marks), " ".join(memory.tags)),
            *(policy.served_until(memory), *policy.active_span(memory)),
            *(
                policy.inbox_from(memory, "high", "medium"),
                policy.inbox_from(memory, "high"),
                policy.is_admitted(memory),
            ),
            *(memory.updated_at or memory.date_captured, memory.approved, bool(memory.rules_in_force)),
            *(
                may_name_code(memory),
                is_constraint(memory),
                bool(memory.disputed or memory.contradicts),
                *((memory.review_after or policy.NEVER, memory.reviewed_at) if memory.approved else (policy.NEVER, "")),
                "".join(f"\n{it.path}\n" for it in read_anchors(memory.anchors)),
                content_key(memory.gist, memory.context),
            ),
        )
        row = self._db.execute(f"INSERT INTO memories VALUES (NULL{', ?' * len(columns)})", columns).lastrowid
        self._db.execute("INSERT INTO records VALUES (?, ?)", (row, json.dumps(memory)))
        self._db.execute("INSERT INTO search (rowid, claim, cues, context) VALUES (?, ?, ?, ?)", (row, *_terms(memory)))


def _terms(memory: Memory) -> list[str]:
    """The search columns: the claim, the cues that its author added for finding it, and its context."""
    claim = terms(memory.text)
    tags = [tag for tag in memory.tags if tag not in ("memory", memory.memory_type)]
    title = memory.title.rpartition(" ")[0] if memory.title.endswith("...") else memory.title
    said, asked_as = set(claim), ["decide", "decision"] if memory.memory_type == "decision" else []
    cues = terms(memory.trigger) + [term for term in terms(" ".join([title, *tags, *asked_as])) if term not in said]
    cues += other_spellings([*claim, *cues])
    return [" ".join(column) for column in (claim, cues, terms(memory.context))]


def _may_change_unseen(changed_ns: int) -> bool:
    """Whether a second edit could still land in the same tick of a file system that counts whole seconds."""
    return changed_ns % 10_000_000 == 0 and abs(time.time_ns() - changed_ns) < 2_000_000_000
