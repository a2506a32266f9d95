"""An instruction file as proposals. Every line in it is deliberate, so each lands in one, with what it depends on."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from linkgit.agents.markers import compiled_lines, is_owned, split_frontmatter
from linkgit.errors import LinkError
from linkgit.memory.claim import guess_type, tidy
from linkgit.memory.conditions import as_glob
from linkgit.memory.injection import injection_labels
from linkgit.memory.inputs import MAX_TEXT_CHARS, check_line
from linkgit.store.captures import Proposal

_LINKS_SECTION = re.compile(r"(?i)link(?:git)?\W+(?:local (?:agent |personal )?memory|personal knowledge wiki)")
_STOCK_LINE = re.compile(r"This file provides guidance to [^\n]{1,60} when working with code in this repository\.")
_LONGEST_LEAD = 200
# A heading made of these words only sorts its lines. Any other, such as "Python" or "Never", is part of their meaning.
_SORTING = frozenset(
    """a about agent agents ai and architecture assistant basics best build claude code codex coding commands common
    communication context convention conventions core critical cursor development environment for general git global
    guide guidelines important info instructions key md me memories memory misc my notes other our overview personal
    practices preferences principles project quality repo repository rules security setup stack standards style tech
    test testing tests the tips tooling tools user workflow workflows""".split()
)
_MARKER = re.compile(r"\s*(?:[-*+•]|\d{1,9}[.)])\s+")


class _Item(NamedTuple):
    headings: tuple[str, ...]
    text: str


def read_document(text: str, *, is_one_fact: bool = False, below: str = "") -> list[Proposal]:
    """`below` is the folder of its repository that the file speaks for, if that is not the root."""
    text = tidy(text) + "\n"
    if is_owned(text):
        return []
    header, body = split_frontmatter(text)
    if not re.match(r"---\s*\n(?:#.*\n)*[\w-]+:", header):
        header, body = "", text  # It opens with a rule, not with frontmatter.
    written = re.findall(r"(?m)^ *([\w-]+):(.*(?:\n *- .*)*)", header)  # Cursor's is often not valid YAML.
    fields = {key.lower(): value for key, value in written}
    generated = compiled_lines(body)
    lines = ["" if number in generated else line for number, line in enumerate(body.split("\n"))]
    description = fields.get("description", "").strip(" \"'")
    items = [_Item((), "\n".join(lines).strip())] if is_one_fact else list(_items(lines))
    applies_when, lead = _fence(fields, as_glob(below))
    return [
        Proposal(
            piece,
            memory_type=guess_type(piece),
            scope="user" if fields.get("type", "").strip() == "user" else "project",
            reason="It is a line of an imported file.",
            context=" › ".join(filter(None, (description, *item.headings)))[:_LONGEST_LEAD],
            warnings=", ".join(injection_labels("\n".join((*item.headings, piece)))),
            applies_when=applies_when,
        )
        for item in [it for it in items if it.text] or [_Item((), description)]
        for piece in _pieces(item.text if item.text == description else _led(lead, item.text))
        if not _STOCK_LINE.fullmatch(piece)
    ]


def _items(lines: list[str]) -> Iterator[_Item]:
    parser = MarkdownIt("commonmark", {"maxNesting": 20}).enable("table").disable(["inline", "reference"])
    sections: list[tuple[int, str, list[SyntaxTreeNode]]] = [(0, "", [])]
    for node in SyntaxTreeNode(parser.parse("\n".join(lines))).children:
        if node.type == "heading" and "\n" not in (title := node.children[0].content):
            sections.append((int(node.tag[1]), title, []))
        elif node.type != "hr":
            sections[-1][2].append(node)
    has_title = [level for level, _, _ in sections].count(1) == 1 and sections[1][0] == 1
    above: dict[int, str] = {}
    for (level, title, nodes), (next_level, _, _) in zip(sections, [*sections[1:], sections[0]], strict=True):
        above = {depth: it for depth, it in above.items() if depth < level} | {level: title}
        if any(_LINKS_SECTION.fullmatch(it) for it in above.values()):
            continue
        headings = tuple(filter(None, above.values()))
        narrowing = [
            heading.rstrip(":")
            for depth, heading in above.items()
            if not _only_sorts(heading) and not (depth == 1 and has_title and not _is_a_rule(heading))
        ]
        texts = [_led(" › ".join(narrowing), text) for text in _texts(nodes, lines)]
        if not texts and next_level <= level and title.rstrip(":") in narrowing:  # The heading is all there is.
            texts = [" › ".join(narrowing)]
        yield from (_Item(headings, text) for text in texts)


def _only_sorts(heading: str) -> bool:
    return _SORTING.issuperset(re.findall(r"[^\W\d]+", heading.lower()))


def _is_a_rule(heading: str) -> bool:
    return len(heading.split()) > 4 or bool(
        re.match(r"(?i)(?:always|never|don.t|do not|avoid|use|no|prefer)\b", heading)
    )


def _texts(nodes: Sequence[SyntaxTreeNode], lines: list[str]) -> Iterator[str]:
    """Code, a table or numbered steps stay whole, under their lead-in. Each bullet stands alone, and repeats it."""
    texts: list[str] = []
    for node in nodes:
        source = _source(node, lines)
        has_lead = bool(texts) and texts[-1].rstrip("*_").endswith(":")
        if node.type == "bullet_list":
            lead = texts.pop() if has_lead and len(texts[-1]) <= _LONGEST_LEAD and "\n" not in texts[-1] else ""
            bullets = [text for item in node.children for text in _bullet(_source(item, lines))]
            texts += [_led(lead, bullet) for bullet in bullets] or [lead]
        elif node.type in ("paragraph", "heading"):
            texts += _statements(source.rstrip("-=\n") if node.type == "heading" else source)
        elif node.type == "html_block":
            texts += _statements(re.sub(r"(?s)<!--.*?(?:-->|\Z)|(?m:^[ \t]*</?[\w-]+>[ \t]*$)", "", source))
        elif texts and (has_lead or node.type in ("fence", "code_block")):
            texts[-1] += "\n\n" + source
        elif node.type == "ordered_list" and len(node.children) == 1:
            texts += _bullet(source)
        else:
            texts.append(source)
    return (text for text in texts if re.search(r"\w", text))


def _source(node: SyntaxTreeNode, lines: list[str]) -> str:
    start, end = node.map or (0, 0)
    return "\n".join(lines[start:end]).strip("\n")


def _bullet(source: str) -> list[str]:
    first, _, nested = source.partition("\n")
    first = first[marker.end() :] if (marker := _MARKER.match(first + " ")) else first
    return list(filter(None, [f"{first}\n{textwrap.dedent(nested)}".strip()]))


def _statements(paragraph: str) -> list[str]:
    """Its lines, with those that were only wrapped joined again."""
    joined = re.sub(r"\n(?:(?<=[^\n]{49}[^.!?\n]\n)|(?<=,\n)) *(?=[a-z(`])", " ", paragraph)
    joined = re.sub(r"\b(the|an?|of|to|in|on|for|with|and|or|by|from|is|are|not|use)\n *", r"\1 ", joined)
    return [text for line in joined.split("\n") for text in _bullet(line)]


def _led(lead: str, text: str) -> str:
    if not lead or not text:
        return text
    gap = "\n\n" if re.match(r"```|~~~|[|>]|\d+[.)] |\s", text) else " "
    return f"{lead}{'' if lead.rstrip('*_').endswith(':') else ':'}{gap}{text}"


def _fence(fields: Mapping[str, str], below: str) -> tuple[str, str]:
    """When a rule file applies: as a condition, or as a lead-in where a condition cannot say it."""
    always = fields.get("alwaysapply", "").strip(" \n\"'").lower()
    written = "" if always == "true" else fields.get("globs") or fields.get("paths", "")
    globs = re.findall(r"(?:\{[^}]*\}|[^\s,\"'{])+", re.sub(r"(?m)^\s*(?:- |\[)|\]\s*$", "", written))
    if not globs and always == "false":  # Cursor applies it when its description fits; without one, when it is named.
        occasion = fields.get("description", "").strip(" \"'.")[:_LONGEST_LEAD] or "Only when asked for"
        return f"path:{below}/**" if below else "", occasion
    globs = [f"{below}/{glob}" for glob in globs or ["**"]] if below else globs
    with suppress(LinkError):
        return check_line("applies_when", ", ".join(f"path:{it}" for glob in globs for it in _expanded(glob))), ""
    return "", f"In {', '.join(globs)}"


def _expanded(glob: str) -> list[str]:
    braces = re.fullmatch(r"([^{]*)\{([^{}]*)\}([^{]*)", glob)
    return [braces[1] + choice.strip() + braces[3] for choice in braces[2].split(",")] if braces else [glob]


def _pieces(text: str) -> list[str]:
    """A text that is too long for one memory goes on in the next, from a line's or a word's end."""
    most = MAX_TEXT_CHARS - 1
    return [
        it.strip()
        for it in re.findall(rf"(?s).{{1,{most}}}\Z|.{{1,{most}}}\n|.{{1,{most}}} |.{{1,{most}}}", text)
        if it.strip()
    ]
