"""What a staged change takes away, so that a commit waits only for the checks that it could fail."""

import posixpath
import re
from collections import Counter

from linkgit.memory.anchors import read_anchors
from linkgit.stale import roles
from linkgit.stale.code import Code
from linkgit.stale.manifests import dependencies, is_manifest, text_in
from linkgit.stale.tasks import tasks_in

_WORD = re.compile(r"\w+")
_DEFINED = re.compile(
    r"\b(?:def|class|module|fn|fun|func(?: \([^)]*\))?|function|type|struct|interface|enum|trait) +(\w+)"
    r"|^[ \t]*+(?!(?:return|await|if|for|while|with|else|elif|new)\b)(?:[\w<>\[\],*&:]+ +){0,5}[*&]?(\w+)[(<].*[{(]\s*$"
    r"|^[ \t]*+(?:[\w#]+ +){0,4}(\w+_\w+|\w*[A-Z]\w*)\??(?:\s*[:=]|,?$)",
    re.MULTILINE,
)
_SETTING = re.compile(r"\b([A-Z][A-Z\d]*_[A-Z\d_]+|\d{4,5})\b|/([\w-]+)[\"'`]")  # A variable, a port or a route.
_GIVEN_A_VALUE = re.compile(r"(?m)(\w+)(?:: *[\w&]+)? *[=:] *[-\d\"'TFtf].*|#\s*define +(\w+).*")
_AS_CODE = re.compile(r"[`./](\w+)|(\w+)[(`]")
_VERSION_FILE = re.compile(r"(?:setup\.(?:py|cfg)|\.nvmrc|-versions?)$")
_TOOLCHAIN = "python node nodejs go golang rust msrv ruby php java jdk npm pnpm yarn bun uv poetry pipenv pdm".split()
_SETS_VERSION = re.compile(
    r'(?im)python\w*"? *=|"(?:node|php)"|^(?:go |ruby |node|v?\d)|rust-version|java|jvm|compiler'
)


class Touched:
    def __init__(self, code: Code) -> None:
        changes = [change for change in code.history.changes if change.old]
        self.paths = {change.path for change in changes}
        self._gone = {change.path for change in changes if not change.new}
        self._names: set[str] = set()
        self._tools: set[str] = set()  # In lower case. Any word of a text may be one.
        for change in changes:
            if roles.is_working(change.path):
                self._note(change.path, code.history.before(change), code.history.after(change))
        self._words = {name for name in self._names if name.isalpha() and name[1:].islower()}  # They may be English.
        self._names -= self._words
        self._places = {part for path in self._gone for part in _parts_gone(code, path)}
        if any(re.search(r"[.-]lock", path) for path in self._gone):
            self._tools.update(_TOOLCHAIN)
        self.has_manifest = bool(self._tools)

    def is_named_in(self, text: str) -> bool:
        return (
            not self._names.isdisjoint(_WORD.findall(text))
            or (any(word in text for word in self._words) and not self._words.isdisjoint(_found(_AS_CODE, text)))
            or (bool(self._tools) and not self._tools.isdisjoint(_WORD.findall(text.lower())))
            or any(place in text for place in self._places)
        )

    def concerns(self, text: str, anchored_at: list[str]) -> bool:
        is_reached = any(f"{it}/".startswith(f"{path}/") for path in anchored_at for it in self.paths)
        return is_reached or self.is_named_in(text)

    def has_anchor(self, written: str) -> bool:
        return any(
            anchor.path in self.paths
            if anchor.symbol
            else any(f"{it}/".startswith(f"{anchor.path}/") for it in self._gone)
            for anchor in read_anchors([written])
        )

    def _note(self, path: str, before: bytes, after: bytes) -> None:
        old, new = (Counter(line[:500] for line in text_in(data).splitlines()) for data in (before, after))
        removed, added = "\n".join(old - new), "\n".join(new - old)
        for name in _declared(path, before) - _declared(path, after) if removed else ():
            self._tools.update(_WORD.findall(name.lower())[-1:])
        if (is_manifest(path) or _VERSION_FILE.search(path)) and _SETS_VERSION.search(removed):
            self._tools.update(_TOOLCHAIN)
        self._names |= _found(_SETTING, removed) - set(_WORD.findall(added))
        if roles.is_source(path):
            self._names |= _found(_DEFINED, removed) - _found(_DEFINED, added)
            self._names |= _found(_GIVEN_A_VALUE, removed) & _found(_GIVEN_A_VALUE, added)


def _found(pattern: re.Pattern[str], text: str) -> set[str]:
    return {match[match.lastindex or 0] for match in pattern.finditer(text)}


def _declared(path: str, data: bytes) -> set[str]:
    return tasks_in(path, data) | dependencies(path, data)


def _parts_gone(code: Code, path: str) -> set[str]:
    """What a text must hold to name a deleted file: its name, a folder that went with it, or the start of a glob."""
    parts = path.split("/")
    folders = {parts[at - 1] for at in range(1, len(parts)) if "/".join(parts[:at]) not in code.tree.paths}
    stem, suffix = posixpath.splitext(parts[-1])
    return {
        parts[-1],
        *folders,
        *([f"*{suffix}"] if suffix else []),
        *(f"{stem[:at]}*" for at in range(2, len(stem) + 1)),
    }
