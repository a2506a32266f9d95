"""What changed in a memory, or in a commit."""

import difflib
from contextlib import suppress

from pygit2 import Repository

from linkgit.errors import LinkError, PageError
from linkgit.memory.claim import tidy
from linkgit.memory.model import Memory
from linkgit.memory.page import Page, readable
from linkgit.ops import Result, Workspace
from linkgit.ops.lookup import find
from linkgit.store import git
from linkgit.store.files import read_file
from linkgit.store.history import Version, event_of, find_commit, versions
from linkgit.store.index import reading
from linkgit.store.layout import is_memory
from linkgit.store.patterns import scanner

_Pairs = dict[str, tuple[bytes | None, bytes | None]]  # The old and new content of each path.


def diff(workspace: Workspace, identifier: str = "", *, commit: str = "") -> Result:
    """A memory since its last approval, else its latest change. Without one: hand edits, else the last commit."""
    with reading(workspace) as index:
        memory, on_disk = find(index, identifier) if identifier else None, index.blobs()
    repo = git.open_repository(workspace)
    if commit or not memory:
        since, pairs = _workspace_changes(workspace, repo, commit, on_disk)
        if memory:
            paths = {memory.path, *(version.path for version in versions(repo, memory))}
            pairs = {path: pair for path, pair in pairs.items() if path in paths}
    else:
        since, pairs = _memory_change(workspace, repo, memory)
    patch = "".join(unified_diff(_text(a), _text(b), f"a/{path}", f"b/{path}") for path, (a, b) in pairs.items())
    return {
        "name": memory.name if memory else "",
        "since": since,
        "paths": list(pairs),
        "diff": scanner(workspace).redact(patch),
    }


def last_approved(workspace: Workspace, memory: Memory) -> Version | None:
    return next((it for it in versions(git.open_repository(workspace), memory) if it.memory().approved), None)


def unified_diff(old: str, new: str, old_name: str, new_name: str) -> str:
    lines = difflib.unified_diff(old.splitlines(), new.splitlines(), old_name, new_name, lineterm="")
    return "".join(line + "\n" for line in lines)


def _memory_change(workspace: Workspace, repo: Repository | None, memory: Memory) -> tuple[str, _Pairs]:
    now = read_file(workspace.root / memory.path)
    if not memory.approved and (approved := last_approved(workspace, memory)):
        return "the last approval", {memory.path: (approved.data, now)}
    # A review changes only bookkeeping, so look back to a version that said something else.
    earlier = next((it for it in versions(repo, memory) if _substance(it.data) != _substance(now)), None)
    return ("the version before" if earlier else "its creation"), {memory.path: (earlier and earlier.data, now)}


def _workspace_changes(
    workspace: Workspace, repo: Repository | None, revision: str, on_disk: dict[str, str | None]
) -> tuple[str, _Pairs]:
    if repo is None or repo.head_is_unborn:
        raise LinkError("This workspace has no history yet.", f"Start it with: {workspace.command('migrate')}")

    def content(blob: str | None) -> bytes | None:
        return git.read_blob(repo, blob) if blob else None

    if not revision:
        committed = git.blobs_in(git.head_tree(repo))
        pages = sorted(filter(is_memory, committed.keys() | on_disk.keys()))
        edited = [path for path in pages if on_disk.get(path, "") not in (None, committed.get(path))]
        if edited:
            return "the last commit", {
                it: (content(committed.get(it)), read_file(workspace.root / it)) for it in edited
            }
    event = event_of(find_commit(repo, revision or "HEAD"))
    pairs = {path: (content(before), content(after)) for path, before, after in event.changes() if is_memory(path)}
    return f"the commit before {event.commit.short_id}", pairs


def _substance(data: bytes | None) -> str:
    bookkeeping = (
        "id",
        "review_status",
        "reviewed_at",
        "reviewed_by",
        "review_after",
        "review_note",
        "approved_digest",
    )
    with suppress(PageError):
        data = Page.parse(data or b"").with_fields(dict.fromkeys(bookkeeping)).to_bytes()
    return _text(data)


def _text(data: bytes | None) -> str:
    return tidy(readable(data)) if data else ""
