"""Which page a link leads to: as in Obsidian, then by title or alias, and never into another agent's namespace."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from linkgit.memory.names import fold, slug

SHARED = "shared"
PRIORITIES = {"low": 1, "normal": 2, "high": 4, "critical": 8}  # With the weight that each gives a link.
FILE, TITLE, ALIAS = range(3)
_ADDED = "wiki/agents/"  # Where `add` names the files.
_VAULT = re.compile(r"wiki/(?:(?:obsidian|agents|brainlink)/[^/]+/)?")


class Candidate(NamedTuple):
    row: int
    path: str
    agent: str
    name: str
    how: int  # Whether `name` is its file's, its title or an alias.


def namespace_of(path: str) -> str:
    parts = path.split("/")
    return slug(parts[2]) or SHARED if len(parts) > 3 and parts[1] == "agents" else SHARED


def key_of(name: str) -> str:
    """A link can only lead to a page that has a name with the same key."""
    return _loose(_plain(name).rpartition("/")[2])


def resolve(target: str, is_relative: bool, source: str, agent: str, candidates: Iterable[Candidate]) -> int | None:
    """The row of the page that `target` means, on the page at `source`."""
    wanted, source = _plain(target), source.casefold()
    folder, vault = source.rpartition("/")[0], found[0] if (found := _VAULT.match(source)) else ""
    beside = posixpath.normpath(f"{folder}/{wanted}")
    is_relative, wanted = is_relative or wanted.startswith(("./", "../")), wanted.lstrip("/")

    def fit(it: Candidate) -> int | None:
        if it.how != FILE:
            if _plain(it.name) != wanted:
                return 7 + it.how if _loose(_plain(it.name)) == _loose(wanted) else None
            if it.how == TITLE and it.path.startswith(_ADDED):  # c.md may be "C++" there, and c-2.md "C".
                return 1 if source.startswith(_ADDED) else 4
            return 5 + it.how
        path = _plain(it.path)
        if is_relative and path == beside:
            return 0
        if path in (vault + wanted, beside):
            return 2 if path == vault + wanted else 3
        return 5 if path.endswith(f"/{wanted}") else 10 if _loose(path).endswith(f"/{_loose(wanted)}") else None

    ranked = [
        (
            place > 0,
            it.agent != agent,
            not path.startswith(vault),
            place,
            not path.startswith(folder),
            len(path),
            path,
            it.row,
        )
        for it in candidates
        if it.agent in (agent, SHARED) and (place := fit(it)) is not None and (path := it.path.casefold())
    ]
    return min(ranked)[-1] if ranked else None


@lru_cache(maxsize=50_000)
def _plain(name: str) -> str:
    name = name.lower() if name.isascii() else unicodedata.normalize("NFC", name).casefold()
    return name.strip().removesuffix(".md").removesuffix(".markdown")


@lru_cache(maxsize=50_000)
def _loose(name: str) -> str:
    return fold(name).replace(" ", "-").replace("_", "-")
