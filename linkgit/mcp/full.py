"""The full surface: one tool for each action. The slim tools route here."""

from typing import Any

from linkgit.mcp import capture, session, wiki
from linkgit.mcp.call import Call, bounded, only
from linkgit.memory.claim import shorten
from linkgit.ops import (
    Result,
    backup,
    brief,
    edit,
    explain,
    forget,
    history,
    inbox,
    lifecycle,
    packet,
    reach,
    review,
    setup,
    status,
)
from linkgit.ops.gate import Allow
from linkgit.ops.operations import operations
from linkgit.ops.query import query
from linkgit.ops.remember import Draft, remember
from linkgit.ops.resolve import resolve
from linkgit.ops.served import note_served

BRIEF_CHARS = 3600


def link_status(call: Call, include_validation: bool = False) -> Result:
    """Whether memory is ready, with counts and next steps."""
    result = status.status(call.workspace, validate=include_validation)
    counts = ("memory_count", "active_memory_count", "needs_review_count")
    return only(result, "ready", "version", "wiki", *counts, "validation", "warnings", "next_actions")


def migrate_wiki(call: Call) -> Result:
    """Create the workspace, or adopt one that Link wrote."""
    return only(setup.init(call.workspace, call.actor), "ok", "migrated", "changes", "memory_count")


def query_link(call: Call, query: str, budget: str = "medium", project: str = "", agent: str = "") -> Result:
    """The memories and notes that answer a question, within a budget: micro, small, medium or large."""
    return recall_packet(call, query, budget, limit=20, project=project, agent=agent)


def recall_memory(call: Call, query: str, limit: int = 10, include_archived: bool = False, project: str = "") -> Result:
    """Search memories."""
    return recall_packet(
        call, query, "large", limit=limit, include_archived=include_archived, project=project, pages=False
    )


def memory_brief(call: Call, query: str = "", limit: int = 6, project: str = "") -> Result:
    """What to know before starting a task."""
    return brief_packet(call, query, BRIEF_CHARS, limit=limit, project=project)


def remember_memory(
    call: Call,
    memory: str,
    title: str = "",
    memory_type: str = "",
    scope: str = "",
    tags: str | list[str] = "",
    source: str = "mcp",
    project: str = "",
    visibility: str = "",
    review_after: str = "",
    expires_at: str = "",
    trigger: str = "",
    applies_when: str = "",
    supersedes: str = "",
    context: str = "",
    enforce: str | list[str] = "",
    anchors: list[str] | None = None,
    context_path: str = "",
    allow_duplicate: bool = False,
    allow_conflict: bool = False,
    allow_secret: bool = False,
) -> Result:
    """Save one lasting fact, decision or preference that the person asked to keep. It is pending until they approve.

    memory_type: preference, decision, project, fact, note or procedure. scope: user, project or global.
    visibility: private, project or team. Dates are YYYY-MM-DD. supersedes: the name of the memory it replaces.
    enforce: rules such as "ask command: git push --force*". anchors: PATH or PATH:SYMBOL, if the text names no code.
    """
    draft = Draft(
        memory,
        title=title,
        memory_type=memory_type,
        scope=scope,
        visibility=visibility,
        tags=tags if isinstance(tags, str) else ",".join(tags),
        source=source,
        review_after=review_after,
        expires_at=expires_at,
        trigger=trigger,
        applies_when=applies_when,
        supersedes=supersedes,
        context=context,
        enforce=session.split_rules(enforce),
    )
    allow = Allow(allow_duplicate, allow_conflict, allow_secret)
    folder = reach.working_folder(context_path)
    result = remember(
        call.workspace, draft, call.actor, project=project, folder=folder, anchors=anchors or (), allow=allow
    )
    labels = ("memory_type", "scope", "project", "visibility", "review_status", "supersedes", "enforce", "anchors")
    cautions = ("injection_warnings", "possible_contradictions", "warnings")
    return only(result, "created", "name", "path", *labels, "enforce_suggestions", *cautions, "next")


def update_memory(
    call: Call,
    identifier: str,
    memory: str,
    source: str = "mcp",
    replace: bool = False,
    allow_conflict: bool = False,
    project: str = "",
) -> Result:
    """Add to a memory or correct it; with replace, give its whole new text. It becomes pending."""
    result = edit.update(
        call.workspace,
        identifier,
        memory,
        call.actor,
        source=source,
        project=project,
        replace=replace,
        allow_conflict=allow_conflict,
    )
    return only(result, "updated", "name", "text", "replaced", "review_status", "injection_warnings", "next")


def review_memory(call: Call, identifier: str, note: str = "") -> Result:
    """Ask the person to approve a memory."""
    result = review.approve(call.workspace, identifier, call.actor, note=note)
    return only(result, "updated", "name", "review_status", "remaining_issues")


