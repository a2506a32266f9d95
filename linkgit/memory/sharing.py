"""A memory as a team sees it: what was approved, and nothing personal around it."""

import hashlib

from linkgit.memory.approval import COVERED
from linkgit.memory.model import Memory
from linkgit.memory.page import Page


def shared_page(memory: Memory) -> Page:
    """Built afresh from known fields, going out and coming in, so neither private notes nor approvals travel."""
    marks = [mark for mark in memory.project_marks if not mark.startswith(("folder-", "clone-"))]
    fields = {key: getattr(memory, key) for key in ("id", *COVERED, "date_captured", "tags")} | {"project_marks": marks}
    return Page().with_fields({"type": "memory", **{k: v for k, v in fields.items() if v}}).with_body(memory.text)


def shared_version(memory: Memory) -> str:
    """Changes whenever the shared page does, other than in its tags."""
    return hashlib.sha256(shared_page(memory._replace(tags=())).to_bytes()).hexdigest()[:16]


def is_as_received(memory: Memory) -> bool:
    """Whether the page still says what it did when it was taken from the team."""
    return memory.team_version == shared_version(memory)


def without_spent_update(page: Page, memory: Memory) -> Page:
    """An update from the team that the page's text has caught up with would be offered again after the next edit."""
    is_spent = not memory.team_update and not memory.faults and any(it.key == "team_update" for it in page.entries)
    return page.with_fields({"team_update": None}) if is_spent else page
