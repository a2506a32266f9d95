"""Full-text search. Each table that is searched has the columns claim, cues and context, which hold terms."""

import sqlite3
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple


class Match(NamedTuple):
    row: int
    score: float
    stated: frozenset[str]  # The terms of the claim and its cues.
    context: frozenset[str]


class FullText(NamedTuple):
    db: sqlite3.Connection
    table: str

    def frequency(self, term: str) -> int:
        """How many rows hold the term."""
        query = f"SELECT count(*) FROM {self.table} WHERE {self.table} MATCH ?"
        return int(self.db.execute(query, (f'"{term}"',)).fetchone()[0])

    def best(
        self,
        select: Callable[[str, str, str], sqlite3.Cursor],
        terms: Iterable[str],
        weights: Sequence[float],
        limit: int,
        also: Sequence[int],
    ) -> list[Match]:
        """The best matches for any of the terms by BM25, and the rows `also` however little they match.

        `select` takes the columns, the end of the query and the value of `:terms`, and adds the caller's conditions.
        """
        table, scores = self.table, dict.fromkeys(also, 0.0)
        if expression := " OR ".join(f'"{term}"' for term in terms):
            first = f"{table}.rowid IN ({','.join(map(str, also))}) DESC, " if also else ""
            scores |= select(
                f"{table}.rowid, -bm25({table}, {', '.join(map(str, weights))})",
                f"AND {table} MATCH :terms ORDER BY {first}2 DESC, 1 DESC LIMIT {limit + len(also):d}",
                expression,
            ).fetchall()
        query = f"SELECT claim || ' ' || cues, context FROM {table} WHERE rowid = ?"
        return [
            Match(row, scores[row], frozenset(stated.split()), frozenset(context.split()))
            for row in sorted(scores, key=lambda row: -scores[row])
            for stated, context in self.db.execute(query, (row,))
        ]
