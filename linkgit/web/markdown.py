"""A page's Markdown as HTML that can do nothing: raw HTML is text, and nothing is loaded from elsewhere."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from typing import NamedTuple
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup, escape

from linkgit.memory.markup import WIKILINK
from linkgit.memory.names import slug

LEFT_OUT = "[not included]"
_WIKILINK = re.compile(WIKILINK.pattern.decode())
_WEB = re.compile(r"(?i)https?://|mailto:")
_PICTURE = re.compile(r"(?i)\.(?:png|jpe?g|gif|svg|webp|avif|bmp)$")
_BOXES = {"[ ] ": "☐ ", "[x] ": "☑ ", "[X] ": "☑ "}

Address = Callable[[str], str | None]  # For a page's path: its URL, or None if even its name must not show.


class Rendered(NamedTuple):
    html: Markup
    outline: list[tuple[int, str, str]]  # Level, text and id.
    plain: str
    opening_heading: str


def render(text: str, targets: Mapping[str, str], address: Address) -> Rendered:
    """An opening first-level heading is left to the caller to show as the title."""
    tokens, outline, used, title = _PARSER.parse(text), [], Counter[str](), ""
    for at, token in enumerate(tokens):
        if token.type == "inline":
            token.children = _linked(token.children or [], targets, address)
            token.content = _plain(token.children)
            first = token.children[0] if token.children else token
            if tokens[at - 2].type == "list_item_open" and first.type == "text" and first.content[:4] in _BOXES:
                first.content = _BOXES[first.content[:4]] + first.content[4:]
            if (heading := tokens[at - 1]).type == "heading_open":
                used[name := _anchor(token.content)] += 1
                heading.attrSet("id", name + (f"-{used[name]}" if used[name] > 1 else ""))
                outline.append((int(heading.tag[1]), token.content, str(heading.attrs["id"])))
        elif style := token.attrs.pop("style", ""):
            token.attrSet("class", str(style).partition(":")[2])
    if tokens and tokens[0].tag == "h1":
        title, tokens, outline = tokens[1].content, tokens[3:], outline[1:]
    plain = "\n".join(token.content for token in tokens if token.content)
    return Rendered(Markup(_PARSER.renderer.render(tokens, _PARSER.options, {})), outline, plain, title)


def without_markup(text: str) -> str:
    """For a line in a list."""
    return _plain(_linked(_PARSER.parseInline(text)[0].children or [], {}, str))


def _plain(tokens: list[Token]) -> str:
    return "".join(it.meta.get("plain", it.content or (" " if "break" in it.type else "")) for it in tokens)


def _wikilink(state: StateInline, silent: bool) -> bool:
    is_embed = state.src.startswith("![[", state.pos)
    if not (found := _WIKILINK.match(state.src, state.pos + is_embed, state.posMax)):
        return False
    if not silent:
        target, anchor, label = (part.strip() for part in found.groups(""))
        label = label or " › ".join(filter(None, (target, anchor)))
        state.push("wikilink", "", 0).meta = {"target": target, "anchor": anchor, "label": label, "is_embed": is_embed}
    state.pos = found.end()
    return True


def _linked(tokens: list[Token], targets: Mapping[str, str], address: Address) -> list[Token]:
    """Each link becomes one finished piece of HTML."""
    done: list[Token] = []
    starts: list[int] = []
    for token in tokens:
        if token.type == "link_open":
            starts.append(len(done))
        elif token.type == "link_close":
            opening, *inner = done[(start := starts.pop()) :]
            del done[start:]
            label = Markup(_PARSER.renderer.renderInline(inner, _PARSER.options, {}))  # type: ignore[attr-defined]
            token = _address_link(str(opening.attrs["href"]), label, False, targets, address)
        elif token.type == "image":
            label = escape(_WIKILINK.sub("", token.content) or "image")
            token = _address_link(str(token.attrs["src"]), label, True, targets, address)
        elif token.type == "wikilink":
            path = targets.get(token.meta["target"], "") if token.meta["target"] else None
            token = _link(path, token.meta["anchor"], escape(token.meta["label"]), token.meta["is_embed"], address)
        done.append(token)
    return done


def _address_link(written: str, label: Markup, is_embed: bool, targets: Mapping[str, str], address: Address) -> Token:
    if _WEB.match(written):
        return _html(
            Markup('<a href="{}" rel="noopener noreferrer" class="outside">{}</a>').format(written, label), label
        )
    target, _, anchor = written.partition("#")
    return _link(targets.get(f"({unquote(target)})", "") if target else None, unquote(anchor), label, is_embed, address)


def _link(path: str | None, anchor: str, label: Markup, is_embed: bool, address: Address) -> Token:
    """`path` is None for a link within the page, and empty for one that leads nowhere."""
    if path == "":
        return _html(Markup('<span class="missing" title="No such page">{}</span>').format(label), label)
    if (url := "" if path is None else address(path)) is None:
        return _html(Markup('<span class="missing">{}</span>').format(LEFT_OUT), Markup(LEFT_OUT))
    if is_embed and _PICTURE.search(path or ""):
        return _html(Markup('<img src="{}" alt="{}" loading="lazy">').format(url, label.striptags()), Markup())
    fragment = f"#{quote(_anchor(anchor.rpartition('#')[2]))}" if anchor else ""
    return _html(Markup('<a href="{}">{}</a>').format(url + fragment, label), label)


def _html(html: Markup, label: Markup) -> Token:
    return Token("html_inline", "", 0, content=str(html), meta={"plain": label.striptags()})


def _anchor(heading: str) -> str:
    return f"h-{slug(heading)}"


_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_PARSER.inline.ruler.before("link", "wikilink", _wikilink)
