"""`lnk enforce`: the rules that a memory carries."""

from collections.abc import Sequence

from linkgit.memory import approval
from linkgit.memory.model import Memory
from linkgit.memory.rules import check_rules, suggest_rules
from linkgit.ops import Actor, Result, Workspace, gate, records
from linkgit.ops.lookup import find
from linkgit.store.index import reading


def set_rules(
    workspace: Workspace, identifier: str, rules: Sequence[str], actor: Actor, *, add: bool = False
) -> Result:
    """Put rules in place of the old, or `add` them. Unless a person did it to a memory that they had
    approved, the memory is pending, and the rules approved last stay in force until its review."""
    from linkgit.ops.pages import open_page
    from linkgit.store.transaction import transaction

    gate.check_secrets(workspace, {"rule": "\n".join(rules)})
    with transaction(workspace, actor) as tx:
        page = open_page(tx, identifier)
        before = page.memory
        wanted = check_rules([*(before.enforce if add else ()), *rules])
        if updated := wanted != list(before.enforce):
            page = page.changed({"enforce": wanted or None})
            page = page.approved() if actor.kind == "person" and before.approved else page.changed(approval.WITHDRAWN)
            page.commit("enforce")
        after = page.as_served()
    return {
        "updated": updated,
        **_state(workspace, after),
        "removed": [it for it in before.enforce if it not in wanted],
    }


def rules_of(workspace: Workspace, identifier: str) -> Result:
    """With the rules that its text suggests."""
    with reading(workspace) as index:
        return {"updated": False, "removed": [], **_state(workspace, find(index, identifier))}


def _state(workspace: Workspace, memory: Memory) -> Result:
    covered = {rule.partition(" ")[2] for rule in memory.enforce}  # Whether it asks or denies.
    return {
        **records.heading(memory),
        "enforce": list(memory.enforce),
        "enforce_active": list(memory.rules_in_force),
        "review_status": memory.review_status,
        "suggestions": [rule for rule in suggest_rules(memory.text) if rule.partition(" ")[2] not in covered],
        "next": "" if memory.approved else workspace.command("review-memory", memory.name),
    }
