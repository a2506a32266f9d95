"""Dates and timestamps: stored in ISO form, read in the spellings that people type."""

from contextlib import suppress
from datetime import UTC, date, datetime, timedelta


def now() -> str:
    return timestamp(datetime.now(UTC))


def today() -> str:
    return date.today().isoformat()


def timestamp(moment: datetime) -> str:
    return (moment.astimezone(UTC) if moment.tzinfo else moment).isoformat(timespec="seconds")[:19] + "Z"


def read_day(text: str) -> str:
    return _read(text).date().isoformat()


def read_timestamp(text: str) -> str:
    return timestamp(_read(text))


def months_after(day: str, months: int) -> str:
    start = date.fromisoformat(day)
    year, month = divmod(start.year * 12 + start.month + months, 12)
    month_end = date(year, month + 1, 1) - timedelta(days=1)
    return month_end.replace(day=min(start.day, month_end.day)).isoformat()


def _read(text: str) -> datetime:
    """Raises ValueError, with the reason, unless the text names exactly one day."""
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    from dateutil.parser import parse

    try:
        # Two readings that differ in every assumption agree only on a complete, unambiguous date.
        one = parse(text[:64], default=datetime(2000, 1, 1), ignoretz=True)
        other = parse(text[:64], default=datetime(2004, 3, 2), ignoretz=True, dayfirst=not text[:4].isdigit())
    except (ValueError, OverflowError):
        raise ValueError(f'"{text[:64]}" is not a date; write it as YYYY-MM-DD') from None
    if one != other:
        raise ValueError(f'"{text[:64]}" could mean more than one day; write it as YYYY-MM-DD')
    return one
