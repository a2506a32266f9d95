"""A Markdown text as the paragraphs, table rows and code blocks that speak, each with what leads up to it."""

import re
from collections.abc import Collection
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

CODE_SPAN = re.compile(r"(?<!`)(`{1,3})(?!`)([^`]{1,1000}?)\1(?!`)")

_SILENCE = re.compile(r"(?i)\blnk[:-] ?ignore(-next(?:-line)?)?\b")
_FRONTMATTER = re.compile(r"---[ \t]*\n(?:\w[\w-]*:.*\n(?:(?:[ \t-].*)?\n)*?)+?---[ \t]*(?=\n|$)")
_UNSAID = re.compile(r"(?<!`)<!--.*?(?:-->|\Z)|~~[^~]{1,1000}~~", re.DOTALL)  # A comment, or text that is struck out.


class Passage(NamedTuple):
    text: str  # Whole lines of the source, so that an offset gives a line and a column.
    line: int  # From 1.
    language: str | None = None  # Of a code block, which may name none. None for prose.
    headings: tuple[str, ...] = ()
    leads: tuple[str, ...] = ()  # The line that introduces its list or block, then the items that it is nested in.
    group: int = 0  # Shared by the passages of one list or table.


def read_passages(text: str, *, skipped: Collection[int] = ()) -> list[Passage]:
    """`skipped` are zero-based lines to leave out. So is any line that asks for it with `lnk:ignore`."""
    lines = lines_of(text)
    if header := _FRONTMATTER.match("\n".join(lines[:100])):
        skipped = {*skipped, *range(header[0].count("\n") + 1)}
        lines[: header[0].count("\n") + 1] = [""] * (header[0].count("\n") + 1)
    skipped = {*skipped, *(at + bool(it[1]) for at, line in enumerate(lines) if (it := _SILENCE.search(line)))}
    if len(lines) == 1 and not skipped:
        return [Passage(_UNSAID.sub(blank, lines[0]), 1)]
    shown = ["" if at in skipped else line for at, line in enumerate(lines)]

    passages: list[Passage] = []
    headings: dict[str, str] = {}
    leads = [""]  # The latest paragraph at each depth of nesting.
    group = 0
    for token in _parser().parse("\n".join(lines)):
        if token.level == 0 and token.map:
            group = token.map[0]
        if token.type in ("list_item_open", "list_item_close"):
            leads = [*leads, ""] if token.nesting > 0 else leads[:-1]
        if not token.map or token.type not in (
            "heading_open",
            "paragraph_open",
            "tr_open",
            "html_block",
            "fence",
            "code_block",
        ):
            continue
        start, end = token.map
        source, language = "\n".join(shown[start:end]), None
        if token.type == "fence":
            start, language = start + 1, (token.info.split() or [""])[0].lower()
            source = "\n".join(shown[start : start + token.content.count("\n") or end])
        elif token.type == "code_block":
            language = ""
        else:
            source = _UNSAID.sub(blank, source)
        if token.type == "heading_open":
            headings = {tag: it for tag, it in headings.items() if tag < token.tag} | {token.tag: source}
            leads = [""] * len(leads)
        is_paragraph = token.type == "paragraph_open"
        before = leads[:-1] if is_paragraph else leads
        passages.append(
            Passage(source, start + 1, language, tuple(headings.values()), tuple(filter(None, before)), group)
        )
        if is_paragraph:
            leads[-1] = source
        elif language is not None and len(leads) == 1:
            leads = [""]
    return passages


def lines_of(text: str) -> list[str]:
    return re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff"))


def blank(match: re.Match[str]) -> str:
    """Spaces in the place of a match, so that nothing after it moves."""
    return re.sub(r"[^\n]", " ", match[0])


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("table").disable(["inline", "text_join", "reference"])
