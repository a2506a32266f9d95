"""What raises or lowers a match, beyond its words. Each factor has a name, which `recall --explain` shows."""

import re
from collections.abc import Callable
from datetime import date, timedelta

from linkgit.memory import dates, policy
from linkgit.memory.model import Memory
from linkgit.memory.words import significant, words
from linkgit.recall.periods import Period

Factors = dict[str, float]  # A match's score is multiplied by each. One of 0 rules it out.
Weigh = Callable[[Memory], Factors]

_SUBJECT = 1.75
_ANSWER = 1.3
_IN_PERIOD = 2.0
_SOON = 1.5
_LATER = 0.5
_TOLD_WITHIN = timedelta(days=14)  # What happened is often written down some days afterwards.

# The kinds of answer: how a question asks for one, and how a memory gives it.
_ANSWERS = {
    "gives a time": (
        r"\bwhen\b(?= (?:do|did|is|was|are|were|will|ha|should|can))|\bhow (?:often|long)"
        r"|\b(?:what|which) (?:time|da[yt]|month|year)",
        r"\b(?:\w+days?|tomorrow|tonight|ago|hourly|daily|nightly|weekly|monthly|(?:minute|hour|day|night|week|weekend"
        r"|month|quarter|year)s?|january|february|march|april|june|july|august|september|october|november|december"
        r"|(?:19|20)\d\d|\d\d?:\d\d|\d\d? ?[ap]m)\b",
    ),
    "gives a number": (
        r"\bhow (?:many|much|big|large)|\b(?:what|which) (?:port|version|size|limit)",
        r"\d|\b(?:once|twice|two|three|four|five|six|seven|eight|nine|ten)\b",
    ),
}


def by_question(question: str) -> Weigh:
    """A memory is about what it opens with. That counts if the question names the same."""
    names = {word.stem for word in words(question) if word.written[0].isupper() and not word.is_stop}
    lowered = question.lower()
    opens = "wh" in lowered or "how" in lowered
    wanted = {name: given for name, (asked, given) in _ANSWERS.items() if opens and re.search(asked, lowered)}

    def weigh(memory: Memory) -> Factors:
        factors = {name: _ANSWER for name, given in wanted.items() if re.search(given, memory.text.lower())}
        is_subject = names and names.intersection(significant(memory.text[:80])[:1])
        return factors | ({"is about what the question names": _SUBJECT} if is_subject else {})

    return weigh


def by_moment(moment: str) -> Weigh:
    return lambda memory: {} if policy.held_at(memory, moment) else {"did not hold then": 0}


def by_period(period: Period) -> Weigh:
    """What was recorded later may still tell of that time, unless it replaced what held then."""
    told_by = (date.fromisoformat(period.last_day) + _TOLD_WITHIN).isoformat()

    def weigh(memory: Memory) -> Factors:
        recorded = memory.date_captured[:10]
        if policy.held_at(memory, end_of(period.last_day)):
            return {"was recorded in that time": _IN_PERIOD} if recorded >= period.first_day else {}
        if memory.supersedes or policy.served_until(memory) <= dates.today():
            return {"did not hold then": 0}
        return {"was recorded soon after": _SOON} if recorded <= told_by else {"was recorded later": _LATER}

    return weigh


def end_of(day: str) -> str:
    return f"{day}T23:59:59Z"
