"""File names where the disk is less exact than git: macOS and Windows take `Plan.md` and `plan.md` for one file."""

import os
import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from linkgit.store.files import blob_id, read_file

_FORBIDDEN_ON_WINDOWS = r'[<>:"|?*\\]|[. ](?=/|$)|(?i:(?<=/)(?=(?:con|prn|aux|nul|com\d|lpt\d)[./]))'


class Files:
    """A workspace's files, by their exact names. Each folder is listed once, so make a new one after changing any."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._listings: dict[str, set[str]] = {}

    @cached_property
    def ignores_case(self) -> bool:
        return (self._root / ".GIT").exists()

    def read(self, path: str) -> bytes | None:
        return None if self.has_namesake(path) else read_file(self._root / path)

    def has_namesake(self, path: str) -> bool:
        """Whether the path leads to a file that is spelled otherwise."""
        return self.ignores_case and (self._root / path).exists() and not self._is_listed(path)

    def twins(self, paths: Iterable[str]) -> list[list[str]]:
        """The groups of paths that would be one file here."""
        groups = defaultdict(list)
        for path in paths if self.ignores_case else ():
            groups[folded(path)].append(path)
        return [group for group in groups.values() if len(group) > 1]

    def _is_listed(self, path: str) -> bool:
        folder, name = posixpath.split(path)
        if folder not in self._listings:
            self._listings[folder] = set()
            with suppress(OSError):
                self._listings[folder].update(os.listdir(self._root / folder))
        return name in self._listings[folder] and (not folder or self._is_listed(folder))


def folded(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold()


def allowed_here(path: str) -> str:
    """The path, without what this system forbids in a name."""
    return re.sub(_FORBIDDEN_ON_WINDOWS, "_", path) if os.name == "nt" else path


def as_other(path: str, data: bytes) -> str:
    """A name for a second file that would have this one."""
    stem, suffix = posixpath.splitext(path)
    return f"{stem}-other-{blob_id(data)!s:.6}{suffix}"
