"""Asking for memories."""

import os
from typing import Any

from linkgit.memory import dates
from linkgit.memory.claim import steps_of
from linkgit.memory.inputs import check_line
from linkgit.ops import Result, Workspace, back_then, records
from linkgit.ops.verdicts import Judge
from linkgit.recall.meaning import Meaning
from linkgit.recall.search import Hit, search
from linkgit.store.index import Filter, Index, reading
from linkgit.store.project import find_project


def recall(workspace: Workspace, query: str, **options: Any) -> Result:
    """The best matches. Archived, expired, superseded and other projects' memories stay out by default."""
    with reading(workspace) as index:
        return recall_from(index, query, **options)


def recall_from(
    index: Index,
    query: str,
    *,
    limit: int = 10,
    project: str = "",
    folder: str = ".",
    memory_type: str = "",
    include_archived: bool = False,
    as_of: str = "",
    at: str = "",
    explain: bool = False,
) -> Result:
    """`as_of` (a day), `at` (a commit of the code) or a phrase such as "in March" gives memory as it was then."""
    workspace, then, folder = index.workspace, back_then.asked_for(as_of, at, folder), os.path.abspath(folder)
    memory_type = check_line("memory_type", memory_type)
    where = Filter(find_project(workspace, project, folder), memory_type=memory_type, admitted=include_archived)
    judge, meaning = Judge(workspace, folder, around=where.project), Meaning()
    if not then:
        now = where if include_archived else where._replace(served_on=dates.today())
        hits = search(index, query, now, limit=limit, folder=folder, judge=judge, meaning=meaning)
        then = None if include_archived else back_then.meant_by(query, hits)
        found = [(hit, "") for hit in hits]
    if then:
        found = back_then.search_then(
            index, query, where, then, limit=limit, folder=folder, judge=judge, meaning=meaning
        )
        hits = [hit for hit, _ in found]
    unreadable = index.memories(Filter(status="unreadable"), limit=3)
    return {
        "query": query,
        "count": len(hits),
        "include_archived": include_archived,
        "project": where.project.name,
        **back_then.described(then),
        "abstention": _abstention(hits),
        "memories": [records.hit(hit, caution, explained=explain) for hit, caution in found],
        "warnings": [f"Skipped {memory.path}. {memory.faults[0][1]}" for memory in unreadable] + meaning.warnings,
    }


def recipes(workspace: Workspace, *, limit: int = 50, project: str = "") -> Result:
    """The procedures, with their triggers and steps."""
    where = Filter(find_project(workspace, project), served_on=dates.today(), memory_type="procedure")
    with reading(workspace) as index:
        procedures = Judge(workspace, around=where.project)(index.memories(where, limit=limit))
    found = [records.served(it) | {"steps": steps_of(it.text)} for it in procedures]
    return {"count": len(found), "project": where.project.name, "recipes": found}


def _abstention(hits: list[Hit]) -> Result:
    if any(hit.confidence != "weak" for hit in hits):
        return {"recommended": False, "reason": ""}
    return {"recommended": True, "reason": "only weak matches" if hits else "no matching memories"}
