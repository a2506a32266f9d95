"""Recall of memory as it stood on a day, at a commit of the code, or in a time that the question names."""

import re
from collections.abc import Callable
from datetime import date
from typing import NamedTuple

from linkgit.errors import LinkError
from linkgit.memory import dates
from linkgit.memory.inputs import check_line
from linkgit.memory.model import Memory
from linkgit.memory.words import significant, terms
from linkgit.ops import Result
from linkgit.recall.evidence import MAX_QUERY_CHARS
from linkgit.recall.factors import Weigh, by_moment, by_period, end_of
from linkgit.recall.meaning import Meaning
from linkgit.recall.periods import Period, period_in
from linkgit.recall.search import Hit, search
from linkgit.store.checkout import Checkout
from linkgit.store.index import Filter, Index

_TASK = r"\W*(?:please )?(?:fix|finish|continue|implement|debug|refactor|resume) (?:the|an?|my|our|that|this)\b"
_ASKS_NOW = r"\b(?:how|what|which|where|who|when)(?: \w+){0,3} (?:do|should|must) (?:we|i)\b"


class Then(NamedTuple):
    moment: str
    period: Period | None = None  # If the question itself named the time.


def asked_for(as_of: str, at: str, folder: str) -> Then | None:
    if as_of and at:
        raise LinkError("A day and a commit cannot both be given.", "Pass --as-of or --at.")
    if at:
        from linkgit.store.code_git import Git

        return Then(Git(Checkout.required(folder).top).committed_at(check_line("at", at)))
    if (period := period_in(as_of, date.today())) and not period.rest:
        as_of = period.last_day
    return Then(end_of(day)) if (day := check_line("as_of", as_of, like="expires_at")) else None


def meant_by(question: str, todays: list[Hit]) -> Then | None:
    """None if the time is the subject, as in "which renewals open in March": then a good match names it too."""
    period = period_in(question[:MAX_QUERY_CHARS], date.today())
    if not period or not significant(period.rest) or _is_in_passing(period.phrase.lower(), question.lower()):
        return None
    said = set(significant(period.phrase)) - {"back"}
    is_subject = any(hit.confidence != "weak" and said <= set(terms(hit.memory.text)) for hit in todays)
    return None if is_subject else Then(end_of(period.last_day), period)


def _is_in_passing(phrase: str, question: str) -> bool:
    """As in "fix the bug from last week", or "it failed yesterday, how often do we retry"."""
    others = [clause for clause in re.split(r"[,;.!?]\s+| so ", question.replace(phrase, "\0")) if "\0" not in clause]
    return bool(re.match(_TASK, question)) or any(re.search(_ASKS_NOW, clause) for clause in others)


def search_then(
    index: Index,
    question: str,
    where: Filter,
    then: Then,
    *,
    limit: int,
    folder: str,
    judge: Callable[[list[Memory]], list[Memory]],
    meaning: Meaning,
) -> list[tuple[Hit, str]]:
    """Each hit, with a caution if it could be taken for today's or for that time's and is not."""
    day, reworded = then.moment[:10], rewind(index, then.moment)
    by_time: Weigh | None = None
    if then.period:
        question, where, by_time = then.period.rest, where._replace(lasting_to=day), by_period(then.period)
    elif where.admitted:  # Archived ones are wanted too.
        where = where._replace(begun_by=day)
    else:
        where, by_time = where._replace(begun_by=day, lasting_to=day), by_moment(then.moment)

    def judge_todays(memories: list[Memory]) -> list[Memory]:
        judged = iter(judge([it for it in memories if it.id not in reworded]))
        return [it if it.id in reworded else next(judged) for it in memories]

    def caution(memory: Memory) -> str:
        if memory.id in reworded:
            return f"This is how it read on {day}; it has changed since."
        return f"It was recorded later, on {memory.date_captured[:10]}." if memory.date_captured > then.moment else ""

    hits = search(
        index, question, where, limit=limit, folder=folder, judge=judge_todays, by_time=by_time, meaning=meaning
    )
    return [(hit, caution(hit.memory)) for hit in hits]


def described(then: Then | None) -> Result:
    if not then or not then.period:
        return {"as_of": then.moment[:10] if then else "", "temporal": {}}
    phrase, _, day, rest = then.period
    return {"as_of": day, "temporal": {"phrase": phrase, "as_of": day, "residual_query": rest, "unresolved_event": ""}}


def rewind(index: Index, moment: str) -> set[str]:
    """Returns the ids of the memories that read differently today."""
    if moment >= dates.now():
        return set()
    from linkgit.store.past import earlier_versions

    if earlier := list(earlier_versions(index, moment)):
        index.pretend(earlier)
    return {memory.id for memory in earlier}
