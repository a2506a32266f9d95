"""`lnk receipt`: what memory gave to each session, from the usage ledger."""

import json
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from linkgit.memory import dates
from linkgit.ops import Result, Workspace
from linkgit.store import usage
from linkgit.store.index import Filter, Index

_LINK_LEDGER = ".link-usage.json"
_PAUSE = timedelta(minutes=30)  # Calls that name no session are taken for one until such a pause.
_MOST_LISTED = 10


def receipt(workspace: Workspace, *, sessions: int = 3) -> Result:
    """The latest sessions, newest first."""
    workspace.require()
    found = sorted(_sessions(events(workspace)), key=lambda it: str(it[-1]["at"]), reverse=True)[:sessions]
    return {"recording": usage.is_recording(), "sessions": [_summary(workspace, it) for it in found]}


def events(workspace: Workspace) -> list[Result]:
    """Oldest first, starting with any that Link recorded. A damaged line is passed over."""
    found = []
    with suppress(OSError, ValueError, TypeError, KeyError, RecursionError):
        found += json.loads((workspace.root / _LINK_LEDGER).read_bytes())["events"]
    for name in (f"{usage.FILE}.1", usage.FILE):
        with suppress(OSError):
            for line in (workspace.root / name).read_bytes().splitlines():
                with suppress(ValueError, RecursionError):
                    found.append(json.loads(line))
    return list(filter(_is_sound, found))


def usage_within(index: Index, days: int, where: Filter) -> Result:
    """How often memories were served lately, and which never were."""
    recorded = events(index.workspace)
    since = dates.timestamp(datetime.now(UTC) - timedelta(days=days))
    recent = [it for it in recorded if it["at"] >= since and it["kind"] != "delivery"]
    names = index.names(where)
    served = Counter(name for event in recent for name in event["memories"])
    unused = sorted(set(names) - {name for event in recorded for name in event["memories"]})
    return {
        "tracking": usage.is_recording(),
        "has_data": bool(recent),
        "window_days": days,
        "retrievals": len(recent),
        "by_kind": dict(Counter(event["kind"] for event in recent)),
        "briefs": sum(event["kind"] == "brief" for event in recent),
        "memories_surfaced": len(served),
        "top_memories": [{"name": name, "count": count} for name, count in served.most_common(_MOST_LISTED)],
        "never_retrieved": unused[:_MOST_LISTED],
        "never_retrieved_count": len(unused),
        "total_recorded": len(recorded),
    }


def _is_sound(event: object) -> bool:
    with suppress(ValueError, TypeError, KeyError):
        if isinstance(event, dict) and datetime.fromisoformat(event["at"]).tzinfo:
            texts = [
                event["kind"],
                *event["memories"],
                *(event.get(key, "") for key in ("session", "surface", "project")),
            ]
            return all(isinstance(it, str) for it in texts) and isinstance(event.get("tokens", 0), int)
    return False


def _sessions(recorded: list[Result]) -> list[list[Result]]:
    """A call without a session joins the one that was last active in its project."""
    sessions: list[list[Result]] = []
    by_id: dict[str, list[Result]] = {}
    by_project: dict[str, list[Result]] = {}
    for event in recorded:
        key, project = event.get("session", ""), event.get("project", "")
        session = by_id.get(key) if key else by_project.get(project)
        if session and not key and not _may_be_one_agent(session[0], event):
            session = None
        if not session or (
            not key and datetime.fromisoformat(event["at"]) - datetime.fromisoformat(session[-1]["at"]) > _PAUSE
        ):
            sessions.append(session := [])
        session.append(event)
        by_id[key] = by_project[project] = session
    return sessions


def _may_be_one_agent(one: Result, other: Result) -> bool:
    """An agent's hook and its MCP client give names that start alike."""
    return len({str(event["agent"]).lower()[:5] for event in (one, other) if event.get("agent")}) < 2


def _summary(workspace: Workspace, session: list[Result]) -> Result:
    def of(*kinds: str) -> list[Result]:
        return [event for event in session if event["kind"] in kinds]

    checked = {
        mark: state
        for event in of("delivery")
        if isinstance(event.get("states"), dict)
        for mark, state in event["states"].items()
    }
    sent = [
        event | {"state": checked.get(str(event["delivery"]), "unknown")}
        for event in session
        if event.get("delivery") and event["kind"] != "delivery"
    ]
    used = Counter(name for event in session for name in event["memories"])
    return {
        "started": session[0]["at"],
        "ended": session[-1]["at"],
        **{
            key: next((event[key] for event in session if event.get(key)), "")
            for key in ("project", "agent", "session")
        },
        "surfaces": sorted({event["surface"] for event in session if event.get("surface")}),
        "briefs": [
            {
                "at": it["at"],
                "memories": len(it["memories"]),
                "tokens": it.get("tokens", 0),
                "truncated": bool(it.get("truncated")),
            }
            for it in of("brief")
        ],
        "recalls": len(of("recall", "query")),
        "guard_reminders": [name for event in of("guard") for name in event["memories"]],
        "code_reminders": [name for event in of("touch") for name in event["memories"]],
        "rule_checks": [
            {"memory": "".join(it["memories"][:1]), "decision": it.get("decision", "")} for it in of("enforce")
        ],
        "memories_used": [
            {"name": name, "count": count, "explain": workspace.command("explain-memory", name)}
            for name, count in used.most_common()
        ],
        "estimated_tokens": sum(event.get("tokens", 0) for event in session),
        "anything_truncated": any(event.get("truncated") for event in session),
        "delivery": [{"kind": event["kind"], "at": event["at"], "state": event["state"]} for event in sent],
        "anything_undelivered": any(event["state"] in ("cut off", "never arrived") for event in sent),
    }
