"""Listing the proposals that wait, and tidying them."""

from collections import defaultdict

from linkgit.capture.capture import Capture, warnings_of
from linkgit.capture.gist import gist
from linkgit.capture.shelf import Shelf, changing
from linkgit.memory import dates
from linkgit.memory.claim import summary_of
from linkgit.memory.project import Project
from linkgit.ops import Result, Workspace, proposals
from linkgit.ops.inbox import inbox
from linkgit.store.captures import Proposal
from linkgit.store.index import Filter, Index, reading
from linkgit.store.patterns import scanner
from linkgit.store.project import named_project

_CAPTURE_BACKLOG, _REVIEW_BACKLOG = 5, 8


def capture_inbox(workspace: Workspace, *, limit: int = 20, project: str = "", proposal_limit: int = 10) -> Result:
    """Newest first. It covers every project unless one is named, so nothing waits unseen."""
    shelf, scope = Shelf(workspace), named_project(workspace, project)
    captures = [it for it in reversed(shelf.captures) if it.is_for(scope)]
    with reading(workspace) as index:
        listed = [_summary(index, capture, proposal_limit) for capture in captures[:limit]]
    return {
        "count": len(listed),
        "total_count": len(captures),
        "proposal_count": sum(len(it.proposals) for it in captures),
        "warning_count": sum(bool(it["warning_count"]) for it in listed),
        "read_warning_count": len(shelf.unreadable),
        "read_warnings": [{"path": path, "error": error} for path, error in shelf.unreadable.items()],
        "project": scope.name,
        "captures": listed,
        "next": workspace.command("review"),
    }


def proposal_queue(workspace: Workspace, *, project: str = "") -> list[tuple[str, int]]:
    """The capture and number of each proposal that waits, oldest first."""
    scope = named_project(workspace, project)
    return [(it.path, number) for it in Shelf(workspace).captures if it.is_for(scope) for number in it.proposals]


def proposal_card(workspace: Workspace, capture: str, number: int) -> Result:
    """All that a person should see before accepting."""
    found = Shelf(workspace).find(capture)
    with reading(workspace) as index:
        card = proposals.shown(index, found, proposals.waiting_number(workspace, found, number))
    return card | {"capture_title": found.field("title"), "date_captured": found.field("date_captured")}


def dedup_captures(workspace: Workspace, *, confirm: bool = False) -> Result:
    """Find the captures whose every proposal is saved, dismissed or in an older one. With `confirm`, delete them."""
    if not confirm:
        return _deduplicated(Shelf(workspace), apply=False)
    with changing(workspace) as shelf:
        return _deduplicated(shelf, apply=True)


def consolidate(workspace: Workspace, *, limit: int = 50, project: str = "") -> Result:
    """A plan for the backlog. It changes nothing."""
    waiting = capture_inbox(workspace, limit=limit, project=project, proposal_limit=0)
    review = inbox(workspace, limit=limit, project=project)
    scope = named_project(workspace, project)
    captures = [it for it in Shelf(workspace).captures if it.is_for(scope)]
    with reading(workspace) as index:
        _, removable = _sorted_out(Shelf(workspace), index, captures)
        merges = _merge_candidates(index, scope)
    groups = defaultdict(list)
    for it in removable:
        delete = workspace.command("delete-capture", it["path"], confirm=True)
        groups[it["duplicate_of"]].append({"path": it["path"], "title": it["title"], "delete_command": delete})
    counts = {"pending_captures": waiting["total_count"], "needs_review_memories": review["review_count"]}
    is_backlog = waiting["total_count"] >= _CAPTURE_BACKLOG or review["review_count"] >= _REVIEW_BACKLOG
    return {
        "project": scope.name,
        **counts,
        "pending_proposals": waiting["proposal_count"],
        "backlog": counts | {"backlog": is_backlog, "command": workspace.command("review")},
        "duplicate_groups": [{"keep": {"path": keep}, "duplicates": group} for keep, group in groups.items() if keep],
        "duplicate_capture_count": len(removable),
        "dedup_command": workspace.command("dedup-captures", confirm=True) if removable else "",
        "recurring_themes": _recurring(workspace, captures)[:limit],
        "merge_candidates": merges[:limit],
        "captures": [
            {key: it[key] for key in ("path", "title", "project", "snippet", "proposal_count")}
            | {"accept_command": it["commands"]["accept"], "delete_command": it["commands"]["delete"]}
            for it in waiting["captures"]
        ],
        "review_queue": [
            {"title": it["title"], "severity": it["highest_severity"], "command": it["primary_action"]["command"]}
            for it in review["items"]
        ],
        "safety": "Nothing was changed. Run a command only once the person agrees to it.",
    }


