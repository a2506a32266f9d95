"""What a staged change takes away, so that a commit waits only for the checks that it could fail."""

import re

from linkgit.memory.anchors import read_anchors
from linkgit.stale import roles
from linkgit.stale.code import Code
from linkgit.stale.manifests import is_manifest

_WORD = re.compile(r"\w+")
# Code spans and blocks, and words with the marks of a name: a slash, an underscore, a capital inside, and so on.
_CODE = re.compile(r"`[^`]*`|(?m:^(?:    |\t).*)|(?<![\w/.:-])(?=[\w.-]*?(?:\w[A-Z/_(]|\w[.:]\w|/))[\w/.:*-]+")
# On a removed line, the names whose loss matters even if the file still has the word.
_MAY_BE_DEFINED = re.compile(
    r"\b([A-Z]\w*[A-Z_\d]\w*|\d{4,5})\b|\b(?:def|class|fn|fun|func|function|type|struct|interface|enum|const|val) +(\w+)"
    r"|\b(\w+)\s*[(<][^;\n]{0,200}[{:]\s*$|^\W*(?:\w+ ){0,4}(\w+_\w+|[a-z]+[A-Z]\w*)\s*[:=]|/([\w-]+)[\"'`]",
    re.MULTILINE,
)
_TOOLCHAIN = "python node nodejs js go golang rust msrv ruby php java jdk npm pnpm yarn bun uv poetry pipenv pdm"
_ALSO_MANIFESTS = re.compile(
    r"(?i)(?:makefile|justfile|\.mk|\.just|[.-]lock\w*(?:\.\w+)?|setup\.\w+|\.nvmrc|-version)$"
)


class Touched:
    def __init__(self, code: Code) -> None:
        changes = [change for change in code.history.changes if change.old]
        self.paths = {change.path for change in changes}
        self._gone = {change.path for change in changes if not change.new}
        self._names: set[str] = set()  # Lower case. They count where a text writes them as code.
        self._tools: set[str] = set()  # These count anywhere.
        for change in changes:
            is_tooling = is_manifest(change.path) or _ALSO_MANIFESTS.search(change.path)
            if not change.new:
                self._names.update(_WORD.findall(change.path.lower()))
            if is_tooling and (not change.new or "lock" not in change.path):
                self._tools.update(_TOOLCHAIN.split())
            if roles.is_working(change.path):
                before, after = (
                    it.replace(b"\0", b"").decode(errors="replace")
                    for it in (code.history.before(change), code.history.after(change))
                )
                removed = "\n".join(set(before.splitlines()) - set(after.splitlines()))
                vanished = set(_WORD.findall(removed)) - set(_WORD.findall(after))
                self._names.update(
                    map(str.lower, vanished),
                    (it[it.lastindex or 0].lower() for it in _MAY_BE_DEFINED.finditer(removed)),
                )
                self._tools.update(_WORD.findall(removed.lower()) if is_tooling else ())
        self.has_manifest = bool(self._tools)

    def is_named_in(self, text: str) -> bool:
        words = set(_WORD.findall(text.lower()))
        if words.isdisjoint(self._names) or not words.isdisjoint(self._tools):
            return not words.isdisjoint(self._tools)
        return not self._names.isdisjoint(_WORD.findall(" ".join(_CODE.findall(text)).lower()))

    def has_anchor(self, written: str) -> bool:
        return any(
            anchor.path in self.paths
            if anchor.symbol
            else any(f"{it}/".startswith(f"{anchor.path}/") for it in self._gone)
            for anchor in read_anchors([written])
        )
