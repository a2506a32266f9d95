"""Memories that arrive from elsewhere cannot be refused, so a clash with one from here is raised in the inbox."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from linkgit.memory import dates, policy
from linkgit.memory.model import Memory
from linkgit.memory.overlap import DUPLICATE
from linkgit.ops.pages import OpenPage, open_page
from linkgit.recall.neighbours import overlaps
from linkgit.store.index import Filter
from linkgit.store.message import summarise
from linkgit.store.transaction import Transaction

CLEARED = {"duplicates": None, "contradicts": None}


def raise_clashes(tx: Transaction, arrived: Collection[str], local: Collection[str] | None = None) -> list[str]:
    """Mark each memory that arrived and repeats or contradicts a `local` one (any other, if None). Both hold ids."""
    from_local = local is not None and len(local) < len(arrived)  # A search for each of the fewer.
    searched = [it for key in sorted(local or () if from_local else arrived) for it in tx.index.having("id", key)]
    fellows = _fellow_successors(tx.index.successors() if any(it.supersedes for it in searched) else [])
    marks = {}
    for memory in (it for it in searched if it.status == "active"):
        rivals = [(it, "both replace one memory") for it in fellows.get(memory.id, ()) if it.id != memory.id]
        for other, reason in (*rivals, *overlaps(tx.index, memory)):
            new, old = (other, memory) if from_local else (memory, other)
            if new.id in arrived and (old.id not in arrived if local is None else old.id in local):
                marks[new.path] = {"duplicates" if reason == DUPLICATE else "contradicts": old.name}
    pages = [open_page(tx, path).changed(fields) for path, fields in marks.items()]
    names = [page.memory.name for page in pages]
    tx.commit("raise-clash", summarise(names), [page.memory.id for page in pages])
    return names


def settle_clashes(tx: Transaction, name: str) -> list[OpenPage]:
    """Unmark the memories that clash with one that is being archived."""
    urgent = tx.index.memories(Filter(urgent_on=dates.today()))
    return [open_page(tx, it.path).changed(CLEARED) for it in urgent if name in policy.clashes(it)]


def _fellow_successors(successors: Sequence[Memory]) -> dict[str, list[Memory]]:
    """For each id, the live replacements of the memory that it goes back to. Two clash, whatever their words."""
    before = {it.name: it.supersedes for it in successors}
    lines, fellows = defaultdict[str, list[Memory]](list), {}
    for memory in (it for it in successors if it.status == "active"):
        origin, passed = memory.name, set()
        while origin in before and origin not in passed:
            passed.add(origin)
            origin = before[origin]
        lines[origin].append(memory)
        fellows[memory.id] = lines[origin]
    return fellows