def _summary(index: Index, capture: Capture, limit: int) -> Result:
    found = scanner(index.workspace)
    texts = [it.text for it in capture.proposals.values()]
    secrets = found.labels("\n".join([*texts, capture.notes]))
    return {
        "path": capture.path,
        **{key: found.redact(capture.field(key)) for key in ("title", "project", "date_captured", "source_input")},
        "snippet": summary_of(found.redact(texts[0])) if texts else "",
        "secret_warnings": secrets,
        "warning_count": len(secrets),
        "redacted_secrets": capture.listed("redacted_secrets"),
        "injection_warnings": sorted({label for it in capture.proposals.values() for label in warnings_of(it)}),
        "untrusted_inputs": capture.listed("untrusted_inputs"),
        "proposal_count": len(texts),
        "proposals": [proposals.shown(index, capture, number) for number in list(capture.proposals)[:limit]],
        "commands": proposals.commands_for(index.workspace, capture),
    }


def _deduplicated(shelf: Shelf, *, apply: bool) -> Result:
    with reading(shelf.workspace) as index:
        kept, removable = _sorted_out(shelf, index, shelf.captures)
    removed = [it["path"] for it in removable] if apply else []
    for path in removed:
        shelf.write(path, None)
    return {
        "applied": apply,
        "kept": kept,
        "removable": removable,
        "removed": removed,
        "kept_count": len(kept),
        "removable_count": len(removable),
        "next": shelf.workspace.command("dedup-captures", confirm=True) if removable and not apply else "",
    }


def _sorted_out(shelf: Shelf, index: Index, captures: list[Capture]) -> tuple[list[Result], list[Result]]:
    """The captures that offer something new, and those that do not."""
    kept, removable, older = [], [], proposals.Waiting()
    for capture in captures:
        places = {number: older.place_of(capture, it) for number, it in capture.proposals.items()}
        unplaced = {number: capture.proposals[number] for number, place in places.items() if not place}
        fresh = {number: it for number, it in unplaced.items() if not proposals.is_settled(shelf, index, capture, it)}
        for number, proposal in fresh.items():
            older.add(capture, number, proposal)
        heading = {"path": capture.path, "title": capture.field("title")}
        if fresh:
            kept.append(heading | {"fresh_proposals": len(fresh)})
        else:
            twin = next((place[0] for place in places.values() if place), "")
            removable.append(heading | {"reason": "all_duplicates" if places else "no_proposals", "duplicate_of": twin})
    return kept, removable


def _recurring(workspace: Workspace, captures: list[Capture]) -> list[Result]:
    themes: list[Result] = [
        {
            "memory": scanner(workspace).redact(proposal.text),
            "conversations": proposals.conversations(proposal),
            "accept_command": workspace.command("accept-capture", capture.path, index=str(number)),
        }
        for capture in captures
        for number, proposal in capture.proposals.items()
        if proposals.conversations(proposal) > 1
    ]
    return sorted(themes, key=lambda it: it["conversations"], reverse=True)


def _merge_candidates(index: Index, scope: Project) -> list[Result]:
    """Saved memories that have drifted into saying the same."""
    alike = defaultdict(list)
    for it in index.memories(Filter(scope, served_on=dates.today())):
        alike[it.project, gist(Proposal(it.text, applies_when=it.applies_when))].append(it)
    return [
        {"keep": keep.name, "duplicate": other.name, "command": index.workspace.command("archive-memory", other.name)}
        for keep, *others in (
            sorted(group, key=lambda it: (not it.approved, -len(it.text))) for group in alike.values()
        )
        for other in others
    ]
