"""Finishing or undoing the work of a process that was killed."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pygit2

from linkgit.errors import LinkError
from linkgit.store import git
from linkgit.store.lock import locked
from linkgit.store.publish import JOURNAL, settle
from linkgit.store.workspace import Workspace

_GIT_JOURNAL = "git.journal"


def recover(workspace: Workspace) -> None:
    """The caller holds the write lock."""
    journals = {path.name for path in workspace.state.glob("*.journal")}
    if not journals or (repo := git.open_repository(workspace)) is None:
        return
    _remove_dead_locks(Path(repo.path), "*.lock", "refs/**/*.lock")
    (workspace.state / _GIT_JOURNAL).unlink(missing_ok=True)
    try:
        if JOURNAL in journals:
            changes = [git.Change(*change) for change in json.loads((workspace.state / JOURNAL).read_bytes())]
            settle(workspace, repo, changes)
        if journals - {JOURNAL, _GIT_JOURNAL}:
            from linkgit.store.erase import finish_erasing

            finish_erasing(workspace, repo)
    except pygit2.GitError as error:
        raise LinkError(f"An interrupted write could not be finished: {error}.", "Fix that and retry.") from None


@contextmanager
def holding_git_locks(workspace: Workspace) -> Iterator[None]:
    """Around steps that take git's lock files outside a commit, so that those of a killed process are removed."""
    (workspace.state / _GIT_JOURNAL).touch()
    yield
    (workspace.state / _GIT_JOURNAL).unlink()


@contextmanager
def excluding_sync(workspace: Workspace) -> Iterator[None]:
    """Fetching and pushing happen outside the write lock, so whatever deletes objects takes this lock first."""
    with ExitStack() as stack:
        if os.access(workspace.state, os.W_OK):
            stack.enter_context(locked(workspace.state / "sync-lock"))
        yield


@contextmanager
def syncing(workspace: Workspace, repo: pygit2.Repository) -> Iterator[None]:
    workspace.state.mkdir(exist_ok=True)
    with excluding_sync(workspace):
        if any(workspace.state.glob("*.journal")):
            with locked(workspace.lock):
                recover(workspace)
        running = Path(repo.path, "linkgit-syncing")
        if running.exists():
            refs = "refs/**/*.lock" if repo.is_bare else "refs/[!h]*/**/*.lock"  # Branches belong to writers.
            _remove_dead_locks(Path(repo.path), "config.lock", "packed-refs.lock", refs)
        running.touch()
        yield
        running.unlink()


def _remove_dead_locks(git_dir: Path, *patterns: str) -> None:
    """The killed process may have held git's lock files. One that a running git holds goes away by itself."""
    locks = [lock for pattern in patterns for lock in git_dir.glob(pattern)]
    if locks:
        time.sleep(0.1)
    for lock in locks:
        lock.unlink(missing_ok=True)
