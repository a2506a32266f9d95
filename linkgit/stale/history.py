"""What a repository once had: every change to a file on this branch, newest first, the uncommitted ones leading."""

import posixpath
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cached_property
from typing import NamedTuple, TypeVar

from linkgit.stale.tree import NO_CONTENT, Paths, Tree, blob_of
from linkgit.store.checkout import Checkout
from linkgit.store.code_git import Git

TODAY = "today"  # Stands for the blob of a file's uncommitted version.

_FEW_VERSIONS = 1500  # Up to this many, a search reads them all.
_CHECKPOINTS = 8
_RECENT_COMMITS = 30
_MOST_RENAME_CANDIDATES = 200
_MOST_NAMESAKES = 5
_SIMILAR, _CLEAR_LEAD = 0.5, 0.1
_LOG = (
    *("log", "--raw", "-z", "--root", "--no-abbrev", "--no-renames", "--no-color", "--no-show-signature"),
    *("--diff-merges=dense-combined", "--date-order", "--encoding=UTF-8", "--format=%x01%H %as %an"),
)


Moment = TypeVar("Moment", int, str)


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
        self.blobs_missed = 0
        self._log: Callable[[], tuple[str, str]] = lambda: git.attempt(*_LOG, f"--max-count={depth}", "HEAD", "--")

    def read_ahead(self) -> None:
        """Have git walk the history while the caller does other work."""
        from concurrent.futures import ThreadPoolExecutor

        self._log = ThreadPoolExecutor(1).submit(self._log).result

    @cached_property
    def changes(self) -> list[Change]:
        uncommitted = self._tree.uncommitted.items()
        found = [Change(0, Commit(), path, old, TODAY if exists else "") for path, (old, exists) in uncommitted]
        return found + _parse(self._read_log[0])

    @cached_property
    def paths(self) -> Paths:
        return Paths(self._by_path)

    @cached_property
    def gap(self) -> str:
        """Why some commits cannot be read, if so."""
        if self._read_log[1]:
            return "this clone lacks a part of its history"
        is_shallow = self._depth and Checkout(self._git.top).is_shallow
        return "this is a shallow clone (git fetch --unshallow)" if is_shallow else ""

    def of(self, path: str) -> list[Change]:
        return self._by_path.get(path, [])

    def beside(self, change: Change) -> list[Change]:
        """All the changes of the same commit."""
        start, end = (bisect_right(self.changes, age, key=lambda it: it.age) for age in (change.age - 1, change.age))
        return self.changes[start:end]

    def ages_on(self, days: Collection[str]) -> set[int]:
        """The age of the last commit before each of the days; of a few of them, if there are many."""
        chosen = _a_few(days)
        return {next((it.age for it in self.changes if "" < it.commit.date < day), 0) for day in chosen}

    def before(self, change: Change) -> bytes:
        return self._read(change.path, change.old)

    def after(self, change: Change) -> bytes:
        return self._read(change.path, change.new)

    def sample(
        self, is_wanted: Callable[[str], object], ages: Callable[[], Collection[int]], *, few: int = _FEW_VERSIONS
    ) -> list[Change]:
        """Changes whose old sides are worth searching, newest first: all of them in a short history.

        In a long one they give each file as it was at `ages`, at a few even steps, lately, and before it was deleted.
        """
        paths = set(filter(is_wanted, self._by_path))
        changes = [change for change in self.changes if change.old and change.path in paths]
        if len(changes) > few:
            oldest = changes[-1].age
            steps = sorted({*_a_few(ages()), *range(_RECENT_COMMITS), *range(0, oldest, oldest // _CHECKPOINTS + 1)})
            earliest = {(it.path, bisect_right(steps, it.age)): it for it in changes}
            changes = sorted({*earliest.values(), *(it for it in changes if not it.new)})
        return list({change.old: change for change in reversed(changes)}.values())[::-1]

    def deletion(self, path: str) -> Change | None:
        return next((change for change in self.of(path) if not change.new), None)

    def successor(self, path: str) -> str:
        """Where a deleted file is today, following its renames. Empty if it is nowhere."""
        today, seen = self._tree.paths, set()
        while path not in today.files:
            if path in seen or not (change := self.deletion(path)):
                return ""
            seen.add(path)
            namesakes = [Change(0, Commit(), it, "", TODAY) for it in today.ending_in(posixpath.basename(path))]
            path = self.renamed_to(change) or self._most_alike(change, namesakes[:_MOST_NAMESAKES])
        return path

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
        same = [change.path for change in added if change.new == deletion.old]
        if same and (posixpath.basename(same[0]) == name or self.before(deletion).strip()):
            return same[0]
        alike = [it for it in added if it.path.endswith(suffix) or name.removesuffix(suffix) in it.path]
        return self._most_alike(deletion, alike[:_MOST_RENAME_CANDIDATES], namesake_bonus=2)

    def _most_alike(self, deletion: Change, candidates: list[Change], *, namesake_bonus: int = 1) -> str:
        """Empty if none is alike, or if two are about as alike, as files made from one template are."""
        lines, scores = _lines(self.before(deletion)), [(0.0, ""), (0.0, "")]
        for change in candidates if lines else ():
            others = _lines(self.after(change))
            bonus = namesake_bonus if posixpath.basename(change.path) == posixpath.basename(deletion.path) else 1
            if (score := bonus * len(lines & others) / max(len(lines), len(others))) >= 1:
                return change.path
            scores.append((score, change.path))
        (best_score, best), (runner_up, _) = sorted(scores, reverse=True)[:2]
        return best if best_score >= max(_SIMILAR, runner_up + _CLEAR_LEAD) else ""

    def _read(self, path: str, blob: str) -> bytes:
        data = self._tree.read(path) if blob == TODAY else self._git.blob(blob) if blob not in ("", NO_CONTENT) else b""
        self.blobs_missed += data is None
        return data or b""

    @cached_property
    def _read_log(self) -> tuple[str, str]:
        return self._log() if self._depth and self._tree.head else ("", "")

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
            middle = len(facts) // 2
            old, new = blob_of(facts[0][-6:], facts[middle]), blob_of(facts[middle - 1], facts[-2])
            changes.append(Change(age, commit, next(fields, ""), old, new))
    return changes


def _lines(data: bytes) -> set[bytes]:
    return {line for line in map(bytes.strip, data.splitlines()) if len(line) > 1 or line.isalnum()}


def _a_few(moments: Collection[Moment]) -> list[Moment]:
    return sorted(moments, reverse=True)[:: len(moments) // (2 * _CHECKPOINTS) + 1]
