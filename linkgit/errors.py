"""Errors that people and agents read: a cause, and what to do next."""

from typing import Any


class LinkError(Exception):
    """An operation did not happen. `details` join the cause and the hint in JSON output."""

    exit_code = 1

    def __init__(self, cause: str, hint: str = "", **details: Any) -> None:
        super().__init__(f"{cause}\n{hint}".strip())
        self.cause = cause
        self.hint = hint
        self.details = details

    def as_json(self) -> dict[str, Any]:
        return {**self.details, "error": self.cause, "hint": self.hint, "message": f"{self.cause} {self.hint}".strip()}


class NotFound(LinkError):
    """No memory has that name."""


class PageError(LinkError):
    """A file cannot be read as a page."""


class ConsentNeeded(LinkError):
    """An agent tried something that only a person may decide."""

    def __init__(self, question: str, command: str) -> None:
        super().__init__("Only the person can decide this, so nothing was changed.", f"Ask them to run: {command}")
        self.question = question


class CannotCheck(LinkError):
    """A check could not be made, which is never an all-clear."""

    exit_code = 2


def reason_for(error: LinkError | OSError) -> str:
    """On one line, for a list of the files that were passed over."""
    return " ".join(str(error).split()) if isinstance(error, LinkError) else f"It was not read: {error.strerror}."
