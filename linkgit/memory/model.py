"""What a memory is."""

from collections.abc import Sequence
from typing import NamedTuple

# Each type, with the months that pass before an approved memory of it is due for review again.
TRUST_MONTHS = {"preference": 6, "decision": 12, "project": 3, "fact": 12, "note": 6, "procedure": 6}
TYPES = tuple(TRUST_MONTHS)
SCOPES = ("user", "project", "global")
VISIBILITIES = ("private", "project", "team")  # Narrowest first.
STATUSES = ("active", "archived", "stale")
REVIEW_STATUSES = ("pending", "reviewed", "needs_update")
LINEAGE = ("supersedes", "superseded_by", "duplicates", "contradicts")  # The fields that name another memory.


class Memory(NamedTuple):
    """A memory page, read and tidied. Fields bear the names of their frontmatter keys."""

    id: str
    name: str
    path: str
    title: str = ""
    text: str = ""  # The claim.
    tldr: str = ""
    memory_type: str = "note"
    scope: str = "user"
    visibility: str = "private"
    project: str = ""
    project_marks: Sequence[str] = ()
    status: str = "active"
    date_captured: str = ""
    source: str = ""
    tags: Sequence[str] = ()
    trigger: str = ""
    context: str = ""
    applies_when: str = ""
    anchors: Sequence[str] = ()
    enforce: Sequence[str] = ()
    enforce_active: Sequence[str] = ()  # The rules approved last, while the page waits for review.
    review_status: str = "pending"  # "reviewed" only if the approval covers the page as it stands.
    reviewed_at: str = ""
    reviewed_by: str = ""
    review_note: str = ""
    review_after: str = ""
    expires_at: str = ""
    supersedes: str = ""
    superseded_by: str = ""
    updated_at: str = ""
    update_count: str = "0"
    last_update_source: str = ""
    archived_at: str = ""
    archive_reason: str = ""
    restored_at: str = ""
    imported_from: str = ""
    team_author: str = ""
    team_version: str = ""  # Of the team's page that this one was taken from.
    team_update: str = ""  # A newer wording from the team; see `wording`.
    disputed: Sequence[str] = ()  # Other machines' wordings.
    duplicates: str = ""  # The name of a memory that this one arrived to repeat, or to contradict.
    contradicts: str = ""
    digest: str = ""  # Of the page as it stands; see `approval`.
    edited_since_review: bool = False
    injection_warnings: Sequence[str] = ()
    secret_warnings: Sequence[str] = ()
    faults: Sequence[Sequence[str]] = ()  # (issue code, message) for each value that could not be understood.
    # How the memory stands against the code around the caller. Set as it is served there, and never stored.
    code_verdict: str = ""
    code_findings: Sequence[str] = ()  # Any of these makes it stale.
    code_notes: Sequence[str] = ()

    @property
    def approved(self) -> bool:
        return self.review_status == "reviewed"

    @property
    def gist(self) -> str:
        """What a model reads of it: the claim, after a trigger or title that says more."""
        opening = self.trigger or self.title.removesuffix("...")
        return (self.text if opening in self.text else f"{opening}: {self.text}")[:2000]

    @property
    def other_wordings(self) -> list[str]:
        return list(dict.fromkeys(filter(None, (*self.disputed, self.team_update))))

    @property
    def rules_in_force(self) -> Sequence[str]:
        if self.status in ("archived", "stale"):
            return ()
        return self.enforce if self.approved else self.enforce_active
