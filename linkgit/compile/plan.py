"""What would have to change for a repository's files to agree with a record."""

from contextlib import suppress
from typing import NamedTuple

from linkgit.agents.markers import find_blocks, split_lines
from linkgit.compile.record import Record, entry_path, read_record
from linkgit.compile.render import Rendering
from linkgit.compile.targets import AGENTS
from linkgit.compile.tree import Problem, Tree, Unchecked, read_text, resolve


class Change(NamedTuple):
    path: str
    old: str | None  # None for a file that is not there.
    new: str | None
    encoding: str

    @property
    def action(self) -> str:
        return "create" if self.old is None else "remove" if self.new is None else "update"


class Plan(NamedTuple):
    changes: list[Change]  # The record's come first: from it, a compile that was killed can be finished.
    problems: list[Problem]
    rendering: Rendering | None = None


def drift(tree: Tree) -> Plan:
    """Check the agents' files against the record alone. In step, there are neither changes nor problems."""
    try:
        record = read_record(tree)
    except Problem as problem:
        return Plan([], [problem])
    return plan(tree, record, record.settled())


def plan(tree: Tree, found: Record, wanted: Record) -> Plan:
    """`found` is the record as it was read. New entries that fit in no file are left out of the record too."""
    if not found.exists() and not wanted.entries:
        return Plan([], _unrecorded(tree))
    rendering = Rendering(tree, wanted)
    if unplaced := wanted.entries.keys() - found.entries.keys() - rendering.placed():
        wanted = wanted._replace(entries={key: it for key, it in wanted.entries.items() if key not in unplaced})
        first, rendering = rendering, Rendering(tree, wanted)
        rendering.shed += [shed for shed in first.shed if shed.id in unplaced]
        rendering.problems |= first.problems
        if not found.exists() and not wanted.entries:
            rendering.outputs.clear()
            wanted = found
    texts = _record_files(found, wanted) | {path: output.text for path, output in rendering.outputs.items()}
    changes, problems = [], [*wanted.problems.values(), *rendering.problems.values()]
    for path, new in texts.items():
        try:
            old, encoding = read_text(tree, path)
        except Problem as problem:
            problems.append(problem)
            continue
        if old != new:
            changes.append(Change(path, old, new, encoding))
    return Plan(changes, problems, rendering)


def _record_files(found: Record, wanted: Record) -> dict[str, str | None]:
    """Those that differ in what they say. How a formatter laid one out is no reason to write it."""
    old, new = found.files(), wanted.files()
    mended = map(entry_path, found.problems.keys() - wanted.problems.keys())
    texts: dict[str, str | None] = dict.fromkeys([*mended, *old.keys() - new.keys()])
    for path, content in new.items():
        if content != old.get(path) or path in found.conflicted:
            texts[path] = content + "\n" if isinstance(content, str) else content.to_text()
    return dict(sorted(texts.items()))


def _unrecorded(tree: Tree) -> list[Problem]:
    """A block with no record behind it, as Link leaves it. It stays until there is something to put in its place."""
    with suppress(Problem):
        if any(find_blocks(split_lines(read_text(tree, resolve(tree, AGENTS))[0] or ""))):
            cause = "It holds compiled memories, but there is no record to check them against."
            hint = "Run `lnk compile` in the workspace that has them and commit `.link/`, or delete the block."
            return [Unchecked(AGENTS, cause, hint)]
    return []
