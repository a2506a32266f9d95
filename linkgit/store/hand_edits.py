"""Edits made outside linkgit get a commit of their own, before the operation that noticed them."""

from contextlib import suppress

from pygit2 import Repository

from linkgit.errors import PageError
from linkgit.memory.draft import new_id
from linkgit.memory.model import Memory
from linkgit.memory.names import name_of, slug
from linkgit.memory.page import Page
from linkgit.store import git
from linkgit.store.changeset import Changeset
from linkgit.store.files import blob_id
from linkgit.store.index import Index
from linkgit.store.layout import TOMBSTONES, is_committed
from linkgit.store.message import HAND_EDIT, Message, summarise
from linkgit.store.spelling import Files, as_other


def commit_hand_edits(index: Index, repo: Repository) -> None:
    committed = git.blobs_in(git.head_tree(repo))
    edited = edited_paths(index, committed)
    edits = Changeset(index.workspace, repo)
    for path in edited:
        with suppress(OSError):  # A file that cannot be read is not a deleted one.
            edits.write(path, edits.read(path))
    copies = _separate_twins(index, edits, committed) + _renumber_copies(index, edits, committed)
    names = sorted({name_of(path) or path for path in edited + copies})
    index.refresh(edits.publish(Message(HAND_EDIT, summarise(names), "person via files")))


def edited_paths(index: Index, committed: dict[str, str]) -> list[str]:
    """The files that differ from the last commit. Tombstones rewrite history, so only a forget may write one."""
    on_disk = index.blobs()
    edited = [path for path, blob in on_disk.items() if blob and committed.get(path) != blob]
    edited += committed.keys() - on_disk.keys()
    return [path for path in edited if is_committed(path) and not path.startswith(TOMBSTONES)]


def _separate_twins(index: Index, edits: Changeset, committed: dict[str, str]) -> list[str]:
    """Of files that this disk takes for one, plain git checks out one. The others are not deleted ones."""
    copies = []
    for group in Files(index.workspace.root).twins(committed):
        on_disk = {path: blob_id(edits.read(path)) for path in group}
        _leave_out_of_index(edits.repo, [path for path in group if not on_disk[path]])
        hidden = [path for path in group if committed[path] not in on_disk.values()]
        if hidden == list(group):  # The one on disk has been edited since.
            hidden = [path for path in group if not on_disk[path]]
        for path in hidden:
            data = git.read_blob(edits.repo, committed[path])
            edits.write(as_other(path, data), data)
            copies.append(as_other(path, data))
    return copies


def _leave_out_of_index(repo: Repository, paths: list[str]) -> None:
    """Asked to remove one twin from git's index, libgit2 may take the other."""
    kept = [entry for entry in repo.index if entry.path not in paths]
    repo.index.clear()
    for entry in kept:
        repo.index.add(entry)
    repo.index.write()


def _renumber_copies(index: Index, edits: Changeset, committed: dict[str, str]) -> list[str]:
    """A page copied to start another carries the first one's id. Forgetting either must not erase both."""
    copies = []
    for memory_id in index.shared_ids():
        twins = sorted(index.having("id", memory_id), key=lambda twin: _originality(twin, committed))
        for twin in twins[1:]:
            with suppress(PageError, OSError):
                if data := edits.read(twin.path):
                    edits.write(twin.path, Page.parse(data).with_fields({"id": new_id()}).to_bytes())
                    copies.append(twin.path)
    return copies


def _originality(twin: Memory, committed: dict[str, str]) -> tuple[bool, bool, bool, int]:
    """Sorts first the page that is least likely to be the copy."""
    return twin.path not in committed, twin.edited_since_review, twin.name != slug(twin.title), len(twin.name)
