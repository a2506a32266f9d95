"""Recall: BM25 and any model find candidates, and how much of the question each one covers sets its confidence."""

import math
from collections.abc import Callable
from typing import NamedTuple

from linkgit.memory.conditions import applicability
from linkgit.memory.model import Memory
from linkgit.recall.evidence import Evidence, Question
from linkgit.recall.factors import Factors, Weigh, by_question
from linkgit.recall.meaning import Meaning, Texts
from linkgit.store.index import Filter, Index

_WEIGHTS = (1.0, 1.0, 0.5)  # Claim, cues, context.
_CANDIDATES = 40
_WIDER = 4  # When time counts too, the best match may be far down by its words.
_RERANKED = 30
_RERANKER = 0.1
_OUT_OF_CONTEXT = 0.4
_STALE = 0.6
_UNAPPROVED = 0.97  # Enough to break a tie, and no more.


class Hit(NamedTuple):
    memory: Memory
    evidence: Evidence
    applicability: str
    factors: Factors

    @property
    def score(self) -> float:
        return math.prod(self.factors.values())

    @property
    def confidence(self) -> str:
        return "weak" if self.applicability == "out_of_context" else self.evidence.confidence


def search(
    index: Index,
    query: str,
    where: Filter,
    *,
    limit: int,
    folder: str = "",
    judge: Callable[[list[Memory]], list[Memory]] = list,
    by_time: Weigh | None = None,
    meaning: Meaning | None = None,
) -> list[Hit]:
    """Any text is a valid query. `judge` gives memories their verdicts, and a stale one ranks lower."""
    question = Question.of(query, index.frequency, index.count())
    count, weigh = max(_CANDIDATES, 2 * limit) * (_WIDER if by_time else 1), by_question(question.text)
    near = question.nearness(meaning, lambda: gists(index, where)) if meaning else None
    matches = index.search(question.terms, where, _WEIGHTS, count, near.nearest(count) if near else ())
    hits = []
    for row, evidence in question.weigh(matches, near).items():
        for memory in index.load([row]):
            fit = applicability(memory.applies_when, project=where.project.name, folder=folder, task=question.text)
            factors = {
                **evidence.factors,
                **weigh(memory),
                **(by_time(memory) if by_time else {}),
                **({"does not apply here": _OUT_OF_CONTEXT} if fit == "out_of_context" else {}),
                **({} if memory.approved else {"is not approved": _UNAPPROVED}),
            }
            hits.append(Hit(memory, evidence, fit, factors))
    hits = _ranked([hit for hit in hits if hit.score])
    return _best(_reranked(hits, question.text, meaning) if meaning else hits, limit, judge)


def gists(index: Index, where: Filter) -> Texts:
    return Texts(
        index.workspace,
        "memories",
        index.content_keys(where),
        lambda row: [(it.gist, it.context) for it in index.load([row])],
    )


def _ranked(hits: list[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: -hit.score)


def _reranked(hits: list[Hit], question: str, meaning: Meaning) -> list[Hit]:
    """Its opinion alone ranks worse than none, so it is one factor among the others."""
    if not (odds := meaning.relevance(question, [hit.memory.gist for hit in hits[:_RERANKED]])):
        return hits
    odds += [min(odds)] * (len(hits) - len(odds))
    factors = [{"reranker": math.exp(_RERANKER * (it - max(odds)))} for it in odds]
    return _ranked([hit._replace(factors=hit.factors | factor) for hit, factor in zip(hits, factors, strict=True)])


def _best(hits: list[Hit], limit: int, judge: Callable[[list[Memory]], list[Memory]]) -> list[Hit]:
    """A verdict can take time, so more hits are judged only while stale ones leave room for them."""
    best: list[Hit] = []
    while hits and (room := limit - sum(hit.score >= hits[0].score for hit in best)) > 0:
        batch, hits = hits[:room], hits[room:]
        for hit, memory in zip(batch, judge([hit.memory for hit in batch]), strict=True):
            stale = {"is stale": _STALE} if memory.code_findings else {}
            best.append(hit._replace(memory=memory, factors=hit.factors | stale))
    return _ranked(best)[:limit]
