"""Tools for rules, handoffs and the usage ledger."""

import re

from linkgit.errors import LinkError
from linkgit.mcp.call import Call, bounded, only
from linkgit.ops import Result, handoffs, receipt, reports
from linkgit.ops.rules import set_rules


def set_memory_enforce(call: Call, identifier: str, rules: str | list[str] = "", clear: bool = False) -> Result:
    """Propose a memory's rules, such as "ask command: git push --force*". They act once the person approves."""
    if not (rules or clear):
        raise LinkError("No rules were given.", "Pass rules, or clear=true to remove them all.")
    result = set_rules(call.workspace, identifier, split_rules(rules), call.actor)
    return only(result, "updated", "name", "enforce", "enforce_active", "review_status", "next")


def handoff(call: Call, note: str, task: str = "", next_steps: str | list[str] = "", context_path: str = "") -> Result:
    """Leave a note for this project's next session, on any agent. It expires after 48 hours."""
    source, folder = call.actor.name or "mcp", context_path or "."
    result = handoffs.hand_off(
        call.workspace,
        note,
        task=task,
        next_steps=next_steps.splitlines() if isinstance(next_steps, str) else next_steps,
        source=source,
        folder=folder,
    )
    return only(result, "path", "project", "expires_at", "injection_warnings")


def memory_receipt(call: Call, limit: int = 3) -> Result:
    """What memory gave to the latest sessions."""
    result = receipt.receipt(call.workspace, sessions=min(limit, 5))
    for session in result["sessions"]:
        session["memories_used"] = [memory["name"] for memory in session["memories_used"][:20]]
    return result


def memory_wins(call: Call, limit: int = 6, project: str = "") -> Result:
    """Counts of what memory did lately."""
    return only(reports.wins(call.workspace, limit=bounded(limit), project=project), "project", "active_count", "wins")


def memory_audit(call: Call, limit: int = 10, project: str = "") -> Result:
    """What needs the person's attention, by kind."""
    result = reports.memory_audit(call.workspace, limit=bounded(limit), project=project)
    return only(result, "status", "project", "risk_factors", "next_actions")


def split_rules(given: str | list[str]) -> list[str]:
    rules = (
        re.split(r"(?i)\n|[,;] *(?=(?:ask |deny )?(?:command|write|read):)", given) if isinstance(given, str) else given
    )
    return [rule for rule in rules if rule.strip()]
