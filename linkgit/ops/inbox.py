"""What waits for a person."""

from collections.abc import Sequence

from linkgit.memory import dates, policy
from linkgit.memory.model import Memory
from linkgit.memory.project import Project
from linkgit.ops import Result, Workspace, records
from linkgit.ops.verdicts import Judge
from linkgit.store.index import URGENT, Filter, Index, reading
from linkgit.store.project import named_project


def inbox(workspace: Workspace, *, limit: int = 20, include_archived: bool = False, project: str = "") -> Result:
    """Most urgent first. Unlike recall, it covers every project unless one is named, so nothing waits unseen."""
    scope = named_project(workspace, project)
    with reading(workspace) as index:
        stale = [it for it in Judge(workspace).stale(index) if scope.includes(policy.fence(it), it.project_marks)]
        queue = review_queue(index, scope, limit=limit, include_archived=include_archived, stale=stale)
    return {
        "review_count": queue["count"],
        "counts_by_severity": queue["counts_by_severity"],
        "include_archived": include_archived,
        "project": scope.name,
        "next_actions": [item["primary_action"] for item in queue["items"][:3]],
        "items": queue["items"],
        "next": workspace.command("review"),
    }


def waiting(project: Project, *, include_archived: bool = False) -> Filter:
    return Filter(project, due_on=dates.today(), not_status="" if include_archived else "archived")


def review_queue(
    index: Index, project: Project, *, limit: int, include_archived: bool = False, stale: Sequence[Memory] = ()
) -> Result:
    """What the index knows to wait, led by the `stale` memories, which wait only inside their repository."""
    where = waiting(project, include_archived=include_archived)
    stored = [memory._replace(code_findings=()) for memory in stale]
    count = index.count(where) + sum(policy.inbox_from(it, "high", "medium") > where.due_on for it in stored)
    urgent = index.count(where._replace(urgent_on=where.due_on))
    urgent += sum(policy.inbox_from(it, "high") > where.due_on for it in stored)
    first = {memory.path: memory for memory in stale}
    memories = [*stale, *(it for it in index.memories(where, order=URGENT, limit=limit) if it.path not in first)]
    return {
        "count": count,
        "counts_by_severity": {level: n for level, n in (("high", urgent), ("medium", count - urgent)) if n},
        "items": [records.inbox_item(index.workspace, memory) for memory in memories[:limit]],
    }
