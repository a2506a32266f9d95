"""Lexical recall: BM25 finds candidates, and how much of the question each one covers sets its confidence."""

import math
from collections.abc import Callable
from typing import NamedTuple

from linkgit.memory.conditions import applicability
from linkgit.memory.model import Memory
from linkgit.memory.words import Word, words
from linkgit.store.index import Filter, Index, Match

MAX_QUERY_CHARS = 20_000
MAX_QUERY_WORDS = 48
_WEIGHTS = (1.0, 1.0, 0.4)  # Claim, cues, context.
_CANDIDATES = 40
# Stems that turn up in any question, so that sharing one says little.
_VAGUE = frozenset("call use get make go work need want thing way set handl know like say take put look happen".split())
_STRONG, _MODERATE = 0.7, 0.4
_OUT_OF_CONTEXT = 0.4
_STALE = 0.6
_UNAPPROVED = 0.97  # Enough to break a tie, and no more.


class Hit(NamedTuple):
    memory: Memory
    score: float
    coverage: float  # The share of the question's words that the memory holds, rarer words counting more.
    applicability: str

    @property
    def confidence(self) -> str:
        if self.coverage < _MODERATE or self.applicability == "out_of_context":
            return "weak"
        return "strong" if self.coverage >= _STRONG else "moderate"


def search(
    index: Index,
    query: str,
    where: Filter,
    *,
    limit: int,
    folder: str = "",
    judge: Callable[[list[Memory]], list[Memory]] = list,
) -> list[Hit]:
    """Any text is a valid query. `judge` gives memories their verdicts, and a stale one ranks lower."""
    query = query[:MAX_QUERY_CHARS]
    asked = _weighted_words(index, query)
    terms = dict.fromkeys(term for word in asked for term in (word.stem, *word.parts))
    matches = index.search(terms, where, _WEIGHTS, max(_CANDIDATES, 2 * limit))
    hits = []
    for match in matches:
        for memory in index.load([match.row]):
            coverage = _coverage(asked, match)
            fit = applicability(memory.applies_when, project=where.project.name, folder=folder, task=query)
            score = match.score / matches[0].score * (1 + coverage) / 2
            score *= (_OUT_OF_CONTEXT if fit == "out_of_context" else 1) * (1 if memory.approved else _UNAPPROVED)
            hits.append(Hit(memory, score, coverage, fit))
    return _best(sorted(hits, key=lambda hit: -hit.score), limit, judge)


def _best(hits: list[Hit], limit: int, judge: Callable[[list[Memory]], list[Memory]]) -> list[Hit]:
    """A verdict can take time, so more hits are judged only while stale ones leave room for them."""
    best: list[Hit] = []
    while hits and (room := limit - sum(hit.score >= hits[0].score for hit in best)) > 0:
        batch, hits = hits[:room], hits[room:]
        for hit, memory in zip(batch, judge([hit.memory for hit in batch]), strict=True):
            best.append(hit._replace(memory=memory, score=hit.score * (_STALE if memory.code_findings else 1)))
    return sorted(best, key=lambda hit: -hit.score)[:limit]


def _weighted_words(index: Index, query: str) -> dict[Word, float]:
    """The words to search for, weighted by rarity. Stop words count only in a query that has nothing else."""
    found = words(query)
    distinct = {word.stem: word for word in [word for word in found if not word.is_stop] or found}
    counts = {word: index.frequency(word.stem) for word in distinct.values()}
    total = index.count()
    # The floor keeps weights level in a small workspace, where being in one memory or none says little.
    weights = {word: math.log(2 + (total + 1) / (count + 2)) for word, count in counts.items()}
    weights = {word: weight / 3 if word.stem in _VAGUE else weight for word, weight in weights.items()}
    telling = sorted(weights, key=lambda word: (not counts[word], -weights[word]))[:MAX_QUERY_WORDS]
    return {word: weights[word] for word in telling}


def _coverage(asked: dict[Word, float], match: Match) -> float:
    def held(term: str) -> float:
        return 1.0 if term in match.stated else 0.5 if term in match.context else 0.0

    def share(word: Word) -> float:
        return max(held(word.stem), sum(map(held, word.parts)) / max(1, len(word.parts)))

    return sum(weight * share(word) for word, weight in asked.items()) / sum(asked.values())
