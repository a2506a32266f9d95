"""Notes that one side moved and the other changed. Having no id, they are paired by their lines, as git would."""

from collections.abc import Mapping
from functools import cache

from pygit2 import Repository

from linkgit.memory.note_reading import open_note
from linkgit.store import git
from linkgit.store.git import Change
from linkgit.store.layout import MARKDOWN, is_in_graph, is_memory

_LEAST_SHARED = 0.5


def moves(repo: Repository, side: Mapping[str, Change], opposite: Mapping[str, Change]) -> dict[str, str]:
    """The new path on `side` of each note that it moved and that `opposite` has touched."""

    @cache
    def lines(blob: str) -> frozenset[str]:
        """Without headings: a rename changes the first, and notes made from one template share the rest."""
        found = map(str.strip, open_note(git.read_blob(repo, blob))[0].body.splitlines())
        return frozenset(line for line in found if any(map(str.isalnum, line)) and not line.startswith("#"))

    def shared(old: str, new: str) -> float:
        return len(lines(old) & lines(new)) / max(1, len(lines(old)), len(lines(new)))

    notes = [it for it in side.values() if _is_note(it.path)]
    added = {it.path: it.after for it in notes if it.after and not it.before}
    gone = {it.path: it.before for it in notes if it.before and not it.after and it.path in opposite}
    pairs = sorted((-shared(gone[old], added[new]), old, new) for old in gone for new in added)
    found: dict[str, str] = {}
    for likeness, old, new in pairs:
        if -likeness >= _LEAST_SHARED and old not in found and new not in found.values():
            found[old] = new
    return found


def _is_note(path: str) -> bool:
    return is_in_graph(path) and path.lower().endswith(MARKDOWN) and not is_memory(path)
