"""Approval covers exact text: a digest of what the person saw, kept in the page."""

import hashlib
import json

from linkgit.memory import dates
from linkgit.memory.claim import tidy
from linkgit.memory.model import TRUST_MONTHS, Memory
from linkgit.memory.values import Value

DIGEST_KEY = "approved_digest"

# Stored digests depend on this list and its order.
COVERED = (
    "title",
    "memory_type",
    "scope",
    "project",
    "project_marks",
    "visibility",
    "trigger",
    "applies_when",
    "expires_at",
    "anchors",
    "enforce",
)

# The digest stays behind, which is how a page is known to have been approved once.
WITHDRAWN: dict[str, Value | None] = {
    "review_status": "pending",
    "reviewed_at": None,
    "reviewed_by": None,
    "review_note": None,
}


def digest(memory: Memory, body: str) -> str:
    """Changes with the claim, rules, fences and visibility; not with encoding, line ends or blank lines."""
    covered = [getattr(memory, field) for field in COVERED]
    lines = [line for line in tidy(body).split("\n") if line]
    return hashlib.sha256(json.dumps([covered, lines]).encode()).hexdigest()[:32]


def granted(memory: Memory, *, by: str, note: str = "") -> dict[str, Value | None]:
    """The fields that record a person's approval of the memory as it stands."""
    fields: dict[str, Value | None] = {
        "id": memory.id,
        "review_status": "reviewed",
        "reviewed_at": dates.now(),
        "reviewed_by": by,
        DIGEST_KEY: memory.digest,
        **dict.fromkeys(("enforce_active", "duplicates", "contradicts")),
    }
    if note:
        fields["review_note"] = note
    if memory.review_after <= dates.today():
        fields["review_after"] = dates.months_after(dates.today(), TRUST_MONTHS[memory.memory_type])
    return fields
