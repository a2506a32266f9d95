"""The record under `.link/`: the compiled memories, from which the agents' files are rendered.

It is JSON, which formatters and line ends leave unchanged. Whoever can commit can write it, so it is read as untrusted.
"""

import hashlib
import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, TypeVar

from linkgit.compile.conflicts import sides
from linkgit.compile.tree import Problem, Tree, Unchecked, read_text, resolve
from linkgit.memory.inputs import MAX_TEXT_CHARS
from linkgit.memory.model import TYPES, Memory
from linkgit.memory.names import slug
from linkgit.memory.page import readable
from linkgit.memory.policy import NOT_TEXT
from linkgit.store.project import PROJECT_FILE, RECORD

FORMAT = 1
ENTRIES = f"{RECORD}/memories"
REMOVED = f"{RECORD}/removed"
_MOST_CHARS = 256 * 1024
_RESTORE = "Restore it with git, or delete it; `lnk compile` in its author's workspace writes it again."

Parsed = TypeVar("Parsed")


class Entry(NamedTuple):
    """One memory: what is compiled, and what it takes to tell an older copy from a newer one."""

    id: str
    title: str
    memory_type: str
    text: str
    project: str = ""
    trigger: str = ""
    paths: Sequence[str] = ()  # Globs from the repository's root.
    anchors: Sequence[str] = ()
    expires_at: str = ""
    updated_at: str = ""
    version: str = ""  # Of the page that it was compiled from; see `reconcile`.
    imported_from: str = ""  # Set if that page was a copy of somebody else's.

    def says_the_same(self, other: "Entry") -> bool:
        return (
            self._replace(updated_at=other.updated_at, version=other.version, imported_from=other.imported_from)
            == other
        )

    def as_memory(self) -> Memory:
        shared = {key: value for key, value in self._asdict().items() if key in Memory._fields}
        return Memory(
            **shared,
            name=slug(self.title) or self.id,
            path=entry_path(self.id),
            scope="project",
            visibility="project",
            review_status="reviewed",
            applies_when=", ".join(f"path:*/{glob}" for glob in self.paths),
        )

    def to_text(self) -> str:
        fields = {key: value for key, value in self._asdict().items() if value}
        return _json({**fields, "text": self.text.split("\n"), "digest": self.digest()})

    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self).encode()).hexdigest()[:32]


class Settings(NamedTuple):
    name: str = ""
    targets: Sequence[str] = ()
    detect: bool = True  # Whether agents that the repository gains files for join the targets.

    def to_text(self) -> str:
        return _json({"format": FORMAT, **self._asdict()})


class Record(NamedTuple):
    settings: Settings
    entries: dict[str, Entry]  # By id, as are the next two.
    removed: dict[str, str]  # The version of the page that took the memory out.
    problems: dict[str, Problem]
    conflicted: frozenset[str] = frozenset()  # Files with git's conflict markers, of which one side was read.

    def exists(self) -> bool:
        return bool(self.settings.targets or self.entries or self.problems)

    def settled(self) -> "Record":
        """A copy to work on. If one branch changed a memory and the other removed it, the removal stands."""
        entries = {key: entry for key, entry in self.entries.items() if key not in self.removed}
        return Record(self.settings, entries, dict(self.removed), dict(self.problems))

    def ids(self) -> set[str]:
        return {*self.entries, *self.problems}

    def files(self) -> dict[str, Entry | Settings | str]:
        files: dict[str, Entry | Settings | str] = {entry_path(key): entry for key, entry in self.entries.items()}
        files |= {f"{REMOVED}/{key}": version for key, version in self.removed.items()}
        return files | ({PROJECT_FILE: self.settings} if self.settings.targets else {})


def entry_path(memory_id: str) -> str:
    return f"{ENTRIES}/{memory_id}.json"


