"""Memories as the JSON that operations return."""

from linkgit.memory import dates, policy
from linkgit.memory.claim import shorten
from linkgit.memory.model import Memory
from linkgit.ops import Result, Workspace
from linkgit.recall.search import Hit

_INTERNAL = ("faults", "context", "project_marks")
# For each kind of action: its label, the command that does it, and the MCP tool.
_ACTIONS = {
    "review": ("Approve", "review-memory", "review_memory"),
    "resolve": ("Choose", "resolve", "resolve_memory"),
    "edit": ("Edit", "edit", "update_memory"),
    "archive": ("Archive", "archive-memory", "archive_memory"),
    "explain": ("Explain", "explain-memory", "explain_memory"),
}


def record(memory: Memory) -> Result:
    fields = {key: list(value) if isinstance(value, tuple) else value for key, value in memory._asdict().items()}
    snippet = shorten(" ".join(memory.text[:1000].split()), 240)
    return {**{key: value for key, value in fields.items() if key not in _INTERNAL}, "snippet": snippet}


def heading(memory: Memory) -> Result:
    """The keys that open the result of every change to a memory."""
    return {"id": memory.id, "name": memory.name, "path": memory.path, "title": memory.title}


def recall_state(memory: Memory) -> Result:
    state, reason = policy.recall_state(memory, dates.today())
    return {"default_enabled": state != "disabled", "state": state, "reason": reason}


def issues(memory: Memory) -> list[Result]:
    return [issue._asdict() for issue in policy.issues(memory, dates.today())]


def served(memory: Memory) -> Result:
    found = issues(memory)
    return {
        **record(memory),
        "recall": recall_state(memory),
        "review_issue_count": len(found),
        "highest_review_severity": found[0]["severity"] if found else "none",
    }


def hit(found: Hit, caution: str = "", *, explained: bool = False) -> Result:
    result = {
        **served(found.memory),
        "score": round(100 * found.evidence.coverage),
        "rank_score": round(100 * found.score),
        "match": found.evidence.match,
        "confidence": found.confidence,
        "applicability": found.applicability,
    }
    if caution and result["recall"]["state"] == "ready":
        result["recall"] |= {"state": "needs_review", "reason": caution}
    elif caution:
        result["recall"]["reason"] += f" {caution}"
    if explained:
        factors = {name: round(it, 2) for name, it in found.factors.items()}
        meaning = {"nearness": round(found.evidence.nearness, 2)} if found.evidence.tier else {}
        result["explain"] = {"factors": factors, "words": found.evidence.held, **meaning}
    return result


def inbox_item(workspace: Workspace, memory: Memory) -> Result:
    found = issues(memory)
    kinds = dict.fromkeys([*(issue["suggested_action"] for issue in found), "explain"])
    actions = [_action(workspace, kind, memory) for kind in kinds]
    return {
        **record(memory),
        "issues": found,
        "issue_count": len(found),
        "actions": actions,
        "primary_action": actions[0],
        "highest_severity": found[0]["severity"] if found else "none",
    }


def _action(workspace: Workspace, kind: str, memory: Memory) -> Result:
    label, command, tool = _ACTIONS[kind]
    return {
        "kind": kind,
        "label": label,
        "command": workspace.command(command, memory.name),
        "tool": tool,
        "arguments": {"identifier": memory.name},
    }
