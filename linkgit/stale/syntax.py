"""The definitions in a source file, read with tree-sitter."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

from tree_sitter import Node, Parser

from linkgit.stale.languages import Language, language_of
from linkgit.stale.manifests import text_in

# What is defined inside these is local.
_LOCAL = re.compile(
    r"lambda\w*|closure\w*|arrow_function|function_expression|func_literal|anonymous_function|do_block"
    r"|argument\w*|parameter\w*|\w*string\w*|\w*comment|import_\w+|array|list|dictionary"
)
# Nodes around a definition that hold its decorators, modifiers or type.
_WRAPPERS = frozenset({"decorated_definition", "template_declaration"})
_NAME_FIELDS = ("name", "declarator", "left", "property", "key", "type")
_HOLDS_NAME = re.compile("ident|name|variable_decl|declarator")  # For grammars that mark no such field.
_NO_NAME = re.compile(r"attribute|subscript\w*|\w*pattern_list|\w+_pattern")  # As in `a.b = 1` and `a, b = c`.
_MOST_OCCURRENCES = 20


class Definition(NamedTuple):
    name: str  # Qualified by the types around it.
    node: Node
    is_scope: bool

    @property
    def own_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def line(self) -> int:
        return self.node.start_point.row + 1

    @property
    def text(self) -> str:
        return text_of(self.node)

    def is_called(self, name: str) -> bool:
        return self.name == name or self.name.endswith(f".{name}")


class Source:
    """A parsed file. One in no known language defines nothing."""

    def __init__(self, language: Language | None, data: bytes) -> None:
        self._data = text_in(data).encode(errors="replace")
        self._root = _parser(language.grammar).parse(self._data).root_node if language else None
        self._language = language
        self._definitions: list[Definition] | None = None

    @property
    def has_errors(self) -> bool:
        return bool(self._root and self._root.has_error)

    @property
    def definitions(self) -> list[Definition]:
        if self._definitions is None:
            self._definitions = list(_walk(self._root, self._language)) if self._root and self._language else []
        return self._definitions

    def defining(self, name: str) -> list[Definition]:
        """The definitions of exactly that name, else those whose name ends so. Overloads give several."""
        found = [definition for definition in self.definitions if definition.is_called(name)]
        return [definition for definition in found if definition.name == name] or found

    def nodes_at(self, word: str) -> Iterator[Node]:
        """The smallest node around each of the first few places where the word stands."""
        matches = re.finditer(rb"%b(?!\w)(?<!\w.{%d})" % (re.escape(word.encode()), len(word.encode())), self._data)
        for _, match in zip(range(_MOST_OCCURRENCES if self._root else 0), matches, strict=False):
            if self._root and (node := self._root.descendant_for_byte_range(*match.span())):
                yield node


def parse(path: str, data: bytes) -> Source:
    return _source(language_of(path), data)


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


@lru_cache(maxsize=32)
def _source(language: Language | None, data: bytes) -> Source:
    return Source(language, data)


@cache
def _parser(grammar: str) -> Parser:
    from tree_sitter_language_pack import get_parser

    return get_parser(grammar)  # type: ignore[arg-type]


def _walk(root: Node, language: Language) -> Iterator[Definition]:
    scopes, members = set(language.scopes.split()), set(language.members.split())
    pending = [(node, "") for node in reversed(root.named_children)]
    while pending:
        node, prefix = pending.pop()
        kind = node.type
        is_mention = kind.endswith("_specifier") and not node.child_by_field_name("body")  # `struct point p;`
        name = _name_of(node) if (kind in scopes or kind in members or kind == language.extensions) else ""
        if name and not is_mention:
            if kind != language.extensions:
                whole = node.parent if node.parent and node.parent.type in _WRAPPERS else node
                yield Definition(prefix + name, whole, kind in scopes)
            if kind in members and not _holds_members(node):
                continue
            prefix += f"{name}."
        if not _is_local(kind):
            pending += [(child, prefix) for child in reversed(node.named_children)]


@cache
def _is_local(kind: str) -> bool:
    return bool(_LOCAL.fullmatch(kind))


def _holds_members(node: Node) -> bool:
    """Such as `const api = {...}`, `type Options = {...}` and `typedef struct {...} point`."""
    inner = node.child_by_field_name("type" if node.type == "type_definition" else "value")
    return (
        node.type != "pair"
        and inner is not None
        and inner.type in ("object", "object_type", "class", "struct_specifier", "enum_specifier")
    )


def _name_of(definition: Node) -> str:
    node: Node | None = definition
    while node and node.named_child_count and node.type not in ("qualified_identifier", "scope_resolution"):
        if _NO_NAME.fullmatch(node.type):
            return ""
        fields = filter(None, map(node.child_by_field_name, _NAME_FIELDS))
        node = next(chain(fields, (it for it in node.named_children if _HOLDS_NAME.search(it.type))), None)
    name = re.sub(r"<.*>", "", text_of(node)).replace("::", ".").lstrip("#$") if node else ""
    if receiver := definition.child_by_field_name("receiver"):
        name = re.findall(r"\w+", "_ " + re.sub(r"\[.*\]", "", text_of(receiver)))[-1] + f".{name}"
    return name if re.fullmatch(r"[\w$][\w$.-]*[?!=]?", name) else ""
