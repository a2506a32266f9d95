"""Checking what a caller typed, and putting it in its stored form."""

import re
from collections.abc import Callable

from linkgit.errors import LinkError
from linkgit.memory import dates
from linkgit.memory.conditions import read_conditions
from linkgit.memory.model import REVIEW_STATUSES, SCOPES, STATUSES, TYPES, VISIBILITIES
from linkgit.memory.names import slug

MAX_TEXT_CHARS = 20_000
MAX_FIELD_CHARS = 500


def _one_of(choices: tuple[str, ...]) -> Callable[[str], str]:
    def read(text: str) -> str:
        choice = re.sub(r"[ -]", "_", text.lower())
        if choice not in choices:
            raise ValueError(f'"{text}" is not one of {", ".join(choices)}')
        return choice

    return read


# How each field with a syntax is read. A reader raises ValueError with the reason.
READERS: dict[str, Callable[[str], str]] = {
    "memory_type": _one_of(TYPES),
    "scope": _one_of(SCOPES),
    "visibility": _one_of(VISIBILITIES),
    "status": _one_of(STATUSES),
    "review_status": _one_of(REVIEW_STATUSES),
    "project": slug,
    "applies_when": read_conditions,
    "review_after": dates.read_day,
    "expires_at": dates.read_day,
    **dict.fromkeys(("date_captured", "reviewed_at", "updated_at", "archived_at", "restored_at"), dates.read_timestamp),
}


def check_text(text: str) -> str:
    if len(text) > MAX_TEXT_CHARS:
        raise LinkError(f"The text is longer than {MAX_TEXT_CHARS:,} characters.", "Keep a memory to one claim.")
    if not (text := printable("text", text).strip()):
        raise LinkError("There is no text to remember.", 'Pass it in quotes, such as "We deploy on Tuesdays".')
    return text


def check_line(key: str, value: str, *, like: str = "") -> str:
    """A one-line field in its stored form. `like` names the field whose syntax it shares."""
    if not value:
        return ""
    if len(value) > MAX_FIELD_CHARS:
        raise LinkError(f"{key} is longer than {MAX_FIELD_CHARS} characters.", "Shorten it.")
    value = " ".join(printable(key, value).split())
    try:
        return READERS.get(like or key, str)(value) if value else ""
    except (ValueError, OverflowError) as error:
        raise LinkError(f"{key}: {error}.") from None


def printable(key: str, value: str) -> str:
    if found := re.search(r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]", value):
        raise LinkError(f"{key} holds {found[0]!a}, which is not printable text.", "Remove it and try again.")
    return value
