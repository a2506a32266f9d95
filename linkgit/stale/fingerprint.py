"""What a definition says, apart from its name, comments and all that a formatter would change.

Fingerprints are stored in anchors. Any change to how one is made turns every stored anchor on such code to "changed".
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from tree_sitter import Node

from linkgit.stale.syntax import Definition, text_of

_LAYOUT = frozenset(["", ",", ";", "(", ")", "{", "}"])  # The shape of the tree says what these do.
# Except in these, where the brackets make a value.
_COLLECTIONS = {
    **dict.fromkeys(("tuple", "expression_list"), "tuple"),
    **{kind: kind for kind in ("set", "dictionary", "object")},
}
_STRING = re.compile(r"(?:(?:raw_|interpreted_|line_|encapsed_|template_|concatenated_)?string|char)(?:_literal)?")
_INTERPOLATED = re.compile(r"interpolat|substitution|expansion|variable_name")
_ATTACHED = ("decorator", "attribute_item")  # They stand before a definition, and not inside it.


def fingerprint(definitions: Sequence[Definition]) -> str:
    """One for a symbol with all its overloads, in whatever order they stand."""
    shapes = sorted("\0".join([*_surroundings(it), *_tokens(it.node, it.own_name)]) for it in definitions)
    return hashlib.sha256("\n".join(shapes).encode()).hexdigest()[:12]


def likeness(one: Definition, other: Definition) -> float:
    """The share of their pairs of neighbouring tokens that two definitions have in common."""
    ours, theirs = (Counter(pairwise(words)) for words in map(plain_tokens, (one, other)))
    return 2 * (ours & theirs).total() / max(1, ours.total() + theirs.total())


def plain_tokens(definition: Definition) -> list[str]:
    return [token for token in _tokens(definition.node, definition.own_name) if not token.startswith("\n")]


def _surroundings(definition: Definition) -> Iterator[str]:
    """Its decorators and attributes, and whether it is exported."""
    node: Node | None = definition.node
    while node and (node := node.prev_named_sibling) and (node.type in _ATTACHED or node.is_extra):
        yield from _tokens(node, "")
    parent = definition.node.parent
    if parent and any(it and it.type == "export_statement" for it in (parent, parent.parent)):
        yield "export"


def _tokens(root: Node, own_name: str) -> list[str]:
    """The tree in postfix order: each leaf's text, and after the parts of a branch their count."""
    found: list[str] = []
    pending: list[Node | str] = [root]  # A string closes a branch, and says what kind it is if that matters.
    parts = [0]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            if (count := parts.pop()) != 1 or node:  # Else it is that one part in brackets.
                found.append(f"\n{count}{node}")
            parts[-1] += 1
        elif _is_idle(node):
            continue
        elif node.child_count and not _is_plain_string(node):
            parts.append(0)
            pending += [_COLLECTIONS.get(node.type) or (";" if _discards_value(node) else ""), *reversed(node.children)]
        elif (token := _leaf(node)) not in _LAYOUT:
            found.append("_" if token == own_name else token)
            parts[-1] += 1
    return found


def _is_idle(node: Node) -> bool:
    """A comment, a docstring, or something that formatters add and take away."""
    kind = node.type
    around = _around(node) if kind in ("string", "expression_statement", "|", "arguments", "argument_list") else ""
    if around == "block":
        return kind == "string" or (node.child_count == 1 and node.children[0].type == "string")
    if around in ("new_expression", "class_definition"):
        return not node.named_child_count
    return (node.is_extra and not node.is_error) or (around == "union_type" and kind == "|" and not node.prev_sibling)


def _discards_value(node: Node) -> bool:
    """In Rust, a semicolon after the last expression of a block."""
    if node.type != "expression_statement" or [it.type for it in node.children] != ["call_expression", ";"]:
        return False
    following = node.next_named_sibling
    while following and following.is_extra:
        following = following.next_named_sibling
    return following is None and _around(node) == "block"


def _around(node: Node | None) -> str:
    return node.parent.type if node and node.parent else ""


def _is_plain_string(node: Node) -> bool:
    if not _STRING.fullmatch(node.type):
        return False
    parts = [it for child in node.named_children for it in (child, *child.named_children)]
    return not any(_INTERPOLATED.search(part.type) for part in parts)


def _leaf(node: Node) -> str:
    text, kind = text_of(node), node.type
    if node.is_named and _STRING.fullmatch(kind):
        pieces = (
            [text_of(it) for it in node.named_children if not it.is_extra] if kind == "concatenated_string" else [text]
        )
        content = "".join(re.sub(r"""(?s)^\w{0,2}(['"`]+)(.*)\1$""", r"\2", piece) for piece in pieces)
        is_key = (_around(node), _around(node.parent)) == ("pair", "object") and not node.prev_sibling
        return content if is_key else '"' + re.sub(r"""\\(['"])""", r"\1", content)
    if kind in ("string_start", "string_end"):
        return '"'
    if kind == "preproc_arg":
        text = re.sub(r"\s//.*|\\\n", " ", text)
    if re.match(r"\.?\d", text):
        with suppress(ValueError):
            return repr(float(text)) if "." in text else text.strip().lower()
    return " ".join(text.split())
