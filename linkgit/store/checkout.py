"""Finding a code repository, and telling whether it has moved on, without starting git."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from linkgit.errors import CannotCheck


class Checkout(NamedTuple):
    top: Path

    @classmethod
    def around(cls, folder: str | os.PathLike[str]) -> "Checkout | None":
        """The folder need not exist yet."""
        with suppress(OSError, ValueError, RuntimeError):
            start = Path(os.path.expanduser(folder)).resolve()
            return next((cls(path) for path in (start, *start.parents) if (path / ".git").exists()), None)
        return None

    @classmethod
    def required(cls, folder: str | os.PathLike[str]) -> "Checkout":
        if os.path.isdir(os.path.expanduser(folder or ".")) and (found := cls.around(folder)):
            return found
        hint = "Run this inside the code repository, or pass --repo FOLDER."
        raise CannotCheck(f"{os.path.abspath(folder)} is not in a git repository.", hint)

    @property
    def git_dir(self) -> Path:
        """This worktree's own."""
        path = self.top / ".git"
        return self.top / _line_in(path).removeprefix("gitdir:").strip() if path.is_file() else path

    @property
    def common_dir(self) -> Path:
        """The git folder that all worktrees share."""
        return (self.git_dir / _line_in(self.git_dir / "commondir")).resolve()

    @property
    def branch(self) -> str:
        """Empty if HEAD is on none, or its name is not kept in a plain file."""
        return _line_in(self.git_dir / "HEAD").partition("refs/heads/")[2].removesuffix(".invalid")

    @property
    def is_shallow(self) -> bool:
        return (self.common_dir / "shallow").exists()

    def cache_folder(self) -> Path:
        """Ours, inside the git folder."""
        folder = self.git_dir / "linkgit"
        folder.mkdir(exist_ok=True)
        return folder

    def place_of(self, folder: str) -> str:
        """The path of a folder from the root, "" being the root."""
        return "/".join(Path(os.path.expanduser(folder)).resolve().relative_to(self.top).parts)

    def changed_since(self, moment_ns: int, paths: Iterable[str]) -> bool:
        for path in paths:
            with suppress(OSError, ValueError):
                if os.stat(os.path.join(self.top, path)).st_ctime_ns >= moment_ns:
                    return True
        return False

    def head_stamp(self) -> str:
        """Changes when HEAD or the staged files do, or history is deepened."""
        own, common = self.git_dir, self.common_dir
        head = _line_in(own / "HEAD")
        refs = (head.removeprefix("ref: "), "packed-refs", "reftable/tables.list", "shallow")
        return f"{head} {self.stamp([own / 'index', own / 'reftable/tables.list', *(common / ref for ref in refs)])}"

    def stamp(self, paths: Iterable[str | Path]) -> int:
        """Changes when any of the files does, appears or goes."""
        stamps: list[object] = []
        for path in paths:
            try:
                found = os.stat(os.path.join(self.top, path))
                stamps.append((found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino))
            except (OSError, ValueError):
                stamps.append(0)
        return hash(tuple(stamps))


def _line_in(path: Path) -> str:
    try:
        return os.fsdecode(path.read_bytes()).strip()
    except OSError:
        return ""
