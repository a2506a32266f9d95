"""The page that stands for a raw file, and how to tell that nobody has edited it."""

import re
from collections.abc import Sequence

from linkgit.memory.claim import shorten, tidy
from linkgit.memory.markup import read_markup
from linkgit.memory.note_reading import open_note
from linkgit.memory.page import Page
from linkgit.memory.values import Value
from linkgit.store.files import blob_id
from linkgit.wiki.adapters import Document, as_heading, check_size

SOURCES = "wiki/sources/"
_SEAL = "generated_digest"


def source_page(document: Document, raw_path: str, raw: bytes, *, links: Sequence[str] = ()) -> bytes:
    """What is ours comes first, so that nothing in the source can swallow it."""
    headings = [it.text for it in read_markup(b"", document.markdown.encode()).headings if it.level <= 2]
    lines = (line.strip() for line in document.markdown[:4000].split("\n"))
    opening = next((line for line in lines if line[:1].isalnum() and "://" not in line), document.title)
    parts = [
        f"# {as_heading(document.title)}",
        f"> **TLDR:** {as_heading(shorten(opening, 160))}",
        "## Summary",
        f"Covers: {as_heading(shorten('; '.join(headings), 400))}" if headings else "One text, given whole below.",
        "See also: " + ", ".join(f"[[{name}]]" for name in links) if links else "",
        "## Raw Source",
        f"`{raw_path.replace('`', '')}`",
        "" if re.match(r"#{1,2} ", document.markdown) else "## Content",
        document.markdown,
    ]
    header: dict[str, Value] = {"type": "source", "title": " ".join(document.title.split())[:300]}
    header |= document.fields
    header |= {"source_url": document.url[:2000], "raw_path": raw_path, "raw_hash": blob_id(raw) or ""}
    page = Page().with_fields({key: it for key, it in header.items() if it}).with_body("\n\n".join(filter(None, parts)))
    return check_size(page.with_fields({_SEAL: _digest(page)}).to_bytes())


def is_untouched(data: bytes) -> bool:
    page = open_note(data)[0]
    return any(entry.key == _SEAL and _digest(page) in entry.text for entry in page.entries)


def _digest(page: Page) -> str:
    header = "".join(entry.text for entry in page.entries if entry.key != _SEAL)
    return str(blob_id(tidy(f"{header}{page.body}").encode()))[:16]
