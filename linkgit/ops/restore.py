"""Restoring a workspace from a backup."""

import os
from collections.abc import Iterator
from pathlib import Path

from linkgit.errors import LinkError
from linkgit.memory.model import Memory
from linkgit.memory.names import name_of
from linkgit.memory.reading import id_of, read_memory
from linkgit.ops import Actor, Result, Workspace
from linkgit.ops.backup import archive_now
from linkgit.store.adopt import accepted
from linkgit.store.backup import Archive, open_archive
from linkgit.store.erase import begin_erasing, finish_erasing
from linkgit.store.files import MAX_FILE_BYTES, blob_id, stays_inside
from linkgit.store.index import reading
from linkgit.store.layout import (
    BACKUPS,
    GENERATED,
    MARKER,
    TOMBSTONES,
    is_committed,
    is_memory,
    known_as,
    rules_path,
    team_path,
)
from linkgit.store.recovery import excluding_sync
from linkgit.store.scrub import Scrubber
from linkgit.store.transaction import Transaction, transaction
from linkgit.store.workspace import read_marker
from linkgit.sync.team_ledger import AUTHOR, read_ledger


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
    candidates = (workspace.root / BACKUPS / name, Path(os.path.expanduser(name)))
    if not (path := next((path for path in candidates if path.is_file()), None)):
        raise LinkError(f'There is no backup "{name}".', f"List them with: {workspace.command('backup', list=True)}")
    with open_archive(path) as archive:
        pages = {at: blob_id(data) for at, data in _pages(workspace, archive, _forgotten(workspace, archive))}
        roots = ("wiki/", "raw/") if include_raw else ("wiki/",)
        others = [it for it in archive.members if it.startswith(roots) and not _is_page(archive, it)]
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
            **_differences(workspace, archive, pages, others),
        }
        if not confirm:
            return result | {"next": workspace.command("restore-backup", name, include_raw=include_raw, confirm=True)}
        actor.needs_person(f"Restore {path.name}?", workspace.command("restore-backup", name))
        needs_safety = safety_backup and workspace.exists()
        with excluding_sync(workspace), transaction(workspace, actor, create=True) as tx:
            safety = archive_now(workspace, "pre-restore", include_raw, sparing=path) if needs_safety else None
            _restore(tx, archive, others, path.name)
    return result | {"safety_backup": safety}


def _is_page(archive: Archive, path: str) -> bool:
    """Whether the file is committed. Any other is only copied."""
    return is_committed(path) and archive.members[path].size <= MAX_FILE_BYTES


def _forgotten(workspace: Workspace, archive: Archive) -> dict[str, Memory]:
    """The archive's memories that have been forgotten since, by path."""
    ids = workspace.forgotten_ids()
    pages = ((it, archive.read(it)) for it in archive.members if ids and is_memory(it) and _is_page(archive, it))
    return {path: read_memory(path, data) for path, data in pages if id_of(path, data) in ids}


def _pages(workspace: Workspace, archive: Archive, forgotten: dict[str, Memory]) -> Iterator[tuple[str, bytes]]:
    """The committed files to restore. An archive that Link wrote has its reviews accepted, as its workspace would."""
    paths = [path for path in archive.members if _is_page(archive, path)]
    if not paths:
        raise LinkError("The archive holds no wiki pages, so there is nothing to restore.")
    is_links = MARKER not in paths or "linkgit" not in read_marker(archive.read(MARKER))
    left_out = {MARKER, *forgotten, *map(rules_path, workspace.forgotten_ids()), *_shared_since(workspace)}
    scrubber = Scrubber(forgotten.values())
    for path in workspace.counting("Reading the backup", [path for path in paths if path not in left_out]):
        stored = archive.read(path)
        for at, data in (accepted(path, stored) if is_links and is_memory(path) else {path: stored}).items():
            if (clean := scrubber.file(at, data) if forgotten else data) is not None and at not in left_out:
                yield at, clean


def _shared_since(workspace: Workspace) -> set[str]:
    """The notes of what this person has shared. They are not rolled back, or it could never be retracted."""
    return {team_path(key) for key, entry in read_ledger(workspace).items() if entry.role == AUTHOR}


def _differences(workspace: Workspace, archive: Archive, pages: dict[str, str | None], others: list[str]) -> Result:
    present: dict[str, str | None] = {}
    shared = set()
    if workspace.exists():
        with reading(workspace) as index:
            present = index.blobs()
            shared = {memory.path for path in _shared_since(workspace) for memory in index.having("id", name_of(path))}
    changed = [it for it in pages if present.get(it, "") not in ("", pages[it])]
    copied = {it: workspace.root / it for it in others if it not in GENERATED}
    missing = {it for it, file in copied.items() if not file.is_file()}
    overwritten = [it for it, file in copied.items() if it not in missing and not archive.holds(it, file)]
    differences = {
        "added": sorted([*filter(known_as, pages.keys() - present.keys()), *missing]),
        "changed": sorted([*filter(known_as, changed), *overwritten]),
        "removed": sorted(
            it for it in present.keys() - pages.keys() if present[it] and known_as(it) and is_committed(it)
        ),
    }
    return differences | {"affects_team": sorted(shared.intersection(differences["changed"] + differences["removed"]))}


def _restore(tx: Transaction, archive: Archive, others: list[str], name: str) -> None:
    workspace = tx.workspace
    forgotten = _forgotten(workspace, archive)
    for path in others:
        archive.copy(path, workspace.root / path, scratch=workspace.state)
    kept = {MARKER, *others, *_shared_since(workspace)}
    for path, blob in tx.index.blobs().items():
        if blob and path.startswith("wiki/") and path not in kept and not path.startswith(TOMBSTONES):
            tx.write(path, None)
    for path, data in _pages(workspace, archive, forgotten):
        tx.write(path, data)
    if ids := {name_of(path) for path in (*tx.index.blobs(), *archive.members) if path.startswith(TOMBSTONES)}:
        begin_erasing(workspace, ids)  # The archive's history, catalogue and captures may still hold them.
    history = archive.restore_history(tx.repo, scratch=workspace.state)
    is_known = history is None or tx.repo.merge_base(history, tx.repo.head.target) == history
    tx.commit("restore-backup", name, [], merging=None if is_known else history)
    if ids:
        with tx.index.closed():
            finish_erasing(workspace, tx.repo, known=list(forgotten.values()))
