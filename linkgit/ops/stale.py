"""`lnk stale`: the memories that the code has outgrown."""

from collections.abc import Sequence

from linkgit.memory import dates
from linkgit.memory.model import Memory
from linkgit.ops import Actor, Result, Workspace
from linkgit.stale import findings
from linkgit.stale.ledger import Ledger
from linkgit.stale.reference import Outcome, Reference, Report
from linkgit.store.checkout import Checkout
from linkgit.store.index import Filter, reading
from linkgit.store.project import RECORD, find_project

# The lists of the result, with the reasons that put a memory in each.
_LISTS = {
    "memories": ("removed", "renamed", "contradicted"),
    "warnings": ("changed", "moved", "elsewhere"),
    "unchecked": ("unknown",),
}


def stale(workspace: Workspace, repo: str = ".", *, project: str = "", fix_as: Actor | None = None) -> Result:
    """Check this project's memories, the person's own and the repository's record, which needs no workspace.

    With `fix_as`, write the new names of what was renamed."""
    checkout = Checkout.required(repo)
    settled, reports = check_due(workspace, checkout, project)
    if fix_as:
        from linkgit.ops.stale_fix import fix_memories

        if fixed := fix_memories(workspace, reports, fix_as):
            return stale(workspace, repo, project=project) | {"changed": True, "fixed": fixed}
    return {
        "repo": str(checkout.top),
        "checked": settled + len({report.memory.id for report in reports}),
        **listed(reports),
        "changed": False,
        "fixed": [],
    }


def check_due(workspace: Workspace, checkout: Checkout, project: str = "") -> tuple[int, list[Report]]:
    """How many memories the ledger vouches for at this commit, and a full report on each of the rest."""
    memories: list[Memory] = []
    if workspace.exists() or not workspace.is_default():  # One that was named has to be there.
        with reading(workspace) as index:
            memories = index.memories(Filter(find_project(workspace, project, checkout.top), served_on=dates.today()))
    ledger, head = Ledger(workspace, checkout), checkout.head_stamp()
    entries = ledger.entries(memories).items()
    settled = {
        key for key, it in entries if it.searched_at == head and not (it.findings or it.notes) and ledger.holds(it)
    }
    due, recorded = [it for it in memories if it.id not in settled], _recorded(checkout, memories)
    if not due and not recorded:
        return len(memories), []
    from linkgit.ops.recheck import enter
    from linkgit.stale.code import Code
    from linkgit.stale.memories import check_memories

    with workspace.doing("Checking against the code"), Code(checkout) as code:
        reports = check_memories(code, due + recorded)
        if due:
            enter(code, ledger, due, [it for it in reports if it.memory.digest])
    return len(settled), reports


def _recorded(checkout: Checkout, memories: list[Memory]) -> list[Memory]:
    if not (checkout.top / RECORD).is_dir():
        return []
    from linkgit.compile.disk import Disk
    from linkgit.ops.recorded import only_in_record

    return only_in_record(Disk(checkout.top), memories)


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
