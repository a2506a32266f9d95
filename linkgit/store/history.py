"""Reading the commits as the audit log."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from pygit2 import Commit, GitError, Oid, Repository
from pygit2.enums import SortMode

from linkgit.errors import LinkError
from linkgit.memory import dates
from linkgit.memory.model import Memory
from linkgit.memory.reading import own_id, read_memory
from linkgit.store import git
from linkgit.store.git import Change
from linkgit.store.layout import is_memory
from linkgit.store.message import Message

_NEVER_DELETE = ("remember", "review", "update", "archive")  # These only add or change pages, and are most of history.


class Event(NamedTuple):
    commit: Commit
    message: Message

    @property
    def timestamp(self) -> str:
        return dates.timestamp(datetime.fromtimestamp(self.commit.author.time, UTC))

    @property
    def author(self) -> str:
        return self.commit.author.raw_name.decode(errors="replace")

    @property
    def actor(self) -> str:
        """Who acted, with the person called by name."""
        actor = self.message.actor or "person via git"
        return self.author + actor.removeprefix("person") if actor.startswith("person") else actor

    def changes(self) -> list[Change]:
        return list(git.changes(git.parent_tree(self.commit), self.commit.tree))


class Version(NamedTuple):
    """A page as one commit left it."""

    event: Event
    path: str
    data: bytes

    def memory(self) -> Memory:
        return read_memory(self.path, self.data)


def event_of(commit: Commit) -> Event:
    return Event(commit, Message.parse(commit.raw_message.decode(errors="replace")))


def find_commit(repo: Repository | None, revision: str) -> Commit:
    with suppress(KeyError, ValueError, GitError):
        if repo:
            return repo.revparse_single(revision).peel(Commit)
    raise LinkError(f'There is no commit "{revision}" in the workspace.', "`lnk log` lists them.")


def events(repo: Repository | None) -> Iterator[Event]:
    """Every commit, newest first."""
    return events_from(repo, git.head_commit(repo)) if repo else iter(())


def events_from(repo: Repository, commit: Commit | None) -> Iterator[Event]:
    """Straight history is followed lazily; libgit2 sorts from the first merge down."""
    while commit and len(commit.parent_ids) < 2:
        yield event_of(commit)
        commit = commit.parents[0] if commit.parent_ids else None
    if commit:
        yield from map(event_of, repo.walk(commit.id, SortMode.TOPOLOGICAL | SortMode.TIME))


def commits_between(repo: Repository, tips: Iterable[Commit | None], known: Iterable[Commit | None]) -> list[Commit]:
    """The commits that `tips` have and `known` do not, parents before children."""
    walker = repo.walk(None, SortMode.TOPOLOGICAL | SortMode.REVERSE)
    for commit in filter(None, tips):
        walker.push(commit.id)
    for commit in filter(None, known):
        walker.hide(commit.id)
    return list(walker)


def commits_made_here(repo: Repository | None) -> set[Oid]:
    """Commits do not name their machine, but git's reflog tells our own from those that were fetched."""
    entries = repo.head.log() if repo and not repo.head_is_unborn else ()
    return {entry.oid_new for entry in entries if (entry.message or "").startswith("commit")}


def deleted_memories(repo: Repository | None) -> Iterator[Memory]:
    """Each page that a commit deleted or renamed, as it last was. Newest first."""
    for event in (it for it in events(repo) if it.message.operation not in _NEVER_DELETE):
        for path, before, after in event.changes():
            if repo and before and not after and is_memory(path):
                yield read_memory(path, git.read_blob(repo, before))


def versions(repo: Repository | None, memory: Memory) -> Iterator[Version]:
    """Each committed version of a page, newest first, through renames."""
    if repo is None:
        return
    head = git.head_tree(repo)
    paths, ids = {memory.path}, {memory.id}
    if not git.blob_at(head, memory.path):  # New, or renamed since the last commit.
        gone = [(path, blob) for path, blob in git.blobs_in(head).items() if is_memory(path)]
        paths |= {path for path, blob in gone if own_id(git.read_blob(repo, blob)) == memory.id}
    for event in events(repo):
        if event.message.ids and ids.isdisjoint(event.message.ids):
            continue
        for path in sorted(paths):
            blob = git.blob_at(event.commit.tree, path)
            earlier = [git.blob_at(parent.tree, path) for parent in event.commit.parents]
            if blob and len(earlier) > 1 and not all(earlier):  # The other side of a merge may know another name.
                paths |= _former_paths(repo, event, blob, ids)
            if blob is None or blob in earlier:
                continue
            data = git.read_blob(repo, blob)
            if not any(earlier) and own_id(data) not in ("", *ids):
                continue  # Another memory that once had this name.
            yield Version(event, path, data)
            if any(earlier):
                ids |= {own_id(git.read_blob(repo, old)) for old in earlier if old} - {""}
            elif event.message.operation == "remember":
                return
            else:
                paths |= _former_paths(repo, event, blob, ids)


def _former_paths(repo: Repository, event: Event, blob: str, ids: set[str]) -> set[str]:
    changes = [change for parent in event.commit.parents for change in git.changes(parent.tree, event.commit.tree)]
    deleted = [(path, before) for path, before, after in changes if before and not after and is_memory(path)]
    return {path for path, before in deleted if before == blob or own_id(git.read_blob(repo, before)) in ids}
