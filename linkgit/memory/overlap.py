"""Whether two claims say the same thing, or plainly cannot both hold. Rules on words; no model."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from linkgit.memory.words import Word, significant, words

DUPLICATE = "duplicate"


def _stems(text: str) -> frozenset[str]:
    return frozenset(word.stem for word in words(text))


_NEGATIONS = _stems("not no never avoid stop without forbidden prohibited disallow disable dislike")
_FILLER = _stems("always ever longer anymore now currently enable allow use prefer like want user every directly")
_ORDERING = _stems("over than instead before after above below to from into not")
_SETTINGS = _stems("port version limit timeout size ttl length width count threshold budget level retries")
_COUNTING = _stems("run need keep have require take last wait store hold spawn cap")
_CHOICES = (
    _stems("monday tuesday wednesday thursday friday saturday sunday"),
    _stems("hourly daily nightly weekly fortnightly monthly quarterly yearly annually"),
    _stems("second minute hour day week month year"),
    _stems("one two three four five six seven eight nine ten twelve"),
    _stems("true false"),
    _stems("tabs spaces"),
    _stems("npm pnpm yarn bun"),
)
# Symbols and small words that search ignores, and that change what a claim means.
_TELLING = re.compile(r"[<>≤≥]=?|[!=]=+|(?<![\w-])--?[A-Za-z]\b|\b(?:may|might|can|some|or|out|up|he|she)\b")
_DATE = re.compile(r"\b(\d{4})-(\d\d)-(\d\d)\b")
_SENTENCE_BREAK = re.compile(r"((?<=[^\d\s][.!?;])\s+|(?<=\d\d[.!?;])\s+|(?<=[。！？])|\n+)")
_MOST_SENTENCES = 60  # Compared pair by pair; a longer text is compared by its opening.


class Statement(NamedTuple):
    subject: tuple[str, ...]  # The significant words that are neither a value nor a negation.
    values: tuple[str, ...]
    negated: bool
    orders: frozenset[str]  # Words such as "over", which make the order of the others matter.


def compare(new: str, old: str) -> str:
    """DUPLICATE, the reason why the claims conflict, or "" if they can stand together."""
    if _repeats(new, old):
        return DUPLICATE
    ours, theirs = sentences(new), sentences(old)
    if len(ours) > 1 and len(theirs) > 1:  # In a longer text, a very short sentence leans on those around it.
        ours, theirs = ([it for it in side if len(statement_of(it).subject) > 1] for side in (ours, theirs))
    clashes = (_clash(a, b) for a in ours if a not in theirs for b in theirs if b not in ours)
    return next(filter(None, clashes), "")


def revise(claim: str, update: str) -> tuple[str, str]:
    """Work an update into a claim, and return it with the sentence that was replaced, if any.

    A one-sentence update takes the place of the one sentence that it repeats or contradicts. In any doubt, it is added.
    """
    from linkgit.memory.clauses import cut

    pieces = _SENTENCE_BREAK.split(claim)
    outdated = [at for at in range(0, len(pieces), 2) if compare(update, pieces[at])]
    if len(outdated) != 1 or _SENTENCE_BREAK.search(update) or "".join(pieces[: outdated[0]]).count("```") % 2:
        return (claim if update in pieces else f"{claim}\n\n{update}".strip()), ""
    old = pieces[outdated[0]]
    if len(cut(old).clauses) > len(cut(update).clauses):  # Its other clauses may still hold.
        return f"{claim}\n\n{update}", ""
    text = re.sub(r"^\s*(?:(?:[-*]|\d+[.)])\s+)?", "", old)
    lead = "" if re.match(r"[-*] |\d+[.)] ", update) else old.removesuffix(text)  # It stays an item of its list.
    ending = old[-1] if old[-1] in ".!?;" and update[-1] not in ".!?;" else ""
    pieces[outdated[0]] = f"{lead}{update}{ending}"
    return "".join(pieces), old.strip()


def clashing_pairs(claims: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """The positions of sentences that conflict over the very same subject, the earlier first, with the reason."""
    by_subject: dict[frozenset[str], dict[Statement, int]] = defaultdict(dict)
    for at, statement in enumerate(map(statement_of, claims)):
        alike = by_subject[frozenset(statement.subject)]
        earlier = (place for other, place in alike.items() if other != statement)
        yield from ((place, at, why) for place in earlier if (why := _clash(claims[at], claims[place])))
        if len(alike) < _MOST_SENTENCES:
            alike.setdefault(statement, at)


def kinds_of(stems: Iterable[str]) -> set[int]:
    """The kinds of value among the words, such as days of the week."""
    return {kind for stem in stems for kind, choices in enumerate(_CHOICES) if stem in choices}


def alternatives_to(stems: Iterable[str]) -> list[str]:
    return sorted(stem for kind in kinds_of(stems) for stem in _CHOICES[kind])


def sentences(text: str) -> list[str]:
    return _SENTENCE_BREAK.split(text)[::2][:_MOST_SENTENCES]


def _repeats(new: str, old: str) -> bool:
    if not significant(new):
        return new.casefold().split() == old.casefold().split()
    if _TELLING.findall(new) != _TELLING.findall(old):
        return False
    a, b = statement_of(new), statement_of(old)
    if (a.negated, a.values) != (b.negated, b.values) or Counter(a.subject) != Counter(b.subject):
        return False
    if a.subject == b.subject:
        return not (a.orders and b.orders) or a.orders == b.orders
    # A phrase moved to the front keeps most neighbours; "A calls B" and "B calls A" keep none.
    kept = set(zip(a.subject, a.subject[1:], strict=False)) & set(zip(b.subject, b.subject[1:], strict=False))
    return len(a.subject) > 2 and len(kept) >= len(a.subject) - 2


def _clash(new: str, old: str) -> str:
    from linkgit.memory.contradiction import contradiction

    a, b = statement_of(new), statement_of(old)
    if a.subject and b.subject and set(a.subject).isdisjoint(b.subject):
        return ""
    is_rearranged = (a.subject, a.values) != (b.subject, b.values) and sorted(a.subject + a.values) == sorted(
        b.subject + b.values
    )
    if is_rearranged and not (a.negated or b.negated) and a.orders & b.orders - {"to", "from", "into"}:
        return "they put the same things in opposite order"
    return contradiction(new, old)


@lru_cache(maxsize=2000)
def statement_of(text: str) -> Statement:
    text = re.sub(r"(?i)\b(is|are|stays?|turned) off\b", r"\1 not on", text)
    text = re.sub(r"(?<=\w)_(?=\d)", "", text)  # A number inside a name is no value.
    found = words(_DATE.sub(r"on\1\2\3", text))  # A date names an event; it is not a value to be corrected.
    subject, values = [], []
    for at, word in enumerate(found):
        if _is_value(found, at):
            values.append(word.stem)
        elif not word.is_stop and word.stem not in _NEGATIONS and word.stem not in _FILLER:
            subject.append(word.stem)
    stems = [word.stem for word in found]
    negated = sum(stem in _NEGATIONS for stem in stems) % 2 == 1
    return Statement(tuple(subject), tuple(values), negated, _ORDERING.intersection(stems) - _NEGATIONS)


def _is_value(found: list[Word], at: int) -> bool:
    """Tell a value ("lives for 60 seconds", "port 8080") from a number that names something ("worker 3")."""
    word = found[at]
    if any(word.stem in choices for choices in _CHOICES):
        return True
    if not word.stem[0].isdigit() or at == 0:
        return False
    before, after = found[at - 1], found[at + 1].written if at + 1 < len(found) else ""
    if before.stem == "on" or after in ("is", "was", "are", "has"):
        return False  # "Retry on 429" and "version 1.2 is slow" are about that number.
    is_product_version = at > 1 and before.written[0].isupper()
    counts_things = after.endswith("s") and before.written.endswith("s") and before.written[-2:] not in ("ss", "us")
    return (
        before.is_stop
        or before.stem in _SETTINGS | _FILLER | _COUNTING
        or before.stem[0].isdigit()
        or "." in word.stem
        or is_product_version
        or counts_things
        or any(after.lower().rstrip("s") in choices for choices in _CHOICES)
    )
