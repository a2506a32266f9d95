"""Why two sentences cannot both hold. Rules on English words; no model. In doubt, they can."""

from collections.abc import Sequence
from itertools import combinations

from linkgit.memory.amounts import is_frequent
from linkgit.memory.assertion import Assertion, Name, Term, assertions
from linkgit.memory.rivals import EXCLUSIVE, do_the_same_job

# A name after one of these is the one that was picked.
_PICKS = frozenset("is are be in on at with through via over by as use using prefer prefers behind under".split())
_OWNING = frozenset(("owns", "owned", "owner", "responsible"))
_DESCRIBING = frozenset("are has have needs requires must should can may was will does".split())


def contradiction(new: str, old: str) -> str:
    reasons = (_between(ours, theirs) for ours in assertions(new) for theirs in assertions(old))
    return next(filter(None, reasons), "")


def _between(a: Assertion, b: Assertion) -> str:
    lead_ins = a.sentence.lead_in.lower(), b.sentence.lead_in.lower()
    if a.is_aside or b.is_aside or (all(lead_ins) and lead_ins[0] != lead_ins[1]):
        return ""
    ours, theirs, differing = _names_apart(a, b), _names_apart(b, a), _differing_kinds(a, b)
    if a.is_negated != b.is_negated:
        is_same_occasion = len({any(it.kind == "day" for it in side.amounts) for side in (a, b)}) == 1
        is_denial = not differing and is_same_occasion and _same_subject(a, b, ours + theirs, slack=1)
        is_denial = is_denial and not _are_mirrored(a.in_order, b.in_order)
        return "one denies what the other says" if is_denial else ""
    if a.is_negated or (a.bound and b.bound and a.bound != b.bound):
        return ""
    if differing:
        may_be_more = [side.is_one_of_many for side in (a, b)]
        is_range = any(may_be_more) and "least" in (a.bound, b.bound)  # "Supports 3.12" and "supports 3.8 and newer".
        is_listing = (all(may_be_more) or is_range) and differing <= {"count", "day", "month", "place"}
        is_by_day = len(differing) > 1 and {"weekday", "weekend"} <= {it.value for it in a.amounts | b.amounts}
        is_same = _same_subject(a, b, ours + theirs, slack=int(a.bound == b.bound))
        return "they give different values" if is_same and not is_listing and not is_by_day else ""
    is_single = len(ours) == len(theirs) == 1 and not (a.is_one_of_many or b.is_one_of_many)
    if is_single and _are_rivals(ours[0], theirs[0], a, b) and _same_subject(a, b, (), slack=0):
        return "they make different choices"
    return ""


def _are_mirrored(one: list[str], other: list[str]) -> bool:
    """Whether two things change places around other words, as in "from A to B" and "from B to A"."""
    if sorted(one) != sorted(other) or one == other:
        return False
    apart = [at for at, word in enumerate(one) if word != other[at]]
    one, other = one[apart[0] : apart[-1] + 1], other[apart[0] : apart[-1] + 1]
    cuts = combinations(range(1, len(one)), 2)
    return any(one[end:] + one[start:end] + one[:start] == other for start, end in cuts)


def _differing_kinds(a: Assertion, b: Assertion) -> set[str]:
    def is_finer(one: str, other: str) -> bool:
        return one.startswith(f"{other}.") or other.startswith(f"{one}.")

    ours, theirs = a.amounts - b.amounts, b.amounts - a.amounts
    kinds = {x.kind for x in ours for y in theirs if x.kind == y.kind and not is_finer(x.value, y.value)}
    for one, other in ((ours, theirs), (theirs, ours)):
        if any(map(is_frequent, one)) and any(it.kind == "day" for it in other):
            kinds.add("rhythm")
    return kinds


def _names_apart(a: Assertion, b: Assertion) -> list[Name]:
    """The names in `a` that `b` does not mention."""
    spellings, terms = {name.spelling for name in b.names}, {term.stem for term in b.terms}
    return [name for name in a.names if name.spelling not in spellings and not name.stems <= terms]


def _are_rivals(one: Name, other: Name, a: Assertion, b: Assertion) -> bool:
    if one.kind is not None and other.kind is not None:
        names_no_job = {one.before, other.before} <= {"use", "uses"} and not one.after and not other.after
        if names_no_job and not do_the_same_job(one.spelling, other.spelling):
            return False
        return one.kind == other.kind and all(it.before or it.after not in _DESCRIBING for it in (one, other))
    if one.spelling in other.spelling or other.spelling in one.spelling:
        return False
    is_news = a.sentence.is_news or b.sentence.is_news
    shared = {term.stem for term in a.terms} & {term.stem for term in b.terms}
    if len(shared) < 2 and {one.before, other.before} & {"is", "are", ""} and not is_news:
        return False

    def is_picked(name: Name) -> bool:
        is_place = not name.spelling.replace(" ", "").isalpha()
        return (
            name.before in _PICKS
            or (name.before in ("to", "into") and (is_news or is_place))
            or (is_news and not name.before)
        )

    return all(_OWNING.intersection(it.plain) for it in (a, b)) or (is_picked(one) and is_picked(other))


def _same_subject(a: Assertion, b: Assertion, names_apart: Sequence[Name], *, slack: int) -> bool:
    """`slack` is how many words one may have that the other lacks, where they narrow nothing."""
    shared, is_news = a.stems & b.stems, a.sentence.is_news or b.sentence.is_news
    ours, theirs = ([term for term in side.terms if term.stem not in shared] for side in (a, b))
    if names_apart or any(_narrows(term, shared, is_news) for term in ours + theirs):
        return False
    if not is_news and _end_apart(a, b):
        return False
    if not shared:
        return not ours and not theirs and any(name.kind in EXCLUSIVE for name in a.names)
    if not ours and not theirs:
        is_alike = len(shared) >= 2 or len(a.sentence.stems & b.sentence.stems) >= 3
        return is_alike or any(side.sentence.is_plain for side in (a, b))
    if len(shared) < max(2, len(ours), len(theirs)):
        return is_news and len(ours + theirs) == 1 and all(side.sentence.is_plain for side in (a, b))
    if ours and theirs:
        is_parallel = any(x.before == y.before and x.before not in ("we", "") for x in ours for y in theirs)
        return is_news and min(len(ours), len(theirs)) == 1 and not is_parallel
    return is_news or len(ours + theirs) <= slack


def _end_apart(a: Assertion, b: Assertion) -> bool:
    """Such as "the reviews they wrote" and "the reviews they received"."""
    return a.plain[-2:-1] == b.plain[-2:-1] in (["they"], ["we"], ["you"], ["it"], ["i"]) and a.plain[-1] != b.plain[-1]


def _narrows(term: Term, shared: set[str], is_news: bool) -> bool:
    return term.describes in shared or (bool(term.scope) and not (is_news and term.scope in ("to", "of")))
