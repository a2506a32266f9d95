"""Questions to the index. It is refreshed from the files when opened, and never holds the only copy of anything."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache
from typing import Any, NamedTuple

from linkgit.errors import LinkError
from linkgit.memory.model import Memory
from linkgit.memory.names import name_of
from linkgit.memory.project import Project
from linkgit.store import database
from linkgit.store.lock import locked
from linkgit.store.workspace import Workspace

# Orders for `Index.memories`.
NEWEST = "changed_at DESC, row DESC"
URGENT = "urgent_from <= :due_on DESC, changed_at, row"
BINDING = f"has_rules DESC, approved DESC, project != '' DESC, memory_type IN ('preference', 'decision') DESC, {NEWEST}"


class Filter(NamedTuple):
    """Which memories a question is about. An empty field lets all through."""

    project: Project = Project()
    served_on: str = ""
    begun_by: str = ""
    lasting_to: str = ""
    due_on: str = ""  # In the inbox on this day.
    urgent_on: str = ""
    memory_type: str = ""
    status: str = ""
    not_status: str = ""
    visibility: str = ""
    tag: str = ""
    admitted: bool = False
    names_code: bool = False
    has_rules: bool = False
    is_constraint: bool = False
    anchored_at: str = ""  # A file's path in its repository.


_CONDITIONS = {
    "served_on": "served_until > :served_on",
    "begun_by": "active_from <= :begun_by",
    "lasting_to": "active_until >= :lasting_to",
    "due_on": "inbox_from <= :due_on",
    "urgent_on": "urgent_from <= :urgent_on",
    **{flag: flag for flag in ("admitted", "names_code", "has_rules", "is_constraint")},
    "anchored_at": "instr(anchor_paths, char(10) || :anchored_at || char(10))",
    "memory_type": "memory_type = :memory_type",
    "visibility": "visibility = :visibility",
    "status": "status = :status",
    "not_status": "status != :not_status",
    "tag": "instr(' ' || tags || ' ', ' ' || :tag || ' ')",
}
EVERYTHING = Filter()


class Match(NamedTuple):
    row: int
    score: float
    stated: frozenset[str]  # The terms of the claim and its cues.
    context: frozenset[str]


class Index:
    def __init__(self, db: sqlite3.Connection, workspace: Workspace) -> None:
        self._db = db
        self.workspace = workspace

    def memories(self, where: Filter = EVERYTHING, *, order: str = NEWEST, limit: int = -1) -> list[Memory]:
        rows = self._select("row", where, f"ORDER BY {order} LIMIT {limit:d}").fetchall()
        return self.load(row for (row,) in rows)

    def load(self, rows: Iterable[int]) -> list[Memory]:
        found = (self._db.execute("SELECT record FROM records WHERE row = ?", (row,)).fetchone() for row in rows)
        return [Memory(*json.loads(record[0])) for record in found if record]

    def count(self, where: Filter = EVERYTHING) -> int:
        return int(self._select("count(*)", where).fetchone()[0])

    def tally(self, column: str, where: Filter) -> Counter[str]:
        return Counter(dict(self._select(f"{column}, count(*)", where, f"AND {column} != '' GROUP BY 1")))

    def having(self, column: str, value: str, *, as_prefix: bool = False) -> list[Memory]:
        """Look memories up by `path`, `id`, `name_key` or `title_key`."""
        last = value + "\U0010ffff" if as_prefix else value
        query = f"SELECT row FROM memories WHERE {column} BETWEEN ? AND ? ORDER BY path LIMIT 50"
        return self.load(row for (row,) in self._db.execute(query, (value, last)).fetchall())

    def paths(self, where: Filter) -> list[str]:
        return [path for (path,) in self._select("path", where)]

    def names(self, where: Filter) -> list[str]:
        return list(map(name_of, self.paths(where)))

    def name_keys(self) -> list[str]:
        return [name for (name,) in self._db.execute("SELECT name_key FROM memories ORDER BY 1")]

    def shared_ids(self) -> list[str]:
        return [key for (key,) in self._db.execute("SELECT id FROM memories GROUP BY id HAVING count(*) > 1")]

    def blobs(self) -> dict[str, str | None]:
        """The git id of every file's content; None for one that could not be read."""
        return dict(self._db.execute("SELECT path, blob FROM files"))

    def content_keys(self, where: Filter) -> dict[int, int]:
        return dict(self._select("row, content_key", where))

    def search(
        self, terms: Iterable[str], where: Filter, weights: Sequence[float], limit: int, also: Sequence[int] = ()
    ) -> list[Match]:
        """The best matches for any of the terms, by BM25 with a weight each for claim, cues and context.

        The rows `also` are among them however little they match.
        """
        scores = dict.fromkeys(also, 0.0)
        if expression := " OR ".join(f'"{term}"' for term in terms):
            order = f"row IN ({','.join(map(str, also))}) DESC, 2 DESC, row DESC LIMIT {limit + len(also):d}"
            scores |= self._select(
                f"row, -bm25(search, {', '.join(map(str, weights))})",
                where,
                f"AND search MATCH :expression ORDER BY {order}",
                source="search CROSS JOIN memories ON row = search.rowid",
                expression=expression,
            ).fetchall()
        query = "SELECT claim || ' ' || cues, context FROM search WHERE rowid = ?"
        return [
            Match(row, scores[row], frozenset(stated.split()), frozenset(context.split()))
            for row in sorted(scores, key=lambda row: -scores[row])
            for stated, context in self._db.execute(query, (row,))
        ]

    def frequency(self, term: str) -> int:
        """How many memories hold the term."""
        return int(self._db.execute("SELECT count(*) FROM search WHERE search MATCH ?", (f'"{term}"',)).fetchone()[0])

    def refresh(self, paths: Iterable[str]) -> None:
        try:
            database.reindex(self._db, self.workspace, paths)
        except sqlite3.DatabaseError:
            self._db.close()
            self._db = database.open_current(self.workspace)

    def pretend(self, memories: Sequence[Memory]) -> None:
        """Answer from now on as if their pages said this. The stored index is left alone."""
        from linkgit.store.indexing import Indexer

        with closing(self._db) as stored:
            self._db = sqlite3.connect(":memory:")
            stored.backup(self._db)
        Indexer(self._db, self.workspace).put(memories)

    @contextmanager
    def closed(self) -> Iterator[None]:
        """For work that deletes the index. It is built again afterwards."""
        self._db.close()
        yield
        self._db = database.open_current(self.workspace)

    def close(self) -> None:
        self._db.close()

    def _select(
        self, columns: str, where: Filter, tail: str = "", *, source: str = "memories", **values: Any
    ) -> sqlite3.Cursor:
        conditions = [condition for field, condition in _CONDITIONS.items() if getattr(where, field)]
        if where.project.name:
            includes = cache(lambda name, marks: where.project.includes(name, marks.split()))
            self._db.create_function("included", 2, includes)
            conditions.append("(project = '' OR included(project, marks))")
        query = f"SELECT {columns} FROM {source} WHERE {' AND '.join(conditions) or 'true'} {tail}"
        return self._db.execute(query, where._asdict() | values)


@contextmanager
def open_index(workspace: Workspace) -> Iterator[Index]:
    try:
        with closing(Index(database.open_current(workspace), workspace)) as index:
            yield index
    except sqlite3.DatabaseError as error:
        database.discard(workspace)
        raise LinkError(f"The index failed ({error}) and was reset; no page is affected.", "Try again.") from None


@contextmanager
def reading(workspace: Workspace) -> Iterator[Index]:
    """Open the workspace to read. This never waits for a writer, but finishes the work of one that was killed."""
    workspace.require()
    if any(workspace.state.glob("*.journal")):
        with suppress(LinkError, OSError, sqlite3.Error), locked(workspace.state / "lock", wait=0):
            from linkgit.store.recovery import recover

            recover(workspace)
    with open_index(workspace) as index:
        yield index
