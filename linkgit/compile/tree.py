"""The files of a code repository, on disk or anywhere else. Paths are relative to its root, with forward slashes."""

import posixpath
from collections.abc import Callable, Collection, Mapping
from typing import Protocol

from linkgit.errors import LinkError, PageError
from linkgit.memory.page import decode_text
from linkgit.store.layout import is_safe

_MOST_LINKS = 16


class Problem(LinkError):
    """What is wrong with one file. The other files are compiled all the same."""

    def __init__(self, path: str, cause: str, hint: str, *, line: int = 1) -> None:
        super().__init__(cause, hint, path=path, line=line)
        self.path = path
        self.line = line


class Unchecked(Problem):
    """Whether the file is in step cannot be told."""

    exit_code = 2


class Tree(Protocol):
    def read(self, path: str) -> bytes | None:
        """None if there is no such file."""

    def link(self, path: str) -> str | None:
        """Where a symbolic link points, from its own folder. None for anything else."""

    def exists(self, path: str) -> bool:
        """Whether it is a file or a folder."""

    def under(self, folder: str) -> list[str]:
        """The files in a folder and below it."""

    def tracked(self, name: str) -> list[str]:
        """The files of that name in any subfolder."""


class Listed:
    """A tree given as its paths and a way to read one, such as git's staged files. `links` has the symbolic links."""

    def __init__(
        self, paths: Collection[str], read: Callable[[str], bytes], links: Mapping[str, str] | None = None
    ) -> None:
        self._paths, self._read, self._links = set(paths), read, links or {}

    def read(self, path: str) -> bytes | None:
        return self._read(path) if path in self._paths else None

    def link(self, path: str) -> str | None:
        return self._links.get(path)

    def exists(self, path: str) -> bool:
        return path in self._paths or bool(self.under(path))

    def under(self, folder: str) -> list[str]:
        start = folder + "/"
        return sorted(path for path in self._paths if path.startswith(start))

    def tracked(self, name: str) -> list[str]:
        end = "/" + name
        return sorted(path for path in self._paths if path.endswith(end))


def resolve(tree: Tree, path: str) -> str:
    """The path with its symbolic links followed. One that leaves the repository is refused."""
    real = path
    for _ in range(_MOST_LINKS):
        parts = real.split("/")
        steps = ("/".join(parts[: count + 1]) for count in range(len(parts)))
        link = next((step for step in steps if tree.link(step)), None)
        if link is None:
            return real
        real = posixpath.normpath(posixpath.join(posixpath.dirname(link), f"{tree.link(link)}{real[len(link) :]}"))
        if not is_safe(real):
            raise Unchecked(link, "It is a link that leaves the repository's files.", "Replace the link with a copy.")
    raise Unchecked(path, "It is a link that never reaches a file.", "Remove the link.")


def read_text(tree: Tree, path: str) -> tuple[str | None, str]:
    """A file's text, or None if it is missing, and the encoding that gives its bytes back."""
    try:
        data = tree.read(path)
        return (None, "utf-8") if data is None else decode_text(data)
    except PageError as error:
        raise Unchecked(path, error.cause, error.hint) from None
    except OSError as error:
        raise Unchecked(path, f"It cannot be read: {error.strerror}.", "Fix or remove it.") from None
