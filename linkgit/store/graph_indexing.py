"""Turning pages into the rows of the link graph and of the search by section."""

import json
import re
import sqlite3
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from linkgit.memory import linking, policy
from linkgit.memory.linking import PRIORITIES
from linkgit.memory.model import Memory
from linkgit.memory.names import name_of
from linkgit.memory.note import UNREADABLE, Note, Section
from linkgit.memory.page import readable
from linkgit.memory.words import terms
from linkgit.store.graph import ATTACHMENT, MEMORY, candidates
from linkgit.store.layout import ATTACHMENTS, MARKDOWN
from linkgit.store.patterns import scanner
from linkgit.store.vector_cache import content_key
from linkgit.store.workspace import Workspace

if TYPE_CHECKING:
    from linkgit.memory.markup import Link
    from linkgit.memory.note_reading import Parsed

_MAY_HOLD_SECRET = r"(?i)[a-z0-9+/]{14}|pass|pwd|://"
_KEY_BLOCK = re.compile(rb"(?s)-----BEGIN [A-Z0-9 ]*PRIVATE KEY.*?(?:-----END [A-Z0-9 ]*KEY[A-Z ]*-----|\Z)")


class GraphIndexer:
    """Call `finish` after the last page: only then can links be resolved."""

    def __init__(self, db: sqlite3.Connection, workspace: Workspace) -> None:
        self._db, self._workspace = db, workspace
        self._touched_keys: set[str] = set()

    def put(self, path: str, data: bytes | None, memory: Memory | None, failure: str) -> None:
        self._remove(path)
        if memory:
            note = Note(path, memory.title, MEMORY, project=policy.fence(memory), summary=memory.tldr, tags=memory.tags)
            links = self._read(path, data).links if data and (b"[[" in data or b"](" in data) else ()
            self._add(MEMORY, note, links, served_until=policy.served_until(memory))
        elif data is not None and path.lower().endswith(MARKDOWN):
            note, links, sections, _ = self._read(path, data)
            self._add(
                "note", note._replace(type="note") if note.type in (MEMORY, ATTACHMENT) else note, links, sections
            )
        elif data is not None:
            self._add(ATTACHMENT, Note(path, path.rpartition("/")[2], ATTACHMENT))
        elif failure:
            note = Note(path, name_of(path), agent=linking.namespace_of(path), faults=[(UNREADABLE, failure)])
            self._add("note", note, served_until="")

    def finish(self) -> None:
        named = cache(lambda key: candidates(self._db, key))

        @cache
        def target(key: str, written: str, kind: str, folder: str, agent: str) -> int | None:
            return linking.resolve(written, kind == "markdown", f"{folder}/", agent, named(key))

        query = """SELECT links.rowid, key, written, form, path, agent, target FROM links JOIN pages ON source = row
            WHERE key IN (SELECT value FROM json_each(?))"""
        moved = [
            (found, link)
            for link, key, written, kind, path, agent, was in self._db.execute(
                query, (json.dumps([*self._touched_keys]),)
            )
            if (found := target(key, written, kind, path.rpartition("/")[0], agent)) != was
        ]
        self._db.executemany("UPDATE links SET target = ? WHERE rowid = ?", moved)
        self._touched_keys.clear()

    def _read(self, path: str, data: bytes) -> "Parsed":
        """Sections are screened as they are served. Names are not, and a private key may be longer than a section."""
        from linkgit.memory.note_reading import read_note

        data = _KEY_BLOCK.sub(lambda key: b"[redacted-secret]" + b"\n" * key[0].count(b"\n"), data)
        parsed = read_note(path, data)
        if re.search(_MAY_HOLD_SECRET, parsed.names) and (screen := scanner(self._workspace)).find(parsed.names):
            return read_note(path, screen.redact(readable(data)).encode())
        return parsed

    def _remove(self, path: str) -> None:
        for (row,) in self._db.execute("SELECT row FROM pages WHERE path = ?", (path,)).fetchall():
            self._touched_keys.update(
                key for (key,) in self._db.execute("SELECT key FROM names WHERE page = ?", (row,))
            )
            for table in ("passages", "section_texts"):
                self._db.execute(f"DELETE FROM {table} WHERE rowid IN (SELECT id FROM sections WHERE page = ?)", (row,))
            for table, column in (
                ("pages", "row"),
                ("notes", "row"),
                ("names", "page"),
                ("links", "source"),
                ("sections", "page"),
            ):
                self._db.execute(f"DELETE FROM {table} WHERE {column} = ?", (row,))

    def _add(
        self,
        kind: str,
        note: Note,
        links: Sequence["Link"] = (),
        sections: Sequence[Section] = (),
        *,
        served_until: str = policy.NEVER,
    ) -> None:
        columns = (note.path, kind, note.title, note.type, note.agent, note.project, note.maturity, served_until)
        row = self._db.execute(
            "INSERT INTO pages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
            (*columns, bool(note.faults), bool(note.reading_fault), bool(note.cites)),
        ).lastrowid
        self._db.execute("INSERT INTO notes VALUES (?, ?)", (row, json.dumps(note)))
        names = [(note.title, linking.TITLE), *((alias, linking.ALIAS) for alias in note.aliases)]
        names = [(note.title if kind == ATTACHMENT else name_of(note.path), linking.FILE), *names]
        named = [(linking.key_of(name), row, name, how) for name, how in names]
        self._db.executemany("INSERT INTO names VALUES (?, ?, ?, ?)", named)
        linked = [
            (
                row,
                linking.key_of(it.target),
                it.target,
                it.anchor,
                it.kind,
                it.line,
                it.priority,
                PRIORITIES[it.priority],
                _must_lead_somewhere(note, it.target, it.kind),
            )
            for it in links
        ]
        self._db.executemany("INSERT INTO links VALUES (?, NULL, ?, ?, ?, ?, ?, ?, ?, ?)", linked)
        self._touched_keys.update([it[0] for it in named], [it[1] for it in linked])
        about = " ".join(terms(" ".join([note.title, *note.aliases, *note.tags]))) if sections else ""
        for at, (heading, line, text) in enumerate(sections):
            key = content_key(text, f"{note.title} {heading}")
            section = self._db.execute("INSERT INTO sections VALUES (NULL, ?, ?, ?)", (row, key, line)).lastrowid
            self._db.execute("INSERT INTO section_texts VALUES (?, ?, ?)", (section, heading, text))
            cues = " ".join([*terms(heading), "" if at else about])
            self._db.execute(
                "INSERT INTO passages (rowid, claim, cues, context) VALUES (?, ?, ?, ?)",
                (section, " ".join(terms(text)), cues, about if at else ""),
            )


def _must_lead_somewhere(note: Note, target: str, kind: str) -> bool:
    """Quoted sources and memories may point at files that were never in the wiki."""
    if kind != "markdown":
        return not note.raw_hash and target.lower() not in ("index", "log")
    is_for_the_wiki = target.lower().endswith(MARKDOWN + ATTACHMENTS) and "raw/" not in target
    return is_for_the_wiki and not note.raw_hash and note.type != MEMORY
