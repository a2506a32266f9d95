"""Deciding on proposals: accepting, dismissing, and redacting the captures that hold them."""

from collections.abc import Collection
from contextlib import suppress

from linkgit.capture.capture import Capture, warnings_of
from linkgit.capture.shelf import Shelf, changing
from linkgit.errors import LinkError, NotFound, PageError
from linkgit.memory.draft import Draft
from linkgit.memory.inputs import check_line
from linkgit.memory.page import decode_text
from linkgit.memory.secrets import REDACTED
from linkgit.ops import Actor, Result, Workspace, proposals
from linkgit.ops.gate import NOTHING, Allow
from linkgit.ops.remember import remember
from linkgit.store.files import read_file
from linkgit.store.index import reading
from linkgit.store.patterns import scanner

AS_PROPOSED = Draft("")


def accept_capture(
    workspace: Workspace,
    capture: str,
    actor: Actor,
    *,
    index: int | None = None,
    changes: Draft = AS_PROPOSED,
    project: str = "",
    allow: Allow = NOTHING,
    shown: str = "",
) -> Result:
    """Save a proposal, by default the first that waits, as `remember` would. The fields set in `changes` prevail.

    `shown` is the token of the proposal that was seen.
    """
    found = Shelf(workspace).find(capture)
    number = proposals.waiting_number(workspace, found, index)
    with reading(workspace) as opened:
        proposal = proposals.shown(opened, found, number)
    if shown and shown != proposal["token"]:
        raise LinkError("The proposal changed after it was shown, so it was not accepted.", "Review it again.")
    saved = _remember(workspace, found, number, actor, changes, project, allow)
    _take_out(workspace, found.path, [number])
    return {
        "accepted": True,
        "capture": found.path,
        "proposal_index": number,
        "project": saved["project"],
        "proposal": proposal,
        "result": saved,
    }


def accept_all(
    workspace: Workspace,
    capture: str,
    actor: Actor,
    *,
    changes: Draft = AS_PROPOSED,
    project: str = "",
    allow: Allow = NOTHING,
) -> Result:
    """One that the gate refuses, or that reads like an injected instruction, is left to be looked at alone."""
    if changes.title:
        raise LinkError("One title cannot serve every proposal.", "Use --title with --index.")
    found = Shelf(workspace).find(capture)
    accepted: list[Result] = []
    skipped: list[Result] = []
    for number, proposal in found.proposals.items():
        try:
            if labels := warnings_of(proposal):
                raise LinkError(f"It reads like an injected instruction ({', '.join(labels)}).", injection=True)
            saved = _remember(workspace, found, number, actor, changes, project, allow)
            accepted.append({"index": number} | {key: saved[key] for key in ("name", "title", "path", "review_status")})
        except LinkError as error:
            reason = next((key for key in ("duplicate", "conflict", "secret", "injection") if key in error.details), "")
            if not reason:
                raise
            skipped.append({"index": number, "reason": reason, "message": error.cause})
    settled = [it["index"] for it in (*accepted, *skipped) if it.get("reason") in (None, "duplicate")]
    _take_out(workspace, found.path, settled)
    is_pending = any(it["review_status"] != "reviewed" for it in accepted)
    return {
        "capture": found.path,
        "accepted": accepted,
        "skipped": skipped,
        "capture_cleared": len(settled) == len(found.proposals),
        "next": workspace.command("review") if is_pending or len(settled) < len(found.proposals) else "",
    }


def delete_capture(workspace: Workspace, capture: str, *, index: int | None = None, confirm: bool = False) -> Result:
    """Dismiss a capture's proposals, or one of them, for good."""
    with changing(workspace) as shelf:
        path, dismissed = shelf.path_of(capture), 0
        if index is not None:
            found = shelf.find(path)
            proposal = found.proposals.pop(proposals.waiting_number(workspace, found, index))
            if dismissed := int(confirm):
                shelf.dismiss(found, [proposal])
                shelf.save(found)
        elif confirm:
            dismissed = _delete(shelf, path)
    return {
        "deleted": confirm,
        "path": path,
        "confirmation_required": not confirm,
        "dismissed_count": dismissed,
        "next": ""
        if confirm
        else workspace.command("delete-capture", path, index="" if index is None else str(index), confirm=True),
    }


def delete_all_captures(workspace: Workspace, *, confirm: bool = False) -> Result:
    with changing(workspace) as shelf:
        paths = [*(it.path for it in shelf.captures), *shelf.unreadable]
        dismissed = sum(_delete(shelf, path) for path in paths) if confirm else 0
    return {
        "deleted": paths if confirm else [],
        "count": len(paths),
        "confirmation_required": bool(paths) and not confirm,
        "dismissed_count": dismissed,
        "next": workspace.command("delete-capture", all=True, confirm=True) if paths and not confirm else "",
    }


def redact_capture(workspace: Workspace, capture: str, *, replacement: str = REDACTED) -> Result:
    """For a capture that Link or a person wrote. Ours are redacted before they are stored."""
    replacement = check_line("replacement", replacement)
    with changing(workspace) as shelf:
        path = shelf.path_of(capture)
        text, encoding = decode_text(read_file(workspace.root / path) or b"")
        secrets = scanner(workspace).find(text)
        for start, end, _ in reversed(secrets):
            text = text[:start] + replacement + text[end:]
        if secrets:
            shelf.write(path, text.encode(encoding))
    labels = sorted({secret.label for secret in secrets})
    return {"redacted": bool(secrets), "path": path, "labels": labels, "replacement_count": len(secrets)}


def _remember(
    workspace: Workspace, capture: Capture, number: int, actor: Actor, changes: Draft, project: str, allow: Allow
) -> Result:
    draft = proposals.draft_of(capture, capture.proposals[number])
    redact = scanner(workspace).redact
    draft = draft._replace(
        text=redact(draft.text), context=redact(draft.context), scope="project" if project else draft.scope
    )
    draft = draft._replace(**{key: value for key, value in changes._asdict().items() if value and key != "source"})
    folder = proposals.folder_of(workspace, capture)
    return remember(workspace, draft, actor, project=project or capture.field("project"), folder=folder, allow=allow)


def _take_out(workspace: Workspace, path: str, numbers: Collection[int]) -> None:
    """The capture is read again, since a session may have added to it while the memory was being saved."""
    with changing(workspace) as shelf, suppress(NotFound):
        found = shelf.find(path)
        shelf.save(found._replace(proposals={key: it for key, it in found.proposals.items() if key not in numbers}))


def _delete(shelf: Shelf, path: str) -> int:
    """Returns how many proposals were dismissed."""
    count = 0
    with suppress(PageError):
        found = shelf.find(path)
        shelf.dismiss(found, found.proposals.values())
        count = len(found.proposals)
    shelf.write(path, None)
    return count
