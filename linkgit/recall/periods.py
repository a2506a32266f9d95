"""Everyday phrases for a time in the past: "in March", "last quarter", "two months ago", "on 8 May 2023"."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from linkgit.memory.dates import months_after
from linkgit.memory.words import words

_MONTHS = "january february march april may june july august september october november december".split()
_MONTH = rf"({'|'.join(_MONTHS)}|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b\.?)"
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"((?:19|20)\d\d)"
_LEAD = r"(?:back in|as of|in|during|on|at the end of|(?:in )?(?:early|mid|late))[ -]"
_DATED = rf"(?:{_LEAD}|(?=.{{5,24}}(?:19|20)\d\d))"  # With neither a lead nor a year, "20 may" is no date.
_COUNTS = dict(zip("one two three four five six seven eight nine ten eleven twelve".split(), range(1, 13), strict=True))
_COUNTS |= {"a": 1, "a couple of": 2, "a few": 3}
_UNIT_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_CUES = {*"ago last yesterday sept q1 q2 q3 q4".split(), *_MONTHS, *(month[:3] for month in _MONTHS)}

Days = tuple[date, date]  # The first and the last.


class Period(NamedTuple):
    phrase: str
    first_day: str
    last_day: str
    rest: str  # The question without the phrase.


def period_in(question: str, today: date) -> Period | None:
    """The first phrase that names a time which has begun. A month without a year is the latest one."""
    said = {word.written.lower() for word in words(question)}
    has_cue = said & _CUES or any(len(it) == 4 and it.isdecimal() for it in said)
    for pattern, days_of in _FORMS if has_cue and said.isdisjoint(("will", "upcoming")) else ():
        if found := re.search(rf"(?<![\w./-])(?:{pattern})(?![\w/-]|\.\d)", question, re.IGNORECASE | re.ASCII):
            if re.search(r"(?i)\b(?:since|after) (?:the )?$", question[: found.start()]):
                return None  # That time runs up to today.
            with suppress(ValueError, OverflowError):
                first, last = days_of(today, *(group and group.lower() for group in found.groups()))
                if first <= today:
                    rest = " ".join(f"{question[: found.start()]} {question[found.end() :]}".split())
                    return Period(found[0], first.isoformat(), min(last, today).isoformat(), rest)
            return None
    return None


def _day(today: date, day: str, month: str, year: str | None) -> Days:
    found = _month(today, month, year)[0].replace(day=int(day))
    return found, found


def _month(today: date, month: str, year: str | None = None) -> Days:
    number = [name[:3] for name in _MONTHS].index(month[:3]) + 1
    return _months_from(date(int(year or today.year - (number > today.month)), number, 1), 1)


def _quarter(today: date, quarter: str, year: str | None) -> Days:
    return _months_from(_month(today, _MONTHS[3 * int(quarter) - 3], year)[0], 3)


def _ago(today: date, count: str, unit: str) -> Days:
    """Up to the very day, from half a unit before."""
    number = _COUNTS.get(count) or int(count)
    if unit in _UNIT_MONTHS:
        day = _shifted(today, -number * _UNIT_MONTHS[unit])
        return day - timedelta(days=15 * _UNIT_MONTHS[unit]), day
    days = 7 if unit == "week" else 1
    return today - timedelta(days=number * days + days // 2), today - timedelta(days=number * days)


def _last(today: date, unit: str) -> Days:
    """By the calendar. A week starts on Monday."""
    if unit == "week":
        monday = today - timedelta(days=today.weekday() + 7)
        return monday, monday + timedelta(days=6)
    if months := _UNIT_MONTHS.get(unit):
        return _months_from(_shifted(today.replace(day=1), -((today.month - 1) % months) - months), months)
    return _month(today.replace(day=1) - timedelta(days=1), unit)


def _months_from(first: date, months: int) -> Days:
    return first, _shifted(first, months) - timedelta(days=1)


def _shifted(day: date, months: int) -> date:
    return date.fromisoformat(months_after(day.isoformat(), months))


# The most exact first. Each function is given today, and the groups of its pattern.
_FORMS: tuple[tuple[str, Callable[..., Days]], ...] = (
    (rf"(?:{_LEAD})?(\d{{4}}-\d\d-\d\d)", lambda today, day: (date.fromisoformat(day),) * 2),
    (rf"{_DATED}(?:the )?{_DAY} (?:of )?{_MONTH}(?:,? ?{_YEAR})?", _day),
    (rf"{_DATED}{_MONTH} {_DAY}(?:,? ?{_YEAR})?", lambda today, month, day, year: _day(today, day, month, year)),
    (rf"(?:{_LEAD})?{_MONTH},? (?:of )?{_YEAR}", _month),
    (rf"{_LEAD}{_MONTH}", _month),
    (rf"{_LEAD}q([1-4])(?: {_YEAR})?", _quarter),
    (rf"(\d{{1,4}}|{'|'.join(_COUNTS)}) (day|week|month|quarter|year)s? ago", _ago),
    (rf"(?<!the )last (week|month|quarter|year|{'|'.join(_MONTHS)})(?! of)", _last),
    ("yesterday", lambda today: _ago(today, "one", "day")),
    (rf"(?:back in|in|during|as of) {_YEAR}", lambda today, year: _months_from(date(int(year), 1, 1), 12)),
)
