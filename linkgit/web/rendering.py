"""The templates, and the small helpers that they call."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from difflib import SequenceMatcher

from jinja2 import Environment, PackageLoader, StrictUndefined

from linkgit import __version__
from linkgit.display import counted, inert
from linkgit.memory.anchors import read_anchors
from linkgit.ops import Result
from linkgit.web.address import url_of
from linkgit.web.markdown import without_markup

Pieces = list[tuple[str, bool]]  # Text, and whether it changed.
_MOST_COMPARED = 400


def _ago(timestamp: str) -> str:
    try:
        then = datetime.fromisoformat(timestamp)
        seconds = (datetime.now(UTC) - then.replace(tzinfo=then.tzinfo or UTC)).total_seconds()
    except ValueError:
        return timestamp
    for unit, size, until in (("minute", 60, 3600), ("hour", 3600, 86_400), ("day", 86_400, 14 * 86_400)):
        if 60 <= seconds < until:
            return f"{counted(int(seconds // size), unit)} ago"
    return "just now" if 0 <= seconds < 60 else timestamp[:10]


def _state(memory: Result) -> str:
    if memory["status"] != "active":
        return str(memory["status"])
    if memory["disputed"] or memory["code_findings"]:
        return "disputed" if memory["disputed"] else "stale"
    if memory["review_status"] != "reviewed":
        return "edited" if memory["edited_since_review"] else "pending"
    return "expired" if memory.get("recall", {}).get("state") == "disabled" else "approved"


def _diff_lines(diff: str) -> Iterator[tuple[str, Pieces]]:
    """Each line with its kind. Where one line replaces one, the words that changed are marked."""
    lines = diff.split("\n")
    lines = [line for line in lines[2 if diff.startswith("--- ") else 0 :] if line[:1] in tuple(" +-@")]
    signs = f" {''.join(line[0] for line in lines)}  "
    for at, line in enumerate(lines):
        is_old, is_new = signs[at : at + 4], signs[max(0, at - 1) : at + 3]
        if line[0] == "@":
            if at:
                yield "gap", []
        elif re.fullmatch(r"[^-]-\+[^+]", is_old):
            yield "removed", compared(line[1:], lines[at + 1][1:])
        elif re.fullmatch(r"[^-]-\+[^+]", is_new):
            yield "added", compared(line[1:], lines[at - 1][1:])
        else:
            yield {"+": "added", "-": "removed", " ": "same"}[line[0]], [(line[1:], False)]


def compared(text: str, other: str) -> Pieces:
    ours, theirs = re.findall(r"\w+|\W", text), re.findall(r"\w+|\W", other)
    if len(ours) + len(theirs) > 2 * _MOST_COMPARED:
        return [(text, False)]
    steps = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    return [("".join(ours[start:end]), kind != "equal") for kind, start, end, _, _ in steps if end > start]


pages = Environment(
    loader=PackageLoader("linkgit.templates", "web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
pages.filters |= {"url": url_of, "ago": _ago, "counted": counted, "state": _state, "diff_lines": _diff_lines}
pages.filters |= {"compared": compared, "visible": inert, "anchors": read_anchors, "number": "{:,}".format}
pages.filters["plain"] = without_markup
pages.globals["version"] = __version__
