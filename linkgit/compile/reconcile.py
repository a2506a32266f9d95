"""Bringing a repository's record up to date with one workspace, and with that workspace only.

An entry names the version of the page that it came from, and so does the note left when one is removed. A workspace
whose history lacks that version is behind, or is somebody else's, so it leaves the entry alone, unless it is the
author's and its text was changed later.
"""

import hashlib

from linkgit.compile import ledger
from linkgit.compile.record import REMOVED, Entry, Record, entry_path
from linkgit.memory.model import Memory
from linkgit.memory.policy import EDITED, UNREADABLE
from linkgit.store.tombstones import Tombstone
from linkgit.store.workspace import Workspace

IMPORTED = "repo"  # The `imported_from` of a page that was taken from a record.
_FORGOTTEN = "forgotten"  # In place of a version, so that no copy can bring the memory back.


class Reconciled:
    def __init__(self, record: Record, workspace: Workspace) -> None:
        self.record = record.settled()
        self.excluded: list[tuple[str, str]] = []  # Names, each with the reason.
        self.kept: list[tuple[str, str]] = []  # The repository keeps a text other than this workspace's.
        self._workspace = workspace

    def take(self, memory: Memory, paths: tuple[str, ...], objection: str) -> None:
        """Add, update or remove the entry for one of the workspace's pages. With an objection it should have none."""
        recorded = self.record.entries.get(memory.id)
        if memory.imported_from == IMPORTED:
            if recorded is None:
                self.excluded.append((memory.name, "imported from a repository, and its author's to compile"))
            return
        wanted = None if objection else _entry(memory, paths)
        waits = objection in (EDITED, UNREADABLE)
        if recorded and waits:
            self.kept.append((memory.name, f"{objection}; the text that was approved stays"))
        elif recorded:
            if wanted is None or not wanted.says_the_same(recorded):
                self._replace(memory, recorded, wanted, objection)
        elif wanted:
            self._add(memory, wanted)
        else:
            self.excluded.append((memory.name, objection))
            if memory.id in self.record.problems and not waits and not memory.imported_from:
                self._remove(memory.id, version_of(memory))

    def drop_absent(self, ids: set[str]) -> None:
        """Of the entries that have no page here, remove those that this workspace forgot or deleted."""
        forgotten = ids & self._workspace.forgotten_ids()
        compiled_here = {key for known in ledger.compiled_into(self._workspace).values() for key in known} & ids
        for key in forgotten:
            entry = self.record.entries.get(key)
            if not Tombstone.of(self._workspace, key).imported:
                self._remove(key, _FORGOTTEN)
            elif key in compiled_here and entry and entry.imported_from:
                self._remove(key, "")
        if maybe_deleted := compiled_here - forgotten:
            from linkgit.store import git, history

            # Only a commit counts, such as an undo: a folder that is merely empty deletes nothing.
            for memory in history.deleted_memories(git.open_repository(self._workspace)):
                entry = self.record.entries.get(memory.id) if memory.id in maybe_deleted else None
                if entry and entry.imported_from == memory.imported_from and entry.updated_at <= _changed_at(memory):
                    self._remove(memory.id, "")

    def _add(self, memory: Memory, entry: Entry) -> None:
        removal = self.record.removed.get(memory.id)
        if removal is not None and (removal == _FORGOTTEN or not self._has_seen(memory, removal)):
            way_out = f"`{self._workspace.command('sync')}`, or delete {REMOVED}/{memory.id}"
            self.excluded.append((memory.name, f"a newer copy took it out of this repository; run {way_out}"))
        else:
            self.record.entries[memory.id] = entry
            self.record.removed.pop(memory.id, None)
            self.record.problems.pop(memory.id, None)

    def _replace(self, memory: Memory, recorded: Entry, wanted: Entry | None, objection: str) -> None:
        changed_at = _changed_at(memory)
        # The author's own page outranks an entry that a teammate compiled from a copy.
        is_newer = not memory.imported_from and (bool(recorded.imported_from) or changed_at > recorded.updated_at)
        if not is_newer and not self._has_seen(memory, recorded.version, is_older=changed_at < recorded.updated_at):
            if not memory.imported_from:
                way_out = f"`{self._workspace.command('sync')}`, or delete {entry_path(memory.id)}"
                self.kept.append(
                    (memory.name, f"the repository has a version that this workspace lacks; run {way_out}")
                )
        elif wanted:
            self.record.entries[memory.id] = wanted
        else:
            self.excluded.append((memory.name, objection))
            self._remove(memory.id, "" if memory.imported_from else version_of(memory))

    def _remove(self, memory_id: str, version: str) -> None:
        self.record.entries.pop(memory_id, None)
        self.record.problems.pop(memory_id, None)
        if version:
            self.record.removed[memory_id] = version

    def _has_seen(self, memory: Memory, version: str, *, is_older: bool = False) -> bool:
        if version == version_of(memory):
            return True
        if not self._workspace.is_adopted():  # Link's workspace has no history to ask.
            return not is_older and not memory.imported_from
        from linkgit.store import git, history

        past = history.versions(git.open_repository(self._workspace), memory)
        return any(version_of(it.memory()) == version for it in past)


def version_of(memory: Memory) -> str:
    """Changes with all that decides whether and how a page is compiled, and gives none of it away."""
    state = (memory.digest, memory.status, memory.reviewed_at, memory.archived_at, memory.restored_at)
    return hashlib.sha256(" ".join((*state, memory.imported_from, *memory.disputed)).encode()).hexdigest()[:12]


def _changed_at(memory: Memory) -> str:
    return memory.updated_at or memory.date_captured


def _entry(memory: Memory, paths: tuple[str, ...]) -> Entry:
    return Entry(
        *(memory.id, memory.title, memory.memory_type, memory.text, memory.project),
        trigger=memory.trigger if memory.memory_type == "procedure" else "",
        paths=paths,
        anchors=tuple(memory.anchors),
        expires_at=memory.expires_at,
        updated_at=_changed_at(memory),
        version=version_of(memory),
        imported_from=memory.imported_from,
    )
