"""Commands for backups and interrupted writes."""

import click

from linkgit.cli import text
from linkgit.cli.base import actor, command, limit_option
from linkgit.ops import Result, Workspace

_include_raw = click.option("--include-raw", is_flag=True, help="Your sources and captures in raw/ too.")


def _backed_up(result: Result) -> str:
    if "backups" in result:
        return text.table([[it["name"], f"{it['bytes']:,} bytes"] for it in result["backups"]]) or "No backups yet."
    return text.lines(
        text.inert(f"Backed up {result['file_count']:,} files and their history to {result['path']}"),
        *(text.caution(f"Left out {it['path']}: {it['reason']}.") for it in result["left_out"]),
        *(text.dim(f"Deleted the old backup {name}") for name in result["pruned"]),
    )


@command("backup", _backed_up, ok=lambda result: not result.get("left_out"))
@click.option("--label", default="manual", help="A word for the archive's name.")
@_include_raw
@click.option("--list", "list_only", is_flag=True, help="List the backups instead.")
def backup(workspace: Workspace, label: str, include_raw: bool, list_only: bool) -> Result:
    """Archive the pages and their history in .link-backups.

    Example: lnk backup --label before-cleanup
    """
    from linkgit.ops.backup import backup, list_backups

    return list_backups(workspace) if list_only else backup(workspace, label=label, include_raw=include_raw)


def _restored(result: Result) -> str:
    changes = [[kind, path] for kind in ("added", "changed", "removed") for path in result[kind]]
    return text.lines(
        text.inert(f"{'Restored' if result['restored'] else 'This would restore'} {result['name']}."),
        text.table(changes[:30]) or "No page differs.",
        f"and {len(changes) - 30:,} more" if len(changes) > 30 else None,
        *(text.caution(f"The next team-sync shares or takes back {path} to match.") for path in result["affects_team"]),
        "Its raw/ is left out; --include-raw restores that too." if result["skipped_roots"] else None,
        result["skipped_file_count"] and text.caution(f"Skipped {result['skipped_file_count']} unsafe entries."),
        result.get("safety_backup") and f"What was there before is in {result['safety_backup']['name']}.",
        None if result["restored"] else text.inert(f"To go ahead: {result['next']}"),
    )


@command("restore-backup", _restored)
@click.argument("backup")
@_include_raw
@click.option("--confirm", is_flag=True, help="Really restore it.")
@click.option("--no-safety-backup", is_flag=True, help="Do not back up the present state first.")
def restore_backup(
    workspace: Workspace, backup: str, include_raw: bool, confirm: bool, no_safety_backup: bool
) -> Result:
    """Bring the pages back to what a backup holds.

    BACKUP is a name from `lnk backup --list`, or a path. Example: lnk restore-backup old.tar.gz --confirm
    """
    from linkgit.ops.restore import restore_backup

    return restore_backup(
        workspace, backup, actor(), confirm=confirm, include_raw=include_raw, safety_backup=not no_safety_backup
    )


def _operations(result: Result) -> str:
    if "snapshot" in result:
        said = f"{'Rolled' if result['recovered'] else 'This would roll'} back Link's {result['operation']}."
        if not result["snapshot"]["available"]:
            said = f"Link kept no copies for its {result['operation']}, so only the marker goes. Check its pages."
        return text.lines(
            text.inert(said),
            text.table([[kind, path] for kind in ("restore", "remove") for path in result["snapshot"][kind]]),
            None if result["recovered"] else text.inert(f"To go ahead: {result['next']}"),
        )
    return (
        text.lines(
            text.table([[it["status"], it["operation"], it.get("marker", "")] for it in result["operations"]]),
            *(text.inert(f"To {action['label']}: {action['command']}") for action in result["next_actions"]),
        )
        or "No interrupted writes."
    )


@command("operations", _operations)
@limit_option(20)
@click.option("--recover", "marker", default="", metavar="MARKER", help="Roll back a write that Link left unfinished.")
@click.option("--confirm", is_flag=True, help="With --recover: really do it.")
def operations(workspace: Workspace, limit: int, marker: str, confirm: bool) -> Result:
    """List interrupted writes. linkgit finishes its own by itself.

    Example: lnk operations
    """
    from linkgit.ops.operations import operations, recover

    return recover(workspace, marker, actor(), confirm=confirm) if marker else operations(workspace, limit=limit)
