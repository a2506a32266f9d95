"""Approving memories."""

from linkgit.errors import LinkError
from linkgit.memory import dates, policy
from linkgit.memory.inputs import check_line
from linkgit.memory.model import Memory
from linkgit.memory.project import Project
from linkgit.memory.screening import screened
from linkgit.memory.sharing import is_as_received
from linkgit.ops import Actor, Result, Workspace, gate, records
from linkgit.ops.anchoring import renewed_anchors
from linkgit.ops.changes import last_approved, unified_diff
from linkgit.ops.inbox import waiting
from linkgit.ops.lookup import find
from linkgit.ops.pages import open_page
from linkgit.ops.resolve import settled
from linkgit.ops.statement import question, review_token, reworded, statement
from linkgit.ops.verdicts import Judge
from linkgit.store import git
from linkgit.store.history import commits_made_here, versions
from linkgit.store.index import URGENT, Index, reading
from linkgit.store.message import summarise
from linkgit.store.patterns import scanner
from linkgit.store.transaction import transaction


def review_card(workspace: Workspace, identifier: str) -> Result:
    """All that a person should see before approving: the text, what changed since their last approval, the rules."""
    with reading(workspace) as index:
        return card_of(workspace, *Judge(workspace)([find(index, identifier)]))


def card_of(workspace: Workspace, memory: Memory) -> Result:
    others = [reworded(memory, wording) for wording in memory.other_wordings]
    needs_choice = _needs_choice(memory)
    proposed, earlier = (others[0], memory) if others and not needs_choice else (memory, None)
    if memory.edited_since_review and not others and (version := last_approved(workspace, memory)):
        earlier = screened(version.memory(), scanner(workspace))
    return {
        **records.inbox_item(workspace, memory),
        "token": review_token(memory),
        "statement": statement(proposed),
        "diff": unified_diff(statement(earlier), statement(proposed), "before", "now") if earlier else "",
        "versions": [statement(version) for version in (memory, *others)] if others else [],
        "origins": _origins(workspace, memory, others) if others else [],
        "needs_choice": needs_choice,
        "rules_added": [rule for rule in proposed.enforce if rule not in memory.rules_in_force],
        "rules_removed": [rule for rule in memory.rules_in_force if rule not in proposed.enforce],
    }


def approve(workspace: Workspace, identifier: str, actor: Actor, *, note: str = "", shown: str = "") -> Result:
    """Approve a memory as it stands, or the team's update to it. `shown` is the token of the card that was seen."""
    note = check_line("note", note)
    gate.check_secrets(workspace, {"note": note})
    judge = Judge(workspace)
    with transaction(workspace, actor) as tx:
        page = open_page(tx, identifier)
        before = page.as_served()
        _check_approvable(workspace, before, shown)
        if before.team_update:
            page = settled(page, page.memory.team_update)
        page = page.anchored(renewed_anchors(judge, page.memory))
        if updated := bool(note) or _awaits_approval(before) or page.memory.digest != before.digest:
            actor.needs_person(question(page.as_served(), note), workspace.command("review-memory", before.name))
            page = page.approved(note)
            page.commit("review")
        [after] = judge([page.as_served()])
    remaining = records.issues(after)
    return {
        "updated": updated,
        **records.heading(after),
        "text": after.text,
        "previous_review_status": before.review_status,
        "review_status": "reviewed",
        "enforce": list(after.enforce),
        "anchors": list(after.anchors),
        "remaining_issue_count": len(remaining),
        "remaining_issues": remaining,
    }


def approve_all(workspace: Workspace, actor: Actor, *, confirm: bool = False, note: str = "") -> Result:
    """Approve all that waits, in one commit. A memory with a warning or a fault is left to be looked at alone."""
    note = check_line("note", note)
    gate.check_secrets(workspace, {"note": note})
    if confirm:
        with transaction(workspace, actor) as tx:
            plain, flagged = _approvable(tx.index)
            actor.needs_person("\n\n".join(question(memory, note) for memory in plain), workspace.command("review"))
            for memory in plain:
                open_page(tx, memory.path).approved(note)
            tx.commit("review", summarise([memory.name for memory in plain]), [memory.id for memory in plain])
    else:
        with reading(workspace) as index:
            plain, flagged = _approvable(index)
    names = [memory.name for memory in plain]
    return {
        "reviewed": names if confirm else [],
        "pending": [] if confirm else names,
        "count": len(names),
        "confirmed": confirm,
        "memories": [{"name": it.name, "text": it.text, "enforce": list(it.enforce)} for it in plain],
        "skipped": [memory.name for memory in flagged],
        "next": "" if confirm else workspace.command("review-memory", all=True, confirm=True),
    }


def _origins(workspace: Workspace, memory: Memory, others: list[Memory]) -> list[str]:
    """Where and when each version was written, as far as history shows."""
    repo = git.open_repository(workspace)
    own = commits_made_here(repo)
    first_said = {statement(version.memory()): version.event for version in versions(repo, memory)}

    def origin(version: Memory) -> str:
        if not (event := first_said.get(statement(version))):
            return ""
        machine = "this machine" if event.commit.id in own else "another machine"
        return f"written on {machine}, {event.timestamp[:16].replace('T', ' ')} UTC, by {event.actor}"

    found = list(map(origin, (memory, *others)))
    if memory.team_update and memory.team_update not in memory.disputed:
        found[-1] = f"from {memory.team_author or 'the team'}"
    return found


def _approvable(index: Index) -> tuple[list[Memory], list[Memory]]:
    plain: list[Memory] = []
    flagged: list[Memory] = []
    for memory in Judge(index.workspace)(
        list(filter(_awaits_approval, index.memories(waiting(Project()), order=URGENT)))
    ):
        is_flagged = any(issue.severity == "high" for issue in policy.issues(memory, dates.today()))
        (flagged if is_flagged else plain).append(memory)
    return plain, flagged


def _check_approvable(workspace: Workspace, memory: Memory, shown: str) -> None:
    if shown and shown != review_token(memory):
        raise LinkError(f"{memory.name} changed after it was shown, so it was not approved.", "Review it again.")
    if memory.faults:
        cause = f"{memory.name} cannot be approved yet. " + " ".join(message for _, message in memory.faults)
        raise LinkError(cause, f"Fix it: {workspace.command('edit', memory.name)}")
    if _needs_choice(memory):
        hint = f"Choose with: {workspace.command('resolve', memory.name)}"
        raise LinkError(f"{memory.name} has more than one version.", hint)


def _needs_choice(memory: Memory) -> bool:
    """A plain approval takes the team's update, unless that would overwrite the person's own words."""
    return bool(memory.disputed or (memory.team_update and not is_as_received(memory)))


def _awaits_approval(memory: Memory) -> bool:
    is_due = "" < memory.review_after <= dates.today()
    return not memory.approved or is_due or bool(memory.team_update or policy.clashes(memory))
