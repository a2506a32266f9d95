"""What any page of the wiki is, for the graph and for search."""

from collections.abc import Sequence
from typing import NamedTuple

from linkgit.memory.linking import SHARED

UNREADABLE = "unreadable_page"  # The code of a fault.


class Section(NamedTuple):
    heading: str  # With those above it: "Setup > Linux".
    line: int
    text: str


class Note(NamedTuple):
    path: str
    title: str
    type: str = "note"
    agent: str = SHARED
    project: str = ""
    maturity: str = ""
    summary: str = ""
    tags: Sequence[str] = ()
    aliases: Sequence[str] = ()
    cites: Sequence[str] = ()  # Files in raw/.
    raw_hash: str = ""  # Of the file that linkgit made it from.
    faults: Sequence[Sequence[str]] = ()  # (code, message)
    project_marks: Sequence[str] = ()

    @property
    def reading_fault(self) -> str:
        """Why some or all of it could not be read."""
        return next((message for code, message in self.faults if code == UNREADABLE), "")
