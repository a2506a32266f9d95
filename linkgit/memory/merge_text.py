"""Merging two edits of a text, line by line. Unlike git's merge, edits to neighbouring lines do not conflict."""

from difflib import SequenceMatcher
from typing import NamedTuple

from linkgit.memory.overlap import DUPLICATE, compare

_MOST_LINES = 5000  # Matching can take quadratic time; longer texts count as a conflict, which keeps both.


class _Hunk(NamedTuple):
    start: int
    end: int
    lines: tuple[str, ...]


def merge_text(base: str, one: str, other: str) -> str | None:
    """None if the edits collide. The order of `one` and `other` makes no difference."""
    if one == other or other == base:
        return one
    if one == base:
        return other
    if not base or max(text.count("\n") for text in (base, one, other)) > _MOST_LINES:
        return None
    lines = base.split("\n")
    merged: list[str] = []
    previous = _Hunk(0, 0, ())
    for hunk in sorted(_hunks(lines, one) | _hunks(lines, other)):
        if hunk.start < previous.end or (hunk.start == previous.end and _clash(previous, hunk)):
            return None
        merged += [*lines[previous.end : hunk.start], *hunk.lines]
        previous = hunk
    return "\n".join(merged + lines[previous.end :])


def _hunks(base: list[str], text: str) -> set[_Hunk]:
    lines = text.split("\n")
    steps = SequenceMatcher(None, base, lines).get_opcodes()
    return {_Hunk(start, end, tuple(lines[first:last])) for tag, start, end, first, last in steps if tag != "equal"}


def _clash(one: _Hunk, other: _Hunk) -> bool:
    """Two additions at one place are both kept, unless they contradict each other or share a line."""
    if set(one.lines) & set(other.lines) - {""}:
        return True
    both_add = one.start == one.end and other.start == other.end
    return both_add and compare("\n".join(one.lines), "\n".join(other.lines)) not in ("", DUPLICATE)
