"""Commit messages: a subject that reads well in `git log`, and trailers that programs read."""

from collections.abc import Sequence
from typing import NamedTuple

HAND_EDIT = "edit-by-hand"
MOST_IDS = 50  # A commit that touches more memories names none, and readers look at its tree.


class Message(NamedTuple):
    operation: str  # Empty for a commit made with plain git.
    subject: str  # What follows "operation: ".
    actor: str = ""
    ids: Sequence[str] = ()
    undoes: str = ""  # How many commits back the undone one lies. Its id would not survive a forget; this does.

    def render(self) -> str:
        subject = "".join(char if char.isprintable() else " " for char in self.subject)
        trailers = [("Operation", self.operation)]
        trailers += [("Memory", memory_id) for memory_id in self.ids if len(self.ids) <= MOST_IDS]
        trailers += [("Undoes", self.undoes), ("Actor", self.actor)]
        return f"{self.operation}: {subject}\n\n" + "".join(f"Link-{key}: {text}\n" for key, text in trailers if text)

    @classmethod
    def parse(cls, text: str) -> "Message":
        subject, *lines = text.split("\n")
        trailers = [line.partition(": ")[::2] for line in lines]
        last = dict(trailers)
        operation = last.get("Link-Operation", "")
        ids = [value for key, value in trailers if key == "Link-Memory"]
        subject = subject.removeprefix(f"{operation}: ")
        return cls(operation, subject, last.get("Link-Actor", ""), ids, last.get("Link-Undoes", ""))


def summarise(names: Sequence[str]) -> str:
    return ", ".join(names) if len(names) <= 3 else f"{len(names)} pages"
