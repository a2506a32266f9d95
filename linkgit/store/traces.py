"""Finding every version that a memory had in history, under any name."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from pygit2 import Commit, Repository

from linkgit.memory.model import Memory
from linkgit.memory.reading import own_id, read_memory
from linkgit.store import git
from linkgit.store.layout import MARKDOWN


class File(NamedTuple):
    path: str
    blob: str


class Traces(NamedTuple):
    versions: dict[File, Memory]
    others: set[File]  # Every other file in history.


def find_traces(repo: Repository, commits: Iterable[Commit], memory_id: str) -> Traces:
    """Versions are known by their id. One without an id is known by the edit or rename that leads to or from it."""
    written_id = cache(lambda blob: own_id(git.read_blob(repo, blob)))
    read = cache(lambda file: read_memory(file.path, git.read_blob(repo, file.blob)))
    files: set[File] = set()
    deleted_paths: set[str] = set()
    leads_to: dict[File, list[File]] = defaultdict(list)

    def link(one: File, other: File) -> None:
        if not (written_id(one.blob) and written_id(other.blob)):
            leads_to[one].append(other)
            leads_to[other].append(one)

    for commit in commits:
        changes = list(git.changes(git.parent_tree(commit), commit.tree))
        files |= {File(path, after) for path, _, after in changes if after}
        pages = [change for change in changes if _is_page(change.path)]
        gone = [File(path, before) for path, before, after in pages if before and not after]
        deleted_paths |= {file.path for file in gone}
        gone_by_likeness = {likeness: file for file in gone for likeness in _likenesses(file, read(file))}
        for path, before, after in pages:
            if before and after:
                link(File(path, before), File(path, after))
            elif after and gone:
                new = File(path, after)
                for likeness in _likenesses(new, read(new)) & gone_by_likeness.keys():
                    link(gone_by_likeness[likeness], new)

    # A page that is still there is another memory, even if it began as a copy of this one.
    alive = git.blobs_in(git.head_tree(repo)).keys() - deleted_paths
    waiting = [file for file in files if _is_page(file.path) and (written_id(file.blob) or read(file).id) == memory_id]
    versions: dict[File, Memory] = {}
    while waiting:
        if (file := waiting.pop()) not in versions and file.path not in alive:
            versions[file] = read(file)
            waiting += leads_to[file]
    return Traces(versions, files - versions.keys())


def _is_page(path: str) -> bool:
    return path.startswith("wiki/") and path.count("/") > 1 and path.lower().endswith(MARKDOWN)


def _likenesses(file: File, memory: Memory) -> set[str]:
    """What a page keeps when it is renamed and edited in one commit."""
    return {file.blob, memory.text, memory.date_captured and memory.date_captured + memory.title} - {""}
