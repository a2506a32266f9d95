"""Another wording of a memory, held in one of its fields until a person chooses: a sync conflict, or a team update.

It is the other text, under a header of the fields that differ if any do.
"""

from linkgit.memory.approval import COVERED
from linkgit.memory.claim import tidy, title_of
from linkgit.memory.model import Memory
from linkgit.memory.page import Page
from linkgit.memory.values import Value


def wording_of(other: Memory, *, against: Memory) -> str:
    fields = {key: getattr(other, key) for key in COVERED if _differs(other, against, key)}
    if has_derived_title(other) and has_derived_title(against):
        fields.pop("title", None)
    if not fields and not other.text.startswith("---"):
        return other.text
    return Page().with_fields(fields).with_body(other.text).to_bytes().decode()


def changes_in(wording: str, *, against: Memory) -> tuple[dict[str, Value | None], str]:
    """The fields to set, and the text. Only what an approval covers can be set this way."""
    page = Page.parse(wording.encode())
    fields: dict[str, Value | None] = {key: value or None for key, value in page.fields().items() if key in COVERED}
    text = tidy(page.body)
    fields.setdefault("title", title_of(text) if has_derived_title(against) else against.title)
    return fields, text


def _differs(one: Memory, other: Memory, key: str) -> bool:
    return list(getattr(one, key)) != list(getattr(other, key))


def has_derived_title(memory: Memory) -> bool:
    return memory.title == title_of(memory.text)
