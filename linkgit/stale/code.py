"""A code repository, open for checking: its files today, its history, and searches over both."""

import codecs
import re
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import islice

from linkgit.stale import roles
from linkgit.stale.history import Change, History
from linkgit.stale.reference import UNRELATED, Outcome, unknown
from linkgit.stale.tree import Tree
from linkgit.store.checkout import Checkout
from linkgit.store.code_git import Git

_FEW_WORDS = 16  # Up to this many, looking for each is faster than splitting a file into its words.
_WORD_BYTES = bytes(byte if chr(byte).isalnum() or byte == ord("_") or byte > 127 else 32 for byte in range(256))
_MOST_LINES = 200
_LINE_REACH = 400


class Code:
    def __init__(self, checkout: Checkout, *, depth: int = -1, index_file: str | None = None) -> None:
        """With `index_file` ("" for the usual one), today's files are the staged ones."""
        self.checkout = checkout
        self.git = Git(checkout.top, index_file=index_file or "")
        self.tree = Tree(self.git, staged=index_file is not None)
        self.history = History(self.git, self.tree, depth=depth)
        self.opened_at, self.head_stamp = time.time_ns(), checkout.head_stamp()
        # When the texts being checked were written: as days, and as the age of the commit that first gave a name.
        self.written_on: set[str] = set()
        self.first_written: Callable[[set[str]], dict[str, int]] = lambda names: {}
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
        for path in filter(is_wanted, self._likeliest_first):
            if not words:
                return
            data = self.tree.read(path)
            self.history.blobs_missed += data is None and self.tree.is_tracked(path)
            if data and (b"\0" not in data[:2000] or roles.is_source(path)) and (found := words_in(data, words)):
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
        return set(self.first_written(set(words)).values()) | self.history.ages_on(self.written_on)

    def loss(
        self, paths: Iterable[str], holds: Callable[[str, bytes], object], *, on_lines_with: str = ""
    ) -> Change | None:
        """The newest change to any of the files from a version that `holds` something to one that does not.

        With `on_lines_with`, only changes to a line with that word are looked at, which spares parsing the rest.
        """
        for change in sorted({change for path in paths for change in self.history.of(path)}):
            before, after = self.history.before(change), self.history.after(change)
            if on_lines_with and lines_with(before, on_lines_with) == lines_with(after, on_lines_with):
                continue
            if holds(change.path, before) and not holds(change.path, after):
                return change
        return None

    def read(self, path: str) -> bytes:
        """Today's content of a file, which may be in a submodule."""
        for prefix, inner in self.submodules.items():
            if path.startswith(f"{prefix}/"):
                return inner.read(path.removeprefix(f"{prefix}/"))
        return self.tree.read(path) or b""

    def never_had(self, what: str, *, by_content: bool = True) -> Outcome:
        """The answer when neither today's files nor history show a thing. It is sure only if all could be read."""
        if self.history.gap:
            return unknown(what, self.history.gap)
        if by_content and self.history.blobs_missed:
            return unknown(what, "this clone lacks some versions of its files")
        return UNRELATED

    @cached_property
    def _likeliest_first(self) -> list[str]:
        """The product before its tests, and in each the files being worked on before the rest."""
        return sorted(
            self.tree.paths.files, key=lambda it: (roles.is_beside_product(it), it not in self.tree.uncommitted, it)
        )


def words_in(data: bytes, words: Collection[str]) -> set[str]:
    """Those of the words that the data holds whole."""
    data = _narrow(data)
    if len(words) > _FEW_WORDS:
        return set(data.translate(_WORD_BYTES).decode(errors="replace").split()).intersection(words)
    return {word for word in words if word.encode() in data and lines_with(data, word, most=1)}


def lines_with(data: bytes, word: str, *, most: int = _MOST_LINES) -> list[bytes]:
    """The first lines that hold the word whole. A long one is cut around it."""
    data, lines = _narrow(data), []
    for match in islice(_whole(word).finditer(data), most):
        start, end = max(0, match.start() - _LINE_REACH), match.end() + _LINE_REACH
        before, after = data[start : match.start()], data[match.start() : end]
        lines.append(before.rpartition(b"\n")[2] + after.partition(b"\n")[0].rstrip())
    return lines


@lru_cache(maxsize=1024)
def _whole(word: str) -> re.Pattern[bytes]:
    """The look behind comes last, as a pattern that opens with plain text is searched many times faster."""
    return re.compile(rb"%b(?!\w)(?<!\w.{%d})" % (re.escape(word.encode()), len(word.encode())))


def _narrow(data: bytes) -> bytes:
    return (
        data.decode("utf-16", errors="replace").encode()
        if data.startswith((b"\xff\xfe", b"\xfe\xff"))
        else data.removeprefix(codecs.BOM_UTF8)
    )
