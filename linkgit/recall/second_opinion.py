"""What the optional contradiction model makes of a memory that has been saved. It never refuses anything."""

from collections.abc import Sequence

from linkgit.memory.model import Memory
from linkgit.memory.words import significant
from linkgit.semantic import loading
from linkgit.semantic.shelf import Model

THRESHOLD = 0.9
_MOST_COMPARED = 5
_SAME_SUBJECT = 0.5  # Such a model calls any two sentences about different things a contradiction.


def likely_contradictions(model: Model, new: Memory, neighbours: Sequence[Memory]) -> list[tuple[Memory, float]]:
    ours = set(significant(new.text))
    alike = [old for old in neighbours if _share(ours, set(significant(old.text))) >= _SAME_SUBJECT]
    with loading.using(model):
        chances = [(old, _chance(model, new.gist, old.gist)) for old in alike[:_MOST_COMPARED]]
    return [(old, chance) for old, chance in chances if chance >= THRESHOLD]


def _share(ours: set[str], theirs: set[str]) -> float:
    return len(ours & theirs) / max(1, min(len(ours), len(theirs)))


def _chance(model: Model, one: str, other: str) -> float:
    network = loading.cross_encoder(model.folder)
    return min(network.contradiction(one, other), network.contradiction(other, one))
