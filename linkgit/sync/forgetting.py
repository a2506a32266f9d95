"""Forget travels: tombstones from either side are applied to both histories before they are merged."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from pygit2 import Commit, Oid, Repository, Tree

from linkgit.memory import dates
from linkgit.memory.claim import sentences_of, title_of
from linkgit.memory.draft import new_id
from linkgit.memory.model import Memory
from linkgit.memory.names import name_of
from linkgit.memory.page import Page
from linkgit.memory.reading import id_of
from linkgit.store import git
from linkgit.store.erase import erase
from linkgit.store.history import commits_between, versions
from linkgit.store.layout import LOCAL_INBOX, TOMBSTONES, is_memory
from linkgit.store.tombstones import Tombstone
from linkgit.store.transaction import Transaction
from linkgit.sync.remote import Remote


class Forgotten(NamedTuple):
    ids: list[str]  # Of the pages that were erased from this machine.
    kept_edits: list[str]  # The names under which unsynced edits to them were kept.
    unreached: list[tuple[str, str]]  # Files that may still hold their text, with the reason.


def tombstones(tree: Tree | None) -> dict[str, str]:
    """The blob of each forgotten id's tombstone."""
    found = git.blobs_in(git.subtree(tree, TOMBSTONES)).items()
    return {name_of(name): blob for name, blob in found if re.fullmatch(r"[0-9a-f]{16}\.json", name)}


def apply_tombstones(tx: Transaction, remote: Remote, synced: Commit | None) -> Forgotten:
    """Rewrites our history and our copy of theirs, leaving the old objects for `erase.purge`."""
    repo = tx.repo
    ours, theirs = repo.head.peel(Commit), remote.tip()
    known = tombstones(theirs.tree if theirs else None) | tombstones(ours.tree)
    due = _mentioned(repo, commits_between(repo, [ours, theirs], [synced]), known) if known else set()
    if not due:
        return Forgotten([], [], [])
    erased, kept = [], []
    unsynced = {commit.id for commit in commits_between(repo, [ours], [synced, *remote.earlier_tips()])}
    found = {memory_id: git.read_blob(repo, known[memory_id]) for memory_id in sorted(due)}
    for memory_id, tombstone in found.items():
        for memory in tx.index.having("id", memory_id):
            erased.append(memory_id)
            kept += _keep_unsynced_edit(tx, memory, unsynced, tombstone)
    unreached = erase(tx, found, purging=False)
    for name in kept:  # Kept on purpose, and reported as such.
        unreached.pop(f"{LOCAL_INBOX}{name}.md", None)
    return Forgotten(erased, kept, sorted(unreached.items()) if erased else [])


def _mentioned(repo: Repository, commits: Iterable[Commit], forgotten: dict[str, str]) -> set[str]:
    """The forgotten ids whose tombstone or page these commits bring. All earlier history was cleaned already."""
    found = set()
    for commit in commits:
        for path, _, after in git.changes(git.parent_tree(commit), commit.tree):
            if after and path.startswith(TOMBSTONES):
                found.add(name_of(path))
            elif after and is_memory(path):
                found.add(id_of(path, git.read_blob(repo, after)))
    return found & forgotten.keys()


def _keep_unsynced_edit(tx: Transaction, memory: Memory, unsynced: set[Oid], tombstone: bytes) -> list[str]:
    """The person who forgot the page never saw these sentences, so they go to this machine's inbox, outside git."""
    history = list(versions(tx.repo, memory))
    if not history:
        return []
    seen = [version for version in history if version.event.commit.id not in unsynced]
    if not seen and history[-1].event.timestamp <= Tombstone.parse(tombstone).forgotten_at:
        seen = history[-1:]  # It reached the other machine some other way, such as a copied folder.
    old = {sentence for version in seen for sentence in sentences_of(version.memory().text)}
    current = history[0].memory().text
    if not (text := "\n".join(sentence for sentence in sentences_of(current) if sentence not in old)):
        return []
    fields = {key: getattr(memory, key) for key in ("memory_type", "scope", "project", "project_marks")}
    fields |= {"id": new_id(), "title": title_of(text), "date_captured": dates.now(), "imported_from": "forgotten"}
    name = f"edit-{memory.id[:8]}"
    page = Page().with_fields({key: value for key, value in fields.items() if value}).with_body(text)
    tx.write(f"{LOCAL_INBOX}{name}.md", page.to_bytes())
    return [name]
