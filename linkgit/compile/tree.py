"""The files of a code repository, on disk or anywhere else. Paths are relative to its root, with forward slashes."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable
from itertools import accumulate
from typing import Protocol

from linkgit.errors import LinkError, PageError
from linkgit.memory.page import decode_text
from linkgit.store.layout import is_safe

_MOST_LINKS = 16


class Problem(LinkError):
    """What is wrong with one file. The other files are compiled all the same."""

    def __init__(self, path: str, reason: str, hint: str, *, line: int = 1) -> None:
        super().__init__(f"{path}: {reason}", hint)
        self.path = path
        self.line = line
        self.reason = reason


class Unchecked(Problem):
    """Whether the file is in step cannot be told."""

    exit_code = 2


class Tree(Protocol):
    def read(self, path: str) -> bytes | None:
        """None if there is no such file."""

    def link(self, path: str) -> str | None:
        """Where a symbolic link points, from its own folder. None for anything else."""

    def exists(self, path: str) -> bool:
        """Whether it is a file or a folder; with a slash at its end, a folder."""

    def under(self, folder: str) -> list[str]:
        """The files in a folder and below it."""

    def spellings(self, path: str) -> list[str]:
        """The files of that name in any letter case."""

    def tracked(self, name: str) -> list[str]:
        """The files of that name in any subfolder that a clone will have."""

    def committed(self, path: str) -> Iterable[bytes]:
        """The file's latest versions in history, newest first."""


class Listed:
    """A tree given as its paths and the ways to read a file and a link, such as git's staged files."""

    def __init__(self, paths: Collection[str], read: Callable[[str], bytes], link: Callable[[str], str | None]) -> None:
        self._paths, self._read, self._link = set(paths), read, link

    def read(self, path: str) -> bytes | None:
        return self._read(path) if path in self._paths else None

    def link(self, path: str) -> str | None:
        return self._link(path)

    def exists(self, path: str) -> bool:
        return path in self._paths or bool(self.under(path.removesuffix("/")))

    def under(self, folder: str) -> list[str]:
        start = folder + "/"
        return sorted(path for path in self._paths if path.startswith(start))

    def spellings(self, path: str) -> list[str]:
        return [it for it in self._paths if it.lower() == path.lower()]

    def tracked(self, name: str) -> list[str]:
        end = "/" + name
        return sorted(path for path in self._paths if path.endswith(end))

    def committed(self, path: str) -> Iterable[bytes]:
        return ()


def steps_to(path: str) -> list[str]:
    """Each folder on the way to a path, and then the path."""
    return list(accumulate(path.split("/"), posixpath.join))


def resolve(tree: Tree, path: str) -> str:
    """The path with its symbolic links followed. One that leaves the repository is refused."""
    real = path
    for _ in range(_MOST_LINKS):
        link = next(filter(tree.link, steps_to(real)), None)
        if link is None:
            return real
        real = posixpath.normpath(posixpath.join(posixpath.dirname(link), f"{tree.link(link)}{real[len(link) :]}"))
        if not is_safe(real):
            raise Unchecked(link, "It is a link that leaves the repository's files.", "Replace the link with a copy.")
    raise Unchecked(path, "It is a link that never reaches a file.", "Remove the link.")


def markdown_file(tree: Tree, named: str) -> str:
    """The real path of a Markdown file that is to be written."""
    path = resolve(tree, named)
    # Where git cannot make a link, it checks out a file that holds the link's target.
    if stand_in := re.fullmatch(r"[\w./-]+\.md", read_text(tree, path)[0] or ""):
        target = posixpath.normpath(posixpath.join(posixpath.dirname(path), stand_in[0]))
        path = resolve(tree, target) if is_safe(target) and tree.exists(target) else path
    if not path.lower().endswith((".md", ".mdc")):
        raise Unchecked(named, f"It is a link to {path}, which is not Markdown.", "Replace the link with a copy.")
    for folder in steps_to(path)[:-1]:
        if tree.exists(folder) and not tree.exists(folder + "/"):
            raise Problem(folder, f"It is a file, so {named} cannot be written.", "Move it, or change --targets.")
    return path


def read_text(tree: Tree, path: str) -> tuple[str | None, str]:
    """A file's text, or None if it is missing, and the encoding that gives its bytes back."""
    try:
        data = tree.read(path)
        return (None, "utf-8") if data is None else decode_text(data)
    except PageError as error:
        raise Unchecked(path, error.cause, error.hint) from None
    except OSError as error:
        raise Unchecked(path, f"It cannot be read: {error.strerror}.", "Fix or remove it.") from None
