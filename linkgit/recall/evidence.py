"""How well a text answers a question, by the words that they share and, with a model, by their meaning."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from linkgit.memory.words import Word, words
from linkgit.recall.meaning import Meaning, Nearness, Texts
from linkgit.store.matching import Match

MAX_QUERY_CHARS = 20_000
MAX_QUERY_WORDS = 48
# Stems that turn up in any question, so that sharing one says little.
_VAGUE = frozenset("call use get make go work need want thing way set handl know like say take put look happen".split())
_STRONG = 0.75
_NEAR = 0.3
_LEAST_NEAR = 0.15  # Below this, meaning is no reason to list a text.


class _Tier(NamedTuple):
    weight: float  # Of meaning against words, in ranking.
    trust: float  # Its share in confidence.
    enough: float  # For a moderate match.
    ceiling: float = math.inf  # A table of words can tell the topic, but hardly which text on it is the answer.


_TIERS = {"": _Tier(0, 0, 0.55), "fast": _Tier(0.08, 0.33, 0.55, 1.5), "quality": _Tier(0.14, 0.7, 0.5)}


class Evidence(NamedTuple):
    factors: dict[str, float]
    held: dict[str, float]  # For each word of the question: 1, less if only in part or in the context, or 0.
    coverage: float  # The share of the question's words that the text holds, rarer words counting more.
    nearness: float = 0.0
    tier: str = ""

    @property
    def match(self) -> str:
        return "semantic" if not self.coverage else "hybrid" if self.nearness >= _NEAR else "lexical"

    @property
    def confidence(self) -> str:
        """Meaning alone never makes a match strong."""
        if self.coverage >= _STRONG:
            return "strong"
        tier = _TIERS[self.tier]
        return "moderate" if self.coverage + tier.trust * (self.nearness - self.coverage) >= tier.enough else "weak"


class Question(NamedTuple):
    text: str
    weights: dict[Word, float]  # The words to search for, by rarity.

    @classmethod
    def of(cls, text: str, frequency: Callable[[str], int], total: int) -> "Question":
        """Stop words count only in a question that has nothing else."""
        text = text[:MAX_QUERY_CHARS].encode(errors="replace").decode()
        found = words(text)
        distinct = {word.stem: word for word in [word for word in found if not word.is_stop] or found}
        counts = {word: frequency(word.stem) for word in distinct.values()}
        # The floor keeps weights level in a small workspace, where being in one text or none says little.
        weights = {word: math.log(2 + (total + 1) / (count + 2)) for word, count in counts.items()}
        weights = {word: weight / 3 if word.stem in _VAGUE else weight for word, weight in weights.items()}
        telling = sorted(weights, key=lambda word: (not counts[word], -weights[word]))[:MAX_QUERY_WORDS]
        return cls(text, {word: weights[word] for word in telling})

    @property
    def terms(self) -> list[str]:
        return list(dict.fromkeys(term for word in self.weights for term in (word.stem, *word.parts)))

    def nearness(self, meaning: Meaning, texts: Callable[[], Texts]) -> Nearness | None:
        if not meaning.encoders or not self.weights:
            return None
        return meaning.nearness(texts(), self.text, {word.written: weight for word, weight in self.weights.items()})

    def weigh(self, matches: Sequence[Match], near: Nearness | None) -> dict[int, Evidence]:
        """For each row. The less of the question any text holds, the more meaning counts."""
        best = max((match.score for match in matches), default=0) or 1
        found = {match.row: self._by_words(match, best) for match in matches}
        if not near:
            return found
        tier, most_covered = _TIERS[near.tier], max((evidence.coverage for evidence in found.values()), default=0)
        for row, by_words in found.items():
            standing = near.standing(row)
            standing -= max(0, standing - tier.ceiling) * (1 - (1 - most_covered) ** 2)
            score = most_covered * math.prod(by_words.factors.values()) + tier.weight * standing
            factors = {"words and meaning": max(score, 1e-3 * math.exp(score))}
            found[row] = by_words._replace(factors=factors, nearness=near.by_row.get(row, 0), tier=near.tier)
        return {row: it for row, it in found.items() if it.coverage or it.nearness >= _LEAST_NEAR}

    def _by_words(self, match: Match, best: float) -> Evidence:
        held = {word: _share_held(word, match) for word in self.weights}
        coverage = sum(weight * held[word] for word, weight in self.weights.items()) / sum(self.weights.values())
        factors = {"words": match.score / best, "coverage": (1 + coverage) / 2}
        return Evidence(factors, {word.written: share for word, share in held.items()}, coverage)


def _share_held(word: Word, match: Match) -> float:
    def held(term: str) -> float:
        return 1.0 if term in match.stated else 0.5 if term in match.context else 0.0

    return max(held(word.stem), sum(map(held, word.parts)) / max(1, len(word.parts)))
