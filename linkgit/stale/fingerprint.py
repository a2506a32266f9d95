"""What a definition says, apart from its name, comments and all that a formatter would change."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from tree_sitter import Node

from linkgit.stale.syntax import Definition, text_of

_LAYOUT = frozenset(["", ",", ";", "(", ")", "{", "}"])  # The shape of the tree says what these do.
_STRING = re.compile(r"(?:(?:raw_|interpreted_|line_|encapsed_|template_)?string|char)(?:_literal)?")


def fingerprint(definitions: Sequence[Definition]) -> str:
    """One for a symbol with all its overloads, in whatever order they stand."""
    shapes = sorted("\0".join(tokens(definition)) for definition in definitions)
    return hashlib.sha256("\n".join(shapes).encode()).hexdigest()[:12]


def likeness(one: Definition, other: Definition) -> float:
    """The share of their pairs of neighbouring tokens that two definitions have in common."""
    ours, theirs = (Counter(pairwise(words)) for words in map(plain_tokens, (one, other)))
    return 2 * (ours & theirs).total() / max(1, ours.total() + theirs.total())


def plain_tokens(definition: Definition) -> list[str]:
    return [token for token in tokens(definition) if not token.startswith("\n")]


def tokens(definition: Definition) -> list[str]:
    """The tree in postfix order: each leaf's text, and after the parts of a branch their count."""
    own_name, found = definition.own_name, []
    pending: list[Node | None] = [definition.node]  # None closes a branch.
    parts = [0]
    while pending:
        node = pending.pop()
        if node is None:
            if (count := parts.pop()) != 1:  # A branch of one part is that part in brackets.
                found.append(f"\n{count}")
            parts[-1] += 1
        elif (node.is_extra and not node.is_error) or _is_docstring(node):
            continue
        elif node.child_count and not _STRING.fullmatch(node.type):
            parts.append(0)
            pending += [None, *reversed(node.children)]
        elif (token := _leaf(node)) not in _LAYOUT:
            found.append("_" if token == own_name else token)
            parts[-1] += 1
    return found


def _is_docstring(node: Node) -> bool:
    if node.type == "expression_statement" and node.child_count == 1:
        return node.children[0].type == "string" and node.parent is not None and node.parent.type == "block"
    return node.type == "string" and node.parent is not None and node.parent.type == "block"


def _leaf(node: Node) -> str:
    text = text_of(node)
    if node.type == "preproc_arg":
        text = re.sub(r"\s//.*|\\\n", " ", text)
    if _STRING.fullmatch(node.type) and node.is_named:
        return re.sub(r"""\\?['"]+""", '"', text)
    return " ".join(text.split()).lower() if text[:1].isdigit() else " ".join(text.split())
