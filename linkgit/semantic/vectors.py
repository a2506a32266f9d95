"""Vectors as bytes, one for each dimension, and their cosines. SimSIMD loads in 1 ms, where NumPy takes 60."""

import math
from array import array
from collections.abc import Iterable, Sequence
from typing import Any


def blend(parts: Iterable[tuple[Sequence[float], float]]) -> list[float]:
    """The sum of vectors, each first stretched to the length given."""
    scales = [(vector, length / norm) for vector, length in parts if (norm := math.hypot(*vector))]
    return [*map(sum, zip(*([part * scale for part in vector] for vector, scale in scales), strict=True))]


def packed(vector: Sequence[float]) -> bytes:
    scale = 127 / (max(map(abs, vector), default=0) or 1)
    return array("b", [round(part * scale) for part in vector]).tobytes()


def cosines(one: bytes, others: Sequence[bytes]) -> list[float]:
    """An empty vector is like nothing."""
    import simsimd

    if not one or not others:
        return [0.0] * len(others)
    blank = bytes(len(one))
    matrix = memoryview(b"".join([other or blank for other in others])).cast("b", (len(others), len(one)))
    distances: Any = simsimd.cdist(memoryview(one).cast("b", (1, len(one))), matrix, metric="cosine")
    return [1 - distance for distance in memoryview(distances).cast("B").cast("d")]
