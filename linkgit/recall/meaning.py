"""How near texts are to a question in meaning, by the best model that is installed and works."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from linkgit.semantic import loading, vectors
from linkgit.semantic.shelf import Model, in_use
from linkgit.store.vector_cache import VectorCache
from linkgit.store.workspace import Workspace

_CATCH_UP_SECONDS = 1.0  # What is still without a vector then is found by its words, until the next search.
_CONTEXT = 0.7
_USUAL_SPREAD, _USUAL_SPREAD_WEIGHT = 0.1, 10  # A few texts say little about how much nearness varies.


class Texts(NamedTuple):
    """What can be searched, by its rows in the index."""

    workspace: Workspace
    kind: str
    keys: Mapping[int, int]  # Of each row's content.
    read: Callable[[int], list[tuple[str, str]]]  # A row's text and its context, unless the row is gone.


class Nearness(NamedTuple):
    by_row: dict[int, float]  # 0 for unrelated texts, 1 for the same.
    mean: float
    spread: float
    tier: str

    def standing(self, row: int) -> float:
        """By how many standard deviations the row is nearer than the average one."""
        return (self.by_row.get(row, self.mean) - self.mean) / self.spread

    def nearest(self, count: int) -> list[int]:
        return sorted(self.by_row, key=self.by_row.__getitem__, reverse=True)[:count]


class Meaning:
    def __init__(self) -> None:
        self.encoders = [model for model in map(in_use, ("quality", "fast")) if model]
        self.reranker = in_use("rerank")
        self.warnings: list[str] = []

    def nearness(self, texts: Texts, question: str, weights: dict[str, float]) -> Nearness | None:
        for model in self.encoders if texts.keys else ():
            try:
                with loading.using(model):
                    asked = loading.encoder(model.role, model.folder).encode_question(question, weights)
                    known = embedded(model, texts, seconds=_CATCH_UP_SECONDS)
                    rows = [row for row, key in texts.keys.items() if key in known]
                    cosines = vectors.cosines(vectors.packed(asked), [known[texts.keys[row]] for row in rows])
            except loading.ModelError as error:
                self._warn(f"{error.cause} {error.hint}")
                continue
            if missing := len(texts.keys) - len(rows):
                self._warn(
                    f"{missing:,} have no vector yet. To finish: {texts.workspace.command('semantic', rebuild=True)}"
                )
            return _nearness(model, rows, cosines)
        return None

    def relevance(self, question: str, texts: Sequence[str]) -> list[float]:
        """The reranker's log odds; none without one."""
        if self.reranker and texts:
            try:
                with loading.using(self.reranker):
                    return [loading.cross_encoder(self.reranker.folder).relevance(question, text) for text in texts]
            except loading.ModelError as error:
                self._warn(f"{error.cause} {error.hint}")
        return []

    def _warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)


def embedded(
    model: Model, texts: Texts, *, seconds: float = math.inf, progress: Callable[[int], None] = lambda left: None
) -> dict[int, bytes]:
    """The vectors by content key. Missing ones are made and kept, the newest first, for as long as `seconds` allows."""
    cache = VectorCache(texts.workspace, model.fingerprint, texts.kind)
    known, deadline = cache.load(), time.monotonic() + seconds
    missing = sorted(row for row, key in texts.keys.items() if key not in known)
    new: dict[int, bytes] = {}
    try:
        while missing and time.monotonic() < deadline:
            progress(len(missing))
            row, encode = missing.pop(), loading.encoder(model.role, model.folder).encode
            for text, context in texts.read(row):
                vector = vectors.blend([(encode(text), 1), (encode(context), _CONTEXT)]) if context else encode(text)
                new[texts.keys[row]] = vectors.packed(vector)
    finally:
        if new:
            cache.add(new)
    return known | new if new else known


def _nearness(model: Model, rows: list[int], cosines: list[float]) -> Nearness:
    floor, span = model.unrelated, 1 - model.unrelated
    values = [(cosine - floor) / span for cosine in cosines]
    count = len(values) + _USUAL_SPREAD_WEIGHT
    mean = sum(values) / count
    squares = math.dist(values, [mean] * len(values)) ** 2 + _USUAL_SPREAD_WEIGHT * _USUAL_SPREAD**2
    return Nearness(dict(zip(rows, values, strict=True)), mean, math.sqrt(squares / count), model.role)