def read_record(tree: Tree) -> Record:
    """A bad entry is set aside alone. Files that are not named for an id are none of ours."""
    for path in (PROJECT_FILE, ENTRIES, REMOVED):
        if resolve(tree, path) != path:
            raise Unchecked(path, "It is reached through a link.", "Replace the link with a copy.")
    conflicted: set[str] = set()
    has_settings = tree.exists(PROJECT_FILE)
    settings = _merged(_read(tree, PROJECT_FILE, _parse_settings, conflicted)) if has_settings else Settings()
    record = Record(settings, {}, {}, {})
    for path in [*tree.under(ENTRIES), *tree.under(REMOVED)]:
        if found := re.fullmatch(rf"{ENTRIES}/([0-9a-f]{{16}})\.json", path):
            try:
                versions = _read(tree, path, partial(_parse_entry, found[1]), conflicted)
                record.entries[found[1]] = max(versions, key=lambda entry: (entry.updated_at, entry))
            except Problem as problem:
                record.problems[found[1]] = problem
        elif found := re.fullmatch(rf"{REMOVED}/([0-9a-f]{{16}})", path):
            with suppress(Problem):
                record.removed[found[1]] = max(_read(tree, path, str.strip, conflicted))
    return record._replace(conflicted=frozenset(conflicted))


def last_sound_entries(tree: Tree, record: Record) -> dict[str, Entry]:
    """Each damaged entry as it was before. It keeps its place in the agents' files until it is mended or deleted."""
    found = {}
    for key in record.problems.keys() - record.removed.keys():
        for data in tree.committed(entry_path(key)):
            with suppress(ValueError, TypeError, RecursionError):
                found[key] = _parse_entry(key, readable(data))
                break
    return found


def _read(tree: Tree, path: str, parse: Callable[[str], Parsed], conflicted: set[str]) -> list[Parsed]:
    """What the file holds; if it has a merge conflict, each side that is valid."""
    text = read_text(tree, path)[0] or ""
    if len(text) > _MOST_CHARS:
        raise Problem(path, "It is too large to be a part of the record.", _RESTORE)
    if len(versions := sides(text)) > 1:
        conflicted.add(path)
    valid, fault = [], ""
    for version in versions:
        try:
            valid.append(parse(version))
        except (ValueError, TypeError, RecursionError) as error:
            fault = str(error)
    if not valid:
        raise Problem(path, f"It is not valid: {fault}.", _RESTORE)
    return valid


def _parse_entry(memory_id: str, text: str) -> Entry:
    fields = _fields(text)
    lists = {key: _lines(fields.get(key, [])) for key in ("text", "paths", "anchors")}
    words = {key: _lines([fields.get(key, "")])[0] for key in Entry._fields if key not in lists}
    values: dict[str, Any] = {**words, **lists, "text": "\n".join(lists["text"])}
    entry = Entry(**values)
    if entry.digest() != fields.get("digest"):
        raise ValueError("it was edited by hand, so it is not what was approved")
    if entry.id != memory_id:
        raise ValueError("it is a copy of another entry")
    if entry.memory_type not in TYPES or not 0 < len(entry.text.strip()) <= MAX_TEXT_CHARS:
        raise ValueError("its type is unknown, or its text is empty or too long")
    return entry


def _parse_settings(text: str) -> Settings:
    fields = _fields(text)
    if fields.get("format", FORMAT) != FORMAT:
        raise Unchecked(PROJECT_FILE, "The record is in a newer format than this linkgit reads.", "Upgrade linkgit.")
    return Settings(
        _lines([fields.get("name", "")])[0], _lines(fields.get("targets", [])), bool(fields.get("detect", True))
    )


def _merged(versions: list[Settings]) -> Settings:
    targets = tuple(sorted({key for settings in versions for key in settings.targets}))
    return Settings(versions[0].name, targets, all(settings.detect for settings in versions))


def _fields(text: str) -> dict[str, Any]:
    if not isinstance(fields := json.loads(text), dict):
        raise ValueError("it is not a JSON object")
    return fields


def _lines(value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or re.search(f"\n|{NOT_TEXT}", "".join(value)):
        raise ValueError("a value is not plain text")
    return tuple(value)


def _json(fields: dict[str, Any]) -> str:
    return json.dumps(fields, indent=2, ensure_ascii=False) + "\n"
