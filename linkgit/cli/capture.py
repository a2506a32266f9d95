"""Commands that propose memories from conversations and from other tools."""

import os
import re
import sys
from pathlib import Path
from typing import Any

import click

from linkgit.cli import capture_text
from linkgit.cli.base import (
    actor,
    command,
    find_workspace,
    limit_option,
    only_project_option,
    project_option,
    type_option,
)
from linkgit.errors import LinkError
from linkgit.memory.model import SCOPES, VISIBILITIES
from linkgit.ops import Result, Workspace

_notes = click.argument("notes", metavar="FILE|TEXT|-")
_title = click.option("--title", default="", help="A title.")
_index = click.option("--index", type=int, metavar="N", help="The proposal's number, as capture-inbox shows it.")


def _given(notes: str) -> dict[str, Any]:
    """The argument as a file, as standard input or as the text itself. A mistyped path is not taken for text."""
    from linkgit.ops.capture import MAX_NOTES_BYTES, decoded

    if notes == "-":
        return {"notes": decoded(sys.stdin.buffer.read(MAX_NOTES_BYTES + 1)), "source": "stdin"}
    is_a_path = os.path.exists(os.path.expanduser(notes)) or re.fullmatch(r"\S*(?:/\S*|\.[a-z]{2,8})", notes)
    return {"notes": Path(os.path.expanduser(notes)) if is_a_path else notes}


@command("propose-memories", capture_text.proposed)
@_notes
@limit_option(10)
@project_option
def propose_memories(workspace: Workspace, notes: str, **options: Any) -> Result:
    """Show what is worth remembering in notes or a transcript. Nothing is stored.

    Example: lnk propose-memories "From now on, run make lint before committing"
    """
    from linkgit.ops.capture import propose_memories

    return propose_memories(workspace, **_given(notes), **options)


for _name, _limit in {"capture-session": 10, "session-end": 3, "end": 3}.items():

    @command(_name, capture_text.captured)
    @_notes
    @_title
    @limit_option(_limit)
    @project_option
    def capture_session(workspace: Workspace, notes: str, **options: Any) -> Result:
        """Store proposals from notes or a transcript, for review.

        All are stored; --limit is how many are shown. Example: lnk session-end notes.md
        """
        from linkgit.ops.capture import capture_session

        return capture_session(workspace, actor=actor(), **_given(notes), **options)


@command("capture-inbox", capture_text.inbox)
@limit_option(20)
@click.option("--proposals", "proposal_limit", type=click.IntRange(0), default=10, metavar="N", help="Of each capture.")
@only_project_option
def capture_inbox(workspace: Workspace, **options: Any) -> Result:
    """List the proposals that wait for you.

    Example: lnk capture-inbox --proposals 50
    """
    from linkgit.ops.capture_inbox import capture_inbox

    return capture_inbox(workspace, **options)


@command("accept-capture", capture_text.accepted)
@click.argument("capture")
@_index
@click.option("--all", "everything", is_flag=True, help="Every proposal but the duplicates, conflicts and flagged.")
@_title
@type_option
@click.option("--scope", type=click.Choice(SCOPES), help="Where it applies.")
@click.option("--visibility", type=click.Choice(VISIBILITIES), help="Who may see it; by default, only you.")
@click.option("--tags", default="", help="Separated by commas.")
@click.option("--project", default="", help="The project, in place of the capture's.")
@click.option("--allow-duplicate", is_flag=True, help="Save it although a memory says the same.")
@click.option("--allow-conflict", is_flag=True, help="Save it although a memory says otherwise.")
def accept_capture(
    workspace: Workspace,
    capture: str,
    index: int | None,
    everything: bool,
    project: str,
    allow_duplicate: bool,
    allow_conflict: bool,
    **fields: Any,
) -> Result:
    """Save a proposal as a memory: approved at a terminal, and otherwise pending.

    Example: lnk accept-capture 20270102T113719Z-session.md --index 2
    """
    from linkgit.ops.capture_review import accept_all, accept_capture
    from linkgit.ops.gate import Allow
    from linkgit.ops.remember import Draft

    changes, allow = Draft("", **fields), Allow(allow_duplicate, allow_conflict)
    if everything and index is not None:
        raise click.UsageError("Pass --all or --index, not both.")
    if everything:
        return accept_all(workspace, capture, actor(), changes=changes, project=project, allow=allow)
    return accept_capture(workspace, capture, actor(), index=index, changes=changes, project=project, allow=allow)


@command("redact-capture", capture_text.redacted)
@click.argument("capture")
@click.option("--replacement", default="[redacted-secret]", help="What stands in a secret's place.")
def redact_capture(workspace: Workspace, capture: str, replacement: str) -> Result:
    """Blank out the secrets in a capture that Link or you wrote.

    Example: lnk redact-capture 20261201T170000Z-session-end.md
    """
    from linkgit.ops.capture_review import redact_capture

    return redact_capture(workspace, capture, replacement=replacement)


@command("delete-capture", capture_text.deleted, ok=lambda result: not result["confirmation_required"])
@click.argument("capture", required=False)
@_index
@click.option("--all", "everything", is_flag=True, help="Every capture.")
@click.option("--confirm", is_flag=True, help="Really delete.")
def delete_capture(
    workspace: Workspace, capture: str | None, index: int | None, everything: bool, confirm: bool
) -> Result:
    """Dismiss a capture's proposals, so that they do not come back.

    Example: lnk delete-capture 20270102T113719Z-session.md --confirm
    """
    from linkgit.ops.capture_review import delete_all_captures, delete_capture

    if everything and (index is not None or (capture or "").endswith(".md")):
        raise click.UsageError("--all deletes every capture, so it takes no capture and no --index.")
    if everything:  # A single argument is then the workspace.
        return delete_all_captures(find_workspace(capture) if capture else workspace, confirm=confirm)
    if not capture:
        raise LinkError("Name a capture, or pass --all.", f"List them with: {workspace.command('capture-inbox')}")
    return delete_capture(workspace, capture, index=index, confirm=confirm)


@command("dedup-captures", capture_text.deduplicated)
@click.option("--confirm", is_flag=True, help="Really delete them.")
def dedup_captures(workspace: Workspace, confirm: bool) -> Result:
    """Delete the captures that offer nothing new.

    Example: lnk dedup-captures --confirm
    """
    from linkgit.ops.capture_inbox import dedup_captures

    return dedup_captures(workspace, confirm=confirm)


@command("consolidate", capture_text.plan)
@limit_option(50)
@only_project_option
def consolidate(workspace: Workspace, **options: Any) -> Result:
    """Plan how to clear the backlog. Nothing is changed.

    Example: lnk consolidate --project shop
    """
    from linkgit.ops.capture_inbox import consolidate

    return consolidate(workspace, **options)
