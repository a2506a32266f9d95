"""Rewriting a page's links and title. Every other byte stays."""

import re
from collections.abc import Callable
from urllib.parse import quote

from linkgit.memory.markup import Link, read_markup
from linkgit.memory.note_reading import MAX_NOTE_BYTES, split
from linkgit.memory.page import Page


def relinked(data: bytes, new_target: Callable[[Link], str]) -> bytes:
    """`new_target` gives nothing for a link that stays."""
    page = Page.parse(data, most_bytes=MAX_NOTE_BYTES)
    header, body = split(page)
    text, pieces, at = header + body, [], 0
    for link in read_markup(header, body).links:
        if link.end > link.start >= at and (target := new_target(link)):
            is_encoded = link.kind == "markdown" and text[link.start - 1 : link.start] != b"<"
            written = re.sub(r"[ ()%]", lambda it: quote(it[0]), target) if is_encoded else target
            pieces += [text[at : link.start], written.encode()]
            at = link.end
    return b"".join([*pieces, text[at:]]).decode().encode(page.encoding)


def retitled(data: bytes, old: str, new: str) -> bytes:
    """The title in the frontmatter, and an opening heading that repeats it."""
    page = Page.parse(data, most_bytes=MAX_NOTE_BYTES)
    if any(entry.key == "title" for entry in page.entries):
        page = page.with_fields({"title": new})
    body = re.sub(rf"\A([\ufeff\s]*# +){re.escape(old)}(?=[ \t]*(?:[\r\n]|\Z))", lambda it: it[1] + new, page.body)
    return page._replace(body=body).to_bytes()
