"""Packing git objects: to keep the repository small, and to drop the ones that a forget left behind."""

import os
import re
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from pygit2 import Commit, Oid, PackBuilder, Repository, Tag, Tree
from pygit2.errors import check_error
from pygit2.ffi import C, ffi

from linkgit.store import git
from linkgit.store.files import flush_folder, remove
from linkgit.store.lock import locked
from linkgit.store.workspace import Workspace

_LOOSE_PER_FOLDER = 10  # Of 256 folders: about 2,500 objects, or 400 writes.
_MOST_PACKS = 30
_TREE_ENTRY = re.compile(rb"(?s)(\d+) ([^\0]*)\0(.{20})")
_SUBMODULE = b"160000"


def pack_in_background(workspace: Workspace, repo: Repository) -> None:
    """Start a process that packs loose objects, if they have piled up. No command waits for it."""
    with suppress(OSError):
        if len(os.listdir(Path(repo.path, "objects", "17"))) >= _LOOSE_PER_FOLDER:
            import subprocess

            null = subprocess.DEVNULL
            command = [sys.executable, "-P", "-m", __name__, str(workspace.root)]
            subprocess.Popen(command, stdin=null, stdout=null, stderr=null, start_new_session=True)


def pack_loose(workspace: Workspace, repo: Repository, *, wait: float = 120) -> None:
    """Move loose objects into a pack, and merge packs when there are many. Nothing is dropped, so writers may go on."""
    objects = Path(repo.path, "objects")
    with locked(workspace.state / "pack-lock", wait=wait):
        loose = list(objects.glob("??/" + "[0-9a-f]" * 38))
        packs = list(objects.glob("pack/*.pack"))
        if len(packs) > _MOST_PACKS:
            _drop(repo, set(packs) - set(_write_pack(repo, dict.fromkeys(repo.odb, b""))))
        elif loose:
            _write_pack(repo, {Oid(hex=file.parent.name + file.name): b"" for file in loose})
        for file in loose:
            remove(file)


def keep_only(
    workspace: Workspace, repo: Repository, roots: Iterable[Oid], *, once: Callable[[], bool] = lambda: True
) -> bool:
    """Delete every object that cannot be reached from `roots`. The caller holds the write lock.

    `once` is called when those that stay are safely packed. Nothing is deleted if it returns False, as this then does.
    """
    objects = Path(repo.path, "objects")
    with locked(workspace.state / "pack-lock"), workspace.doing("Packing history"):
        # Temporary files of killed writers are among these, and may hold any text.
        folders = ((Path(folder), names) for folder, _, names in os.walk(objects))
        others = [folder / name for folder, names in folders if folder.name != "info" for name in names]
        written = _write_pack(repo, reachable(repo, roots))
        if not once():
            return False
        _drop(repo, set(others) - set(written))
        remove(objects / "info" / "commit-graph")
        remove(objects / "info" / "commit-graphs")
    return True


class _Builder(PackBuilder):
    def add_named(self, oid: Oid, name: bytes) -> None:
        """libgit2 looks for deltas among objects of one name. `add` gives none, for a pack six times the size."""
        raw = ffi.new("git_oid *")
        ffi.buffer(raw)[:] = oid.raw
        check_error(C.git_packbuilder_insert(self._packbuilder, raw, name))


def build_pack(repo: Repository, named: dict[Oid, bytes], folder: Path) -> list[Path]:
    """Write a pack and its index into a new folder. The pack is listed first."""
    folder.mkdir()
    builder = _Builder(repo)
    builder.set_threads(0)  # One for each processor.
    for oid, name in named.items():
        builder.add_named(oid, name)
    builder.write(folder)
    return sorted(folder.iterdir(), reverse=True)


def _write_pack(repo: Repository, named: dict[Oid, bytes]) -> list[Path]:
    folder = Path(repo.path, "objects", "pack")
    aside = Path(repo.path, "linkgit-pack")
    remove(aside)
    # Git knows a pack by its .idx, so that comes last and goes first.
    written = [file.replace(folder / file.name) for file in build_pack(repo, named, aside)]
    flush_folder(folder)
    aside.rmdir()
    return written


def _drop(repo: Repository, files: Iterable[Path]) -> None:
    repo.free()  # Lets go of the old packs, which Windows would not delete.
    remove(Path(repo.path, "objects", "pack", "multi-pack-index"))
    for file in files:
        if file.suffix == ".pack":
            for suffix in (".idx", ".rev", ".bitmap", ".mtimes"):
                remove(file.with_suffix(suffix))
        remove(file)


def reachable(repo: Repository, roots: Iterable[Oid]) -> dict[Oid, bytes]:
    """Each object, with a name that it has in some tree."""
    seen: dict[Oid, bytes] = {}
    entries: set[tuple[bytes, bytes, bytes]] = set()  # Each version of a folder repeats nearly all of the last one.
    waiting = [(oid, b"") for oid in sorted(roots)]
    while waiting:
        oid, name = waiting.pop()
        if oid in seen:
            continue
        seen[oid], found = name, repo[oid]
        if isinstance(found, Commit):
            waiting += [(it, b"") for it in (*found.parent_ids, found.tree_id)]
        elif isinstance(found, Tag):
            waiting.append((found.target, b""))
        elif isinstance(found, Tree):
            new = set(_TREE_ENTRY.findall(found.read_raw())) - entries
            entries |= new
            waiting += [(Oid(raw=raw), inner) for mode, inner, raw in sorted(new) if mode != _SUBMODULE]
    return seen


if __name__ == "__main__":
    found_at = Workspace(Path(sys.argv[1]))
    if opened := git.open_repository(found_at):
        pack_loose(found_at, opened, wait=0)
