"""Approving memories."""

from linkgit.errors import LinkError
from linkgit.memory import dates, policy
from linkgit.memory.inputs import check_line
from linkgit.memory.model import Memory
from linkgit.memory.project import Project
from linkgit.memory.screening import screened
from linkgit.ops import Actor, Result, Workspace, gate, records
from linkgit.ops.changes import last_approved, unified_diff
from linkgit.ops.inbox import waiting
from linkgit.ops.lookup import find
from linkgit.ops.pages import open_page
from linkgit.store.index import URGENT, Index, reading
from linkgit.store.message import summarise
from linkgit.store.patterns import scanner
from linkgit.store.transaction import transaction

_FENCES = ("project", "trigger", "applies_when", "expires_at")


def review_card(workspace: Workspace, identifier: str) -> Result:
    """All that a person should see before approving: the text, what changed since their last approval, the rules."""
    with reading(workspace) as index:
        memory = find(index, identifier)
    earlier = last_approved(workspace, memory) if memory.edited_since_review else None
    before = _statement(screened(earlier.memory(), scanner(workspace))) if earlier else ""
    return {
        **records.inbox_item(workspace, memory),
        "statement": _statement(memory),
        "diff": unified_diff(before, _statement(memory), "approved", "now") if earlier else "",
        "rules_added": [rule for rule in memory.enforce if rule not in memory.rules_in_force],
        "rules_removed": [rule for rule in memory.rules_in_force if rule not in memory.enforce],
    }


def approve(workspace: Workspace, identifier: str, actor: Actor, *, note: str = "", shown: str = "") -> Result:
    """Approve a memory as it stands. `shown` is the digest of the text that the person saw, if it must still match."""
    note = check_line("note", note)
    gate.check_secrets(workspace, {"note": note})
    with transaction(workspace, actor) as tx:
        page = open_page(tx, identifier)
        before = page.as_served()
        if shown and shown != before.digest:
            raise LinkError(f"{before.name} changed after it was shown, so it was not approved.", "Review it again.")
        if before.faults:
            cause = f"{before.name} cannot be approved yet. " + " ".join(message for _, message in before.faults)
            raise LinkError(cause, f"Fix it: {workspace.command('edit', before.name)}")
        if updated := bool(note) or _awaits_approval(before):
            actor.needs_person(_question(before, note), workspace.command("review-memory", before.name))
            page = page.approved(note)
            page.commit("review")
        remaining = records.issues(page.as_served())
    return {
        "updated": updated,
        **records.heading(before),
        "previous_review_status": before.review_status,
        "review_status": "reviewed",
        "enforce": list(before.enforce),
        "remaining_issue_count": len(remaining),
        "remaining_issues": remaining,
    }


def approve_all(workspace: Workspace, actor: Actor, *, confirm: bool = False, note: str = "") -> Result:
    """Approve all that waits, in one commit. A memory with a warning or a fault is left to be looked at alone."""
    note = check_line("note", note)
    gate.check_secrets(workspace, {"note": note})
    if not confirm:
        with reading(workspace) as index:
            names, skipped = ([memory.name for memory in group] for group in _approvable(index))
        command = workspace.command("review-memory", "--all", "--confirm")
        return {
            "reviewed": [],
            "count": len(names),
            "confirmed": False,
            "pending": names,
            "skipped": skipped,
            "next": command,
        }
    with transaction(workspace, actor) as tx:
        plain, flagged = _approvable(tx.index)
        actor.needs_person("\n\n".join(_question(memory, note) for memory in plain), workspace.command("review"))
        for memory in plain:
            open_page(tx, memory.path).approved(note)
        names = [memory.name for memory in plain]
        tx.commit("review", summarise(names), [memory.id for memory in plain])
    return {"reviewed": names, "count": len(names), "confirmed": True, "skipped": [memory.name for memory in flagged]}


def _approvable(index: Index) -> tuple[list[Memory], list[Memory]]:
    plain: list[Memory] = []
    flagged: list[Memory] = []
    for memory in filter(_awaits_approval, index.memories(waiting(Project()), order=URGENT)):
        is_flagged = any(issue.severity == "high" for issue in policy.issues(memory, dates.today()))
        (flagged if is_flagged else plain).append(memory)
    return plain, flagged


def _awaits_approval(memory: Memory) -> bool:
    return not memory.approved or "" < memory.review_after <= dates.today()


def _statement(memory: Memory) -> str:
    """What an approval covers, in words."""
    lines = [f"title: {memory.title}", f"{memory.memory_type}, {memory.scope} scope, {memory.visibility} visibility"]
    lines += [f"{key}: {value}" for key in _FENCES if (value := getattr(memory, key))]
    lines += [f"anchor: {anchor}" for anchor in memory.anchors] + [f"rule: {rule}" for rule in memory.enforce]
    return "\n".join([*lines, "", memory.text])


def _question(memory: Memory, note: str) -> str:
    remarks = [issue.message for issue in policy.issues(memory, dates.today()) if issue.severity == "high"]
    remarks += [f"This rule would end: {rule}" for rule in memory.rules_in_force if rule not in memory.enforce]
    remarks += [f"Note to record: {note}"] if note else []
    return "\n\n".join([f"Approve {memory.name} (version {memory.digest[:12]})?", *remarks, _statement(memory)])
