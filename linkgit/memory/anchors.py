"""Where in a code repository a memory points: `PATH[:LINE SYMBOL] [@REPOSITORY] [at:COMMIT] [is:FINGERPRINT]`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from linkgit.memory.model import Memory

MAX_ANCHORS = 12

_SIGNS_OF_CODE = (
    r"`|\w[/\\][\w*. ]|\w\w\.[a-z]|[A-Z]_[A-Z]|localhost|127\.0\.0\.1|[a-z]file\b"
    r"|\b(?:p?npm|yarn|bun|uv|[Pp]oetry|pipenv|pdm|(?:[Rr]un|[Uu]se|with|via|:) (?:make|just)|(?:make|just) \w+[-_:])\b"
    r"|(?i:\b(?:python|node(?:\.?js)?|go|rust|ruby|php|java|jdk)\W{0,4}v?\d)"
)
_ANCHOR = re.compile(
    r"(?P<path>.+?)(?::(?P<line>\d{1,9})(?: (?P<symbol>[^ @]\S*?))??|:(?P<typed>[^\W\d][\w.$?!-]*))?"
    r"(?: @(?P<repository>[0-9a-f]{7,64}))?(?: at:(?P<commit>[0-9a-f]{7,64}))?(?: is:(?P<fingerprint>[0-9a-f]+))?",
    re.IGNORECASE,
)


class Anchor(NamedTuple):
    path: str
    line: int = 0
    symbol: str = ""  # Qualified, such as `Cart.total`. Without one, the anchor is on the path alone.
    repository: str = ""  # The start of its root commit.
    commit: str = ""  # HEAD when the code was seen.
    fingerprint: str = ""  # Of the symbol's syntax tree. Link's anchors have neither this nor a commit.

    def __str__(self) -> str:
        place = f"{self.path}:{self.line} {self.symbol}" if self.symbol else self.path
        marks = {"@": self.repository, "at:": self.commit, "is:": self.fingerprint}
        return " ".join([place, *(sign + value for sign, value in marks.items() if value)])

    @property
    def label(self) -> str:
        """As a person would type it."""
        return f"{self.path}:{self.symbol}" if self.symbol else self.path


def read_anchors(written: Iterable[str]) -> list[Anchor]:
    """Those that point inside a repository."""
    anchors = []
    for found in filter(None, (_ANCHOR.fullmatch(text.strip()[:1000]) for text in written)):
        path = found["path"].replace("\\", "/").removeprefix("./").rstrip("/")
        marks = [(found[key] or "").lower() for key in ("repository", "commit", "fingerprint")]
        if path and not path.startswith("/") and ".." not in path.split("/"):
            anchors.append(Anchor(path, int(found["line"] or 0), found["symbol"] or found["typed"] or "", *marks))
    return anchors


def may_name_code(memory: Memory) -> bool:
    """A quick first look. Without such a sign, only a full check reads the text for references."""
    return bool(memory.anchors or re.search(_SIGNS_OF_CODE, memory.text))


def may_name_symbol(text: str) -> bool:
    return bool(re.search(rf"{_SIGNS_OF_CODE}|[a-z][A-Z]|\w_\w|\w\(", text))
