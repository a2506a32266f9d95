"""Backing a workspace up."""

from datetime import UTC, datetime
from pathlib import Path

from linkgit.memory import dates
from linkgit.memory.inputs import check_line
from linkgit.ops import Result, Workspace
from linkgit.store.backup import archives, write_archive
from linkgit.store.layout import BACKUPS
from linkgit.store.lock import locked
from linkgit.store.recovery import recover
from linkgit.store.scan import spelled_out

RETENTION = 20


def backup(workspace: Workspace, *, label: str = "manual", include_raw: bool = False) -> Result:
    """Archive the pages and their history. Only the newest archives are kept."""
    workspace.require()
    workspace.state.mkdir(exist_ok=True)
    with locked(workspace.lock):  # No transaction, so that a Link workspace is archived as Link left it.
        recover(workspace)
        return archive_now(workspace, check_line("label", label), include_raw)


def list_backups(workspace: Workspace) -> Result:
    workspace.require()
    found = [_describe(path) for path in archives(workspace)]
    return {"backup_dir": str(workspace.root / BACKUPS), "count": len(found), "backups": found}


def archive_now(workspace: Workspace, label: str, include_raw: bool, *, sparing: Path | None = None) -> Result:
    """The caller holds the write lock."""
    folders = ["wiki", "raw"] if include_raw else ["wiki"]
    path, count, left_out = write_archive(workspace, label or "manual", folders)
    pruned = [old for old in archives(workspace)[RETENTION:] if old != sparing]
    for old in pruned:
        old.unlink()
    return {
        "created": True,
        **_describe(path),
        "included": [*folders, "history"],
        "include_raw": include_raw,
        "file_count": count,
        "left_out": [{"path": spelled_out(path), "reason": reason} for path, reason in left_out.items()],
        "retention_limit": RETENTION,
        "pruned": [old.name for old in pruned],
    }


def _describe(path: Path) -> Result:
    created_at = dates.timestamp(datetime.fromtimestamp(path.stat().st_mtime, UTC))
    return {"name": path.name, "path": str(path), "bytes": path.stat().st_size, "created_at": created_at}
