"""Secrets whose label is on an earlier line: under "Password:", or in a column of a table or a CSV file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from linkgit.memory.passwords import is_placeholder, is_wording, looks_random

Found = tuple[int, int, str]  # Start, end and kind.

_CUE = re.compile(r"pass[wp]|pwd|secret|token|key")
_LABEL = (
    r"(?i)(?:(?P<password>pass(?:word|wd|phrase)|(?<![a-z])pwd)|secret|token|(?:api|access|secret|license)[_ -]?key)"
    r"(?: (?:for|of|to|on)(?: [\w.@-]{1,40}){1,8})?(?: is)?[\s:*`\"]{0,40}$"
)
_LONE_VALUE = r"\s{0,20}(?:(?:```|~~~)\w{0,20}\s{1,20})?(?:[>*-] )?[`\"']?([^\s`\"']{6,256})[`\"']?[ \r]{0,9}(?![^\n])"
_OTHER_THING = r"!?\[|--|v?\d+[.-]\d"  # A link, an option, a version or a date.
_MERE_MENTION = r"(?i)(?<![a-z])(?:an?|the|your|reset|change|update|forgot(?:ten)?|last|max|design)[ _-]$"
_LONGEST_HEADER = 500


class _Label(NamedTuple):
    is_password: bool
    is_plain: bool  # As "Staging password" is, where "Reset password" may head anything.

    @classmethod
    def ending(cls, text: str) -> "_Label | None":
        if not (found := re.search(_LABEL, text := text[-200:])):
            return None
        return cls(bool(found["password"]), ":" in found[0] or not re.search(_MERE_MENTION, text[: found.start()]))

    def over(self, value: str, start: int) -> Iterator[Found]:
        """This far from its label, a value must look the part: one long word, of letters and digits."""
        if (6 if self.is_password else 16) <= len(value) <= 256 and re.fullmatch(r"(?=.*\d)(?=.*[A-Za-z])\S+", value):
            is_other = is_placeholder(value) or is_wording(value) or re.match(_OTHER_THING, value)
            if not is_other and (self.is_plain or looks_random(value, runs=4)):
                yield start, start + len(value), "Password" if self.is_password else "Secret value"


def secrets_under_labels(text: str) -> Iterator[Found]:
    at = table_end = 0
    for line in text.split("\n") if _CUE.search(text.lower()) else ():
        start, at = at, at + len(line) + 1
        if not _CUE.search(line.lower()):
            continue
        if (label := _Label.ending(line)) and (value := re.compile(_LONE_VALUE).match(text, at)):
            yield from label.over(value[1], value.start(1))
        if start >= table_end and len(line) < _LONGEST_HEADER:
            found, table_end = _in_columns(line, text, at)
            yield from found


def _in_columns(header: str, text: str, at: int) -> tuple[list[Found], int]:
    """If the line heads a table that starts `at`: its secrets, and where it ends."""
    separator = next((char for char in "|\t,;" if char in header), "")
    cells = _cells(header, separator) if separator else []
    labels = {n: label for n, (_, cell) in enumerate(cells) if len(cell.split()) < 4 and (label := _Label.ending(cell))}
    found: list[Found] = []
    for row in re.compile(r".*\n?").finditer(text, at) if labels else ():
        if separator not in row[0]:
            break
        for column, (start, value) in enumerate(_cells(row[0], separator)):
            if column in labels:
                found += labels[column].over(value, at + start)
        at = row.end()
    return found, at


def _cells(row: str, separator: str) -> list[tuple[int, str]]:
    """Each with its offset, and without padding or quotes. A separator in quotes is text."""
    cells = []
    for cell in re.finditer(rf'[{separator}](?: ?"[^"]*+")?[^{separator}]*', separator + row):
        value = cell[0][1:].strip(' \r\n`*"')
        cells.append((cell.start() + cell[0][1:].index(value), value))
    return cells
