"""Finding where a name is defined. Parsing is the slow part, so only files with a likely line are parsed."""

import re
from collections import defaultdict
from collections.abc import Collection

from linkgit.stale import roles
from linkgit.stale.code import Code, lines_with
from linkgit.stale.syntax import Definition, parse

_MOST_PLACES = 8
# What comes before or after a name on a line that surely does not define it.
_USE_BEFORE = re.compile(
    rb"""^\s*(?://|/?\*|#(?!\s*define|\[)|import\b|from\b|use\b)|(?:[(\[<=!&|+?"'`@]|[^:]:|=>|\b(?:return|await|new|extends|implements|if|in|as|is|of))\s*$"""
    rb"|(?<!self)(?<!exports)(?<!prototype)(?<![A-Z\d>])(?<!fun )\.$|\([^()]*,\s*$"
)
_USE_AFTER = re.compile(rb"\.|\s*(?:[)\]\"'`]|==)")
_DECLARING = re.compile(rb"\b(?:func?|def|class|typedef|struct|val|var|let|const)\b")
_TYPE = rb"\b(?:class|struct|interface|type|enum|trait|module|object|protocol|record) +%b\b(?! *[,}])"
_IN_PYTHON = rb"(?:\b(?:def|class|type) +%b\b|(?:^|[:;])\s*%b *(?::|=(?!=))(?!.*[^(\[{],\s*$))"

Found = tuple[str, Definition]  # With the file's path.


def definitions_in(path: str, data: bytes, symbol: str) -> list[Definition]:
    return parse(path, data).defining(symbol) if _may_define(path, data, own_word(symbol)) else []


def named_in(path: str, data: bytes, name: str) -> list[Definition]:
    """As a text names them, which may be by their module or package."""
    qualifier, _, rest = name.partition(".")
    is_in_module = rest and qualifier in re.split(r"[/.]", path)
    found = definitions_in(path, data, name) if not rest or qualifier.encode() in data else []
    return found or (named_in(path, data, rest) if is_in_module else [])


def defined_today(code: Code, names: Collection[str]) -> dict[str, list[Found]]:
    """The first few definitions of each name, overloads counting once. The product's own outrank those of its tests."""
    found: dict[str, list[Found]] = {name: [] for name in names}
    waiting = defaultdict(set)
    for name in names:
        waiting[own_word(name)].add(name)
    for path, data, words in code.files_with(waiting, roles.is_source):
        for word in words:
            for name in list(waiting[word]):
                if found[name] and roles.is_beside_product(path) and not roles.is_beside_product(found[name][0][0]):
                    waiting[word].remove(name)
                    continue
                found[name] += {it.name: (path, it) for it in reversed(named_in(path, data, name))}.values()
                if len(found[name]) >= _MOST_PLACES:
                    waiting[word].remove(name)
            if not waiting[word]:
                del waiting[word]
    return found


def types_today(code: Code, names: Collection[str]) -> dict[str, list[Found]]:
    """The definitions of classes and their like."""
    found: dict[str, list[Found]] = {name: [] for name in names}
    for path, data, words in code.files_with(names, roles.is_source):
        for word in words:
            if len(found[word]) < _MOST_PLACES and re.search(_TYPE % word.encode(), b"\n".join(lines_with(data, word))):
                found[word] += [(path, it) for it in definitions_in(path, data, word) if it.is_scope]
    return found


def own_word(name: str) -> str:
    """The last word of a qualified name."""
    return re.split(r"[.-]", name.rstrip("?!="))[-1]


def _may_define(path: str, data: bytes, word: str) -> bool:
    needle = re.escape(word.encode())
    for line in lines_with(data, word):
        if path.endswith((".py", ".pyi")):
            if re.search(_IN_PYTHON % (needle, needle), line):
                return True
            continue
        for match in re.finditer(rb"(?<!\w)%b(?!\w)" % needle, line):
            before = line[max(0, match.start() - 200) : match.start()]
            is_use = _USE_BEFORE.search(before) or _USE_AFTER.match(line, match.end())
            if not is_use or (_DECLARING.search(before) and b"=" not in before) or before.endswith((b" &", b"*")):
                return True
    return False
