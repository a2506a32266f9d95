"""A code repository's working files."""

import os
import posixpath
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path

from linkgit.compile.plan import Change
from linkgit.compile.tree import read_text
from linkgit.errors import LinkError
from linkgit.store.files import read_file, write_flushed


class Disk:
    """The `Tree` of a folder."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def read(self, path: str) -> bytes | None:
        return read_file(self.root / path)

    def link(self, path: str) -> str | None:
        try:
            target = os.readlink(f"{self.root}/{path}")
        except OSError:
            return None
        if os.path.isabs(target):
            target = os.path.relpath(os.path.realpath(target), (self.root / path).parent)
        return target.replace(os.sep, "/")

    def exists(self, path: str) -> bool:
        return os.path.lexists(f"{self.root}/{path}")

    def under(self, folder: str) -> list[str]:
        places = ((Path(inner).relative_to(self.root), names) for inner, _, names in os.walk(self.root / folder))
        return sorted((place / name).as_posix() for place, names in places for name in names)

    def spellings(self, path: str) -> list[str]:
        folder, name = posixpath.split(path)
        with suppress(OSError):
            return [posixpath.join(folder, it) for it in os.listdir(self.root / folder) if it.lower() == name.lower()]
        return []

    def tracked(self, name: str) -> list[str]:
        return self._git("ls-files", "-z", "--", f"*/{name}")

    def committed(self, path: str) -> Iterator[bytes]:
        for commit in self._git("log", "-z", "--max-count=10", "--format=%H", "--", path):
            yield os.fsencode(self._git_says("cat-file", "blob", f"{commit}:./{path}"))

    @cached_property
    def files(self) -> list[str]:
        """All that git does not ignore."""
        return self._git("ls-files", "-z", "--cached", "--others", "--exclude-standard") or self.under("")

    def ignored(self, paths: Sequence[str]) -> list[str]:
        return self._git("check-ignore", "-z", "--stdin", given="\0".join(paths)) if paths else []

    def apply(self, changes: Sequence[Change]) -> None:
        """Make every change or none. All that needs disk space is done before the first file is replaced."""
        try:
            with ExitStack() as undo:
                staged = [self._stage(change, undo) for change in changes]
                for change, new in zip(changes, staged, strict=True):
                    if read_text(self, change.path)[0] != change.old:
                        raise LinkError(f"{change.path} changed meanwhile, so nothing was written.", "Compile again.")
                    file = self.root / change.path
                    new.replace(file) if new else file.unlink()
                    undo.callback(_put_back, file, change)
                undo.pop_all()
        except OSError as error:
            cause = f"Could not write {error.filename or self.root}: {error.strerror}. No file was changed."
            raise LinkError(cause, "Check that there is room and that you may write there, then retry.") from None
        for change in changes:
            with suppress(OSError):
                if change.new is None and change.path.endswith("/SKILL.md"):
                    (self.root / change.path).parent.rmdir()

    def _stage(self, change: Change, undo: ExitStack) -> Path | None:
        if change.new is None:
            return None
        file = self.root / change.path
        for folder in reversed([folder for folder in file.parents if not folder.is_dir()]):
            folder.mkdir()
            undo.callback(folder.rmdir)
        new = file.with_name(f".{file.name}.{os.urandom(4).hex()}.tmp")
        new.touch(exist_ok=False)
        undo.callback(new.unlink, missing_ok=True)
        write_flushed(new, change.new.encode(change.encoding), like=file)
        return new

    def _git(self, *arguments: str, given: str = "") -> list[str]:
        return self._git_says(*arguments, given=given).split("\0")[:-1]

    def _git_says(self, *arguments: str, given: str = "") -> str:
        """Without git there is no answer."""
        from linkgit.store.code_git import Git

        with suppress(LinkError):
            return Git(self.root).attempt(*arguments, given=given)[0]
        return ""


def _put_back(file: Path, change: Change) -> None:
    if change.old is None:
        file.unlink()
    else:
        file.write_bytes(change.old.encode(change.encoding))
