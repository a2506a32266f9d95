"""Lexical recall: BM25 finds candidates, and how much of the question each one covers sets its confidence."""

import math
from collections.abc import Callable
from typing import NamedTuple

from linkgit.memory.conditions import applicability
from linkgit.memory.model import Memory
from linkgit.memory.words import Word, words
from linkgit.recall.factors import Factors, Weigh, by_question
from linkgit.store.index import Filter, Index, Match

MAX_QUERY_CHARS = 20_000
MAX_QUERY_WORDS = 48
_WEIGHTS = (1.0, 1.0, 0.5)  # Claim, cues, context.
_CANDIDATES = 40
_WIDER = 4  # When time counts too, the best match may be far down by its words.
# Stems that turn up in any question, so that sharing one says little.
_VAGUE = frozenset("call use get make go work need want thing way set handl know like say take put look happen".split())
_STRONG, _MODERATE = 0.7, 0.4
_OUT_OF_CONTEXT = 0.4
_STALE = 0.6
_UNAPPROVED = 0.97  # Enough to break a tie, and no more.


class Hit(NamedTuple):
    memory: Memory
    coverage: float  # The share of the question's words that the memory holds, rarer words counting more.
    applicability: str
    factors: Factors
    held: dict[str, float]  # For each word of the question: 1, less if only in part or in the context, or 0.

    @property
    def score(self) -> float:
        return math.prod(self.factors.values())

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
    by_time: Weigh | None = None,
) -> list[Hit]:
    """Any text is a valid query. `judge` gives memories their verdicts, and a stale one ranks lower."""
    query = query[:MAX_QUERY_CHARS]
    asked, weigh = _weighted_words(index, query), by_question(query)
    terms = dict.fromkeys(term for word in asked for term in (word.stem, *word.parts))
    matches = index.search(terms, where, _WEIGHTS, max(_CANDIDATES, 2 * limit) * (_WIDER if by_time else 1))
    hits = []
    for match in matches:
        for memory in index.load([match.row]):
            held = {word: _share_held(word, match) for word in asked}
            coverage = sum(weight * held[word] for word, weight in asked.items()) / sum(asked.values())
            fit = applicability(memory.applies_when, project=where.project.name, folder=folder, task=query)
            factors = {
                "words": match.score / matches[0].score,
                "coverage": (1 + coverage) / 2,
                **weigh(memory),
                **(by_time(memory) if by_time else {}),
                **({"does not apply here": _OUT_OF_CONTEXT} if fit == "out_of_context" else {}),
                **({} if memory.approved else {"is not approved": _UNAPPROVED}),
            }
            hits.append(Hit(memory, coverage, fit, factors, {word.written: share for word, share in held.items()}))
    return _best(sorted((hit for hit in hits if hit.score), key=lambda hit: -hit.score), limit, judge)


def _best(hits: list[Hit], limit: int, judge: Callable[[list[Memory]], list[Memory]]) -> list[Hit]:
    """A verdict can take time, so more hits are judged only while stale ones leave room for them."""
    best: list[Hit] = []
    while hits and (room := limit - sum(hit.score >= hits[0].score for hit in best)) > 0:
        batch, hits = hits[:room], hits[room:]
        for hit, memory in zip(batch, judge([hit.memory for hit in batch]), strict=True):
            stale = {"is stale": _STALE} if memory.code_findings else {}
            best.append(hit._replace(memory=memory, factors=hit.factors | stale))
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


def _share_held(word: Word, match: Match) -> float:
    def held(term: str) -> float:
        return 1.0 if term in match.stated else 0.5 if term in match.context else 0.0

    return max(held(word.stem), sum(map(held, word.parts)) / max(1, len(word.parts)))
