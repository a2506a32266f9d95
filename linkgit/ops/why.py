"""`lnk why`: the memories about a file, a folder or a symbol."""

import re

from linkgit.memory import dates
from linkgit.memory.anchors import Anchor, read_anchors
from linkgit.memory.model import Memory
from linkgit.ops import Result, Workspace, records
from linkgit.ops.verdicts import Judge
from linkgit.stale import locating
from linkgit.stale.anchoring import locate, split_target
from linkgit.stale.code import Code
from linkgit.stale.memories import check_memories
from linkgit.stale.mentions import references_in
from linkgit.store.checkout import Checkout
from linkgit.store.index import Filter, reading


def why(workspace: Workspace, target: str, *, repo: str = ".") -> Result:
    """Those anchored there, wherever the code was when they were saved, and those whose text names it.

    A target that is no path is taken for a symbol in any file.
    """
    checkout, judge = Checkout.required(repo), Judge(workspace, repo)
    with reading(workspace) as index:
        memories = judge(index.memories(Filter(judge.project, served_on=dates.today(), names_code=True)))
    with Code(checkout) as code:
        name, symbol = split_target(target)
        path = locate(code, name, checkout.place_of(repo))
        if not symbol and path not in code.tree.paths and "/" not in name and path not in code.history.paths:
            path, symbol = next(((it, "") for it in code.tree.paths.ending_in(name)), ("", name))
        found = [memory for memory in memories if _is_about(code, memory, path, symbol)]
    return {
        "repo": str(checkout.top),
        "path": path,
        "symbol": symbol,
        "count": len(found),
        "memories": list(map(records.served, found)),
    }


def _is_about(code: Code, memory: Memory, path: str, symbol: str) -> bool:
    word = re.escape(symbol.rpartition(".")[2])
    is_named = not symbol or bool(re.search(rf"(?<!\w){word}(?!\w)", memory.text))
    if memory.anchors and not memory.code_verdict:
        return False  # They are in another repository.
    if symbol and not path and is_named:
        return True
    return any(
        (not path or _overlap(f"/{path}/", f"/{place.path}/"))
        and (_same(symbol, place.symbol) if symbol and place.symbol else is_named)
        for place in _places(code, memory, path)
    )


def _places(code: Code, memory: Memory, path: str) -> list[Anchor]:
    """Its anchors as recorded and as they are now, and the other paths in its text if it may give `path`."""
    places = read_anchors(memory.anchors)
    if places and memory.code_verdict != "fresh":
        for report in check_memories(code, [memory], lambda _, reference: reference.kind == "anchor"):
            places += filter(None, report.renewed.values())
    *folders, name = path.split("/")
    if name not in memory.text and not any(re.search(rf"{re.escape(it)}(?!/?\w)", memory.text) for it in folders):
        return places
    written = [reference for reference in references_in(memory.text) if reference.kind == "path"]
    named = {found for it in written for found in locating.resolve(code, it) or [it.name]}
    return places + [Anchor(found) for found in named - {place.path for place in places}]


def _overlap(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one)


def _same(asked: str, anchored: str) -> bool:
    """A type and its members are about one another."""
    return f".{asked}." in f".{anchored}." or f".{asked}.".startswith(f".{anchored}.")
