"""Backing a workspace up, and restoring it."""

from datetime import UTC, datetime
from pathlib import Path

from linkgit.errors import LinkError
from linkgit.memory import dates
from linkgit.memory.inputs import check_line
from linkgit.memory.names import name_of
from linkgit.memory.reading import id_of
from linkgit.ops import Actor, Result, Workspace
from linkgit.store.adopt import accepted
from linkgit.store.backup import Archive, archives, open_archive, write_archive
from linkgit.store.erase import begin_erasing, finish_erasing
from linkgit.store.files import MAX_FILE_BYTES, blob_id, stays_inside
from linkgit.store.index import reading
from linkgit.store.layout import APPROVED_RULES, BACKUPS, MARKER, TEAM, TOMBSTONES, is_committed, is_memory
from linkgit.store.recovery import excluding_sync
from linkgit.store.transaction import Transaction, transaction
from linkgit.store.workspace import read_marker

RETENTION = 20


def backup(workspace: Workspace, actor: Actor, *, label: str = "manual", include_raw: bool = False) -> Result:
    """Archive the pages and their history. Only the newest archives are kept."""
    with transaction(workspace, actor) as tx:
        return _backup(tx, check_line("label", label), include_raw)


def list_backups(workspace: Workspace) -> Result:
    workspace.require()
    found = [_describe(path) for path in archives(workspace)]
    return {"backup_dir": str(workspace.root / BACKUPS), "count": len(found), "backups": found}


def restore_backup(
    workspace: Workspace,
    name: str,
    actor: Actor,
    *,
    confirm: bool = False,
    include_raw: bool = False,
    safety_backup: bool = True,
) -> Result:
    """Make `wiki/` what it was, in a new commit; what was forgotten stays so. Without `confirm`, preview."""
    candidates = (workspace.root / BACKUPS / name, Path(name).expanduser())
    if not (path := next((path for path in candidates if path.is_file()), None)):
        raise LinkError(f'There is no backup "{name}".', f"List them with: {workspace.command('backup', '--list')}")
    with open_archive(path) as archive:
        pages = _pages(workspace, archive)
        roots = ("wiki/", "raw/") if include_raw else ("wiki/",)
        others = [it for it in archive.members if it.startswith(roots) and not is_committed(it)]
        if outside := [it for it in (*pages, *others) if not stays_inside(workspace.root, it)]:
            raise LinkError(f"{outside[0]} would be written through a link, outside the workspace.", "Remove the link.")
        has_raw = any(it.startswith("raw/") for it in archive.members)
        result = {
            "restored": confirm,
            "confirmation_required": not confirm,
            "backup": str(path),
            "name": path.name,
            "include_raw": include_raw,
            "restore_roots": ["wiki", "raw"] if has_raw and include_raw else ["wiki"],
            "skipped_roots": ["raw"] if has_raw and not include_raw else [],
            "file_count": len(pages) + len(others),
            "skipped_file_count": len(archive.skipped),
            **_differences(workspace, pages),
        }
        if not confirm:
            flags = ["--include-raw"] * include_raw
            return result | {"next": workspace.command("restore-backup", name, *flags, "--confirm")}
        actor.needs_person(f"Restore {path.name}?", workspace.command("restore-backup", name))
        has_content = workspace.exists()
        with excluding_sync(workspace), transaction(workspace, actor, create=True) as tx:
            safety = _backup(tx, "pre-restore", include_raw, sparing=path) if safety_backup and has_content else None
            _restore(tx, archive, _pages(workspace, archive), others, path.name)
    return result | {"safety_backup": safety}


def _backup(tx: Transaction, label: str, include_raw: bool, *, sparing: Path | None = None) -> Result:
    folders = ["wiki", "raw"] if include_raw else ["wiki"]
    path, count = write_archive(tx.workspace, tx.repo, label or "manual", folders)
    pruned = [old for old in archives(tx.workspace)[RETENTION:] if old != sparing]
    for old in pruned:
        old.unlink()
    return {
        "created": True,
        **_describe(path),
        "included": [*folders, "history"],
        "include_raw": include_raw,
        "file_count": count,
        "retention_limit": RETENTION,
        "pruned": [old.name for old in pruned],
    }


def _describe(path: Path) -> Result:
    created_at = dates.timestamp(datetime.fromtimestamp(path.stat().st_mtime, UTC))
    return {"name": path.name, "path": str(path), "bytes": path.stat().st_size, "created_at": created_at}


def _pages(workspace: Workspace, archive: Archive) -> dict[str, bytes]:
    """The committed files to restore. An archive that Link wrote has its reviews accepted, as its workspace would."""
    paths = [path for path, member in archive.members.items() if is_committed(path) and member.size <= MAX_FILE_BYTES]
    files = {path: archive.read(path) for path in paths}
    if not files:
        raise LinkError("The archive holds no wiki pages, so there is nothing to restore.")
    if "linkgit" not in read_marker(files.pop(MARKER, b"{}")):
        for path in list(filter(is_memory, files)):
            files |= accepted(path, files[path])
    forgotten = {file.stem for file in (workspace.root / TOMBSTONES).glob("*.json")}

    def is_forgotten(path: str) -> bool:
        is_rules = path.startswith(APPROVED_RULES)
        return (id_of(path, files[path]) if is_memory(path) else name_of(path) if is_rules else "") in forgotten

    return {path: data for path, data in files.items() if not is_forgotten(path) and not path.startswith(TEAM)}


def _differences(workspace: Workspace, pages: dict[str, bytes]) -> Result:
    present: dict[str, str | None] = {}
    if workspace.exists():
        with reading(workspace) as index:
            present = index.blobs()
    return {
        "added": sorted(filter(is_memory, pages.keys() - present.keys())),
        "changed": sorted(it for it in pages if is_memory(it) and present.get(it, "") not in ("", blob_id(pages[it]))),
        "removed": sorted(it for it in present.keys() - pages.keys() if is_memory(it) and is_committed(it)),
    }


def _restore(tx: Transaction, archive: Archive, pages: dict[str, bytes], others: list[str], name: str) -> None:
    workspace = tx.workspace
    for path in others:
        archive.copy(path, workspace.root / path, scratch=workspace.state)
    for path, blob in tx.index.blobs().items():
        if blob and path.startswith("wiki/") and not path.startswith((MARKER, TOMBSTONES, TEAM)):
            tx.write(path, None)
    for path, data in pages.items():
        tx.write(path, data)
    if forgotten := {name_of(path) for path in (*tx.index.blobs(), *pages) if path.startswith(TOMBSTONES)}:
        begin_erasing(workspace, forgotten)  # The archive's history, log and captures may still hold them.
    history = archive.restore_history(tx.repo, scratch=workspace.state)
    is_known = history is None or tx.repo.merge_base(history, tx.repo.head.target) == history
    tx.commit("restore-backup", name, [], merging=None if is_known else history)
    if forgotten:
        with tx.index.closed():
            finish_erasing(workspace, tx.repo)
