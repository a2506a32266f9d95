"""Finishing or undoing the work of a process that was killed. The caller holds the write lock."""

import json
import time
from pathlib import Path

import pygit2

from linkgit.errors import LinkError
from linkgit.store import git
from linkgit.store.publish import JOURNAL, settle
from linkgit.store.workspace import Workspace


def recover(workspace: Workspace) -> None:
    journals = {path.name for path in workspace.state.glob("*.journal")}
    if not journals or (repo := git.open_repository(workspace)) is None:
        return
    _remove_dead_locks(Path(repo.path))
    try:
        if JOURNAL in journals:
            changes = [git.Change(*change) for change in json.loads((workspace.state / JOURNAL).read_bytes())]
            settle(workspace, repo, changes, staged=False)
        if journals - {JOURNAL}:
            from linkgit.store.erase import finish_erasing

            finish_erasing(workspace, repo)
    except pygit2.GitError as error:
        raise LinkError(f"An interrupted write could not be finished: {error}.", "Fix that and retry.") from None


def _remove_dead_locks(git_dir: Path) -> None:
    """The killed process may have held git's lock files. One that a running git holds goes away by itself."""
    locks = [*git_dir.glob("*.lock"), *(git_dir / "refs").rglob("*.lock")]
    if locks:
        time.sleep(0.1)
    for lock in locks:
        lock.unlink(missing_ok=True)
