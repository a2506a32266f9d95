"""The capture file: frontmatter, a section for each proposal that waits, and then anything else as it was found."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from linkgit.errors import PageError
from linkgit.memory.page import decode_text
from linkgit.memory.project import Project
from linkgit.store.files import read_file
from linkgit.store.layout import CAPTURES
from linkgit.store.workspace import Workspace

STORED = "last_proposal"  # The key for the highest number given out. Link stores no proposals, so its captures lack it.
_HEADING = "## Proposal "


class Proposal(NamedTuple):
    """Every field but the text is one line."""

    text: str
    memory_type: str = "note"
    scope: str = "project"  # It counts as `user` in a capture that has no project.
    reason: str = ""
    confidence: str = "high"
    context: str = ""
    warnings: str = ""  # The injection labels of the passage that it came from.
    applies_when: str = ""
    conversations: str = "1"  # In how many it was said.


def read_proposals(body: str) -> tuple[dict[int, Proposal], str]:
    """The proposals by number, and the text after them. A number is never reused, so it means what was shown."""
    proposals, rest = {}, re.sub(r"\r\n?", "\n", body).strip() + "\n"
    section, at = re.compile(rf"{_HEADING}(\d{{1,9}})[ \t]*\n((?:[ \t]*\n|(?:- \w+:|>).*\n)*)"), 0
    while found := section.match(rest, at):
        fields = {key.lower(): value.strip() for key, value in re.findall(r"(?m)^- (\w+):(.*)", found[2])}
        if text := "\n".join(re.findall(r"(?m)^> ?(.*)", found[2])).strip():
            proposals[int(found[1])] = Proposal(
                text, **{key: fields[key] for key in Proposal._fields[1:] if key in fields}
            )
        at = found.end()
    return proposals, rest[at:].strip()


def write_proposals(proposals: dict[int, Proposal], rest: str) -> str:
    sections = []
    for number, proposal in proposals.items():
        quoted = "\n".join(f"> {line}".rstrip() for line in proposal.text.split("\n"))
        fields = [f"- {key}: {' '.join(value.split())}" for key, value in list(proposal._asdict().items())[1:] if value]
        sections += [f"{_HEADING}{number}", quoted, "\n".join(fields)]
    return "\n\n".join(filter(None, [*sections, rest]))


def capture_names(workspace: Workspace) -> list[str]:
    """Oldest first."""
    with suppress(FileNotFoundError, NotADirectoryError):
        return sorted(
            name for name in os.listdir(workspace.root / CAPTURES) if name.lower().endswith(".md") and name[0] != "."
        )
    return []


def count_waiting(workspace: Workspace, project: Project) -> int:
    """For hooks, so it only glances at each file. A capture that Link wrote counts as one."""
    count, folder = 0, workspace.root / CAPTURES
    for name in capture_names(workspace):
        with suppress(OSError, PageError):
            header, _, body = decode_text(read_file(folder / name) or b"")[0].partition("\n---")
            if project.includes("".join(_glance(header, "project")), _glance(header, "project_marks")):
                count += body.count("\n" + _HEADING) - body.count(f"\n{_HEADING}Source") if STORED in header else 1
    return count


def _glance(header: str, key: str) -> Sequence[str]:
    return header.partition(f"\n{key}:")[2].partition("\n")[0].strip(' \r"[]').replace(",", " ").split()
