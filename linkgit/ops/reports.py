"""Looking back over the whole memory: `digest`, `wins`, `memory-audit` and `compliance-export`. They change nothing."""

import json
import os
from datetime import date, timedelta
from pathlib import Path

from linkgit import __version__
from linkgit.errors import LinkError
from linkgit.memory import dates
from linkgit.memory.model import Memory
from linkgit.memory.project import Project
from linkgit.ops import Result, Workspace, records
from linkgit.ops.brief import profile_of
from linkgit.ops.history import log
from linkgit.ops.inbox import review_queue, waiting
from linkgit.ops.receipt import usage_within
from linkgit.ops.status import status
from linkgit.ops.verdicts import Judge
from linkgit.recall.neighbours import overlaps
from linkgit.store.captures import count_waiting
from linkgit.store.index import Filter, reading
from linkgit.store.project import named_project

_MOST_LISTED = 10
_MOST_COMPARED, _NEAREST = 200, 5
_SOON = timedelta(days=14)
_WINS_DAYS = 30
_WINS = {
    "brief": "sessions opened with what you had already said",
    "recall": "questions put to memory",
    "guard": "reminders of a constraint that a request ran into",
    "touch": "reminders as an anchored file was opened",
    "enforce": "tool calls held up by a rule",
}
# What an audit shows of every memory: who stands behind it, and where it may go.
_AUDITED = (
    *("id", "memory_type", "scope", "visibility", "project", "status", "date_captured", "updated_at"),
    *("review_status", "reviewed_by", "reviewed_at", "review_after", "expires_at", "digest"),
)


def digest(workspace: Workspace, *, days: int = 7, comparing: bool = True) -> Result:
    """What was learned lately, what is ageing and what waits; and, if `comparing`, what overlaps."""
    today = dates.today()
    since, soon = (date.today() - timedelta(days=days)).isoformat(), (date.today() + _SOON).isoformat()
    where = Filter(served_on=today)
    kinds = {
        "learned": where._replace(begun_since=since),
        "overdue": where._replace(review_by=today),
        "due_soon": where._replace(review_after=today, review_by=soon),
    }
    with reading(workspace) as index:
        learned = index.memories(kinds["learned"], limit=_MOST_COMPARED if comparing else 0)
        pairs = {
            frozenset((memory.name, other.memory.name)): other.reason
            for memory in workspace.counting("Comparing", learned)
            for other in overlaps(index, memory, among=_NEAREST)
        }
        lists = {key: [*map(_headline, index.memories(it, limit=_MOST_LISTED))] for key, it in kinds.items()}
        counts = {f"{key}_count": index.count(it) for key, it in kinds.items()}
        counts |= {
            "active_memories": index.count(where),
            "reviewed_count": index.count(where._replace(approved_since=since)),
        }
        needs_review, used = index.count(waiting(Project())), usage_within(index, days, where)
    return {
        "window_days": days,
        "generated_for": today,
        **lists,
        **counts,
        "drifting": [{"names": sorted(names), "reason": reason} for names, reason in pairs.items()][:_MOST_LISTED],
        "drifting_count": len(pairs),
        "pending_captures": count_waiting(workspace, Project()),
        "needs_review": needs_review,
        "usage": used,
        "next_commands": {
            "review": workspace.command("review"),
            "consolidate": workspace.command("consolidate"),
            "captures": workspace.command("capture-inbox"),
        },
    }


def wins(workspace: Workspace, *, limit: int = 6, project: str = "") -> Result:
    """What memory did lately. These count what was served, which is not proof that it helped."""
    scope = named_project(workspace, project)
    with reading(workspace) as index:
        counts = profile_of(index, scope, limit)
        used = usage_within(index, _WINS_DAYS, Filter(scope, served_on=dates.today()))
    return {
        "schema": "link-memory-wins-v1",
        **{key: counts[key] for key in ("project", "memory_count", "active_count", "review_count")},
        "wins": [
            {"code": kind, "label": label, "count": used["by_kind"].get(kind, 0)} for kind, label in _WINS.items()
        ],
        "recent_memories": counts["recent"],
        "usage": used,
    }


def memory_audit(workspace: Workspace, *, limit: int = 10, project: str = "") -> Result:
    """What needs attention, by kind."""
    scope = named_project(workspace, project)
    with reading(workspace) as index:
        stale = Judge(workspace).stale(index)
        queue = review_queue(index, scope, limit=limit, stale=stale)
        flagged = {it.path: it for it in (*index.memories(waiting(scope)), *stale)}
        counts = profile_of(index, scope, limit)
    codes = [issue["code"] for memory in flagged.values() for issue in records.issues(memory)]
    codes += ["proposal_waiting"] * (proposals := count_waiting(workspace, scope))
    risks = [
        {"code": code, "count": codes.count(code), "message": code.replace("_", " ")} for code in dict.fromkeys(codes)
    ]
    return {
        "status": "needs_attention" if risks else "healthy",
        "project": scope.name,
        "profile": counts,
        "inbox": {"review_count": queue["count"], **queue},
        "captures": {"count": proposals},
        "risk_factors": risks,
        "next_actions": [{"label": "Review", "command": workspace.command("review"), "recommended": True}]
        if risks
        else [],
    }


def compliance_export(workspace: Workspace, *, output: str = "", limit: int = 100, project: str = "") -> Result:
    """Every memory's provenance and approval, and the latest `limit` changes. With `output`, also as a file."""
    scope = named_project(workspace, project)
    with reading(workspace) as index:
        memories = index.memories(Filter(scope))
        counts = {key: value for key, value in profile_of(index, scope, 0).items() if not isinstance(value, list)}
    named = {memory.path for memory in memories if memory.visibility != "private"}
    changes = [
        it if named.issuperset(it["memory_paths"] or ["-"]) else it | {"description": "", "memory_paths": []}
        for it in log(workspace, limit=limit)["entries"]
    ]
    report = {
        "schema": "link-compliance-export-v1",
        "generated_at": dates.now(),
        "version": __version__,
        "project": scope.name,
        "status": {key: value for key, value in status(workspace, validate=True).items() if isinstance(value, int)},
        "memory_profile": counts,
        "memory_inbox": {"review_count": counts["review_count"]},
        "memories": [_audited(memory, is_named=memory.path in named) for memory in memories],
        "log_entries": changes,
        "privacy_note": "Private memories appear by id alone, the others with their title or first sentence.",
    }
    if output:
        if (file := Path(os.path.expanduser(output)).resolve()).is_relative_to(workspace.root / "wiki"):
            raise LinkError("The export would land among the pages.", "Give --output a path outside wiki/.")
        file.write_text(json.dumps(report, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    return report | {"output": output}


def _audited(memory: Memory, *, is_named: bool) -> Result:
    told = {key: getattr(memory, key) for key in _AUDITED} | {"issues": [it["code"] for it in records.issues(memory)]}
    words = {key: getattr(memory, key) for key in ("name", "path", "title", "source", "rules_in_force")}
    return told | words if is_named else told


def _headline(memory: Memory) -> Result:
    return {
        "name": memory.name,
        "path": memory.path,
        "title": memory.title,
        "type": memory.memory_type,
        "review_after": memory.review_after,
    }
