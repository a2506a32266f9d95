"""Warnings on a memory. They are worked out from its text at every read, so no edit can strip them."""

from typing import Any

from linkgit.memory.injection import injection_labels
from linkgit.memory.model import Memory
from linkgit.memory.secrets import Scanner

_WORDED = ("title", "text", "trigger", "context", "source", "applies_when", "team_update")
_NOTES = ("review_note", "archive_reason", "last_update_source")
_LISTS = ("tags", "enforce", "anchors", "disputed")


def screened(memory: Memory, scanner: Scanner) -> Memory:
    """The memory as it may be served: labelled, and with any secret that no person approved blanked out."""
    wording = "\n".join(getattr(memory, field) for field in _WORDED)
    rest = [*(getattr(memory, field) for field in _NOTES), *(item for key in _LISTS for item in getattr(memory, key))]
    secrets = scanner.labels("\n".join([wording, *rest]))
    changes: dict[str, Any] = {
        "injection_warnings": injection_labels("\n".join([wording, *memory.disputed])),
        "secret_warnings": secrets,
    }
    if secrets:
        # An approval covers the claim and the rules, not the notes around them.
        exposed = ("source", "context", "team_update", *_NOTES) if memory.approved else (*_WORDED, "tldr", *_NOTES)
        changes |= {field: scanner.redact(getattr(memory, field)) for field in exposed}
        if not memory.approved:
            changes |= {field: [scanner.redact(item) for item in getattr(memory, field)] for field in _LISTS}
    return memory._replace(**changes)
