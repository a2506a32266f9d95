"""Who wrote, and who approved, each line of a memory."""

import difflib

from linkgit.memory.model import Memory
from linkgit.ops import Result, Workspace, records
from linkgit.ops.lookup import find
from linkgit.store import git
from linkgit.store.history import versions
from linkgit.store.index import reading
from linkgit.store.patterns import scanner


def blame(workspace: Workspace, identifier: str) -> Result:
    """For each line of the claim: who wrote it, and who first approved it."""
    with reading(workspace) as index:
        memory = find(index, identifier)
    lines: list[Result] = []
    as_served = scanner(workspace).redact if memory.secret_warnings and not memory.approved else str
    for version in reversed(list(versions(git.open_repository(workspace), memory))):
        then, event = version.memory(), version.event
        if then.status == "unreadable":
            continue
        written = {"commit": event.commit.short_id, "written_by": event.actor, "written_at": event.timestamp}
        if event.message.operation == "adopt":
            written |= {"written_by": f"Link ({then.source})", "written_at": then.updated_at or then.date_captured}
        lines = _carried_over(lines, then._replace(text=as_served(then.text)), written)
    written = {"commit": "", "written_by": "not committed yet", "written_at": ""}
    lines = _carried_over(lines, memory, written)
    return {**records.heading(memory), "lines": [{"line": n, **line} for n, line in enumerate(lines, 1)]}


def _carried_over(lines: list[Result], memory: Memory, written: Result) -> list[Result]:
    """The lines of the next version: those that it kept bring their credit along."""
    texts = memory.text.split("\n") + [f"rule: {rule}" for rule in memory.enforce]
    new = [{"text": text, **written, "approved_by": "", "approved_at": ""} for text in texts]
    for old_at, new_at, size in difflib.SequenceMatcher(
        None, [it["text"] for it in lines], texts
    ).get_matching_blocks():
        new[new_at : new_at + size] = lines[old_at : old_at + size]
    approval = {"approved_by": memory.reviewed_by or "review in Link", "approved_at": memory.reviewed_at}
    return [line | approval if memory.approved and not line["approved_by"] else line for line in new]
