"""Backup archives: the files of `wiki/`, perhaps `raw/`, and the history as a git pack."""

import os
import re
import shutil
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple, cast

from pygit2 import Oid, Repository

from linkgit.errors import LinkError
from linkgit.memory import dates
from linkgit.memory.names import free_name
from linkgit.store import git, packing
from linkgit.store.files import flush_folder, remove
from linkgit.store.layout import BACKUPS, is_safe
from linkgit.store.workspace import Workspace

SUFFIX = ".tar.gz"
MOST_BYTES = 8 * 1024**3
MOST_FILES = 1_000_000
_HEAD = "history/HEAD"
_PACK = re.compile(r"history/pack-[0-9a-f]{40}\.(?:pack|idx)")


class Written(NamedTuple):
    path: Path
    file_count: int  # Of the workspace's own.
    left_out: dict[str, str]  # Paths, each with the reason.


def archives(workspace: Workspace) -> list[Path]:
    """Newest first."""
    found = (workspace.root / BACKUPS).glob(f"*{SUFFIX}")
    return sorted(found, key=lambda it: (it.name[:16], it.stat().st_mtime), reverse=True)


def write_archive(workspace: Workspace, label: str, folders: list[str]) -> Written:
    """The caller holds the write lock."""
    home = workspace.root / BACKUPS
    home.mkdir(mode=0o700, exist_ok=True)
    stamp = re.sub("[-:]", "", dates.now())
    label = free_name(label, taken=lambda name: (home / f"{stamp}-{name}{SUFFIX}").exists())
    left_out: dict[str, str] = {}
    found = (path for folder in folders for path in _plain_files(workspace.root, f"{folder}/", left_out))
    files = {path: workspace.root / path for path in found}
    scratch = workspace.state / "scratch"
    remove(scratch)
    try:
        with workspace.doing("Packing history"):
            history = {f"history/{file.name}": file for file in _history(workspace, scratch)}
        with (scratch / "archive").open("wb") as output:
            with tarfile.open(fileobj=output, mode="w:gz", compresslevel=6) as archive:
                for name, file in workspace.counting("Archiving", (files | history).items()):
                    _add(archive, name, file)
            output.flush()
            os.fsync(output.fileno())
        path = (scratch / "archive").replace(home / f"{stamp}-{label}{SUFFIX}")
    finally:
        remove(scratch)
    flush_folder(home)
    return Written(path, len(files), left_out)


def _plain_files(root: Path, folder: str, left_out: dict[str, str]) -> Iterator[str]:
    with suppress(FileNotFoundError, NotADirectoryError):
        for entry in sorted(os.scandir(root / folder), key=lambda entry: entry.name):
            if not entry.is_dir(follow_symlinks=False) and not entry.is_file(follow_symlinks=False):
                left_out[folder + entry.name] = "it is a link or a special file"
            elif not os.access(entry, os.R_OK):
                left_out[folder + entry.name] = "you may not read it"
            elif entry.is_dir():
                yield from _plain_files(root, f"{folder}{entry.name}/", left_out)
            else:
                yield folder + entry.name


def _add(archive: tarfile.TarFile, name: str, file: Path) -> None:
    """`TarFile.add` takes three times as long, over owners' names and fractions of seconds."""
    with file.open("rb") as content:
        member, stat = tarfile.TarInfo(name), os.fstat(content.fileno())
        member.size, member.mtime, member.mode = stat.st_size, int(stat.st_mtime), stat.st_mode & 0o777
        archive.addfile(member, content)


def _history(workspace: Workspace, folder: Path) -> list[Path]:
    """Write the commits as a pack, with a file that names the last one, into a new folder."""
    repo = git.open_repository(workspace)
    if repo is None or (head := git.head_commit(repo)) is None:
        folder.mkdir()
        return []
    packs = packing.build_pack(repo, packing.reachable(repo, [head.id]), folder)
    (folder / "HEAD").write_text(str(head.id), encoding="ascii")
    return [*packs, folder / "HEAD"]


class Archive(NamedTuple):
    """An archive being read. Only plain files with names inside `wiki/`, `raw/` and `history/` are ever taken."""

    tar: tarfile.TarFile
    members: dict[str, tarfile.TarInfo]
    skipped: list[str]

    def read(self, path: str) -> bytes:
        return self._open(path).read()

    def holds(self, path: str, file: Path) -> bool:
        """Whether its version of a file is the same as the one on disk."""
        with file.open("rb") as present, self._open(path) as stored:
            while (block := stored.read(1 << 20)) == present.read(1 << 20):
                if not block:
                    return True
        return False

    def copy(self, path: str, target: Path, *, scratch: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        with (scratch / "copy.tmp").open("wb") as output:
            shutil.copyfileobj(self._open(path), output)
            output.flush()
            os.fsync(output.fileno())
        (scratch / "copy.tmp").replace(target)

    def restore_history(self, repo: Repository, *, scratch: Path) -> Oid | None:
        """Add the archive's commits to the repository, and return the last."""
        head = self.read(_HEAD)[:40].decode(errors="replace") if _HEAD in self.members else ""
        if not re.fullmatch("[0-9a-f]{40}", head):
            return None
        if head not in repo:
            for path in sorted(filter(_PACK.fullmatch, self.members), reverse=True):
                self.copy(path, Path(repo.path, "objects", "pack", path.rpartition("/")[2]), scratch=scratch)
        return Oid(hex=head) if head in repo else None

    def _open(self, path: str) -> IO[bytes]:
        return cast(IO[bytes], self.tar.extractfile(self.members[path]))  # Every member is a plain file.


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    try:
        with tarfile.open(path) as tar:
            archive, total = Archive(tar, {}, []), 0
            for count, member in enumerate(tar):
                total += member.size
                if total > MOST_BYTES or count > MOST_FILES:
                    limit = "8 GiB" if total > MOST_BYTES else "a million files"
                    hint = "Unpack it with tar, and copy what you need into wiki/."
                    raise LinkError(f"{path.name} holds more than {limit}, so it was not restored.", hint)
                name = member.name.removeprefix("./")
                if member.isfile() and is_safe(name) and name.startswith(("wiki/", "raw/", "history/")):
                    archive.members[name] = member
                elif not member.isdir():
                    archive.skipped.append(member.name)
            yield archive
    except (tarfile.TarError, EOFError, zlib.error):
        raise LinkError(f"{path.name} is damaged, or is no backup archive.", "Choose another.") from None
