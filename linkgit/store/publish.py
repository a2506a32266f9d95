"""Making a commit real: objects, git's index, the branch, then the files, in an order that survives a kill.

The branch moving is the one moment at which a write happens. All that needs disk space comes before it. A journal
lists the paths involved, and `settle` brings them into agreement with HEAD, whichever side of that moment it is on.
"""

import json
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import pygit2
from pygit2 import Commit, Oid, Repository, Tree
from pygit2.enums import FileMode

from linkgit.errors import LinkError
from linkgit.store import git, packing
from linkgit.store.files import blob_id, flush_folder, patiently, remove, replace_file, write_flushed
from linkgit.store.git import Change
from linkgit.store.spelling import Files
from linkgit.store.workspace import Workspace

JOURNAL = "write.journal"
_MANY_OBJECTS = 200
_MOST_PACKED_BYTES = 64 * 1024
_GIT_WAIT_SECONDS = 3


def publish(
    workspace: Workspace,
    repo: Repository,
    changes: Sequence[Change],
    content: Callable[[str], bytes],
    message: str,
    merging: Oid | None,
) -> None:
    """Commit the changes. `content` gives each new blob by id; `before` is what each file must still hold."""
    try:
        replace_file(workspace.state / JOURNAL, json.dumps(changes).encode(), scratch=workspace.state)
        _write_blobs(workspace, repo, {it.after for it in changes if it.after and it.after not in repo}, content)
        for number, change in enumerate(changes):
            if change.after and change.after != change.before:
                _stage_file(workspace, number, change.path, content(change.after))
        _when_git_allows(lambda: _set_index(repo, {change.path: change.after for change in changes}))
        _when_git_allows(lambda: _move_branch(workspace, repo, changes, message, merging))
    except BaseException:
        with suppress(OSError, pygit2.GitError, LinkError):  # If this fails too, the journal stays for next time.
            settle(workspace, repo, changes)
        raise
    _settle_files(workspace, repo, changes, staged=True)


def settle(workspace: Workspace, repo: Repository, changes: Sequence[Change]) -> None:
    """Finish the write if HEAD has it, and undo it if not."""
    head = git.head_tree(repo)
    _when_git_allows(lambda: _set_index(repo, {change.path: git.blob_at(head, change.path) for change in changes}))
    landed = [change for change in changes if git.blob_at(head, change.path) == change.after]
    _settle_files(workspace, repo, landed, staged=False)


def _settle_files(workspace: Workspace, repo: Repository, changes: Sequence[Change], *, staged: bool) -> None:
    folders, files = set(), Files(workspace.root)
    # Deletions go first: a new name may differ from an old one only in letter case.
    for number, (path, before, after) in sorted(enumerate(changes), key=lambda it: bool(it[1].after)):
        file = workspace.root / path
        if before == after or blob_id(files.read(path)) != before:
            continue  # Done already, or edited by hand since; that edit gets a commit of its own.
        if after is None:
            remove(file)
            _drop_emptied_folders(workspace, files, path)
        else:
            file.parent.mkdir(parents=True, exist_ok=True)
            if not staged:
                _stage_file(workspace, number, path, git.read_blob(repo, after))
            patiently(partial(_staging_path(workspace, number).replace, file))
        folders |= {file.parent, file.parent.parent}
    for folder in filter(Path.exists, folders):
        flush_folder(folder)
    for leftover in workspace.state.glob("*.tmp"):  # Of any killed command. They may hold any text.
        leftover.unlink()
    (workspace.state / JOURNAL).unlink(missing_ok=True)


def _drop_emptied_folders(workspace: Workspace, files: Files, path: str) -> None:
    """Else a folder that is renamed by letter case alone would keep its old name."""
    with suppress(OSError):
        for folder in Path(path).parents[:-2] if files.ignores_case else ():
            (workspace.root / folder).rmdir()


def _write_blobs(workspace: Workspace, repo: Repository, blobs: set[str], content: Callable[[str], bytes]) -> None:
    """Many small ones are flushed as one pack. Large ones stay loose, since looking for their deltas is slow."""
    small = {blob for blob in blobs if len(content(blob)) < _MOST_PACKED_BYTES} if len(blobs) > _MANY_OBJECTS else set()
    if len(small) > _MANY_OBJECTS:
        with git.unflushed():
            for blob in small:
                repo.create_blob(content(blob))
        packing.pack_loose(workspace, repo)
        blobs = blobs - small
    for blob in blobs:
        repo.create_blob(content(blob))


def _stage_file(workspace: Workspace, number: int, path: str, data: bytes) -> None:
    file = workspace.root / path
    file.parent.mkdir(parents=True, exist_ok=True)
    _staging_path(workspace, number).unlink(missing_ok=True)
    write_flushed(_staging_path(workspace, number), data, like=file)


def _staging_path(workspace: Workspace, number: int) -> Path:
    return workspace.state / f"{number}.tmp"


def _set_index(repo: Repository, blobs: Mapping[str, str | None]) -> None:
    _read_index(repo)
    index = repo.index
    gone = [path for path, blob in blobs.items() if not blob and path in index and index[path].path == path]
    for path in gone:
        index.remove(path)
    new = {path: blob for path, blob in blobs.items() if blob and not (path in index and str(index[path].id) == blob)}
    for path, blob in new.items():
        index.add(pygit2.IndexEntry(path, Oid(hex=blob), FileMode.BLOB))
    if gone or new:
        index.write()


def _read_index(repo: Repository) -> None:
    """One that is missing, or that a crash has left damaged, is made again from HEAD."""
    file = Path(repo.path, "index")
    try:
        repo.index.read()
    except (pygit2.GitError, OSError):
        file.unlink(missing_ok=True)
    if not file.exists() and (head := git.head_tree(repo)):
        repo.index.read_tree(head)
        repo.index.write()


def _move_branch(
    workspace: Workspace, repo: Repository, changes: Sequence[Change], message: str, merging: Oid | None
) -> None:
    files = Files(workspace.root)
    for path, before, after in changes:
        if before != after and blob_id(files.read(path)) != before:
            raise LinkError(f"{path} was edited just now, so it was left alone.", "Run the command again.")
    branch = None if repo.head_is_unborn else repo.head
    head = branch.peel(Commit) if branch else None
    tree = git.edit_tree(repo, head.tree if head else None, {change.path: change.after for change in changes})
    parents = [oid for oid in (head.id if head else None, merging) if oid]
    # Either call moves the branch only if it is still where it was.
    if branch and merging and repo[merging].peel(Tree).id == tree and repo.descendant_of(merging, parents[0]):
        branch.set_target(merging, message.partition("\n")[0])
    else:
        person = git.signature(repo)
        repo.create_commit("HEAD", person, person, message, tree, parents)


def _when_git_allows(step: Callable[[], None]) -> None:
    """Retry a step while the person's own git, or their editor's, holds a lock or moves the branch."""
    deadline = time.monotonic() + _GIT_WAIT_SECONDS
    while True:
        try:
            return step()
        except (pygit2.GitError, OSError) as error:
            if not any(sign in str(error) for sign in ("locked", "to lock", "current tip", "old reference")):
                raise
            if time.monotonic() > deadline:
                raise LinkError(
                    f"Git is busy in the workspace ({error}), so nothing was saved.",
                    "Let the git command finish. If none is running, delete the .lock file in the workspace's .git.",
                ) from None
            time.sleep(0.02)
