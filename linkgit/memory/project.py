"""Which project a memory belongs to."""

from collections.abc import Callable, Sequence
from typing import NamedTuple


class Project(NamedTuple):
    """A project's name, with the marks that tell its repository from another of that name.

    A mark is a checksum of a remote (`remote-…`), of the main worktree's path (`folder-…`) or of the very clone that
    lies there (`clone-…`), or the start of the root commit (`root-…`). A project given by name alone has none, and
    matches every repository of that name.
    """

    name: str = ""
    explicit: bool = False  # Named by the caller, rather than found around the working directory.
    marks: tuple[str, ...] = ()
    root_mark: Callable[[], str] = str  # Reads history, so it is called only when the other marks cannot decide.

    def marks_to_record(self) -> list[str]:
        if not self.marks or any(mark.startswith("remote-") for mark in self.marks):
            return list(self.marks)
        return [mark for mark in (*self.marks, self.root_mark()) if mark]

    def includes(self, name: str, marks: Sequence[str]) -> bool:
        """Whether a memory recorded for `name` with `marks` belongs here. Outside any project, all do."""
        if not self.name or not name:
            return True
        if name != self.name:
            is_same_clone = any(mark.startswith("clone-") and mark in self.marks for mark in marks)
            return is_same_clone or self._has_gained_a_name(marks)
        if not self.marks or not marks:
            return True
        root = next((mark for mark in marks if mark.startswith("root-")), "")
        if root and (ours := self.root_mark()):
            return root == ours
        return not set(marks).isdisjoint(self.marks)

    def _has_gained_a_name(self, marks: Sequence[str]) -> bool:
        """Whether this is the very repository that had no remote then, and so went by the name of its folder."""
        if any(mark.startswith("remote-") for mark in marks) or set(marks).isdisjoint(self.marks):
            return False
        return all(mark == self.root_mark() for mark in marks if mark.startswith("root-"))
