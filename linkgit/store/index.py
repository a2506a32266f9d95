"""Questions to the index. It is refreshed from the files when opened, and never holds the only copy of anything."""

import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from linkgit.errors import LinkError
from linkgit.memory.model import Memory
from linkgit.memory.names import name_of
from linkgit.memory.project import Project
from linkgit.store import database
from linkgit.store.layout import CONVERSATIONS
from linkgit.store.lock import locked
from linkgit.store.matching import FullText, Match
from linkgit.store.scan import stamp_of
from linkgit.store.workspace import Workspace

if TYPE_CHECKING:
    from linkgit.store.graph import Graph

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
    lasting_past: str = ""
    begun_since: str = ""
    approved_since: str = ""
    review_by: str = ""  # Approved, and to be reviewed again by this day.
    review_after: str = ""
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
    is_disputed: bool = False
    anchored_at: str = ""  # A file's path in its repository.


_CONDITIONS = {
    "served_on": "served_until > :served_on",
    "begun_by": "active_from <= :begun_by",
    "lasting_to": "active_until >= :lasting_to",
    "lasting_past": "active_until > :lasting_past",
    "begun_since": "active_from >= :begun_since",
    "approved_since": "reviewed_at >= :approved_since",
    "review_by": "review_after <= :review_by",
    "review_after": "review_after > :review_after",
    "due_on": "inbox_from <= :due_on",
    "urgent_on": "urgent_from <= :urgent_on",
    **{flag: flag for flag in ("admitted", "names_code", "has_rules", "is_constraint", "is_disputed")},
    "anchored_at": "instr(anchor_paths, char(10) || :anchored_at || char(10))",
    "memory_type": "memory_type = :memory_type",
    "visibility": "visibility = :visibility",
    "status": "status = :status",
    "not_status": "status != :not_status",
    "tag": "instr(' ' || tags || ' ', ' ' || :tag || ' ')",
}
EVERYTHING = Filter()


class Index:
    def __init__(self, db: sqlite3.Connection, workspace: Workspace) -> None:
        self._db = db
        self.workspace = workspace

    def memories(
        self, where: Filter = EVERYTHING, *, order: str = NEWEST, limit: int = -1, offset: int = 0
    ) -> list[Memory]:
        rows = self._select("row", where, f"ORDER BY {order} LIMIT {limit:d} OFFSET {offset:d}").fetchall()
        return self.load(row for (row,) in rows)

    def load(self, rows: Iterable[int]) -> list[Memory]:
        query = "SELECT record FROM json_each(?) AS wanted CROSS JOIN records ON row = wanted.value"
        return [Memory(*json.loads(record)) for (record,) in self._db.execute(query, (json.dumps([*rows]),))]

    def matching(self, where: Filter, is_wanted: Callable[[str, list[str]], bool]) -> list[Memory]:
        """Those that are wanted for their text or their anchors' paths. No other is loaded."""
        columns = f"row, json_extract(record, '$[{Memory._fields.index('text')}]'), anchor_paths"
        found = self._select(columns, where, f"ORDER BY {NEWEST}", source="memories JOIN records USING (row)")
        return self.load([row for row, text, paths in found if is_wanted(text, list(filter(None, paths.split("\n"))))])

    def count(self, where: Filter = EVERYTHING) -> int:
        return int(self._select("count(*)", where).fetchone()[0])

    def tally(self, column: str, where: Filter) -> Counter[str]:
        return Counter(dict(self._select(f"{column}, count(*)", where, f"AND {column} != '' GROUP BY 1")))

    def having(self, column: str, value: str, *, as_prefix: bool = False) -> list[Memory]:
        """Look memories up by `path`, `id`, `name_key` or `title_key`."""
        last = value + "\U0010ffff" if as_prefix else value
        query = f"SELECT row FROM memories WHERE {column} BETWEEN ? AND ? ORDER BY path LIMIT 50"
        return self.load(row for (row,) in self._db.execute(query, (value, last)).fetchall())

    def mentioning(self, name: str) -> list[Memory]:
        """Those with a field that holds just this."""
        rows = self._db.execute("SELECT row FROM records WHERE instr(record, ?)", (json.dumps(name),)).fetchall()
        return self.load(row for (row,) in rows)

    def successors(self) -> list[Memory]:
        """Those that supersede another."""
        query = f"SELECT row FROM records WHERE json_extract(record, '$[{Memory._fields.index('supersedes')}]') != ''"
        return self.load(row for (row,) in self._db.execute(query).fetchall())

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

    def unread_paths(self) -> list[str]:
        return [path for (path,) in self._db.execute("SELECT path FROM files WHERE blob IS NULL")]

    def content_keys(self, where: Filter) -> dict[int, int]:
        return dict(self._select("row, content_key", where))

    def search(
        self, terms: Iterable[str], where: Filter, weights: Sequence[float], limit: int, also: Sequence[int] = ()
    ) -> list[Match]:
        """`weights` are for the claim, the cues and the context."""

        def select(columns: str, tail: str, expression: str) -> sqlite3.Cursor:
            source = "search CROSS JOIN memories ON row = search.rowid"
            return self._select(columns, where, tail, source=source, terms=expression)

        return FullText(self._db, "search").best(select, terms, weights, limit, also)

    def frequency(self, term: str) -> int:
        return FullText(self._db, "search").frequency(term)

    def has_sections(self) -> bool:
        return bool(self._db.execute("SELECT 1 FROM sections LIMIT 1").fetchone())

    def graph(self, agent: str = "", project: str = "", page_type: str = "") -> "Graph":
        from linkgit.store.graph import Graph, View

        return Graph(self._db, View(agent, project, page_type))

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
        """For work that replaces the index."""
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
def open_index(workspace: Workspace, name: str = database.FILE_NAME) -> Iterator[Index]:
    try:
        with closing(Index(database.open_current(workspace, name), workspace)) as index:
            yield index
    except sqlite3.DatabaseError as error:
        database.discard(workspace)
        raise LinkError(f"The index failed ({error}) and was reset; no page is affected.", "Try again.") from None


@contextmanager
def reading(workspace: Workspace) -> Iterator[Index]:
    """Open the workspace to read. This never waits for a writer, but finishes the work of one that was killed."""
    workspace.require()
    if any(workspace.state.glob("*.journal")):
        with suppress(LinkError, OSError, sqlite3.Error), locked(workspace.lock, wait=0):
            from linkgit.store.recovery import recover

            recover(workspace)
    with workspace.caching(), open_index(workspace) as index:
        yield index


@contextmanager
def reading_as_it_is(workspace: Workspace) -> Iterator[Index | None]:
    """Without a look at the files, so it may lack their latest edits. Raises sqlite3.Error if there is no index."""
    with closing(sqlite3.connect(f"{(workspace.cache / database.FILE_NAME).as_uri()}?mode=rw", uri=True)) as db:
        yield Index(db, workspace) if database.was_in_step(db, workspace) else None


@contextmanager
def reading_conversations(workspace: Workspace) -> Iterator[Index]:
    """They have an index of their own, so that no other read has to look at their files."""
    workspace.require()
    files = (workspace.root / CONVERSATIONS).glob("*.md")
    stamps = {CONVERSATIONS + file.name: stamp_of(file) or 0 for file in files}
    with open_index(workspace._replace(watched_stamps=lambda: stamps), database.CONVERSATIONS_FILE) as index:
        yield index
