"""The pages as they stood at some moment, from the commits."""

from collections.abc import Iterator
from datetime import datetime

from pygit2 import Commit

from linkgit.memory.model import Memory
from linkgit.memory.reading import own_id, read_memory
from linkgit.memory.screening import screened
from linkgit.store import git
from linkgit.store.files import read_file
from linkgit.store.index import Index
from linkgit.store.layout import is_memory
from linkgit.store.patterns import scanner


def earlier_versions(index: Index, moment: str) -> Iterator[Memory]:
    """Each memory that has been reworded or restored since, as it was. A deleted page does not come back."""
    workspace, repo = index.workspace, git.open_repository(index.workspace)
    if not repo or not (head := git.head_commit(repo)):
        return
    blobs = index.blobs()
    for path, blob in git.blobs_in(_commit_at(head, moment).tree).items():
        if blob == blobs.get(path) or not is_memory(path):
            continue
        data = git.read_blob(repo, blob)
        is_same_body = blobs.get(path) and _body(data) == _body(read_file(workspace.root / path) or b"")
        if is_same_body and b"archived_at" not in data:
            continue
        old = read_memory(path, data)
        for now in index.having("id", old.id)[:1] if own_id(data) else index.having("path", path):
            if old.text and (old.text != now.text or old.status == "archived"):
                old = screened(old._replace(text=scanner(workspace).redact(old.text)), scanner(workspace))
                yield _with_fate_of(now, old)


def _commit_at(head: Commit, moment: str) -> Commit:
    """Before the first commit, pages are taken to have been as it found them."""
    commit, seconds = head, datetime.fromisoformat(moment).timestamp()
    while commit.author.time > seconds and commit.parent_ids:
        commit = commit.parents[0]
    return commit


def _body(page: bytes) -> bytes:
    return page.partition(b"\n---")[2] or page


def _with_fate_of(now: Memory, old: Memory) -> Memory:
    fate = ("status", "archived_at", "superseded_by") if now.status == "archived" and old.status != "archived" else ()
    return old._replace(**{key: getattr(now, key) for key in ("id", "name", "path", *fate)})
