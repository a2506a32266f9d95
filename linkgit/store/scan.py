"""Stat the workspace's files. Every read starts here, so this loop is kept tight."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from linkgit.store.layout import LOCAL_INBOX, ROOT_FILES, is_committed

Stamps = dict[str, int]  # For each path, a number that changes whenever the file does.


def scan(root: Path) -> Stamps:
    """A stamp for each file that linkgit commits, and each in the local inbox. Links to folders are listed too,
    so that they can be reported, and are not followed."""
    stamps = {name: stamp for name in ROOT_FILES if (stamp := stamp_of(root / name))}
    folders = [LOCAL_INBOX, "wiki/"]
    while folders:
        folder = folders.pop()
        is_top = folder == "wiki/"
        with suppress(OSError), _entries(root / folder) as entries:
            for entry in entries:
                name = entry.name
                if name[0] == ".":
                    continue
                if entry.is_dir(follow_symlinks=False):
                    folders.append(f"{folder}{name}/")
                elif (name[-3:] == ".md" and not is_top) or is_committed(folder + name) or entry.is_dir():
                    try:
                        stamps[folder + name] = _stamp(entry.stat(follow_symlinks=False))
                    except OSError:
                        continue  # Deleted since the folder was listed.
    return stamps


def spelled_out(path: str) -> str:
    """A path that can be stored and shown, whatever bytes its names hold."""
    return path if path.isascii() else os.fsencode(path).decode(errors="backslashreplace")


def stamp_of(path: Path) -> int | None:
    try:
        return _stamp(path.lstat())
    except OSError:
        return None


def _stamp(stat: os.stat_result) -> int:
    return hash((stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size))


@contextmanager
def _entries(folder: Path) -> Iterator[Iterator[os.DirEntry[str]]]:
    """Listing through a descriptor spares each stat the walk down its path. Windows lists with stats included."""
    descriptor = os.open(folder, os.O_RDONLY) if os.scandir in os.supports_fd else None
    try:
        with os.scandir(folder if descriptor is None else descriptor) as entries:
            yield entries
    finally:
        if descriptor is not None:
            os.close(descriptor)
