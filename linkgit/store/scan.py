"""Stat the workspace's files. Every read starts here, so this loop is kept tight."""

import os
from contextlib import suppress
from pathlib import Path

from linkgit.store.layout import ROOT_FILES, is_committed


def scan(root: Path) -> dict[str, int]:
    """A stamp for each file that linkgit commits. Links to folders are not followed."""
    stamps = {name: stamp for name in ROOT_FILES if (stamp := stamp_of(root / name))}
    folders = ["wiki/"]
    while folders:
        folder = folders.pop()
        is_top = folder == "wiki/"
        with suppress(OSError), os.scandir(root / folder) as entries:
            for entry in entries:
                name = entry.name
                if name[0] == ".":
                    continue
                if entry.is_dir(follow_symlinks=False):
                    folders.append(f"{folder}{name}/")
                elif (name[-3:] == ".md" and not is_top) or is_committed(folder + name):
                    try:
                        stamps[folder + name] = _stamp(entry.stat(follow_symlinks=False))
                    except OSError:
                        continue  # Deleted since the folder was listed.
    return stamps


def stamp_of(path: Path) -> int | None:
    try:
        return _stamp(path.lstat())
    except OSError:
        return None


def _stamp(stat: os.stat_result) -> int:
    return hash((stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size))
