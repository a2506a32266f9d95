"""Merging two versions of a memory page, field by field. The result is the same whichever side merges."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from linkgit.memory import approval
from linkgit.memory.claim import title_of
from linkgit.memory.merge_text import merge_text
from linkgit.memory.model import VISIBILITIES, Memory
from linkgit.memory.page import MAX_HEADER_CHARS, Page
from linkgit.memory.reading import read_memory
from linkgit.memory.sharing import without_spent_update
from linkgit.memory.values import Value
from linkgit.memory.wording import has_derived_title, wording_of

_REVIEW = ("review_status", "reviewed_at", "reviewed_by", "review_note", approval.DIGEST_KEY)
_SETS = ("tags", "anchors", "project_marks", "disputed")
# How to choose when both sides changed a field. For any other field, the version that was changed last wins.
_CHOICES: dict[str, Callable[[str, str], str]] = {
    **dict.fromkeys(("updated_at", "restored_at", "archived_at"), max),
    **dict.fromkeys(("date_captured", "review_after"), min),
    "visibility": lambda one, other: min(one, other, key=VISIBILITIES.index),
    "status": lambda one, other: "archived" if "archived" in (one, other) else max(one, other),
}


class _Side(NamedTuple):
    page: Page
    written: dict[str, Value]
    memory: Memory

    def value(self, key: str) -> Any:
        """What a field means, so that a change of spelling is no change."""
        value = getattr(self.memory, key) if key in Memory._fields and key in self.written else self.written.get(key)
        return (value if isinstance(value, str) else list(value)) if value else None


def merge_pages(path: str, memory_id: str, base: bytes | None, one: bytes, other: bytes) -> bytes | None:
    """One page that holds both edits; what collides is kept in `disputed`. None if no page can hold both."""
    sides = [_side(path, data) for data in sorted((one, other))]
    if sides[0] is None or sides[1] is None:
        return None
    first, second = sorted((sides[0], sides[1]), key=lambda side: side.memory.updated_at, reverse=True)
    if base is None and bool(first.memory.imported_from) != bool(second.memory.imported_from):
        return (second if first.memory.imported_from else first).page.to_bytes()  # One's own page, back from the team.
    old = (_side(path, base) if base else None) or _Side(Page(), {}, Memory("", "", ""))

    fields, collided = _merge_fields(old, first, second)
    text = merge_text(old.memory.text, first.memory.text, second.memory.text)
    if first.memory.text != second.memory.text and _both_resolved(old, first, second):
        text = None
    if all(has_derived_title(side.memory) for side in (first, second)):
        collided.pop("title", None)
        fields["title"] = title_of(text or first.memory.text)
    page = _with(first, {"id": memory_id, **fields})
    if text and text != first.memory.text:
        page = page.with_body(text)
        if text == second.memory.text:
            page = page._replace(body=second.page.body.lstrip("\ufeff"))  # Its approval covers its layout too.

    merged = read_memory(path, page.to_bytes())
    page = without_spent_update(page, merged)
    if collided or text is None:
        rival = merged._replace(**collided, text=text or second.memory.text)
        if has_derived_title(merged) and "title" not in collided:
            rival = rival._replace(title=title_of(rival.text))
        disputed = sorted({*merged.disputed, wording_of(rival, against=merged)})
        if sum(map(len, disputed)) > MAX_HEADER_CHARS // 3:
            return None
        return page.with_fields({"disputed": disputed, **approval.WITHDRAWN}).to_bytes()
    review = _merge_review(merged, old, first, second)
    return _with(first._replace(page=page), review).to_bytes()


def _side(path: str, data: bytes) -> _Side | None:
    memory = read_memory(path, data)
    if memory.status == "unreadable":
        return None
    page = Page.parse(data)
    return _Side(page, page.fields(), memory)


def _with(side: _Side, fields: Mapping[str, Value | None]) -> Page:
    """Only lines that have to change are touched."""
    return side.page.with_fields({key: value for key, value in fields.items() if value != side.written.get(key)})


def _merge_fields(old: _Side, first: _Side, second: _Side) -> tuple[dict[str, Value | None], dict[str, Any]]:
    """The fields to change in the first version, and the second's values for approved fields that collide."""
    fields: dict[str, Value | None] = {}
    collided = {}
    for key in sorted({*first.written, *second.written} - {"id", *_REVIEW}):
        was, one, other = (side.value(key) for side in (old, first, second))
        if (
            key == "update_count"
            and all((it or "0").isdecimal() and len(it or "") < 10 for it in (was, one, other))
            and old.written
        ):
            fields[key] = str(max(0, int(one or 0) + int(other or 0) - int(was or 0)))
        elif other in (was, one):
            continue
        elif one == was:
            fields[key] = second.written.get(key)
        elif key in _SETS:
            dropped = set(was or ()) - (set(one or ()) & set(other or ()))
            fields[key] = [it for it in dict.fromkeys([*(one or ()), *(other or ())]) if it not in dropped] or None
        elif key in _CHOICES:
            fields[key] = _CHOICES[key](getattr(first.memory, key), getattr(second.memory, key)) or None
        elif key in approval.COVERED:
            collided[key] = getattr(second.memory, key)
        elif one is None:
            fields[key] = second.written[key]
    return fields, collided


def _both_resolved(old: _Side, first: _Side, second: _Side) -> bool:
    """Two different answers to one conflict are a conflict again, even if one of them left the text as it was."""
    return bool(set(old.memory.disputed) - {*first.memory.disputed, *second.memory.disputed})


def _merge_review(merged: Memory, old: _Side, first: _Side, second: _Side) -> Mapping[str, Value | None]:
    """An approval stands only for exactly the merged text. Two approvals of it are one."""

    def review(side: _Side) -> dict[str, Value | None]:
        return {key: side.written.get(key) for key in _REVIEW}

    deciding = [side for side in (first, second) if review(side) != review(old)] or [first]
    fitting = [side for side in deciding if side.memory.approved and side.memory.digest == merged.digest]
    if fitting and not merged.disputed:
        return review(max(fitting, key=lambda side: side.memory.reviewed_at))
    chosen = review(deciding[0])
    return chosen if chosen["review_status"] == "needs_update" else chosen | approval.WITHDRAWN
