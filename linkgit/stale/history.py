"""What a repository once had: every change to a file on this branch, newest first, the uncommitted ones leading."""

import posixpath
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from typing import NamedTuple

from linkgit.stale.checkout import Checkout
from linkgit.stale.git import Git
from linkgit.stale.tree import Paths, Tree, real_id

TODAY = "today"  # Stands for the blob of a file's uncommitted version.

_FEW_VERSIONS = 1500  # Up to this many, a search reads them all.
_CHECKPOINTS = 8
_RECENT_COMMITS = 30
_MOST_RENAME_CANDIDATES = 200
_SIMILAR = 0.5
_LOG = (
    *("log", "--raw", "-z", "--root", "--no-abbrev", "--no-renames", "--no-color", "--no-show-signature"),
    *("--diff-merges=dense-combined", "--date-order", "--encoding=UTF-8", "--format=%x01%H %as %an"),
)


class Commit(NamedTuple):
    id: str = ""  # Empty for the changes that are not committed yet.
    date: str = ""
    author: str = ""


class Change(NamedTuple):
    age: int  # How many commits ago.
    commit: Commit
    path: str
    old: str  # Blob ids, empty where the file does not exist.
    new: str


class History:
    def __init__(self, git: Git, tree: Tree, *, depth: int = -1) -> None:
        """`depth` is the number of commits to read; -1 reads them all."""
        self._git, self._tree, self._depth = git, tree, depth
        self._failure = ""
        self.blobs_missed = 0

    @cached_property
    def changes(self) -> list[Change]:
        uncommitted = self._tree.uncommitted.items()
        found = [Change(0, Commit(), path, old, TODAY if exists else "") for path, (old, exists) in uncommitted]
        if self._depth and self._tree.head:
            log, self._failure = self._git.attempt(*_LOG, f"--max-count={self._depth}", "HEAD", "--")
            found += _parse(log)
        return found

    @cached_property
    def paths(self) -> Paths:
        return Paths(self._by_path)

    @cached_property
    def gap(self) -> str:
        """Why some commits cannot be read, if so."""
        if self.changes and self._failure:
            return f"history cannot be read ({self._failure})"
        is_shallow = self._depth and Checkout(self._git.top).is_shallow
        return "this is a shallow clone (git fetch --unshallow)" if is_shallow else self._failure

    def of(self, path: str) -> list[Change]:
        return self._by_path.get(path, [])

    def beside(self, change: Change) -> list[Change]:
        """All the changes of the same commit."""
        start, end = (bisect_right(self.changes, age, key=lambda it: it.age) for age in (change.age - 1, change.age))
        return self.changes[start:end]

    def ages_on(self, days: Collection[str]) -> set[int]:
        """The age of the last commit before each of the days; of a few of them, if there are many."""
        chosen = sorted(days)[:: len(days) // _CHECKPOINTS + 1]
        return {next((it.age for it in self.changes if "" < it.commit.date < day), 0) for day in chosen}

    def before(self, change: Change) -> bytes:
        return self._read(change.path, change.old)

    def after(self, change: Change) -> bytes:
        return self._read(change.path, change.new)

    def sample(
        self, is_wanted: Callable[[str], object], ages: Callable[[], Iterable[int]], *, few: int = _FEW_VERSIONS
    ) -> list[Change]:
        """Changes whose old sides are worth searching, newest first: all of them in a short history.

        In a long one they give each file as it was at `ages`, at a few even steps, lately, and before it was deleted.
        """
        paths = set(filter(is_wanted, self._by_path))
        changes = [change for change in self.changes if change.old and change.path in paths]
        if len(changes) > few:
            oldest = changes[-1].age
            steps = sorted({*ages(), *range(_RECENT_COMMITS), *range(0, oldest, oldest // _CHECKPOINTS + 1)})
            earliest = {(it.path, bisect_right(steps, it.age)): it for it in changes}
            changes = sorted({*earliest.values(), *(it for it in changes if not it.new)})
        return list({change.old: change for change in reversed(changes)}.values())[::-1]

    def deletion(self, path: str) -> Change | None:
        return next((change for change in self.of(path) if not change.new), None)

    def successor(self, path: str) -> str:
        """Where a deleted file is today, following its renames. Empty if it is nowhere."""
        seen = set()
        while path and path not in self._tree.paths.files and path not in seen:
            seen.add(path)
            path = self.renamed_to(change) if (change := self.deletion(path)) else ""
        return path if path in self._tree.paths.files else ""

    def names_of(self, path: str) -> list[str]:
        """A file's path, and those that it had before it was moved."""
        names = [path]
        for name in names:
            for added in (change for change in self.of(name) if not change.old):
                deleted = [it for it in self.beside(added) if not it.new and it.path not in names]
                alike = [
                    it
                    for it in deleted
                    if it.old == added.new or posixpath.basename(it.path) == posixpath.basename(name)
                ]
                names += [it.path for it in (alike or deleted)[:5] if self.renamed_to(it) == name]
        return names

    def renamed_to(self, deletion: Change) -> str:
        """The file added in the same commit that is most like the deleted one, if any is like it enough."""
        parts, suffix = set(deletion.path.split("/")), posixpath.splitext(deletion.path)[1]
        name = posixpath.basename(deletion.path)
        added = sorted(
            (change for change in self.beside(deletion) if not change.old),
            key=lambda it: (posixpath.basename(it.path) != name, -len(parts & set(it.path.split("/"))), it.path),
        )
        lines = _lines(self.before(deletion))
        same = [change.path for change in added if change.new == deletion.old]
        if same and (lines or posixpath.basename(same[0]) == name):
            return same[0]
        stem = name.removesuffix(suffix)
        alike = [it for it in added if it.path.endswith(suffix) or stem in it.path][:_MOST_RENAME_CANDIDATES]
        best, best_score = "", _SIMILAR
        for change in alike if lines else ():
            others = _lines(self.after(change))
            score = len(lines & others) / max(len(lines), len(others))
            score *= 2 if posixpath.basename(change.path) == name else 1
            if score > best_score:
                best, best_score = change.path, score
            if score >= 1:
                break
        return best

    def _read(self, path: str, blob: str) -> bytes:
        data = self._tree.read(path) if blob == TODAY else self._git.blob(blob) if blob else b""
        self.blobs_missed += data is None
        return data or b""

    @cached_property
    def _by_path(self) -> dict[str, list[Change]]:
        found = defaultdict(list)
        for change in self.changes:
            found[change.path].append(change)
        return found


def _parse(log: str) -> list[Change]:
    changes = []
    age, commit = 0, Commit()
    fields = iter(log.split("\0"))
    for field in fields:
        if field.startswith("\x01"):
            age, commit = age + 1, Commit(*field[1:].split(" ", 2))
        elif len(facts := field.split(" ")) >= 5:  # Modes, blobs and a status; a merge has one more of each per parent.
            changes.append(Change(age, commit, next(fields, ""), real_id(facts[len(facts) // 2]), real_id(facts[-2])))
    return changes


def _lines(data: bytes) -> set[bytes]:
    return {line for line in map(bytes.strip, data.splitlines()) if len(line) > 1 or line.isalnum()}
