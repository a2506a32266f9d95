"""The one door for writes: one lock, one operation, one commit."""

import errno
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import pygit2
from pygit2 import Oid, Repository
from pygit2.enums import RepositoryState

from linkgit.errors import LinkError
from linkgit.store import git, packing
from linkgit.store.actor import Actor
from linkgit.store.adopt import adopt, refuse_code_repository
from linkgit.store.changeset import Changeset
from linkgit.store.hand_edits import commit_hand_edits
from linkgit.store.index import Index, open_index
from linkgit.store.layout import is_committed, is_memory
from linkgit.store.lock import locked
from linkgit.store.message import Message
from linkgit.store.recovery import recover
from linkgit.store.workspace import Workspace


class Transaction(Changeset):
    """Read and write files, then commit. Leaving without a commit changes nothing."""

    def __init__(self, repo: Repository, index: Index, actor: Actor) -> None:
        super().__init__(index.workspace, repo)
        self.index = index
        self.actor = actor

    def commit(
        self, operation: str, subject: str, ids: Sequence[str], *, undoes: str = "", merging: Oid | None = None
    ) -> bool:
        """Returns whether anything had changed."""
        paths = self.publish(Message(operation, subject, self.actor.describe(), ids, undoes), merging=merging)
        self.index.refresh(path for path in paths if is_committed(path) or is_memory(path))
        return bool(paths)


@contextmanager
def transaction(workspace: Workspace, actor: Actor, *, create: bool = False) -> Iterator[Transaction]:
    workspace = workspace._replace(watched_stamps=None)  # A write trusts no watcher; it looks at the files.
    if not create:
        workspace.require()
    if not workspace.is_adopted():
        refuse_code_repository(workspace)
    with clear_failures(workspace):
        workspace.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        with locked_repository(workspace) as repo:
            adopt(workspace, repo, actor)
            with open_index(workspace) as index:
                commit_hand_edits(index, repo)
                tx = Transaction(repo, index, actor)
                try:
                    yield tx
                finally:
                    tx.discard()
    packing.pack_in_background(workspace, repo)


@contextmanager
def locked_repository(workspace: Workspace) -> Iterator[Repository]:
    workspace.state.mkdir(exist_ok=True)
    workspace.report("Waiting for another lnk command")
    with locked(workspace.lock):
        workspace.report("")
        recover(workspace)
        repo = git.open_repository(workspace) or git.create_repository(workspace)
        if repo.state() != RepositoryState.NONE or repo.head_is_detached:
            raise LinkError(
                "The workspace is in the middle of a git merge or rebase, or is not on a branch.",
                f"Run `git status` in {workspace.root}, finish or abort what it shows, and retry. "
                "After a `git pull` that conflicted, abort it: `lnk sync` merges without markers.",
            )
        yield repo


@contextmanager
def clear_failures(workspace: Workspace) -> Iterator[None]:
    try:
        yield
    except (OSError, pygit2.GitError, sqlite3.Error) as error:
        raise _write_failure(workspace, error) from error


def _write_failure(workspace: Workspace, error: Exception) -> LinkError:
    is_full = getattr(error, "errno", 0) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) or any(
        sign in str(error).lower() for sign in ("no space left", "disk is full", "quota", "too large")
    )
    if is_full:
        return LinkError(
            f"The disk that holds {workspace.root} is full, so the write did not finish.",
            "Your memories are intact. Free some space and run the command again.",
        )
    return LinkError(f"Could not write to {workspace.root}: {error}.", "Check that you may write there, and retry.")
