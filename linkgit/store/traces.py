"""Finding every version that a memory had in history, under any name."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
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


def find_traces(repo: Repository, commits: Iterable[Commit], ids: Container[str]) -> Traces:
    """Versions are known by their id. Where that is missing or was replaced, edits and renames connect them."""
    written_id = cache(lambda blob: own_id(git.read_blob(repo, blob)))
    read = cache(lambda file: read_memory(file.path, git.read_blob(repo, file.blob)))
    files: set[File] = set()
    leads_to: dict[File, list[File]] = defaultdict(list)
    known_ids: set[str] = set()

    def link(old: File, new: File) -> None:
        # Two ids that both stood before are two memories, whatever became of their files.
        was, now = written_id(old.blob), written_id(new.blob)
        if not was or was == now or now not in known_ids:
            leads_to[old].append(new)
            leads_to[new].append(old)

    for commit in commits:
        changes = list(git.changes(git.parent_tree(commit), commit.tree))
        files |= {File(path, after) for path, _, after in changes if after}
        pages = [change for change in changes if _is_page(change.path)]
        gone = [File(path, before) for path, before, after in pages if before and not after]
        gone_by_likeness = {likeness: file for file in gone for likeness in _likenesses(file, read(file))}
        for path, before, after in pages:
            if before and after:
                link(File(path, before), File(path, after))
            elif after and gone:
                new = File(path, after)
                for likeness in _likenesses(new, read(new)) & gone_by_likeness.keys():
                    link(gone_by_likeness[likeness], new)
        known_ids |= {written_id(after) for _, _, after in pages if after} - {""}

    # A page that is still there is another memory, even if it began as a copy of this one.
    head = git.blobs_in(git.head_tree(repo))
    alive = {file for file in files if head.get(file.path) == file.blob}
    alive |= {file for old in alive.copy() for file in _connected([old], leads_to) if file.path == old.path}
    own = [file for file in files if _is_page(file.path) and (written_id(file.blob) or read(file).id) in ids]
    versions = {file: read(file) for file in _connected(own, leads_to, avoiding=alive)}
    return Traces(versions, files - versions.keys())


def _connected(starts: list[File], leads_to: Mapping[File, list[File]], avoiding: Container[File] = ()) -> set[File]:
    found: set[File] = set()
    while starts:
        if (file := starts.pop()) not in found and file not in avoiding:
            found.add(file)
            starts += leads_to.get(file, [])
    return found


def _is_page(path: str) -> bool:
    return path.startswith("wiki/") and path.count("/") > 1 and path.lower().endswith(MARKDOWN)


def _likenesses(file: File, memory: Memory) -> set[str]:
    """What a page keeps when it is renamed and edited in one commit."""
    return {file.blob, memory.text, memory.date_captured and memory.date_captured + memory.title} - {""}
