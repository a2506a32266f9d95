"""The references that a text presents as current, each with its place and with what the text around it says."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator

from linkgit.stale.drawings import drawn_parents
from linkgit.stale.passages import Passage, read_passages
from linkgit.stale.reference import Reference
from linkgit.stale.spotting import places_named, spot
from linkgit.stale.tense import Stance, stance_at

_MOST_HINTS = 12
_MOST_SIBLINGS = 40
_REACH = 1000  # Characters.


def references_in(
    text: str,
    *,
    folder: str = "",
    home: str = "",
    skipped: Collection[int] = (),
    is_wanted: Callable[[str], object] = lambda text: True,
) -> list[Reference]:
    """`is_wanted` is asked of each passage, and then of each name."""
    passages = read_passages(text, skipped=skipped)
    parents = drawn_parents(passages)
    groups = defaultdict(list)
    for passage in passages:
        groups[passage.group].append(passage)
    found = []
    for group in groups.values():
        if not any(is_wanted(it.text) for it in group):
            continue
        spotted = [(passage, spot(passage)) for passage in group]
        paths = dict.fromkeys(it.name for _, candidates in spotted for it in candidates if it.kind == "path")
        siblings = tuple(paths)[:_MOST_SIBLINGS]
        for passage, candidates in spotted:
            for it in _current(passage, candidates, is_wanted):
                if it.kind == "path":
                    it = it._replace(siblings=siblings, within=parents.get((it.line, it.column), it.within))
                found.append(it._replace(folder=folder, home=home))
    return found


def _current(passage: Passage, candidates: list[Reference], is_wanted: Callable[[str], object]) -> Iterator[Reference]:
    context = reversed((*passage.headings, *passage.leads)) if candidates else ()
    around = [name for said in context for name in places_named(said[-_REACH:])][:_MOST_HINTS]
    stances: dict[tuple[int, int], Stance] = {}
    line, line_start, seen = passage.line, 0, 0
    for at, reference in enumerate(candidates):
        offset = reference.column
        line += passage.text.count("\n", seen, offset)
        line_start, seen = passage.text.rfind("\n", seen, offset) + 1 or line_start, offset
        if not is_wanted(f"`{reference.name}`"):
            continue
        span = _span_around(passage.text, max(line_start, offset - _REACH), offset, len(reference.name))
        stance = stances[span] = stances.get(span) or stance_at(passage, *span)
        if stance.is_current:
            near = candidates[max(0, at - _MOST_HINTS) : at + _MOST_HINTS]
            hints = dict.fromkeys(
                [
                    *(it.name for it in near if it.kind == "path" and it.name != reference.name),
                    *around,
                    *filter(None, reference.hints),
                ]
            )
            yield reference._replace(
                line=line, column=offset - line_start, hints=tuple(hints), is_example=stance.is_example
            )


def _span_around(text: str, since: int, offset: int, length: int) -> tuple[int, int]:
    """The code span that holds a reference, else the reference itself."""
    if text.count("`", since, offset) % 2:
        return text.rfind("`", since, offset), text.find("`", offset, offset + _REACH) + 1 or offset + length
    return offset, offset + length
