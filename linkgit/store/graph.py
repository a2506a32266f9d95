"""Questions to the index about pages, their sections and the links between them."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from linkgit.memory import dates
from linkgit.memory.linking import Candidate, key_of, resolve
from linkgit.memory.note import Note, Section
from linkgit.memory.project import Project
from linkgit.store.matching import FullText, Match

MEMORY, ATTACHMENT = "memory", "attachment"
_WEIGHTS = (1.0, 2.0, 0.5)  # The text, its heading, and the page's title for its later sections.
BROKEN = "links.target IS NULL AND must_lead_somewhere"
_IS_NODE = """(kind = 'note' OR kind = 'memory' AND (
    EXISTS (SELECT 1 FROM links WHERE source = row) OR EXISTS (SELECT 1 FROM links WHERE target = row)))"""
_LINKS = "links JOIN pages AS a ON a.row = source LEFT JOIN pages AS b ON b.row = target"


class View(NamedTuple):
    """Which pages a question is about. An empty field lets all through."""

    agent: str = ""  # Its own pages and the shared ones.
    project: str = ""  # Its own, and those of no project.
    type: str = ""
    without: tuple[int, ...] = ()

    def condition(self, page: str) -> str:
        parts = {
            f"{page}.agent IN (:agent, 'shared')": self.agent,
            f"{page}.project IN (:project, '')": self.project,
            f"{page}.type = :type": self.type,
            f"{page}.row NOT IN ({', '.join(map(str, self.without))})": self.without,
            f"{page}.served_until > :today": True,
        }
        return " AND ".join(part for part, is_wanted in parts.items() if is_wanted)


class Edge(NamedTuple):
    source: int
    target: int
    weight: int  # Of all its links together.
    highest: int


class Graph:
    def __init__(self, db: sqlite3.Connection, view: View) -> None:
        self._db, self.view = db, view
        self._a, self._b = view.condition("a"), view.condition("b")
        self.text = FullText(db, "passages")

    def within(self, project: Project) -> "Graph":
        """Without the pages of another repository that has the project's name."""
        rows = self.rows("kind = 'note' AND cites AND project = :name", name=project.name) if project.marks else []
        notes = {row: self.note(row) for row in rows}
        others = tuple(row for row, it in notes.items() if not project.includes(it.project, it.project_marks))
        return Graph(self._db, self.view._replace(without=others))

    def note(self, row: int) -> Note:
        return Note(*json.loads(self._ask("SELECT note FROM notes WHERE row = :row", row=row).fetchone()[0]))

    def rows(self, condition: str = "a.kind = 'note'", **values: Any) -> list[int]:
        query = f"SELECT row FROM pages AS a WHERE {self._a} AND {condition} ORDER BY path"
        return [row for (row,) in self._ask(query, **values)]

    def unreadable(self) -> list[Note]:
        """The notes that were read in part, and those that are in no view because they could not be opened."""
        query = (
            "SELECT row FROM pages WHERE is_unreadable AND (:agent = '' OR agent IN (:agent, 'shared')) ORDER BY path"
        )
        return [self.note(row) for (row,) in self._ask(query).fetchall()]

    def row_of(self, path: str) -> int | None:
        """In view or not."""
        return next((int(row) for (row,) in self._db.execute("SELECT row FROM pages WHERE path = ?", (path,))), None)

    def links_on(self, path: str) -> list[tuple[str, str, str]]:
        """The form, the target as written, and the path that it leads to, if any."""
        query = f"SELECT form, written, coalesce(b.path, '') FROM {_LINKS} WHERE a.path = ?"
        return self._db.execute(query, (path,)).fetchall()

    def candidates(self, name: str) -> list[Candidate]:
        return candidates(self._db, key_of(name))

    def named(self, name: str) -> list[int]:
        """The page that a link would lead to; without an agent, that for each namespace."""
        found = self.candidates(name)
        agents = [self.view.agent] if self.view.agent else sorted({it.agent for it in found})
        rows = (resolve(name.removeprefix("wiki/"), False, "wiki/", agent, found) for agent in agents)
        return [row for row in dict.fromkeys(rows) if row is not None]

    def tally(self, column: str, kind: str = "note") -> dict[str, int]:
        query = f"SELECT {column}, count(*) FROM pages AS a WHERE {self._a} AND kind = :kind GROUP BY 1 ORDER BY 2 DESC"
        return dict(self._ask(query, kind=kind))

    def kinds(self) -> list[tuple[str, str, str]]:
        """Each agent, project and type that occur together."""
        return self._ask(f"SELECT DISTINCT agent, project, type FROM pages WHERE kind != '{ATTACHMENT}'").fetchall()

    def tags(self) -> dict[str, int]:
        query = f"""SELECT tag.value, count(*) FROM pages AS a JOIN notes USING (row), json_each(note, '$[7]') AS tag
            WHERE {self._a} AND kind = 'note' GROUP BY 1 ORDER BY 2 DESC, 1"""
        return dict(self._ask(query))

    def count_links(self, condition: str = "true") -> int:
        return int(self._ask(f"SELECT count(*) FROM {_LINKS} WHERE {self._a} AND {condition}").fetchone()[0])

    def links(
        self, condition: str = "true", *, limit: int = -1, offset: int = 0, **values: Any
    ) -> list[dict[str, Any]]:
        """Each link as it is written. `a` is the page that it is on, and `b` the one that it leads to."""
        found = self._ask(
            f"""SELECT a.path AS source, a.title AS source_title, line, written AS target, anchor, form AS kind,
                coalesce(b.path, '') AS path, coalesce(b.title, '') AS title, priority, weight
            FROM {_LINKS} WHERE {self._a} AND {condition}
            ORDER BY links.source, links.rowid LIMIT {limit:d} OFFSET {offset:d}""",
            **values,
        )
        return [dict(zip((column[0] for column in found.description), row, strict=True)) for row in found]

    def edges(self, condition: str = "true", **values: Any) -> list[Edge]:
        """Between two pages that are both in view, the strongest first."""
        query = f"""SELECT source, target, sum(weight), max(weight) FROM {_LINKS}
            WHERE {self._a} AND {self._b} AND b.kind != '{ATTACHMENT}' AND source != target AND {condition}
            GROUP BY 1, 2 ORDER BY 4 DESC, 3 DESC, 1, 2"""
        return [Edge(*edge) for edge in self._ask(query, **values)]

    def links_to(self, row: int) -> list[Edge]:
        query = f"""SELECT source, target, sum(weight), max(weight) FROM links JOIN pages AS a ON a.row = source
            WHERE target = :row AND source != target AND {self._a} GROUP BY 1 ORDER BY 4 DESC, 3 DESC, path"""
        return [Edge(*edge) for edge in self._ask(query, row=row)]

    def sources_of(self, row: int) -> list[int]:
        """Every page that links to one, in view or not."""
        return [source for (source,) in self._db.execute("SELECT DISTINCT source FROM links WHERE target = ?", (row,))]

    def count_nodes(self) -> int:
        return int(self._ask(f"SELECT count(*) FROM pages AS a WHERE {self._a} AND {_IS_NODE}").fetchone()[0])

    def edges_at(self, rows: Iterable[int], *, both_ends: bool = False) -> list[Edge]:
        among = "IN (SELECT value FROM json_each(:rows))"
        return self.edges(f"(source {among} {'AND +' if both_ends else 'OR'} target {among})", rows=json.dumps([*rows]))

    def hubs(self, limit: int) -> list[int]:
        """The notes, and the memories that have links, the most linked first."""
        degree = "(SELECT count(*) FROM links WHERE source = row) + (SELECT count(*) FROM links WHERE target = row)"
        query = (
            f"SELECT row FROM pages AS a WHERE {self._a} AND {_IS_NODE} ORDER BY {degree} DESC, path LIMIT {limit:d}"
        )
        return [row for (row,) in self._ask(query)]

    def orphans(self) -> list[int]:
        joined = "SELECT 1 FROM links JOIN pages AS b ON b.row = {1} WHERE {0} = a.row AND source != target AND "
        ways = (
            joined.format(*ends) + f"{self._b} AND b.kind != '{ATTACHMENT}'"
            for ends in (("source", "target"), ("target", "source"))
        )
        return self.rows("a.kind = 'note' AND " + " AND ".join(f"NOT EXISTS ({way})" for way in ways))

    def count_sections(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM sections").fetchone()[0])

    def content_keys(self) -> dict[int, int]:
        return dict(self._ask(f"SELECT id, content_key FROM sections JOIN pages AS a ON a.row = page WHERE {self._a}"))

    def section(self, section: int) -> list[tuple[int, Section]]:
        """With its page's row; nothing if it has gone meanwhile."""
        query = "SELECT page, heading, line, text FROM sections JOIN section_texts USING (id) WHERE id = ?"
        return [(row, Section(*rest)) for row, *rest in self._db.execute(query, (section,))]

    def search(self, terms: Iterable[str], limit: int, also: Sequence[int] = ()) -> list[Match]:
        source = "passages CROSS JOIN sections ON id = passages.rowid CROSS JOIN pages AS a ON a.row = page"
        narrowed = f"{source} WHERE {self._a}" if any(self.view) else "passages WHERE true"

        def select(columns: str, tail: str, expression: str) -> sqlite3.Cursor:
            return self._ask(f"SELECT {columns} FROM {narrowed} {tail}", terms=expression)

        return self.text.best(select, terms, _WEIGHTS, limit, also)

    def secrets(self) -> dict[str, str | None]:
        """For each note that holds a secret, its kinds; None for one that has not been scanned yet."""
        query = f"SELECT path, secrets FROM pages AS a WHERE {self._a} AND kind = 'note' AND secrets IS NOT ''"
        return dict(self._ask(query))

    def note_secrets(self, found: Iterable[tuple[str, str, str | None]]) -> None:
        """Keep the kinds of secret found at each path, if the file still has that blob."""
        query = "UPDATE pages SET secrets = ?1 WHERE path = ?2 AND ?3 = (SELECT blob FROM files WHERE path = ?2)"
        with suppress(sqlite3.OperationalError), self._db:
            self._db.executemany(query, found)

    def _ask(self, query: str, **values: Any) -> sqlite3.Cursor:
        return self._db.execute(query, self.view._asdict() | {"today": dates.today()} | values)


def candidates(db: sqlite3.Connection, key: str) -> list[Candidate]:
    query = "SELECT row, path, agent, name, how FROM names JOIN pages ON page = row WHERE key = ?"
    return [Candidate(*found) for found in db.execute(query, (key,))]
