"""From a file to a Memory. A value that cannot be understood becomes a fault on the memory, never an exception."""

import hashlib
import re
import unicodedata
from contextlib import suppress
from typing import Any

from linkgit.errors import PageError
from linkgit.memory import approval
from linkgit.memory.body import read_body
from linkgit.memory.inputs import READERS
from linkgit.memory.model import Memory
from linkgit.memory.names import name_of, slug
from linkgit.memory.note import UNREADABLE
from linkgit.memory.page import Page
from linkgit.memory.rules import read_rule
from linkgit.memory.values import Value, as_text

_FREE_TEXT = (
    *("title", "source", "trigger", "context", "reviewed_by", "review_note", "supersedes", "superseded_by"),
    *("update_count", "last_update_source", "archive_reason", "imported_from"),
    *("team_author", "team_version", "duplicates", "contradicts"),
)
_KEPT_WHEN_INVALID = ("status", "applies_when")  # Falling back to the default would serve the memory too widely.


def read_memory(path: str, data: bytes, *, trust_link: bool = False) -> Memory:
    """Read a memory page. With `trust_link`, a review that Link recorded counts without a digest."""
    try:
        page = Page.parse(data)
        fields = page.fields()
    except PageError as error:
        stand_in = unreadable(path, f"{error.cause} {error.hint}")
        return stand_in._replace(id=own_id(data) or _derived_id(stand_in.name, data[:4096].hex()))
    found, faults = _read_fields(fields)
    found["title"], text, tldr = read_body(
        page.body, title=found.get("title", ""), source=found.get("source", ""), trigger=found.get("trigger", "")
    )
    if found["team_update"] == text:
        found["team_update"] = ""
    if not text:
        faults.append(("missing_summary", "The page has no text."))
    if "\n>>>>>>> " in text and "<<<<<<< " in text and "```" not in text:
        faults.append(("conflict_markers", "The page holds git's conflict markers."))
    name = name_of(path)
    memory_id = _own_id(fields) or _derived_id(name, found.get("date_captured") or text)
    memory = Memory(memory_id, name, path, text=text, tldr=tldr, faults=faults, **found)

    digest = approval.digest(memory, page.body)
    recorded = as_text(fields.get(approval.DIGEST_KEY, "")).lower()
    if trust_link and not recorded:
        return memory._replace(digest=digest, enforce_active=() if memory.approved else memory.enforce_active)
    edited = recorded != digest and (memory.approved or bool(recorded))
    review_status = "pending" if edited and memory.approved else memory.review_status
    return memory._replace(digest=digest, edited_since_review=edited, review_status=review_status, enforce_active=())


def unreadable(path: str, reason: str) -> Memory:
    """Stands for a file that could not be read, so that it can be reported, edited and forgotten."""
    name = name_of(path)
    return Memory(_derived_id(name, ""), name, path, name, status="unreadable", faults=[(UNREADABLE, reason)])


def own_id(data: bytes) -> str:
    """The id written in a page, if it has one."""
    with suppress(PageError):
        page = Page.parse(data)
        return _own_id(page._replace(entries=tuple(entry for entry in page.entries if entry.key == "id")).fields())
    return ""


def id_of(path: str, data: bytes) -> str:
    return own_id(data) or read_memory(path, data).id


def _own_id(fields: dict[str, Value]) -> str:
    written = as_text(fields.get("id", "")).lower()
    # Ids become file names and commit trailers, so another tool's id is turned into one of ours.
    return written if not written or re.fullmatch(r"[0-9a-f]{16}", written) else _derived_id(written, "")


def _derived_id(name: str, origin: str) -> str:
    """A name alone would not do: two machines may each have an unrelated `ideas.md`."""
    return hashlib.sha256(unicodedata.normalize("NFC", f"{name}\n{origin}").encode()).hexdigest()[:16]


def _read_fields(fields: dict[str, Value]) -> tuple[dict[str, Any], list[tuple[str, str]]]:
    found: dict[str, Any] = {}
    faults = []
    for key, value in fields.items():
        text = unicodedata.normalize("NFC", as_text(value))
        if text and key in _FREE_TEXT:
            found[key] = text
        elif text and key in READERS:
            try:
                found[key] = READERS[key](text)
            except (ValueError, OverflowError) as error:
                faults.append((f"invalid_{key}", f"`{key}`: {error}."))
                if key in _KEPT_WHEN_INVALID:
                    found[key] = text
    for key in ("enforce", "enforce_active"):
        found[key] = []
        for rule in _as_list(fields.get(key, ())):
            try:
                found[key].append(read_rule(rule))
            except ValueError as error:
                faults.append(("invalid_enforce_rule", f"`{key}`: {error}."))
    found["anchors"] = _as_list(fields.get("anchors", ()))
    found["project_marks"] = _as_list(fields.get("project_marks", ()))
    found["tags"] = read_tags(as_text(fields.get("tags", "")))
    found["disputed"] = _wordings(fields.get("disputed", ()))
    found["team_update"] = "\n".join(_wordings(fields.get("team_update", ())))
    if found["disputed"]:
        found["review_status"] = "pending"
    if found.get("project"):
        found.setdefault("scope", "project")
    return found, faults


def read_tags(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(slug, re.split(r"[,;#]", text)))))


def _as_list(value: Value) -> list[str]:
    return [text for item in ([value] if isinstance(value, str) else value) if (text := as_text(item))]


def _wordings(value: Value) -> list[str]:
    return [item for item in ([value] if isinstance(value, str) else value) if item.strip()]
