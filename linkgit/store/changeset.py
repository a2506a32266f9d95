"""Edits gathered in memory until they are published as one commit."""

from pygit2 import Repository

from linkgit.store import git
from linkgit.store.files import blob_id, read_file
from linkgit.store.message import Message
from linkgit.store.publish import publish
from linkgit.store.workspace import Workspace


class Changeset:
    def __init__(self, workspace: Workspace, repo: Repository) -> None:
        self.workspace = workspace
        self.repo = repo
        self._found: dict[str, bytes | None] = {}
        self._written: dict[str, bytes | None] = {}
        self._untracked: list[str] = []

    def read(self, path: str) -> bytes | None:
        if path not in self._found:
            self._found[path] = read_file(self.workspace.root / path)
        return self._written.get(path, self._found[path])

    def write(self, path: str, data: bytes | None) -> None:
        """Give a file new content, or delete it with None."""
        self.read(path)
        self._written[path] = data

    def untrack(self, path: str) -> None:
        """Take a file out of git and leave it on disk."""
        self._untracked.append(path)

    def publish(self, message: Message) -> list[str]:
        """Commit what differs from HEAD, and return those paths."""
        head = git.head_tree(self.repo)
        wanted = [
            git.Change(path, blob_id(self._found[path]), blob_id(data)) for path, data in sorted(self._written.items())
        ]
        wanted += [git.Change(path, None, None) for path in self._untracked]
        changes = [it for it in wanted if not it.before == it.after == git.blob_at(head, it.path)]
        if changes:
            contents = {change.after: self._written[change.path] or b"" for change in changes if change.after}
            publish(self.workspace, self.repo, changes, contents, message.render())
        self._found, self._written, self._untracked = {}, {}, []
        return [change.path for change in changes]
