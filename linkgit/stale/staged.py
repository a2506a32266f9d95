"""What a staged change takes away, so that a commit waits only for the checks that it could fail."""

import re

from linkgit.memory.anchors import read_anchors
from linkgit.stale import roles
from linkgit.stale.code import Code
from linkgit.stale.manifests import is_manifest

_WORD = re.compile(r"\w+")
# Code spans and blocks, and words with the marks of a name: a slash, an underscore, a capital inside, and so on.
_CODE = re.compile(r"`[^`]*`|(?m:^(?:    |\t).*)|(?<![\w/.:-])(?=[\w.-]*?(?:\w[A-Z/_(]|\w[.:]\w|/))[\w/.:*-]+")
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
                lost = set(code.history.before(change).splitlines()) - set(code.history.after(change).splitlines())
                words = _WORD.findall(b" ".join(lost).replace(b"\0", b"").decode(errors="replace").lower())
                (self._tools if is_tooling else self._names).update(word for word in words if len(word) > 1)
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
