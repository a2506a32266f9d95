"""The slim surface: six tools, which cost a model far fewer tokens than the full list."""

import inspect
import json
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from pydantic import ValidationError, validate_call

from linkgit.errors import LinkError
from linkgit.mcp import capture, full, session, wiki
from linkgit.mcp.call import Call, without_nulls, wrong_arguments
from linkgit.ops import Result, packet, reach
from linkgit.ops.compile import Mode, compile_memories

Tool = Callable[..., Result]


def _compile(
    call: Call,
    repo: str = ".",
    targets: str = "",
    project: str = "",
    include_private: bool = False,
    write: bool = False,
) -> Result:
    """A workspace can hold thousands of memories that are left out, so those are counted by reason."""
    options = {"repo": reach.repository_for_agent(call.workspace, repo), "targets": targets, "project": project}
    mode: Mode = "write" if write else "dry-run"
    result = compile_memories(call.workspace, call.actor, **options, include_private=include_private, mode=mode)
    counted = {key: Counter(it["reason"] for it in result[key]) for key in ("excluded", "dropped")}
    budgets = [{key: it[key] for key in ("path", "memories", "tokens")} for it in result["budgets"]]
    next_step = 'Show the person the diff; if they agree, call again with "write": true.' if result["next"] else ""
    return result | counted | {"budgets": budgets, "next": next_step}


_REVIEW: dict[str, Tool] = {
    "inbox": full.memory_inbox,
    "explain": full.explain_memory,
    **dict.fromkeys(("approve", "reviewed", "review", "mark_reviewed"), full.review_memory),
    "resolve": full.resolve_memory,
    "archive": full.archive_memory,
    "restore": full.restore_memory,
    "forget": full.forget_memory,
    "profile": full.memory_profile,
    "log": full.memory_log,
    "audit": session.memory_audit,
    "wins": session.memory_wins,
    "receipt": session.memory_receipt,
    **capture.REVIEW_ACTIONS,
}
_ADMIN: dict[str, Tool] = {
    "update_memory": full.update_memory,
    **dict.fromkeys(("set_visibility", "set_memory_visibility"), full.set_memory_visibility),
    **dict.fromkeys(("status", "health"), full.link_status),
    **dict.fromkeys(("migrate", "migrate_wiki"), full.migrate_wiki),
    "compile": _compile,
    **dict.fromkeys(("set_enforce", "set_memory_enforce"), session.set_memory_enforce),
    "handoff": session.handoff,
    **dict.fromkeys(("backup", "backup_wiki"), full.backup_wiki),
    **dict.fromkeys(("operations", "link_operations"), full.link_operations),
    **capture.ADMIN_ACTIONS,
    **wiki.ADMIN_ACTIONS,
}


def recall(
    call: Call,
    query: str = "",
    budget: str = "small",
    project: str = "",
    mode: str = "auto",
    limit: int = 6,
    context_path: str = "",
    as_of: str = "",
    at: str = "",
    memory_type: str = "",
    agent: str = "",
) -> Result:
    """Search the person's memory and notes before asking them to repeat something. An empty query gives a brief.

    budget: micro, small, medium or large. mode: auto, brief or memory (no notes). context_path: where you are working.
    agent: your namespace of notes.
    For the past, say "in March", or pass as_of (a day) or at (a commit).
    Confirm a pending or weak result before relying on it.
    """
    if mode not in ("auto", "brief", "memory", "query"):
        raise LinkError(f'"{mode}" is not a mode.', "Choose auto, brief or memory.")
    where: dict[str, Any] = {"limit": limit, "project": project, "folder": reach.working_folder(context_path)}
    is_narrowed = bool(as_of or at or memory_type)
    if is_narrowed and not query.strip():
        raise LinkError("as_of, at and memory_type narrow a search, and a brief takes none of them.", "Pass a query.")
    if not is_narrowed and (mode == "brief" or not query.strip()):
        return full.brief_packet(call, query, packet.budget_chars(budget), **where)
    where |= {"agent": agent, "pages": mode != "memory"}
    return full.recall_packet(call, query, budget, as_of=as_of, at=at, memory_type=memory_type, **where)


