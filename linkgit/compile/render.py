"""From the record to the text of every agent's file. It depends on nothing but the repository's files."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from linkgit.agents.instructions import FIRST_FOUND, Limit
from linkgit.agents.markers import is_owned
from linkgit.compile import wording
from linkgit.compile.conflicts import sides
from linkgit.compile.record import Entry, Record, last_sound_entries
from linkgit.compile.room import Room, by_priority, fit, nested_bytes
from linkgit.compile.shared_file import SharedFile
from linkgit.compile.targets import AGENTS, TARGETS, Target
from linkgit.compile.tree import Problem, Tree, markdown_file, read_text, resolve

_GEMINI_SETTINGS = ".gemini/settings.json"


class Output(NamedTuple):
    """A file as it should be."""

    target: str
    text: str | None  # None if it should not be there.
    generated: str = ""  # Our part of it.
    ids: Sequence[str] = ()  # The memories whose text it holds.
    limits: Sequence[Limit] = ()


class Shed(NamedTuple):
    id: str
    target: str
    reason: str


class Rendering:
    """`outputs` are by real path, so a file that several targets reach through links is written once."""

    def __init__(self, tree: Tree, record: Record) -> None:
        self.outputs: dict[str, Output] = {}
        self.shed: list[Shed] = []
        self.problems: dict[str, Problem] = {}
        self._tree = tree
        self._detect = record.settings.detect
        self._targets = [it for it in TARGETS.values() if it.key in record.settings.targets or it.kind == "block"]
        self._agents = {target.agent for target in self._targets}

        self.entries = last_sound_entries(tree, record) | record.entries
        entries = by_priority(self.entries.values())
        references = self._own_files(entries)
        with self._noting_problems():
            overflow = self._block(entries, references)
            self._overflow([entry for entry in overflow if entry.id not in references])
            self._bridges()
        self._leftovers()

    def placed(self) -> set[str]:
        return {memory_id for output in self.outputs.values() for memory_id in output.ids}

    def _own_files(self, entries: list[Entry]) -> dict[str, tuple[str, str]]:
        """Write the rules and skills. Returns, by id, the line that stands for each in AGENTS.md."""
        twins: dict[tuple[str, ...], list[Entry]] = {}
        kinds = {target.kind for target in self._targets}
        for entry in entries:
            kind = "skill" if entry.memory_type == "procedure" else "rule"
            if kind in kinds and (kind == "skill" or wording.globs_of(entry)):
                twins.setdefault((kind, entry.text, entry.expires_at, *wording.globs_of(entry)), []).append(entry)
        references: dict[str, tuple[str, str]] = {}
        names: set[str] = set()
        for key, group in sorted(twins.items(), key=lambda it: it[1][0].id):
            names.add(name := wording.name_of(group[0], names))
            homes: list[Target] = []
            for target in self._of_kind(key[0]):
                with self._noting_problems():
                    homes += [target] if self._own_file(target, group, name, homes) else []
            references |= {entry.id: wording.reference(group[0], homes[0], name) for entry in group if homes}
        return references

    def _own_file(self, target: Target, twins: list[Entry], name: str, homes: list[Target]) -> bool:
        other = next((home.path(name) for home in homes if home.key == target.defers_to), "")
        body = f"Follow `{other}`, unless it is loaded." if other else wording.claim(twins[0])
        text = wording.owned_file(wording.frontmatter(target, twins[0], name), body + "\n")
        room = Room(target.path(name), self._agents)
        if reason := room.lacks(text):
            self.shed += [Shed(entry.id, target.key, reason) for entry in twins]
        else:
            self._put_owned(target.path(name), Output(target.key, text, text, [it.id for it in twins], room.limits))
        return not reason

    def _block(self, entries: list[Entry], references: dict[str, tuple[str, str]]) -> list[Entry]:
        """Write AGENTS.md. Returns the entries that did not fit."""
        path, file = self._shared(AGENTS)
        room = Room(AGENTS, self._agents, kept_for_nested=nested_bytes(self._tree, path) if entries else 0)
        room.take(file.own_text)
        body, held, shed = fit(entries, room, references)
        self.shed += [Shed(entry.id, "agents-md", reason) for entry, reason in shed]
        ids = [entry.id for entry in held if entry.id not in references]
        self._put_block(path, file, Output("agents-md", None, body and wording.block(body), ids, room.limits))
        return [entry for entry, _ in shed]

    def _overflow(self, entries: list[Entry]) -> None:
        for target in self._of_kind("overflow"):
            room = Room(target.paths[0], self._agents)
            body, held, shed = fit(entries, room, {})
            self.shed += [Shed(entry.id, target.key, reason) for entry, reason in shed]
            text = wording.owned_file(target.template, body)
            if ids := [entry.id for entry in held]:
                with self._noting_problems():
                    self._put_owned(target.paths[0], Output(target.key, text, text, ids, room.limits))

    def _bridges(self) -> None:
        has_memories = any(output.generated for output in self.outputs.values() if output.target == "agents-md")
        for target in (target for target in TARGETS.values() if target.kind == "bridge"):
            with self._noting_problems() if target in self._targets else suppress(Problem):
                self._bridge(target, is_wanted=has_memories and target in self._targets)

    def _bridge(self, target: Target, *, is_wanted: bool) -> None:
        """Lead the agent to AGENTS.md from one of its files at most, and take our block out of the others."""
        places = list(filter(self._tree.exists, target.paths))
        if not places and self._may_create(target):
            places = [target.paths[0]]
        files = [self._shared(place) for place in places]
        is_wanted = is_wanted and not any(self._has_agents_md(target, *file) for file in files)
        for place, (path, file) in zip(places, files, strict=True):
            line = target.template.format(to_root="../" * place.count("/"))
            block = wording.block(line + "\n") if is_wanted and place == places[0] else ""
            if path not in self.outputs:
                self._put_block(path, file, Output(target.key, None, block))

    def _may_create(self, target: Target) -> bool:
        """Never a file that some agent would load in place of AGENTS.md, unless it imports that."""
        hides = any(target.paths[0] in group for groups in FIRST_FOUND.values() for group in groups)
        is_asked_for = not self._detect or any(map(self._tree.exists, target.signs))
        return is_asked_for and (not hides or target.template.startswith("@"))

    def _has_agents_md(self, target: Target, path: str, file: SharedFile) -> bool:
        """Whether the agent gets it without our help: by a link, an import, or Gemini CLI's setting."""
        prose = re.sub(r"(?s)(`+).*?\1|<!--.*?-->", "", file.own_text)
        if path in self.outputs or re.search(r"(?<!\S)@(?:\.\.?/)?AGENTS\.md\b", prose):
            return True
        if target.key != "gemini-md" or _GEMINI_SETTINGS not in self._tree.tracked("settings.json"):
            return False
        settings = read_text(self._tree, resolve(self._tree, _GEMINI_SETTINGS))[0] or ""
        return bool(re.search(r'"(?:contextF|f)ileName"\s*:\s*(?:\[[^\]]*)?"AGENTS\.md"', settings))

    def _leftovers(self) -> None:
        """Remove the files with our mark that nothing is compiled into any more."""
        for target in (target for target in TARGETS.values() if target.kind not in ("block", "bridge")):
            with suppress(Problem):
                folder = resolve(self._tree, target.folder)
                pattern = re.escape(folder + target.path("*").removeprefix(target.folder)).replace(r"\*", "[^/]+")
                for path in self._tree.under(folder):
                    with suppress(Problem):
                        is_idle = path not in self.outputs and re.fullmatch(pattern, path)
                        if is_idle and _is_ours(read_text(self._tree, path)[0] or ""):
                            self.outputs[path] = Output(target.key, None)

    def _shared(self, named: str) -> tuple[str, SharedFile]:
        if (found := self._tree.spellings(named)) and named not in found:
            cause = f"Agents look for {named}, and only some systems take this for it."
            raise Problem(found[0], cause, f"Run: git mv {found[0]} {named}")
        path = markdown_file(self._tree, named)
        return path, SharedFile.parse(path, read_text(self._tree, path)[0] or "")

    def _put_block(self, path: str, file: SharedFile, output: Output) -> None:
        if output.generated or file.block:
            text = file.with_block(output.generated)
            # An emptied file goes, unless that could leave a link dangling.
            shared = (it for target in TARGETS.values() if target.kind in ("block", "bridge") for it in target.paths)
            is_linked_to = any(map(self._tree.link, shared))
            self.outputs[path] = output._replace(text=text if text or is_linked_to else None)
        elif output.target == "agents-md":  # Claimed even so, in case another target is a link to it.
            self.outputs[path] = output._replace(text=read_text(self._tree, path)[0])

    def _put_owned(self, named: str, output: Output) -> None:
        path = markdown_file(self._tree, named)
        old = read_text(self._tree, path)[0]
        if old is not None and not _is_ours(old):
            raise Problem(path, "It lacks our mark, so it is not overwritten.", "Rename or delete it, then compile.")
        if old and wording.reads_the_same(old, output.generated):
            output = output._replace(text=old)
        self.outputs.setdefault(path, output)

    def _of_kind(self, kind: str) -> list[Target]:
        return [target for target in self._targets if target.kind == kind]

    @contextmanager
    def _noting_problems(self) -> Iterator[None]:
        try:
            yield
        except Problem as problem:
            self.problems[problem.path] = problem


def _is_ours(text: str) -> bool:
    return all(map(is_owned, sides(text)))
