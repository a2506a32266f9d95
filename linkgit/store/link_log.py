"""The `wiki/log.md` that Link kept. It is the only record of what happened before a workspace was adopted."""

import re
from typing import NamedTuple

from linkgit.store.layout import LINK_LOG
from linkgit.store.workspace import Workspace

ENTRY = re.compile(
    r"(?m)^## \[(?P<timestamp>[^\]\n]*)\] (?P<operation>\S+) \| (?P<description>.*)\n(?P<rest>(?:(?!## \[).*\n)*)"
)


class LinkEntry(NamedTuple):
    timestamp: str
    operation: str
    description: str
    paths: list[str]


def read_link_log(workspace: Workspace) -> list[LinkEntry]:
    """Oldest first."""
    try:
        text = (workspace.root / LINK_LOG).read_text(encoding="utf-8", errors="replace")
    except OSError:
        return []
    return [
        LinkEntry(
            timestamp, operation, description, [f"wiki/{it}" for it in re.findall(r"memories/\S{1,255}\.md", rest)]
        )
        for timestamp, operation, description, rest in ENTRY.findall(text)
    ]
