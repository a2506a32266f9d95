"""Whether two claims say the same thing, or plainly cannot both hold. Rules on words; no model."""

import re
from collections import Counter
from typing import NamedTuple

from linkgit.memory.words import Word, significant, words

DUPLICATE = "duplicate"


def _stems(text: str) -> frozenset[str]:
    return frozenset(word.stem for word in words(text))


_NEGATIONS = _stems("not no never avoid stop without forbidden prohibited disallow disable dislike")
_FILLER = _stems("always ever longer anymore now currently enable allow use prefer like want user every")
_ORDERING = _stems("over than instead before after above below to from into not")
_SETTINGS = _stems("port version limit timeout size ttl length width count threshold budget level retries")
_CHOICES = (
    _stems("monday tuesday wednesday thursday friday saturday sunday"),
    _stems("hourly daily nightly weekly fortnightly monthly quarterly yearly annually"),
    _stems("second minute hour day week month year"),
    _stems("one two three four five six seven eight nine ten twelve"),
    _stems("true false"),
    _stems("tabs spaces"),
)
_SENTENCE_BREAK = re.compile(r"((?<=[^\d\s][.!?;])\s+|(?<=\d\d[.!?;])\s+|(?<=[。！？])|\n+)")
_MOST_SENTENCES = 60  # Compared pair by pair; a longer text is compared by its opening.


class _Statement(NamedTuple):
    subject: tuple[str, ...]  # The significant words that are neither a value nor a negation.
    values: tuple[str, ...]
    negated: bool
    orders: frozenset[str]  # Words such as "over", which make the order of the others matter.


def compare(new: str, old: str) -> str:
    """DUPLICATE, the reason why the claims conflict, or "" if they can stand together."""
    if _repeats(new, old):
        return DUPLICATE
    ours, theirs = _statements(new), _statements(old)
    clashes = (_clash(a, b) for a in ours if a not in theirs for b in theirs if b not in ours)
    return next(filter(None, clashes), "")


def revise(claim: str, update: str) -> str:
    """Work an update into a claim: it takes the place of sentences that it repeats or contradicts, else follows."""
    news = _statements(update)
    pieces = _SENTENCE_BREAK.split(claim)
    outdated = [
        at
        for at in range(0, len(pieces), 2)
        if ((old := _statement(pieces[at])).subject or old.values)
        and any(old == new or _clash(new, old) for new in news)
    ]
    if not outdated:
        return f"{claim}\n\n{update}".strip()
    for at in outdated[1:]:
        pieces[at - 1] = pieces[at] = ""
    marker = re.match(r"\s*(?:[-*]|\d+[.)])\s+", pieces[outdated[0]])
    pieces[outdated[0]] = marker[0] + update.removeprefix(marker[0]) if marker else update
    return "".join(pieces).strip()


def _repeats(new: str, old: str) -> bool:
    if not significant(new):
        return new.casefold().split() == old.casefold().split()
    a, b = _statement(new), _statement(old)
    if (a.negated, a.values) != (b.negated, b.values) or Counter(a.subject) != Counter(b.subject):
        return False
    if a.subject == b.subject:
        return not (a.orders and b.orders) or a.orders == b.orders
    # A phrase moved to the front keeps most neighbours; "A calls B" and "B calls A" keep none.
    kept = set(zip(a.subject, a.subject[1:], strict=False)) & set(zip(b.subject, b.subject[1:], strict=False))
    return len(a.subject) > 2 and len(kept) >= len(a.subject) - 2


def _clash(a: _Statement, b: _Statement) -> str:
    ours, theirs = set(a.subject), set(b.subject)
    if not ours & theirs and not (a.values and set(a.values) == set(b.values)):
        return ""
    if a.negated != b.negated:
        # A rule also clashes with a slightly narrower one, but not with one that names something else.
        alike = (ours <= theirs or theirs <= ours) and len(ours & theirs) >= 0.75 * len(ours | theirs)
        contrast = {"before", "after"} <= a.orders | b.orders and a.orders != b.orders
        return "one denies what the other says" if alike and a.values == b.values and not contrast else ""
    if ours != theirs or a.negated:
        return ""
    if set(a.values) - set(b.values) and set(b.values) - set(a.values):
        return "they give different values"
    if (
        (a.subject, a.values) != (b.subject, b.values)
        and sorted(a.values) == sorted(b.values)
        and a.orders & b.orders - {"to", "from", "into"}
    ):
        return "they put the same things in opposite order"
    return ""


def _statements(text: str) -> list[_Statement]:
    return [_statement(sentence) for sentence in _SENTENCE_BREAK.split(text)[::2][:_MOST_SENTENCES]]


def _statement(text: str) -> _Statement:
    found = words(text)
    subject, values = [], []
    for at, word in enumerate(found):
        if _is_value(found, at):
            values.append(word.stem)
        elif not word.is_stop and word.stem not in _NEGATIONS and word.stem not in _FILLER:
            subject.append(word.stem)
    stems = [word.stem for word in found]
    negated = sum(stem in _NEGATIONS for stem in stems) % 2 == 1
    return _Statement(tuple(subject), tuple(values), negated, _ORDERING.intersection(stems) - _NEGATIONS)


def _is_value(found: list[Word], at: int) -> bool:
    """Tell a value ("lives for 60 seconds", "port 8080") from a number that names something ("worker 3")."""
    word = found[at]
    if any(word.stem in choices for choices in _CHOICES):
        return True
    if not word.stem[0].isdigit() or at == 0:
        return False
    before, after = found[at - 1], found[at + 1].written if at + 1 < len(found) else ""
    is_product_version = at > 1 and before.written[0].isupper()
    counts_things = after.endswith("s") and before.written.endswith("s")
    return (
        before.is_stop
        or before.stem in _SETTINGS | _FILLER
        or before.stem[0].isdigit()
        or "." in word.stem
        or is_product_version
        or counts_things
        or any(after.lower().rstrip("s") in choices for choices in _CHOICES)
    )
