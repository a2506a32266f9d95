"""`lnk stale`: the memories that the code has outgrown."""

from collections.abc import Callable, Sequence

from linkgit.memory import dates
from linkgit.memory.model import Memory
from linkgit.ops import Actor, Result, Workspace
from linkgit.stale import findings
from linkgit.stale.checkout import Checkout
from linkgit.stale.ledger import Entry, Ledger
from linkgit.stale.reference import Outcome, Reference, Report
from linkgit.store.index import Filter, reading
from linkgit.store.project import find_project

# The lists of the result, with the reasons that put a memory in each.
_LISTS = {
    "memories": ("removed", "renamed", "contradicted"),
    "warnings": ("changed", "moved", "elsewhere"),
    "unchecked": ("unknown",),
}


def stale(workspace: Workspace, repo: str = ".", *, project: str = "", fix_as: Actor | None = None) -> Result:
    """Check this project's memories and the person's own. With `fix_as`, write the new names of what was renamed."""
    checkout = Checkout.required(repo)
    head = checkout.head_stamp()
    settled, reports = check_due(workspace, checkout, project, lambda entry: entry.searched_at == head)
    if fix_as:
        from linkgit.ops.stale_fix import fix_memories

        if fixed := fix_memories(workspace, reports, fix_as):
            return stale(workspace, repo, project=project) | {"changed": True, "fixed": fixed}
    return {
        "repo": str(checkout.top),
        "checked": settled + len(reports),
        **listed(reports),
        "changed": False,
        "fixed": [],
    }


def check_due(
    workspace: Workspace, checkout: Checkout, project: str, is_recent: Callable[[Entry], object]
) -> tuple[int, list[Report]]:
    """How many memories the ledger vouches for, and a full report on each of the rest."""
    with reading(workspace) as index:
        memories = index.memories(Filter(find_project(workspace, project, checkout.top), served_on=dates.today()))
    ledger = Ledger(workspace, checkout)
    entries = ledger.entries(memories).items()
    settled = {key for key, it in entries if is_recent(it) and not (it.findings or it.notes) and ledger.holds(it)}
    if not (due := [memory for memory in memories if memory.id not in settled]):
        return len(memories), []
    from linkgit.ops.recheck import enter
    from linkgit.stale.code import Code
    from linkgit.stale.memories import check_memories

    with Code(checkout) as code:
        reports = check_memories(code, due)
        enter(code, ledger, due, reports)
    return len(memories) - len(due), reports


def listed(reports: Sequence[Report]) -> Result:
    told = [(report.memory, findings.worth_telling(report.results)) for report in reports]
    lists = {
        key: [
            _item(memory, chosen)
            for memory, results in told
            if (chosen := [it for it in results if it[1].reason in reasons])
        ]
        for key, reasons in _LISTS.items()
    }
    return {"flagged": len(lists["memories"]), **lists}


def _item(memory: Memory, results: Sequence[tuple[Reference, Outcome]]) -> Result:
    return {
        "name": memory.name,
        "title": memory.title,
        "path": memory.path,
        "findings": [
            {
                "kind": reference.kind,
                "path": reference.within if reference.kind == "anchor" else reference.name,
                "reason": outcome.reason,
                "evidence": findings.sentence(outcome),
                **findings.details(reference, outcome),
            }
            for reference, outcome in results
        ],
        "lines": [findings.sentence(outcome) for _, outcome in results],
    }
