"""The links, tags and headings in a page's Markdown. Code, maths and HTML make none. Offsets count UTF-8 bytes."""

import re
from bisect import bisect
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote

import pyromark

from linkgit.memory.linking import PRIORITIES

WIKILINK = re.compile(rb"\[\[(?<!\\\[\[)([^\[\]|#\n]*?)(?:#([^\[\]|\n]*?))?(?:\\?\|([^\[\]\n]*))?\]\]")
_TAG = re.compile(rb"#(?<!\S#)((?:[\w/-]|[\xc3-\xe1\xe4-\xf4][\x80-\xbf]+|\xe3[\x81-\xbf].)+)")
_PRIORITY = re.compile(rb"(?:priority(?:::? *|/)|#)(low|normal|high|critical)(?![\w/-])")
_DEFINITION = re.compile(rb"(?m)^[ \t>*+\d.)-]*+\[([^\[\]\n]+)\]:[\s>]*+<?")
_ELSEWHERE = re.compile(r"[A-Za-z][\w+.-]*:|//|[^/]*@")
_PARSER = pyromark.Markdown(options=pyromark.Options.ENABLE_MATH | pyromark.Options.ENABLE_FOOTNOTES)
_LITERAL = frozenset(("Code", "InlineMath", "DisplayMath", "InlineHtml", "Html", "CodeBlock"))
# One that is never closed runs to the end, if it opens a line.
_COMMENT = re.compile(
    rb"(?ms)^ *<!--.*?(?:-->|\Z)|^ *%%.*?(?:%%|\Z)|<!--(?:(?!<!--).)*?-->|<!--(?=.{0,1000}?-->).*?-->|%%.*?%%"
)
_BLANK = bytes(byte if byte == 10 else 32 for byte in range(256))


class Link(NamedTuple):
    target: str
    anchor: str  # The heading or block after `#`.
    kind: str  # "wiki", "embed" or "markdown".
    start: int  # Of the target as written.
    end: int
    line: int = 0
    priority: str = "normal"


class Heading(NamedTuple):
    level: int
    text: str
    start: int
    end: int


class Markup(NamedTuple):
    links: list[Link]
    tags: list[str]
    headings: list[Heading]
    prose: bytes  # The text, with spaces in place of all that is literal.


def read_markup(header: bytes, body: bytes) -> Markup:
    """Frontmatter may hold wikilinks, and nothing else."""
    text = re.sub(rb"\r(?!\n)", b"\n", header + body)
    prose, addressed, headings = bytearray(text), [], []
    source = (b"\n" * len(header) + text[len(header) :]).decode()
    for kind, details, start, end in _elements(source):
        if kind in _LITERAL:
            prose[start:end] = text[start:end].translate(_BLANK)
        elif kind == "Heading":
            written = text[start:end].decode().strip()
            written = written.strip("#") if written.startswith("#") else written.rpartition("\n")[0]
            headings.append(Heading(int(details["level"][1]), " ".join(written.split()), start, end))
        elif (address := details["dest_url"]) and not _ELSEWHERE.match(address):
            addressed.append((address, details["id"], start, end))
    definitions = _definitions(prose) if any(label for _, label, _, _ in addressed) else {}
    links = [_markdown_link(text, definitions, *it) for it in addressed]
    links += [
        Link(it[1].decode().strip(), (it[2] or b"").decode(), _form(text, it.start()), *it.span(1))
        for it in WIKILINK.finditer(prose)
    ]
    tags = (tag.decode(errors="ignore") for tag in _TAG.findall(prose, len(header)))
    placed = _placed([link for link in links if link.target], bytes(prose))
    return Markup(placed, [tag for tag in dict.fromkeys(tags) if not tag.isdecimal()], headings, bytes(prose))


def without_comments(body: str) -> str:
    """HTML's and Obsidian's, outside code."""
    text = body.encode()
    prose, pieces, at = bytearray(text), [], 0
    for kind, _, start, end in _elements(body):
        if kind in ("Code", "CodeBlock"):
            prose[start:end] = text[start:end].translate(_BLANK)
    for comment in _COMMENT.finditer(prose):
        pieces.append(text[at : comment.end() - len(comment[0].lstrip())])
        at = comment.end()
    return b"".join([*pieces, text[at:]]).decode()


def _form(text: bytes, at: int) -> str:
    return "embed" if text[at - 1 : at] == b"!" else "wiki"


def _elements(source: str) -> Iterator[tuple[str, Any, int, int]]:
    events: Any = _PARSER.events_with_range(source)
    for event, span in events:
        if type(event) is dict and "Text" not in event and type(inner := event.get("Start", event)) is dict:
            for kind, details in inner.items():
                if kind in _LITERAL or kind in ("Heading", "Link", "Image"):
                    yield kind, details, span["start"], span["end"]


def _definitions(prose: bytearray) -> dict[str, int]:
    """Where the address of each `[label]: address` starts. The first for a label counts."""
    return {_label(it[1].decode()): it.end() for it in reversed(list(_DEFINITION.finditer(prose)))}


def _label(written: str) -> str:
    return " ".join(written.split()).casefold()


def _markdown_link(text: bytes, definitions: dict[str, int], address: str, label: str, start: int, end: int) -> Link:
    target, _, anchor = address.partition("#")
    written = target.encode()
    if not label:
        at = text.find(written, max(start, text.rfind(b"](", start, end)), end)
    elif not text.startswith(written, at := definitions.get(_label(label), -1)):
        at = -1
    span = (at, at + len(written)) if at >= 0 else (start, start)  # It was written with escapes.
    return Link(unquote(target), unquote(anchor), "markdown", *span)


def _placed(links: list[Link], prose: bytes) -> list[Link]:
    """Each with its line, and the highest priority that is marked on that line."""
    if not links:
        return links
    breaks = [found.start() for found in re.finditer(rb"\n", prose)]
    marks = sorted(_PRIORITY.finditer(prose.lower()), key=lambda mark: PRIORITIES[mark[1].decode()])
    marked = {bisect(breaks, mark.start()): mark[1].decode() for mark in marks}
    lines = ((link, bisect(breaks, link.start)) for link in sorted(links, key=lambda link: link.start))
    return [Link(*link[:5], line + 1, marked.get(line, "normal")) for link, line in lines]
