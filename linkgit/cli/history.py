"""Commands that read history, and take it back."""

import click

from linkgit.cli import text
from linkgit.cli.base import actor, command, limit_option, name_argument
from linkgit.ops import Result, Workspace


def entries(result: Result) -> str:
    rows = [
        [
            it["commit"] or "-",
            it["timestamp"][:16].replace("T", " "),
            it["actor"],
            f"{it['operation']}: {it['description']}",
        ]
        for it in result["entries"]
    ]
    return text.table(rows) or "No history yet."


@command("log", entries)
@name_argument(required=False)
@limit_option(50)
def log(workspace: Workspace, identifier: str | None, limit: int) -> Result:
    """Show who changed what, for one memory or all.

    Example: lnk log deploy-on-tuesdays
    """
    from linkgit.ops.history import log

    return log(*_name_or_workspace(workspace, identifier), limit=limit)


@command("memory-log", entries)
@limit_option(50)
@click.option("--no-captures", is_flag=True, help="Leave out session captures.")
def memory_log(workspace: Workspace, limit: int, no_captures: bool) -> Result:
    """Show the latest changes, oldest first.

    Example: lnk memory-log --limit 10
    """
    from linkgit.ops.history import memory_log

    return memory_log(workspace, limit=limit, include_captures=not no_captures)


def _diff(result: Result) -> str:
    if not result["diff"]:
        return f"No memory changed since {result['since']}."
    return text.lines(text.dim(f"Since {result['since']}:"), text.patch(result["diff"]))


@command("diff", _diff)
@name_argument(required=False)
@click.option("--commit", default="", help="Show what this commit changed.")
def diff(workspace: Workspace, identifier: str | None, commit: str) -> Result:
    """Show what changed since a memory was approved.

    For an approved memory, show its latest change. With no NAME, show hand edits, or else the latest operation.

    Example: lnk diff deploy-on-tuesdays
    """
    from linkgit.ops.changes import diff

    return diff(*_name_or_workspace(workspace, identifier), commit=commit)


def _blame(result: Result) -> str:
    rows = [
        [f"{it['written_at'][:10]} {it['written_by']}".strip(), it["approved_by"] or "-", it["text"]]
        for it in result["lines"]
        if it["text"]
    ]
    return text.table([["WRITTEN", "APPROVED BY", ""], *rows])


@command("blame", _blame)
@name_argument()
def blame(workspace: Workspace, identifier: str) -> Result:
    """Show who wrote and who approved each line.

    Example: lnk blame deploy-on-tuesdays
    """
    from linkgit.ops.blame import blame

    return blame(workspace, identifier)


@command(
    "undo", lambda result: text.inert(f"Undid {result['commit']} ({result['operation']}: {result['description']}).")
)
@click.option("--commit", default="", help="Undo this commit, rather than the latest operation.")
def undo(workspace: Workspace, commit: str) -> Result:
    """Take back the latest operation; repeat to go further.

    The undo is a commit too, so nothing is lost. Example: lnk undo
    """
    from linkgit.ops.undo import undo

    return undo(workspace, actor(), commit=commit)


def _name_or_workspace(workspace: Workspace, identifier: str | None) -> tuple[Workspace, str]:
    """Both arguments are optional, so a lone one is the workspace if it is the path of one."""
    if identifier and workspace.is_default() and (named := Workspace.find(identifier)).exists():
        return named, ""
    return workspace, "" if identifier in (None, ".") else str(identifier)
