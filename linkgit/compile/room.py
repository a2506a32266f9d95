"""Fitting memories into as much of a file as its agents read."""

import posixpath
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from linkgit.agents.instructions import CODEX_CHAIN, Limit, limits_of
from linkgit.compile import wording
from linkgit.compile.record import Entry
from linkgit.compile.targets import AGENTS
from linkgit.compile.tree import Problem, Tree, markdown_file, read_text, steps_to


class Room:
    """What is left of a file's limits: the hard ones, and the advice of the agents in use."""

    def __init__(self, path: str, agents: Collection[str], *, kept_for_nested: int = 0) -> None:
        self.limits = [limit for limit in limits_of(path) if limit.is_hard or limit.agent in agents]
        self._left = [limit.most - (kept_for_nested if limit is CODEX_CHAIN else 0) for limit in self.limits]
        self._kept_for_nested = kept_for_nested

    def lacks(self, text: str) -> str:
        """Why the text does not fit, if it does not."""
        for limit, left in zip(self.limits, self._left, strict=True):
            if _size(limit, text) > left:
                nested = ", nested files included" if limit is CODEX_CHAIN and self._kept_for_nested > 0 else ""
                return f"no room within {limit.most:,} {limit.unit} ({limit.agent}{nested})"
        return ""

    def take(self, text: str) -> None:
        self._left = [left - _size(limit, text) for limit, left in zip(self.limits, self._left, strict=True)]


class Fitted(NamedTuple):
    body: str  # Empty if nothing fits.
    held: list[Entry]
    shed: list[tuple[Entry, str]]  # With the reason.


def by_priority(entries: Iterable[Entry]) -> list[Entry]:
    """Notes go first when room runs out and preferences last; of one type, older before newer."""
    rank = {memory_type: -place for place, memory_type in enumerate(wording.HEADINGS)}
    return sorted(entries, key=lambda entry: (rank[entry.memory_type], entry.updated_at, entry.id), reverse=True)


def fit(entries: Iterable[Entry], room: Room, references: Mapping[str, tuple[str, str]]) -> Fitted:
    """List the entries that fit, in order; by their reference, if their id has one. Twins share a line."""
    room.take(wording.block(wording.KEEP + wording.TITLE + wording.KEEP_END))
    sections: dict[str, dict[str, None]] = {}
    held, shed = [], []
    said: set[str] = set()
    for entry in entries:
        # Most of a large workspace is shed, and its bare text shows that without the cost of wording it.
        if entry.id not in references and entry.text not in said and (reason := room.lacks(entry.text)):
            shed.append((entry, reason))
            continue
        title, item = references.get(entry.id) or wording.item(entry)
        if item not in said:
            addition = item if title in sections else wording.heading(title) + item
            if reason := room.lacks(addition):
                shed.append((entry, reason))
                continue
            room.take(addition)
            sections.setdefault(title, {})[item] = None
            said |= {item, entry.text}
        held.append(entry)
    # Oldest first, so that a new memory adds a line at the end of its list.
    order = [*wording.HEADINGS.values(), *sorted(sections)]
    body = wording.listing({title: list(reversed(sections[title])) for title in order if title in sections})
    return Fitted(body if held else "", held, shed)


def nested_bytes(tree: Tree, root_file: str) -> int:
    """The longest chain of AGENTS.md files below the root. Codex cuts them off if the root's takes their room."""
    sizes = {}
    for named in tree.tracked(AGENTS):
        with suppress(Problem):
            if (path := markdown_file(tree, named)) != root_file:
                sizes[posixpath.dirname(named)] = _size(CODEX_CHAIN, read_text(tree, path)[0] or "")
    longest = max((sum(sizes.get(step, 0) for step in steps_to(folder)) for folder in sizes), default=0)
    return longest if longest < CODEX_CHAIN.most else 0  # No room that we leave would make it fit.


def _size(limit: Limit, text: str) -> int:
    """As with Windows' line ends, so that every checkout sheds the same memories and stays within the limit."""
    return limit.size_of(text.replace("\r\n", "\n").replace("\n", "\r\n"))
