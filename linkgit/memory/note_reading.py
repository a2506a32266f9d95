"""From a file to a Note, its links and its sections. What cannot be understood is a fault, never an error."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from linkgit.errors import PageError
from linkgit.memory.claim import shorten, tidy
from linkgit.memory.linking import namespace_of
from linkgit.memory.markup import Heading, Link, Markup, read_markup
from linkgit.memory.names import name_of, slug
from linkgit.memory.note import UNREADABLE, Note, Section
from linkgit.memory.page import Page, readable
from linkgit.memory.values import Value, as_text

MAX_NOTE_BYTES = 20 * 1024 * 1024
SECTION_CHARS = 1200
_KEYS = frozenset("title agent type tags tag aliases alias project project_marks maturity raw_path raw_hash".split())
# For each of Link's folders: the type of its pages, and the sections that they need.
_LAYOUTS = {
    "sources": ("source", "summary", "raw source"),
    "concepts": ("concept", "overview", "sources"),
    "entities": ("entity", "overview", "sources"),
    "comparisons": ("comparison", "sources"),
    "explorations": ("exploration", "answer", "sources"),
}


class Parsed(NamedTuple):
    note: Note
    links: Sequence[Link] = ()
    sections: Sequence[Section] = ()
    names: str = ""  # What lists and graphs show of it, as written.


def open_note(data: bytes) -> tuple[Page, list[tuple[str, str]]]:
    try:
        return Page.parse(data, most_bytes=MAX_NOTE_BYTES), []
    except PageError as error:
        text = readable(data[:MAX_NOTE_BYTES])
        return Page(body=text), [(UNREADABLE, f"{error.cause} {error.hint}")]


def body_of(data: bytes | None) -> str:
    return tidy(open_note(data or b"")[0].body)


def split(page: Page) -> tuple[bytes, bytes]:
    """The header and the body, as `read_markup` takes them."""
    body = page.body.removeprefix("\ufeff")
    header = page.opening + "".join(entry.text for entry in page.entries) + page.closing
    return (header + ("\ufeff" if body != page.body else "")).encode(), body.encode()


def read_note(path: str, data: bytes) -> Parsed:
    page, faults = open_note(data)
    fields: dict[str, Value] = {}
    try:
        fields = page._replace(entries=tuple(entry for entry in page.entries if entry.key in _KEYS)).fields()
    except PageError as error:
        faults.append((UNREADABLE, f"{error.cause} {error.hint}"))
    header, body = split(page)
    markup = read_markup(header, body)
    sections = list(_sections(re.sub(rb"\r(?!\n)", b"\n", header + body), len(header), markup.headings))
    said = {key: as_text(value) for key, value in fields.items()}
    tags = re.split(r"[\s,#]+", f"{said.get('tags', '')} {said.get('tag', '')}") + markup.tags
    aliases = fields.get("aliases") or fields.get("alias") or ()
    note = Note(
        path,
        said.get("title") or next((it.text for it in markup.headings[:1] if it.level == 1), "") or name_of(path),
        said.get("type", "").lower() or "note",
        slug(said.get("agent", "")) or namespace_of(path),
        slug(said.get("project", "")),
        said.get("maturity", ""),
        _summary(page.body, sections),
        [tag for tag in dict.fromkeys(map(str.lower, tags)) if tag],
        [name.strip() for name in (aliases.split(",") if isinstance(aliases, str) else aliases) if name.strip()],
        [said["raw_path"]] if said.get("raw_path") else _cited(page.body) if path.startswith("wiki/sources/") else [],
        said.get("raw_hash", ""),
        faults or _against_layout(path, page, said, markup),
        said.get("project_marks", "").replace(",", " ").split(),
    )
    if note.raw_hash:  # What we wrote above the source's own text would only crowd it out.
        ours = ("> **TLDR:**", "Covers: ", "One text, given whole below.", "`raw/")
        sections[:3] = [it for it in sections[:3] if not it.text.startswith(ours)]
    names = [note.title, *note.aliases, *tags, *(f"{it.target} {it.anchor}" for it in markup.links)]
    return Parsed(note, markup.links, sections or [Section("", 1, "")], "\n".join(names))


def _sections(text: bytes, start: int, headings: Sequence[Heading]) -> Iterator[Section]:
    above: list[Heading] = []
    line = 1 + text.count(b"\n", 0, start)
    for heading in (*headings, Heading(0, "", len(text), len(text))):
        title = " > ".join(it.text for it in above if it.level > 1 or it is not headings[0])
        for piece in _pieces(text[start : heading.start].decode()):
            if content := piece.strip():
                yield Section(title, line + piece.count("\n", 0, piece.index(content[0])), content.replace("\r", ""))
            line += piece.count("\n")
        line += text.count(b"\n", heading.start, heading.end)
        above, start = [*(it for it in above if it.level < heading.level), heading], heading.end


def _pieces(text: str) -> Iterator[str]:
    """A long section is cut at a paragraph, else at a line, else at a space."""
    start = 0
    while len(text) - start > SECTION_CHARS:
        least, most = start + SECTION_CHARS // 4, start + SECTION_CHARS
        cuts = (text.rfind(mark, least, most) for mark in ("\n\n", "\n\r\n", "\n", " "))
        end = next((at for at in cuts if at > 0), most)
        yield text[start:end]
        start = end
    yield text[start:]


def _summary(body: str, sections: Sequence[Section]) -> str:
    stated = re.search(r"(?im)^> \*\*(?:TLDR|Query):\*\*(.*)", body[:4000])
    return shorten(" ".join((stated[1] if stated else sections[0].text[:400] if sections else "").split()), 180)


def _cited(body: str) -> list[str]:
    found = re.findall(r"`(raw/[^`\n]+)`|(?<![\w`/])(raw/[^\s`)\]>]*\w)", body)
    return list(dict.fromkeys(quoted or bare for quoted, bare in found))


def _against_layout(path: str, page: Page, said: dict[str, str], markup: Markup) -> list[tuple[str, str]]:
    if not (layout := _LAYOUTS.get(path.split("/")[1])):
        return []
    if not page.opening:
        return [("missing_frontmatter", f"Add frontmatter with `type: {layout[0]}` and a title.")]
    faults = [
        ("missing_frontmatter_field", f"Add `{key}` to the frontmatter.")
        for key in ("type", "title")
        if key not in said
    ]
    if said.get("type", layout[0]).lower() != layout[0]:
        faults.append(("type_directory_mismatch", f"Pages in this folder have `type: {layout[0]}`."))
    present = {heading.text.lower().removesuffix(" consulted") for heading in markup.headings}
    faults += [("missing_required_section", f"Add `## {it.title()}`.") for it in layout[1:] if it not in present]
    if not re.search(r"(?im)^> \*\*(?:TLDR|Query):\*\*", page.body):
        faults.append(("missing_summary", "Add a `> **TLDR:**` line."))
    return faults