def review(
    call: Call,
    action: str = "inbox",
    identifier: str = "",
    note: str = "",
    reason: str = "",
    confirm: bool = False,
    project: str = "",
    limit: int = 20,
    include_archived: bool = False,
    keep: str | int = "",
    text: str = "",
) -> Result:
    """Actions: inbox, profile, log, audit, wins, receipt, consolidate; and with identifier:
    explain, approve, archive, restore, forget (with confirm),
    resolve (shows the versions; then pass keep, a number or "both", or text). Approving and forgetting ask the person.
    """
    tool = _choose(_REVIEW, action)
    given = {"note": note, "reason": reason, "confirm": confirm, "project": project, "limit": limit}
    given |= {"include_archived": include_archived, "keep": str(keep), "text": text}
    given |= {"identifier": identifier} if identifier else {}
    return _invoke(
        tool, call, {key: value for key, value in given.items() if key in inspect.signature(tool).parameters}
    )


def ingest(call: Call, action: str = "status", strict: bool = False, path: str = "") -> Result:
    """Source files. Actions: status, validate, rebuild; and with a path in raw/ or the project: plan, apply."""
    actions: dict[str, Callable[[], Result]] = {
        "status": lambda: wiki.ingest_status(call),
        "plan": lambda: wiki.add_file(call, path, apply=False) if path else wiki.ingest_status(call),
        "apply": lambda: wiki.add_file(call, path or "raw"),
        "validate": lambda: wiki.validate_wiki(call, strict),
        "rebuild": lambda: wiki.rebuild_index(call) | {"backlinks": wiki.rebuild_backlinks(call)["path"]},
    }
    return _choose(actions, action)()


def admin(call: Call, action: str, arguments: dict[str, Any] | str = "{}") -> Result:
    """Actions, with arguments as a JSON object: update_memory (identifier, memory, replace),
    set_visibility (identifier, visibility), compile (repo, targets, write; previews unless write is true),
    set_enforce (identifier, rules, clear), handoff (note, task, next_steps: a note for the next session),
    propose_memories or capture_session (text), capture_inbox, accept_capture or delete_capture (capture, index),
    add_note (title, content, agent), search (query, conversations), context (topic),
    read_page or backlinks (page_name), pages, graph_summary (topic), broken_links, orphans, seed_project,
    list_conversations, read_conversation (name), status, validate, migrate, backup, operations.
    Lists take limit; of notes, offset too."""
    tool = _choose(_ADMIN, action)
    try:
        given = dict(json.loads(arguments or "{}") if isinstance(arguments, str) else arguments)
    except (ValueError, TypeError, RecursionError):
        raise LinkError("arguments is not a JSON object.", 'Pass something like {"identifier": "NAME"}.') from None
    return _invoke(tool, call, without_nulls(given))


def _choose(actions: Mapping[str, Tool], action: str) -> Tool:
    if tool := actions.get(action.strip().lower().replace("-", "_")):
        return tool
    raise LinkError(f'"{action}" is not an action of this tool.', f"Choose one of {', '.join(actions)}.")


def _invoke(tool: Tool, call: Call, arguments: Mapping[str, Any]) -> Result:
    try:
        return validate_call(tool)(call, **arguments)
    except ValidationError as error:
        _, *names = inspect.signature(tool).parameters
        raise LinkError(wrong_arguments(error), f"This action takes: {', '.join(names) or 'none'}.") from None


READS: dict[str, Tool] = {"status": full.link_status, "recall": recall}
WRITES: dict[str, Tool] = {"remember": full.remember_memory, "ingest": ingest, "admin": admin}
ERASES: dict[str, Tool] = {"review": review}
RENAMED = {"remember": {"memory": "text"}}  # Parameters that have another name on this surface.
