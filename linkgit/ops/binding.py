"""What matters in a project before any question is asked. The start hook waits for this, so it imports little."""

import os
from collections.abc import Sequence

from linkgit.memory import dates, policy
from linkgit.memory.conditions import applicability
from linkgit.memory.model import Memory
from linkgit.memory.project import Project
from linkgit.ops.verdicts import Judge
from linkgit.store.index import BINDING, Filter, Index

_SPARE = 50  # Candidates beyond the limit, in case the first are fenced off.


def binding(index: Index, project: Project, judge: Judge, limit: int) -> list[Memory]:
    """Rules, then this project's decisions, then the newest; the stale ones last."""
    folder = os.path.abspath(judge.folder)
    fitting = [
        memory
        for memory in index.memories(Filter(project, served_on=dates.today()), order=BINDING, limit=limit + _SPARE)
        if policy.may_volunteer(memory)
        and applicability(memory.applies_when, project=project.name, folder=folder, task="") != "out_of_context"
    ]
    chosen = judge(fitting[:limit])
    chosen += judge(fitting[limit : limit + sum(bool(memory.code_findings) for memory in chosen)])
    return sorted(chosen, key=lambda memory: bool(memory.code_findings) and not memory.rules_in_force)[:limit]


def waiting_count(index: Index, project: Project, stale: Sequence[Memory]) -> int:
    """How many memories wait for review, counting each of the `stale` ones once."""
    today = dates.today()
    only_stale = sum(policy.inbox_from(it._replace(code_findings=()), "high", "medium") > today for it in stale)
    return index.count(Filter(project, due_on=today, not_status="archived")) + only_stale
