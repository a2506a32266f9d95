"""Which project a memory belongs to."""

from collections.abc import Callable, Sequence
from typing import NamedTuple


class Project(NamedTuple):
    """A project's name, with the marks that tell its repository from another of that name.

    A mark is a checksum of a remote (`remote-…`), of the main worktree's path (`folder-…`), or the start of the root
    commit (`root-…`). A project given by name alone has none, and matches every repository of that name.
    """

    name: str = ""
    explicit: bool = False  # Named by the caller, rather than found around the working directory.
    marks: tuple[str, ...] = ()
    root_mark: Callable[[], str] = str  # Reads history, so it is called only when the other marks cannot decide.

    def marks_to_record(self) -> list[str]:
        return [mark for mark in (*self.marks, self.root_mark()) if mark] if self.marks else []

    def includes(self, name: str, marks: Sequence[str]) -> bool:
        """Whether a memory recorded for `name` with `marks` belongs here. Outside any project, all do."""
        if not self.name or not name:
            return True
        if name != self.name:
            return self._was_renamed(marks)
        if not self.marks or not marks:
            return True
        remotes, is_near = _of_kind("remote", marks), not set(marks).isdisjoint(self.marks)
        if not remotes.isdisjoint(self.marks):
            return True
        if (root := _of_kind("root", marks)) and (is_near or not remotes) and (ours := self.root_mark()):
            return root == {ours}
        return is_near

    def _was_renamed(self, marks: Sequence[str]) -> bool:
        """Whether this is the very same clone, whose remote has come or changed. Another may lie in its folder now."""
        if _of_kind("folder", marks).isdisjoint(self.marks):
            return False
        root = _of_kind("root", marks)
        return root == {self.root_mark()} if root else not _of_kind("remote", marks)


def _of_kind(kind: str, marks: Sequence[str]) -> set[str]:
    return {mark for mark in marks if mark.startswith(f"{kind}-")}
