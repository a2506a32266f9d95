"""Something that a text says a repository has, and what became of it."""

import re
from typing import NamedTuple

from linkgit.memory.anchors import Anchor
from linkgit.memory.model import Memory
from linkgit.stale.history import Commit


class Reference(NamedTuple):
    kind: str  # The check that can answer it, such as path, symbol or script.
    name: str
    line: int = 0
    column: int = 0
    detail: str = ""  # By kind: the value stated, the tool that runs it, the runtime, or how a symbol is written.
    folder: str = ""  # The one that the text speaks for.
    home: str = ""  # The folder of its file, where links start.
    within: str = ""  # The folder or package that a command runs in, or a drawn tree's parent.
    hints: tuple[str, ...] = ()  # Paths named around it, to which it may be relative.
    siblings: tuple[str, ...] = ()  # The other paths of its list.
    is_loose: bool = False  # In plain prose or a code sample, where a word may only look like a name.
    is_example: bool = False

    @property
    def is_guess(self) -> bool:
        """Whether it is more likely an ordinary word, such as "GitHub" or "and/or", than a name in this repository."""
        if self.kind == "path":
            return self.is_loose and not re.search(r"/$|/.*\.[a-z]|\w\w\.[a-z]{1,4}$", self.name)
        return self.is_loose and (self.kind in ("dependency", "symbol") or self.within == "*")


class Outcome(NamedTuple):
    """`reason` is removed, renamed, contradicted, moved, changed, elsewhere, unknown or fresh."""

    reason: str
    message: str = ""
    successor: str = ""
    cause: Commit | None = None
    witnesses: tuple[str, ...] = ()  # The files whose content the answer rests on.
    diff: str = ""
    replacement: str = ""  # What to write instead, if there is no doubt.

    @property
    def is_stale(self) -> bool:
        return self.reason in ("removed", "renamed", "contradicted")


class Report(NamedTuple):
    """How one memory stands."""

    memory: Memory
    results: list[tuple[Reference, Outcome]]  # An anchor is a reference of the kind "anchor", named in full.
    renewed: dict[Anchor, Anchor | None]  # What each anchor of this repository would become on approval.
    passed_over: list[Reference]


def fresh(*witnesses: str) -> Outcome:
    return Outcome("fresh", witnesses=witnesses)


def gone(what: str, cause: Commit | None, successor: str = "", *witnesses: str) -> Outcome:
    if successor:
        return Outcome("renamed", f"{what} was renamed to {successor}", successor, cause, witnesses, "", successor)
    return Outcome("removed", f"{what} was removed", "", cause, witnesses)


def unknown(what: str, why: str) -> Outcome:
    return Outcome("unknown", f"{what} could not be checked: {why}")


# The repository never had it, as far as its history shows: the text means something else.
UNRELATED = Outcome("unrelated")
