"""The team's repository. It is never checked out and never merged: each run builds on what the remote holds now."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import pygit2
from pygit2 import Commit, Repository, Tree
from pygit2.enums import FileMode, RepositoryOpenFlag

from linkgit.errors import LinkError
from linkgit.memory import policy
from linkgit.memory.model import Memory
from linkgit.memory.names import free_name, name_of
from linkgit.memory.page import MAX_PAGE_BYTES
from linkgit.memory.reading import read_memory
from linkgit.memory.screening import screened
from linkgit.memory.secrets import Scanner
from linkgit.store import git
from linkgit.store.adopt import is_workspace_tree
from linkgit.store.history import events_from
from linkgit.store.layout import MARKER, MEMORIES, TEAM_SETTINGS
from linkgit.store.workspace import Workspace
from linkgit.sync.remote import origin_url

RETRACTED = "wiki/_retracted/"  # An empty file for each id, so that a machine that is behind does not share it again.


class TeamPages(NamedTuple):
    memories: dict[str, Memory]  # By id; read, and untrusted.
    rejected: dict[str, str]  # The reason for each path.
    held: set[str]  # The ids of rejected entries, which are not retracted.
    retracted: frozenset[str] = frozenset()


def team_folder(workspace: Workspace) -> Path | None:
    try:
        return Path(json.loads((workspace.root / TEAM_SETTINGS).read_bytes())["dir"])
    except FileNotFoundError:
        return None
    except (ValueError, TypeError, KeyError):
        raise LinkError(f"{TEAM_SETTINGS} does not name a folder.", "Delete it, and run team-sync --init.") from None


def open_team_repository(folder: Path, *, create: bool = False) -> Repository | None:
    if (folder / ".git").exists() or (folder / "HEAD").is_file():
        return Repository(folder, RepositoryOpenFlag.NO_SEARCH)
    if create and folder.exists() and any(folder.iterdir()):
        raise LinkError(f"{folder} holds other files.", "Name a new folder with --dir.")
    return pygit2.init_repository(folder, bare=True, initial_head="main") if create else None


def check_apart(workspace: Workspace) -> None:
    """A personal sync sends private memories, so it must never go where the team's does."""
    folder = team_folder(workspace)
    repos = (git.open_repository(workspace), open_team_repository(folder) if folder else None)
    personal, team = (origin_url(repo).rstrip("/").removesuffix(".git") if repo else "" for repo in repos)
    if personal and personal == team:
        raise LinkError(
            "Your own remote and the team's are one repository, which would show the team your private memories.",
            f"Give one of them another URL, with `git remote set-url origin URL` in {workspace.root} or {folder}.",
        )


def read_team(repo: Repository, tip: Commit | None, scanner: Scanner) -> TeamPages:
    """A bad entry is rejected alone."""
    tree = tip.tree if tip else None
    marker = git.blob_at(tree, MARKER)
    if tree is not None and (not is_workspace_tree(tree) or (marker and b"linkgit" in git.read_blob(repo, marker))):
        raise LinkError("The team remote holds code or a personal workspace.", "Give the team a repository of its own.")
    pages = TeamPages({}, {}, set(), frozenset(git.blobs_in(git.subtree(tree, RETRACTED))))
    for path, entry in _entries(git.subtree(tree, MEMORIES), MEMORIES):
        data = entry.read_raw() if isinstance(entry, pygit2.Blob) and entry.size <= MAX_PAGE_BYTES else b""
        memory = screened(read_memory(path, data), scanner)
        if reason := _objection(entry, memory, pages):
            pages.rejected[scanner.redact(path)] = reason
            pages.held.add(memory.id)
        else:
            pages.memories[memory.id] = memory
    # Link never took a page back, so one that is archived, or that another replaces, counts as retracted.
    replaced = {memory.supersedes for memory in pages.memories.values()}
    gone = [key for key, memory in pages.memories.items() if memory.status != "active" or memory.name in replaced]
    return pages._replace(memories={key: memory for key, memory in pages.memories.items() if key not in gone})


def authors(repo: Repository, tip: Commit | None, paths: set[str]) -> dict[str, str]:
    """Who last changed each path. One walk serves them all, where blame would take one each."""
    found: dict[str, str] = {}
    for event in events_from(repo, tip if paths else None):
        if len(event.commit.parent_ids) < 2:
            found = {change.path: event.author for change in event.changes() if change.path in paths} | found
        if len(found) == len(paths):
            break
    return found


def commit_on(
    repo: Repository, tip: Commit | None, files: Mapping[str, bytes | None], message: str, author: pygit2.Signature
) -> str:
    edits = {path: None if data is None else str(repo.create_blob(data)) for path, data in files.items()}
    tree = git.edit_tree(repo, tip.tree if tip else None, edits)
    return str(repo.create_commit(None, author, author, message, tree, [tip.id] if tip else []))


def _entries(tree: Tree | None, folder: str) -> Iterator[tuple[str, pygit2.Object]]:
    for entry in tree or ():
        name = (entry.raw_name or b"").decode(errors="replace")
        if isinstance(entry, Tree) and folder.count("/") < 8:
            yield from _entries(entry, f"{folder}{name}/")
        elif not name.startswith("."):
            yield folder + name, entry


def _objection(entry: pygit2.Object, memory: Memory, pages: TeamPages) -> str:
    if not isinstance(entry, pygit2.Blob) or entry.filemode == FileMode.LINK:
        return "it is a link, not a file"
    if not memory.path.endswith(".md") or free_name(name_of(memory.path), lambda name: False) != memory.name:
        return "its name is not portable"
    if entry.size > MAX_PAGE_BYTES:
        return "it is larger than 1 MiB"
    if memory.id in pages.memories:
        return "another entry has its id"
    return policy.objection_to_sharing(memory)
