"""The files that a repository has today: on disk, or as staged for the next commit."""

import os
import posixpath
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from linkgit.store.code_git import MAX_FILE_BYTES, Git

NO_CONTENT = "submodule"  # Stands for the blob of a submodule, which has none.

_MOST_LINKS = 8
_SUBMODULE, _LINK = "160000", "120000"


class Paths:
    """A set of files, with the folders that they imply."""

    def __init__(self, files: Iterable[str]) -> None:
        self.files = set(files)

    def __contains__(self, path: str) -> bool:
        return path in self.files or path in self.folders

    @cached_property
    def folders(self) -> set[str]:
        found = {""}
        for path in self.files:
            while (path := path.rpartition("/")[0]) not in found:
                found.add(path)
        return found

    def ending_in(self, tail: str) -> list[str]:
        """The files and folders whose last parts are `tail`."""
        named = self._by_name.get(posixpath.basename(tail), ())
        return sorted(path for path in named if path == tail or path.endswith(f"/{tail}"))

    def starting_with(self, start: str) -> list[str]:
        """Files and folders, in order."""
        return self._in_order[bisect_left(self._in_order, start) : bisect_left(self._in_order, start + "\U0010ffff")]

    def under(self, folder: str) -> list[str]:
        return [path for path in self.starting_with(f"{folder}/") if path in self.files]

    @cached_property
    def _in_order(self) -> list[str]:
        return sorted(self.files | self.folders)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self.files | self.folders:
            found[path.rpartition("/")[2]].append(path)
        return found


class Tree:
    def __init__(self, git: Git, *, staged: bool = False) -> None:
        self._git = git
        self.is_staged = staged

    @cached_property
    def status(self) -> str:
        untracked = "--untracked-files=" + ("no" if self.is_staged else "all")
        options = ("--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--ignore-submodules=dirty")
        return self._git.run("status", *options, untracked)

    @cached_property
    def head(self) -> str:
        """Empty before the first commit."""
        return self.status.partition("\0")[0].removeprefix("# branch.oid ").replace("(initial)", "")

    @cached_property
    def uncommitted(self) -> dict[str, tuple[str, bool]]:
        """For each file that differs from HEAD: its blob there if any, and whether it exists now."""
        found: dict[str, tuple[str, bool]] = {}
        for entry in self.status.split("\0"):
            if entry.startswith("? ") and not entry.endswith("/"):
                found[entry[2:]] = (found.get(entry[2:], ("", True))[0], True)
            elif entry.startswith("u "):
                *fields, path = entry.split(" ", 10)
                found[path] = (blob_of(fields[4], fields[8]), os.path.lexists(self._git.top / path))
            elif entry.startswith("1 ") and not (self.is_staged and entry[2] == "."):
                _, _, _, mode, staged_mode, disk_mode, blob, _, path = entry.split(" ", 8)
                found[path] = (blob_of(mode, blob), (staged_mode if self.is_staged else disk_mode) != "000000")
        return found

    @cached_property
    def paths(self) -> Paths:
        gone = {path for path, (_, exists) in self.uncommitted.items() if not exists}
        return Paths((self._index.keys() | self.uncommitted.keys()) - gone)

    @cached_property
    def submodules(self) -> list[str]:
        return [path for path, (mode, _) in self._index.items() if mode == _SUBMODULE]

    def read(self, path: str) -> bytes | None:
        """None if the file is not there, or is outside a sparse checkout and not in this clone. Links read as empty."""
        mode, blob = self._index.get(path, ("", ""))
        if mode and mode != _SUBMODULE and not self.is_staged and path in self.uncommitted:
            # A link may have become a file, or a file a link.
            mode = _LINK if os.path.islink(self._git.top / path) else ""
        if mode in (_LINK, _SUBMODULE):
            return b""
        if not self.is_staged or (mode and path not in self._unstaged):
            file = os.path.join(self._git.top, path)
            try:
                if not mode and (os.path.islink(file) or not os.path.isfile(file)):
                    return None
                with open(file, "rb") as stream:
                    return stream.read() if os.fstat(stream.fileno()).st_size <= MAX_FILE_BYTES else b""
            except OSError:
                pass
        return self._git.blob(blob) if blob and path in self.paths.files else None

    def link(self, path: str) -> str | None:
        """Where a symbolic link points, from its own folder. None for anything else."""
        mode, blob = self._index.get(path, ("", ""))
        if not self.is_staged and os.path.islink(file := self._git.top / path):
            return os.path.relpath(os.path.realpath(file), file.parent).replace(os.sep, "/")
        is_as_staged = self.is_staged or path not in self.uncommitted
        return os.fsdecode(self._git.blob(blob) or b"") if mode == _LINK and is_as_staged else None

    def resolve(self, path: str) -> str:
        """With its links followed. Empty if they lead out of the repository."""
        for _ in range(_MOST_LINKS):
            if path and (target := self.link(path)) is not None:
                path = folder_at(posixpath.dirname(path), target) or ""
        return path

    def is_tracked(self, path: str) -> bool:
        return path in self._index

    def is_own(self, path: str) -> bool:
        """False for a path inside a submodule."""
        return not path.startswith(tuple(f"{prefix}/" for prefix in self.submodules))

    def is_ignored(self, path: str) -> bool:
        ignored, _ = self._git.attempt("check-ignore", "--no-index", "-z", "--stdin", given=f"./{path}\0./{path}/\0")
        return bool(ignored)

    @cached_property
    def _unstaged(self) -> set[str]:
        """The files that differ on disk from what is staged. The others are read from disk, which is quicker."""
        entries = (entry for entry in self.status.split("\0") if entry[:2] in ("1 ", "u ") and entry[3] != ".")
        return {entry.split(" ", 8 if entry[0] == "1" else 10)[-1] for entry in entries}

    @cached_property
    def _index(self) -> dict[str, tuple[str, str]]:
        entries = (entry.partition("\t") for entry in self._git.run("ls-files", "--stage", "-z").split("\0")[:-1])
        return {path: (facts[:6], facts[7:-2]) for facts, _, path in entries}


def blob_of(mode: str, blob: str) -> str:
    """Empty for the side of a change on which a file does not exist."""
    return "" if mode == "000000" else NO_CONTENT if mode == _SUBMODULE else blob


def folder_at(base: str, relative: str) -> str | None:
    """A path from the root, "" being the root itself. None if it leads out of the repository."""
    path = posixpath.normpath(posixpath.join(base, relative))
    return "" if path == "." else None if path.split("/")[0] in ("", "..") else path


def with_parents(folder: str) -> list[str]:
    parts = folder.split("/") if folder else []
    return ["/".join(parts[:length]) for length in range(len(parts), -1, -1)]
