"""The amounts, times and schedules in a clause, each in one spelling, so that "60 seconds" is "one minute"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()
_ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth".split()
_COUNTS = {word: float(n) for n, word in enumerate(_NUMBERS)} | {"fifteen": 15, "twenty": 20, "thirty": 30, "single": 1}
_TIMES = {"once": 1.0, "twice": 2.0}
_DAY = 86_400
_SPANS = {"ms millisecond": 0.001, "s sec second": 1, "min minute": 60, "h hr hour": 3600, "d day": _DAY}
_SPANS |= {
    "week": 7 * _DAY,
    "sprint fortnight": 14 * _DAY,
    "month": 30 * _DAY,
    "quarter": 91 * _DAY,
    "year": 365 * _DAY,
}
_SIZES = {"byte": 1, "kb kib": 2**10, "mb mib mi": 2**20, "gb gib gi": 2**30, "tb tib": 2**40}
_UNITS = {unit: ("span", size) for units, size in _SPANS.items() for unit in units.split()}
_UNITS |= {unit: ("size", size) for units, size in _SIZES.items() for unit in units.split()}
_UNITS |= {"%": ("share", 1), "percent": ("share", 1), "k": ("count", 1000)}
_UNITS |= dict.fromkeys("eur euro usd dollar gbp".split(), ("money", 1))
_RHYTHMS = {"hourly": 3600, "daily": _DAY, "nightly": _DAY, "weekly": 7 * _DAY, "monthly": 30 * _DAY}
_RHYTHMS |= dict.fromkeys(("fortnightly", "biweekly"), 14 * _DAY) | {"quarterly": 91 * _DAY}
_RHYTHMS |= dict.fromkeys(("yearly", "annually", "annual"), 365 * _DAY)
_DAILY = ("night", "morning", "evening", "afternoon")
_DAYS = "monday tuesday wednesday thursday friday saturday sunday weekday weekend".split()
_MONTHS = "january february march april june july august september october november december".split()
_EVENTS = "push commit merge deploy release pull build launch startup epoch step run".split()
_NUMBER = re.compile(r"([$€£v]?)(-?\d[\d,]*(?:\.\d+)*)(\+|-?[a-z%]*)", re.ASCII)
_CLOCK = re.compile(r"(\d\d?)(?::(\d\d))?([ap]m)?")


class Amount(NamedTuple):
    kind: str  # Only amounts of one kind can disagree.
    value: str


def is_frequent(amount: Amount) -> bool:
    """Whether it is a schedule that cannot keep to some days of the week."""
    return amount.kind == "rhythm" and (amount.value.startswith("each") or float(amount.value) < 2 * _DAY)


def amounts_at(tokens: Sequence[str], at: int) -> tuple[list[Amount], int]:
    """What the lower-case tokens say from `at` on, and how many of them that takes."""
    first, second, third, fourth = [*tokens[at : at + 4], "", "", ""][:4]
    if first in _RHYTHMS:
        return [_every(_RHYTHMS[first])], 1
    if first.removesuffix("s") in _DAYS:
        return [Amount("day", first.removesuffix("s"))], 1 + (second.removesuffix("s") in _DAILY)
    if first in ("every", "each"):
        return _schedule(second, third)
    if first in _TIMES and (span := _span(third)):
        return [_every(span / _TIMES[first])], 3
    if first in _TIMES and second in ("every", "each"):
        return [], 1
    if second == "times" and (span := _span(fourth)):
        return [_every(span / (_count(first) or 3))], 4
    if first in _TIMES:
        return [Amount("count", f"{_TIMES[first]:g}")], 1
    if first in _MONTHS or first in ("q1", "q2", "q3", "q4"):
        return [Amount("month" if first in _MONTHS else "quarter", first)], 1
    if first in (*_ORDINALS, "last") and (second == "of" or second.removesuffix("s") in (*_DAYS, "day")):
        return [Amount("place", str(_ORDINALS.index(first)) if first != "last" else first)], 1
    if first in ("noon", "midnight"):
        return [Amount("clock", "12:00" if first == "noon" else "0:00")], 1
    if (clock := _CLOCK.fullmatch(first + second if second in ("am", "pm") else first)) and (clock[2] or clock[3]):
        hour = int(clock[1]) % 12 + 12 * (clock[3] == "pm") if clock[3] else int(clock[1])
        return [Amount("clock", f"{hour}:{clock[2] or '00'}")], 1 + (second in ("am", "pm", "utc"))
    return _quantity(first, second)


def _schedule(second: str, third: str) -> tuple[list[Amount], int]:
    """What follows "every"."""
    if span := _span(second):
        return [_every(span)], 2
    if second in _DAYS:
        return [Amount("day", second), _every(_DAY if second == "weekday" else 7 * _DAY)], 2
    if (count := 2 if second == "other" else _count(second)) and (span := _span(third) or 7 * _DAY * (third in _DAYS)):
        return [_every(count * span), *([Amount("day", third)] if third in _DAYS else [])], 3
    if (number := _NUMBER.fullmatch(second)) and _span(number[3]):
        return [_every(_count(number[2]) * _span(number[3]))], 2
    if count or second in _ORDINALS or re.fullmatch(r"\d+(?:nd|rd|th)", second):
        return [Amount("rhythm", f"each {second} {third.removesuffix('s')}")], 3
    return ([Amount("rhythm", f"each {second}")], 2 + (third == "request")) if second in _EVENTS else ([], 0)


def _quantity(first: str, second: str) -> tuple[list[Amount], int]:
    word, _, joined = first.partition("-")
    if number := _NUMBER.fullmatch(first):
        sign, digits, unit = number[1], number[2].replace(",", ""), number[3].strip("-+")
    elif word in _COUNTS and (not joined or _unit(joined)):
        sign, digits, unit = "", f"{_COUNTS[word]:g}", joined
    elif first in ("a", "an") and second in ("minute", "hour", "day", "week", "fortnight", "month", "year"):
        sign, digits, unit = "", "1", ""
    else:
        return [], 0
    if unit in ("st", "nd", "rd", "th"):
        return [Amount("place", digits)], 1
    if digits.count(".") > 1 or not (known := _unit(unit or second)):
        return [Amount("money" if sign.strip("v") else unit or "count", digits)], 1
    return [Amount(known[0], f"{float(digits) * known[1]:g}")], 1 if unit else 2


def _every(seconds: float) -> Amount:
    return Amount("rhythm", f"{seconds:.2g}")


def _count(word: str) -> float:
    return _COUNTS.get(word, float(word) if word.isascii() and word.isdecimal() else 0)


def _unit(word: str) -> tuple[str, float] | None:
    return _UNITS.get(word) or _UNITS.get(word.removesuffix("s"))


def _span(word: str) -> float:
    kind, size = _unit("day" if word in _DAILY else word) or ("", 0)
    return size if kind == "span" else 0
