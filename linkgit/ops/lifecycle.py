"""Archiving, restoring and sharing a memory."""

from linkgit.errors import LinkError
from linkgit.memory import approval, dates, policy
from linkgit.memory.inputs import check_line
from linkgit.memory.model import VISIBILITIES, Memory
from linkgit.memory.names import slug
from linkgit.memory.overlap import DUPLICATE
from linkgit.memory.values import Value
from linkgit.ops import Actor, Result, Workspace, gate, records
from linkgit.ops.clashes import settle_clashes
from linkgit.ops.pages import OpenPage, open_page
from linkgit.ops.statement import statement
from linkgit.recall.neighbours import overlaps
from linkgit.store.transaction import Transaction, transaction


def archive(workspace: Workspace, identifier: str, actor: Actor, *, reason: str = "") -> Result:
    """Take a memory out of recall and keep its page. `restore` brings it back."""
    reason = check_line("reason", reason)
    gate.check_secrets(workspace, {"reason": reason})
    with transaction(workspace, actor) as tx:
        page = open_page(tx, identifier)
        before, restored = page.as_served(), []
        if effect := policy.effect_of_ending(before, dates.today()):
            question = f"Archive {before.name}?\n\n{before.text}\n\n{effect}"
            actor.needs_person(question, workspace.command("archive-memory", before.name))
        if updated := before.status != "archived":
            restored = _predecessors_back(tx, before)
            page.changed(archived_fields(reason)).commit("archive", *restored, *settle_clashes(tx, before.name))
    states = {"previous_status": before.status, "status": "archived", "restored": [it.memory.name for it in restored]}
    return {"updated": updated, **records.heading(before), **states}


def restore(workspace: Workspace, identifier: str, actor: Actor) -> Result:
    with transaction(workspace, actor) as tx:
        page = open_page(tx, identifier)
        before = page.as_served()
        if updated := before.status != "active":
            if before.approved or before.enforce_active:
                question = f"Bring {before.name} back, as you approved it?\n\n{statement(before)}"
                actor.needs_person(question, workspace.command("restore-memory", before.name))
            page = page.changed(_restored_fields())
            clashing = [it.memory.name for it in overlaps(tx.index, page.memory) if it.reason != DUPLICATE]
            successors = [
                it.name for it in tx.index.having("name_key", slug(before.superseded_by)) if it.status == "active"
            ]
            page = page.changed({"contradicts": next(iter(successors + clashing), None)})
            page.commit("restore")
    return {
        "updated": updated,
        **records.heading(before),
        "previous_status": before.status,
        "status": "active",
        "superseded_by": before.superseded_by,
        "recall": records.recall_state(page.memory),
    }


def set_visibility(workspace: Workspace, identifier: str, visibility: str, actor: Actor) -> Result:
    """An approval survives if the memory's audience narrows, or if a person widens it."""
    if not (visibility := check_line("visibility", visibility)):
        raise LinkError("No visibility was given.", f"Choose one of {', '.join(VISIBILITIES)}.")
    with transaction(workspace, actor) as tx:
        page = open_page(tx, identifier)
        before = page.as_served()
        widens = VISIBILITIES.index(visibility) > VISIBILITIES.index(before.visibility)
        leaves_team = visibility != "team" and policy.may_be_with_team(before, dates.today())
        if widens or leaves_team:
            question = f"Change {before.name} from {before.visibility} to {visibility} visibility?\n\n{before.text}"
            command = workspace.command("set-memory-visibility", before.name, visibility)
            actor.needs_person(f"{question}\n\n{policy.TAKEN_BACK}" if leaves_team else question, command)
        if updated := visibility != before.visibility:
            page = page.changed({"visibility": visibility})
            if before.approved and widens:
                page = page.changed(approval.WITHDRAWN) if actor.kind == "script" else page.approved()
            elif before.approved:
                page = page.changed({approval.DIGEST_KEY: page.memory.digest})
            page.commit("set-visibility")
    return {
        "updated": updated,
        **records.heading(before),
        "scope": before.scope,
        "previous_visibility": before.visibility,
        "visibility": visibility,
        "review_status": page.memory.review_status,
        "next": "" if page.memory.approved else workspace.command("review-memory", before.name),
    }


def archived_fields(reason: str) -> dict[str, Value | None]:
    return {"status": "archived", "archived_at": dates.now(), "archive_reason": reason or None, "restored_at": None}


def _predecessors_back(tx: Transaction, rejected: Memory) -> list[OpenPage]:
    """Archiving a successor that was never approved turns it down, so the approved memory holds again."""
    if not policy.is_unreviewed_successor(rejected):
        return []
    return [
        open_page(tx, old.path).changed(_restored_fields() | {"superseded_by": None})
        for old in tx.index.having("name_key", slug(rejected.supersedes))
        if old.approved and old.status == "archived" and old.archive_reason == f"superseded by {rejected.name}"
    ]


def _restored_fields() -> dict[str, Value | None]:
    return {"status": "active", "restored_at": dates.now(), "archived_at": None, "archive_reason": None}
