"""Erasing a memory from every file and git object. A journal lets the next command finish if this is killed."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from pygit2 import Oid, Repository

from linkgit.memory.model import Memory
from linkgit.store import database, git, packing
from linkgit.store.files import patiently, read_file, remove, replace_file
from linkgit.store.layout import BACKUPS, rules_path, tombstone_path
from linkgit.store.message import summarise
from linkgit.store.rewrite import Rewrite, commits_from, roots
from linkgit.store.scrub import Scrubber
from linkgit.store.traces import File, Traces, find_traces
from linkgit.store.workspace import Workspace

if TYPE_CHECKING:
    from linkgit.store.transaction import Transaction

_JOURNAL = "erase.journal"
_PURGE_DUE = "purge-due"
_GIT_LEFTOVERS = ("ORIG_HEAD", "FETCH_HEAD", "AUTO_MERGE", "COMMIT_EDITMSG", "MERGE_MSG", "TAG_EDITMSG", "rr-cache")


def begin_erasing(workspace: Workspace, ids: Iterable[str]) -> None:
    """Call before committing the tombstones, and `finish_erasing` after."""
    replace_file(workspace.state / _JOURNAL, " ".join(ids).encode(), scratch=workspace.state)


def erase(tx: "Transaction", tombstones: Mapping[str, bytes], *, purging: bool = True) -> dict[str, str]:
    """Commit the tombstones, given by id, and erase their memories. Returns what `finish_erasing` does."""
    for memory_id, tombstone in tombstones.items():
        tx.write(tombstone_path(memory_id), tombstone)
        tx.write(rules_path(memory_id), None)
        for memory in tx.index.having("id", memory_id):
            tx.write(memory.path, None)
    begin_erasing(tx.workspace, tombstones)
    tx.commit("forget", summarise(list(tombstones)), list(tombstones))
    with tx.index.closed():
        return finish_erasing(tx.workspace, tx.repo, purging=purging)


def finish_erasing(
    workspace: Workspace, repo: Repository, *, purging: bool = True, known: Sequence[Memory] = ()
) -> dict[str, str]:
    """Returns the files that still hold the text or link to the name, each with the reason.

    `known` are versions of the memories that history may not have.
    """
    journal, head = workspace.state / _JOURNAL, git.head_tree(repo)
    ids = {it for it in journal.read_text(encoding="ascii").split() if git.blob_at(head, tombstone_path(it))}
    unreached: dict[str, str] = {}
    is_done = not ids
    while not is_done:  # Again, if plain git has committed meanwhile.
        holding, rewrite = _erase(workspace, repo, ids, known)
        unreached |= holding
        is_done = rewrite is None or _switch_to(workspace, repo, rewrite, purging=purging)
    if purging and purge_is_due(workspace):
        purge(workspace, repo)
    journal.unlink()
    return unreached


def purge_is_due(workspace: Workspace) -> bool:
    return (workspace.state / _PURGE_DUE).exists()


def purge(workspace: Workspace, repo: Repository) -> None:
    """Delete the objects that a rewrite left behind."""
    _purge(workspace, repo, roots(repo), once=lambda: True)


def _purge(workspace: Workspace, repo: Repository, kept: set[Oid], *, once: Callable[[], bool]) -> bool:
    for name in _GIT_LEFTOVERS:
        remove(Path(repo.path, name))
    if is_done := packing.keep_only(workspace, repo, kept, once=once):
        (workspace.state / _PURGE_DUE).unlink(missing_ok=True)
    return is_done


def _switch_to(workspace: Workspace, repo: Repository, rewrite: Rewrite, *, purging: bool) -> bool:
    """Move the refs once the new commits are safely packed. False if some ref still leads to the old ones."""

    def switch() -> bool:
        rewrite.move_refs(workspace.state)
        return rewrite.covers_every_ref()

    if purging:
        return _purge(workspace, repo, rewrite.new_roots(), once=switch)
    packing.pack_loose(workspace, repo)
    return switch()


def _erase(
    workspace: Workspace, repo: Repository, ids: set[str], known: Sequence[Memory]
) -> tuple[dict[str, str], Rewrite | None]:
    """History is what knows the words to erase, so it goes last: until its refs move, every step can be repeated."""
    commits = commits_from(repo, roots(repo))
    traces = find_traces(repo, workspace.counting("Searching history", commits), ids)
    if not traces.versions and not known:
        return {}, None
    (workspace.state / _PURGE_DUE).touch()
    scrubber = Scrubber([*traces.versions.values(), *known])
    unreached = _scrub_files(workspace, scrubber)
    with database.spared(workspace):
        _remove_caches(workspace)

    with git.unflushed():
        edits, in_history = _edits(repo, traces, scrubber)
        rewrite = Rewrite(repo, edits, scrubber.message)
        for commit in workspace.counting("Rewriting history", commits):
            rewrite.add(commit)
    return dict.fromkeys(in_history, "held the text in an earlier version") | unreached, rewrite


def _edits(repo: Repository, traces: Traces, scrubber: Scrubber) -> tuple[dict[File, str | None], set[str]]:
    """What each file in history becomes, and the paths that hold the text all the same."""
    edits: dict[File, str | None] = dict.fromkeys(traces.versions)
    rules = {rules_path(memory.id) for memory in traces.versions.values()}
    still_holding = set()
    for file in traces.others:
        data = git.read_blob(repo, file.blob)
        clean = None if file.path in rules else scrubber.file(file.path, data)
        if clean != data:
            edits[file] = None if clean is None else str(repo.create_blob(clean))
        if clean and scrubber.holds_text(clean):
            still_holding.add(file.path)
    return edits, still_holding


def _scrub_files(workspace: Workspace, scrubber: Scrubber) -> dict[str, str]:
    unreached = {}
    for path in workspace.counting("Searching files", _files(workspace)):
        file = workspace.root / path
        if path.startswith(BACKUPS):
            unreached[path] = "is a backup, and may hold the text"
            continue
        try:
            data = read_file(file) or b""
        except OSError as error:
            unreached[path] = f"was not checked: {error.strerror}"
            continue
        clean = scrubber.file(path, data)
        if clean is None:
            file.unlink()
            continue
        if clean != data:
            replace_file(file, clean, scratch=workspace.state)
        if scrubber.holds_text(scrubber.without_links(clean)):
            unreached[path] = "holds the text too"
        elif scrubber.links_to_name(clean):
            unreached[path] = "links to the name"
    return unreached


def _files(workspace: Workspace) -> list[str]:
    found = []
    wiki = workspace.root / "wiki"
    for folder, inner, names in chain(os.walk(workspace.root), os.walk(wiki) if wiki.is_symlink() else ()):
        inner[:] = [name for name in inner if name not in (".git", workspace.state.name, workspace.cache.name)]
        place = "".join(f"{part}/" for part in Path(folder).relative_to(workspace.root).parts)
        links = [name for name in inner if place and Path(folder, name).is_symlink()]  # Reported as not checked.
        found += [place + name for name in names + links]
    return sorted(found)


def _remove_caches(workspace: Workspace) -> None:
    aside = workspace.cache.with_name(f"{workspace.cache.name}.old")  # A reader may be creating files in it.
    remove(aside)
    with suppress(FileNotFoundError):
        patiently(lambda: workspace.cache.rename(aside))
    remove(aside)
