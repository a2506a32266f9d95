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
from linkgit.store.index import Index
from linkgit.store.layout import TOMBSTONES, is_committed
from linkgit.store.message import HAND_EDIT, Message, summarise


def commit_hand_edits(index: Index, repo: Repository) -> None:
    committed = git.blobs_in(git.head_tree(repo))
    edited = edited_paths(index, committed)
    edits = Changeset(index.workspace, repo)
    for path in edited:
        with suppress(OSError):  # A file that cannot be read is not a deleted one.
            edits.write(path, edits.read(path))
    copies = _renumber_copies(index, edits, committed)
    names = sorted({name_of(path) or path for path in edited + copies})
    index.refresh(edits.publish(Message(HAND_EDIT, summarise(names), "person via files")))


def edited_paths(index: Index, committed: dict[str, str]) -> list[str]:
    """The files that differ from the last commit. Tombstones rewrite history, so only a forget may write one."""
    on_disk = index.blobs()
    edited = [path for path, blob in on_disk.items() if blob and committed.get(path) != blob]
    edited += committed.keys() - on_disk.keys()
    return [path for path in edited if is_committed(path) and not path.startswith(TOMBSTONES)]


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
