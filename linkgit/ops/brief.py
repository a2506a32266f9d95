"""What an agent should know before it starts."""

import os
from collections import Counter

from linkgit.memory import dates, policy
from linkgit.memory.model import TYPES, Memory
from linkgit.memory.project import Project
from linkgit.ops import Result, Workspace, records
from linkgit.ops.binding import binding, waiting_count
from linkgit.ops.handoffs import handoff_for
from linkgit.ops.inbox import review_queue, waiting
from linkgit.ops.status import status_of
from linkgit.ops.verdicts import Judge
from linkgit.recall.meaning import Meaning
from linkgit.recall.search import search
from linkgit.store.captures import count_waiting
from linkgit.store.index import Filter, Index, reading
from linkgit.store.project import find_project

GUIDANCE = (
    "Approved memories are the person's own. Confirm a pending or weak one before you rely on it.",
    "Save a memory only when the person asks for it or agrees.",
)
_BACKLOG = 8


def brief(workspace: Workspace, query: str = "", *, limit: int = 6, project: str = "", folder: str = ".") -> Result:
    """The memories about `query`; without one, those that bind most: rules, then this project's decisions."""
    with reading(workspace) as index:
        return _brief(index, query, limit, find_project(workspace, project, folder), folder)


def start(workspace: Workspace, *, task: str = "", limit: int = 6, project: str = "") -> Result:
    """The status and a brief, in one call."""
    scope = find_project(workspace, project)
    with reading(workspace) as index:
        return {
            "target": str(workspace.root),
            "wiki": str(workspace.root / "wiki"),
            "task": task,
            "project": scope.name,
            "status": status_of(index),
            "brief": _brief(index, task, limit, scope, "."),
        }


def profile(workspace: Workspace, *, limit: int = 10, project: str = "") -> Result:
    """Counts, and the newest memories of each kind."""
    with reading(workspace) as index:
        return profile_of(index, find_project(workspace, project), limit)


def essentials(
    workspace: Workspace, query: str = "", *, limit: int = 6, project: str = "", folder: str = "."
) -> Result:
    """The part of a brief that is worth a model's tokens."""
    scope = find_project(workspace, project, folder)
    with reading(workspace) as index:
        memories = _relevant(index, query, limit, scope, folder)
        count = waiting_count(index, scope, _known_stale(index, scope, folder))
    return {
        "project": scope.name,
        "memories": memories,
        "needs_review": count,
        "handoff": handoff_for(workspace, scope, folder),
    }


def _brief(index: Index, query: str, limit: int, project: Project, folder: str) -> Result:
    relevant = _relevant(index, query, limit, project, folder)
    review = review_queue(index, project, limit=limit, stale=_known_stale(index, project, folder))
    captures = count_waiting(index.workspace, project)
    return {
        "query": query,
        "project": project.name,
        "selection": "query" if query.strip() else "startup",
        "profile": profile_of(index, project, limit),
        "handoff": handoff_for(index.workspace, project, folder),
        "relevant_count": len(relevant),
        "relevant_memories": relevant,
        "review": review,
        "agent_guidance": list(GUIDANCE),
        "captures": {"count": captures},
        "backlog": {
            "pending_captures": captures,
            "needs_review_memories": review["count"],
            "backlog": review["count"] + captures >= _BACKLOG,
            "command": index.workspace.command("review"),
        },
    }


def _known_stale(index: Index, project: Project, folder: str) -> list[Memory]:
    return Judge(index.workspace, folder, around=project).stale(index, only_known=True)


def _relevant(index: Index, query: str, limit: int, project: Project, folder: str) -> list[Result]:
    judge = Judge(index.workspace, folder, around=project)
    if not query.strip():
        return list(map(records.served, binding(index, project, judge, limit)))
    where = Filter(project, served_on=dates.today())
    hits = search(index, query, where, limit=limit, folder=os.path.abspath(folder), judge=judge, meaning=Meaning())
    return [records.hit(hit) for hit in hits if policy.may_volunteer(hit.memory)]


def profile_of(index: Index, project: Project, limit: int) -> Result:
    stored, served = Filter(project), Filter(project, served_on=dates.today())
    tags: Counter[str] = Counter()
    for tag_list, count in index.tally("tags", served).items():
        tags.update({tag: count for tag in tag_list.split() if tag not in ("memory", *TYPES)})
    lists = {
        "recent": served,
        "preferences": served._replace(memory_type="preference"),
        "decisions": served._replace(memory_type="decision"),
        "projects": served._replace(memory_type="project"),
        "archived": stored._replace(status="archived"),
    }
    columns = ("memory_type", "scope", "visibility", "project", "status")
    return {
        "memory_count": index.count(stored),
        "active_count": index.count(served),
        "review_count": index.count(waiting(project)),
        "project": project.name,
        **{f"by_{it.removeprefix('memory_')}": dict(index.tally(it, stored).most_common()) for it in columns},
        "top_tags": [{"tag": tag, "count": count} for tag, count in tags.most_common(limit)],
        **{key: list(map(records.record, index.memories(where, limit=limit))) for key, where in lists.items()},
    }
