"""The stored memories that a new claim repeats or contradicts."""

from itertools import accumulate
from typing import NamedTuple

from linkgit.memory import dates, policy
from linkgit.memory.model import Memory
from linkgit.memory.overlap import compare
from linkgit.memory.project import Project
from linkgit.memory.words import terms
from linkgit.recall.evidence import MAX_QUERY_WORDS
from linkgit.store.index import Filter, Index

_CANDIDATES = 20
_FEW = 200
_MOST_SCORED = 10_000


class Overlap(NamedTuple):
    memory: Memory
    reason: str  # `overlap.DUPLICATE`, or why the two conflict.


def overlaps(index: Index, new: Memory, *, apart_from: str = "", among: int = _CANDIDATES) -> list[Overlap]:
    found = (
        Overlap(old, compare(new.text, old.text)) for old in neighbours(index, new)[:among] if old.id != apart_from
    )
    return [overlap for overlap in found if overlap.reason]


def neighbours(index: Index, new: Memory) -> list[Memory]:
    """The most alike of the memories that could be served together with the new one."""
    where = Filter(served_on=dates.today(), project=_project_of(new))
    counts = {term: count for term in dict.fromkeys(terms(new.text)) if (count := index.frequency(term))}
    rarest, half = sorted(counts, key=counts.__getitem__), max(_FEW, index.count() // 2)
    telling = [term for term in rarest if counts[term] <= half] or rarest  # BM25 gives the others no weight.
    # In a large workspace the rarer half will do: a claim that is much alike has one of those.
    affordable = sum(total <= _MOST_SCORED for total in accumulate(map(counts.__getitem__, telling)))
    telling = telling[: max(affordable, len(telling) // 2 + 1)]
    matches = index.search(telling[:MAX_QUERY_WORDS], where, (1, 0, 0), _CANDIDATES)
    found = index.load(match.row for match in matches)
    return [old for old in found if old.id != new.id and not _apply_apart(new, old)]


def _project_of(memory: Memory) -> Project:
    root = next((mark for mark in memory.project_marks if mark.startswith("root-")), "")
    return Project(policy.fence(memory), marks=tuple(memory.project_marks), root_mark=lambda: root)


def _apply_apart(one: Memory, other: Memory) -> bool:
    return bool(one.applies_when and other.applies_when) and one.applies_when != other.applies_when
