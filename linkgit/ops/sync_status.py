"""Looking at sync without changing anything."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

from pygit2 import Commit, Repository, Tree

from linkgit.errors import LinkError
from linkgit.memory.reading import id_of
from linkgit.ops import Actor, Result, Workspace
from linkgit.ops.sync import configured_repository, describe, last_synced, private_paths, set_up_command
from linkgit.store import git
from linkgit.store.files import read_file
from linkgit.store.hand_edits import edited_paths
from linkgit.store.history import commits_between
from linkgit.store.index import reading
from linkgit.store.layout import is_memory, known_as
from linkgit.store.patterns import scanner
from linkgit.sync.combine import combine
from linkgit.sync.forgetting import tombstones
from linkgit.sync.incoming import check_joinable
from linkgit.sync.remote import Remote, origin_url
from linkgit.sync.screen import Screen
from linkgit.sync.transport import without_credentials


def sync_status(workspace: Workspace) -> Result:
    """Uses no network, so `behind` is as of the last fetch."""
    workspace.require()
    repo = git.open_repository(workspace)
    if repo is None or not origin_url(repo):
        command = set_up_command(workspace)
        return {"ready": False, "branch": "", "remote": "", "dirty": False, "ahead": 0, "behind": 0, "next": command}
    remote = Remote(repo, may_prompt=False)
    ours, theirs = git.head_commit(repo), remote.tip()
    return {
        "ready": True,
        "branch": remote.branch,
        "remote": without_credentials(origin_url(repo)),
        "dirty": bool(_hand_edits(workspace, repo)),
        "ahead": len(commits_between(repo, [ours], [theirs])),
        "behind": len(commits_between(repo, [theirs], [ours])),
        **private_paths(workspace, repo),
    }


def preview(workspace: Workspace, actor: Actor) -> Result:
    """What a sync would do. The remote's objects go to a temporary folder, since they may hold forgotten text."""
    repo = configured_repository(workspace)
    if (ours := git.head_commit(repo)) is None:
        raise LinkError("This workspace has no history yet.", f"Start it with: {workspace.command('migrate')}")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        with workspace.doing("Fetching"):
            theirs = _fetch_aside(repo, actor, scratch)
        their_tree = theirs.tree if theirs else None
        base = repo.merge_base(ours.id, theirs.id) if theirs else None
        common = repo[base].peel(Commit) if base else None
        forgets = tombstones(ours.tree).keys() ^ tombstones(their_tree).keys()
        if forgets and theirs:
            common = last_synced(repo)  # A rewrite hides what the two histories share.
        base_tree = common.tree if common else None
        edited = _hand_edits(workspace, repo)
        screen = Screen(repo, scanner(workspace), theirs)
        findings = list(screen.commits(commits_between(repo, [ours], [common])))
        findings += [it for path in edited for it in screen.file(path, read_file(workspace.root / path) or b"")]
        with reading(workspace) as index:
            erased = {memory.path for key in forgets for memory in index.having("id", key)}
        incoming = _changed(base_tree, their_tree) if theirs else []
        incoming = [path for path in incoming if git.blob_at(their_tree, path) != git.blob_at(ours.tree, path)]
        erased_here = tombstones(ours.tree).keys() & forgets
        incoming = [path for path in incoming if not (erased_here and _id_at(repo, their_tree, path) in erased_here)]
        merged = combine(repo, base_tree, ours.tree, theirs.tree) if theirs else None
        return {
            "dry_run": True,
            "incoming": _names(set(incoming) - erased),
            "outgoing": _names(set(_changed(base_tree, ours.tree) + edited) - erased),
            "both_versions": merged.disputed + merged.kept_twice if merged else [],
            "forgotten": _names(erased),
            "forgets_to_send": len(forgets - tombstones(their_tree).keys()) if theirs else 0,
            "secret_findings": [describe(workspace, finding) for finding in findings],
            **private_paths(workspace, repo),
        }


def _fetch_aside(repo: Repository, actor: Actor, scratch: str) -> Commit | None:
    remote = Remote(repo, may_prompt=actor.kind == "person")
    branches = remote.transport.branches()
    remote.choose_branch(branches)
    if remote.branch not in branches:
        return None
    aside = {
        "GIT_OBJECT_DIRECTORY": scratch,
        "GIT_ALTERNATE_OBJECT_DIRECTORIES": f'"{Path(repo.path).as_posix()}/objects"',
    }
    remote.transport.fetch(remote.branch, env=aside)
    repo.odb.add_disk_alternate(scratch)
    theirs = repo[branches[remote.branch]].peel(Commit)
    check_joinable(repo, theirs)
    return theirs


def _id_at(repo: Repository, tree: Tree | None, path: str) -> str:
    blob = git.blob_at(tree, path)
    return id_of(path, git.read_blob(repo, blob)) if blob and is_memory(path) else ""


def _hand_edits(workspace: Workspace, repo: Repository) -> list[str]:
    with reading(workspace) as index:
        return edited_paths(index, git.blobs_in(git.head_tree(repo)))


def _changed(old: Tree | None, new: Tree | None) -> list[str]:
    return [change.path for change in git.changes(old, new)]


def _names(paths: Iterable[str]) -> list[str]:
    return sorted(set(map(known_as, paths)) - {""})