def resolve_memory(call: Call, identifier: str, keep: str = "", text: str = "") -> Result:
    """Show the versions of a disputed memory. With keep (a number, or "both") or text, ask to settle it."""
    if not keep and not text:
        return only(review.review_card(call.workspace, identifier), "name", "versions")
    result = resolve(call.workspace, identifier, call.actor, keep=keep, text=text)
    return only(result, "resolved", "name", "text", "review_status")


def backup_wiki(call: Call, label: str = "mcp", include_raw: bool = False, list_only: bool = False) -> Result:
    """Archive the pages and their history, or list the archives."""
    if list_only:
        return backup.list_backups(call.workspace)
    return backup.backup(call.workspace, label=label, include_raw=include_raw)


def link_operations(call: Call, limit: int = 20) -> Result:
    """List interrupted writes."""
    return operations(call.workspace, limit=bounded(limit))


def explain_memory(call: Call, identifier: str) -> Result:
    """A memory's full text, source, review, lineage and history."""
    result = explain.explain(call.workspace, identifier)
    memory = packet.compact(result["memory"] | {"recall": result["recall"]})
    review = only(result["review"], "status", "reviewed_at", "reviewed_by", "review_note", "review_after")
    return {
        "memory": memory,
        "review": review,
        **only(result, "found", "recall", "provenance", "lineage", "log_entries"),
    }


def archive_memory(call: Call, identifier: str, reason: str = "") -> Result:
    """Take a memory out of recall, reversibly."""
    return only(lifecycle.archive(call.workspace, identifier, call.actor, reason=reason), "updated", "name", "status")


def restore_memory(call: Call, identifier: str) -> Result:
    """Bring an archived memory back."""
    return only(lifecycle.restore(call.workspace, identifier, call.actor), "updated", "name", "status", "recall")


def forget_memory(call: Call, identifier: str, confirm: bool = False) -> Result:
    """Erase a memory and its history. Needs confirm and the person's agreement."""
    result = forget.forget(call.workspace, identifier, call.actor, confirm=confirm)
    return only(result, "forgotten", "name", "confirmation_required", "not_reached")


def set_memory_visibility(call: Call, identifier: str, visibility: str) -> Result:
    """Make a memory private, project or team. Widening it asks the person."""
    result = lifecycle.set_visibility(call.workspace, identifier, visibility, call.actor)
    return only(result, "updated", "name", "visibility", "review_status")


def memory_profile(call: Call, limit: int = 10, project: str = "") -> Result:
    """Counts of what is remembered, and the newest names."""
    result = brief.profile(call.workspace, limit=bounded(limit), project=project)
    lists = ("recent", "preferences", "decisions", "projects", "archived")
    return result | {key: [memory["name"] for memory in result[key]] for key in lists}


def memory_inbox(call: Call, limit: int = 20, include_archived: bool = False, project: str = "") -> Result:
    """The memories that wait for the person."""
    result = inbox.inbox(call.workspace, limit=bounded(limit), include_archived=include_archived, project=project)
    items = [
        {"name": item["name"], "tldr": item["tldr"], "issues": [issue["message"] for issue in item["issues"]]}
        for item in result["items"]
    ]
    return {**only(result, "review_count", "counts_by_severity", "next"), "items": items}


def memory_log(call: Call, limit: int = 50, include_captures: bool = True) -> Result:
    """The latest changes, oldest first."""
    result = history.memory_log(call.workspace, limit=bounded(limit), include_captures=include_captures)
    entries = [only(entry, "timestamp", "operation", "description", "actor") for entry in result["entries"]]
    return {"count": result["count"], "entries": entries}


def recall_packet(call: Call, question: str, budget: str, *, limit: int, **options: Any) -> Result:
    return query(call.workspace, question, call.actor, budget=budget, limit=bounded(limit), **options)


def brief_packet(call: Call, query: str, chars: int, *, limit: int, **options: Any) -> Result:
    result = brief.essentials(call.workspace, query, limit=bounded(limit), **options)
    header = only(result, "project", "needs_review")
    if handoff := result["handoff"]:
        header["handoff"] = {
            "notes": shorten(handoff["summary"], chars // 2),
            **only(handoff, "source", "created_at", "injection_warnings"),
        }
    sent = packet.pack(header, result["memories"], chars)
    size = len(packet.dumps(sent))
    note_served(call.workspace, "brief", sent["memories"], call.actor, project=result["project"], chars=size)
    return sent


READS = (
    *(link_status, query_link, recall_memory, memory_brief),
    *(explain_memory, memory_profile, memory_inbox, memory_log, link_operations),
    *(session.memory_receipt, session.memory_wins, session.memory_audit),
    *capture.READS,
    *wiki.READS,
)
WRITES = (
    *(migrate_wiki, remember_memory, update_memory, review_memory),
    *(archive_memory, restore_memory, set_memory_visibility, resolve_memory, backup_wiki),
    *(session.set_memory_enforce, session.handoff),
    *capture.WRITES,
    *wiki.WRITES,
)
ERASES = (forget_memory, *capture.ERASES)
