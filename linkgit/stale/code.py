"""A code repository, open for checking: its files today, its history, and searches over both."""

import re
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property

from linkgit.stale.checkout import Checkout
from linkgit.stale.git import Git
from linkgit.stale.history import Change, History
from linkgit.stale.reference import UNRELATED, Outcome, unknown
from linkgit.stale.tree import Tree

_FEW_WORDS = 12  # Up to this many, looking for each is faster than splitting a file into its words.
_WORD_BYTES = bytes(byte if re.match(rb"[\w$]", bytes([byte])) else 32 for byte in range(256))


class Code:
    def __init__(self, checkout: Checkout, *, depth: int = -1, index_file: str | None = None) -> None:
        """With `index_file` ("" for the usual one), today's files are the staged ones."""
        self.checkout = checkout
        self.git = Git(checkout.top, index_file=index_file or "")
        self.tree = Tree(self.git, staged=index_file is not None)
        self.history = History(self.git, self.tree, depth=depth)
        self.opened_at, self.head_stamp = time.time_ns(), checkout.head_stamp()
        # When the texts being checked were written: as days, and as the ages of commits, given words of theirs.
        self.written_on: set[str] = set()
        self.first_written: Callable[[set[str]], set[int]] = lambda words: set()
        self._depth = depth

    def __enter__(self) -> "Code":
        return self

    def __exit__(self, *error: object) -> None:
        for code in (self, *self.__dict__.get("submodules", {}).values()):
            code.git.close()

    @cached_property
    def submodules(self) -> dict[str, "Code"]:
        """Those that are checked out."""
        tops = {path: self.checkout.top / path for path in self.tree.submodules}
        return {path: Code(Checkout(top), depth=self._depth) for path, top in tops.items() if (top / ".git").exists()}

    def files_with(
        self, words: Collection[str], is_wanted: Callable[[str], object]
    ) -> Iterator[tuple[str, bytes, set[str]]]:
        """Today's files that hold any of the words, with those words. The caller may shrink `words` as it goes."""
        for path in sorted(filter(is_wanted, self.tree.paths.files)):
            if not words:
                return
            data = self.tree.read(path)
            self.history.blobs_missed += data is None and self.tree.is_tracked(path)
            if data and (found := words_in(data, words)):
                yield path, data, found
        for prefix, inner in self.submodules.items():
            yield from ((f"{prefix}/{path}", *rest) for path, *rest in inner.files_with(words, is_wanted))  # type: ignore[misc]

    def versions_with(
        self, words: Collection[str], is_wanted: Callable[[str], object]
    ) -> Iterator[tuple[Change, bytes, set[str]]]:
        """The same for earlier versions, newest first. Each is the old side of a change."""
        for change in self.history.sample(is_wanted, lambda: self.ages(words)) if words else ():
            if not words:
                return
            if found := words_in(data := self.history.before(change), words):
                yield change, data, found

    def ages(self, words: Iterable[str]) -> set[int]:
        return self.first_written(set(words)) | self.history.ages_on(self.written_on)

    def loss(self, paths: Iterable[str], holds: Callable[[str, bytes], object]) -> Change | None:
        """The newest change to any of the files from a version that `holds` something to one that does not."""
        for change in sorted({change for path in paths for change in self.history.of(path)}):
            if holds(change.path, self.history.before(change)) and not holds(change.path, self.history.after(change)):
                return change
        return None

    def never_had(self, what: str, *, by_content: bool = True) -> Outcome:
        """The answer when neither today's files nor history show a thing. It is sure only if all could be read."""
        if self.history.gap:
            return unknown(what, self.history.gap)
        if by_content and self.history.blobs_missed:
            return unknown(what, "this clone lacks some versions of its files")
        return UNRELATED


def words_in(data: bytes, words: Collection[str]) -> set[str]:
    """Those of the words that the data holds whole. They are made of letters, digits and underscores."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data = data.decode("utf-16", errors="replace").encode()
    if len(words) <= _FEW_WORDS and not any(word.encode() in data for word in words):
        return set()
    return set(data.translate(_WORD_BYTES).decode().split()).intersection(words)
