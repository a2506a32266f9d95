"""Edits gathered in memory until they are published as one commit."""

from pygit2 import Oid, Repository

from linkgit.store import git
from linkgit.store.files import blob_id, read_file, replace_file
from linkgit.store.layout import is_committed
from linkgit.store.message import Message
from linkgit.store.publish import publish
from linkgit.store.workspace import Workspace


class Changeset:
    def __init__(self, workspace: Workspace, repo: Repository) -> None:
        self.workspace = workspace
        self.repo = repo
        self._found: dict[str, bytes | None] = {}
        self._written: dict[str, bytes | None] = {}
        self._tracked: dict[str, bytes | None] = {}

    def read(self, path: str) -> bytes | None:
        if path not in self._found:
            self._found[path] = read_file(self.workspace.root / path)
        return self._written.get(path, self._found[path])

    def write(self, path: str, data: bytes | None) -> None:
        """Give a file new content, or delete it with None. One that linkgit does not commit changes on disk only."""
        self.read(path)
        self._written[path] = data

    def track(self, path: str, data: bytes | None) -> None:
        """Change what git holds for a file, and leave the file alone."""
        self._tracked[path] = data

    def publish(self, message: Message, *, merging: Oid | None = None) -> list[str]:
        """Commit what differs from HEAD, and return the paths that changed. `merging` becomes a second parent."""
        head = git.head_tree(self.repo)
        pages = {path: data for path, data in sorted(self._written.items()) if is_committed(path)}
        local = {path: data for path, data in self._written.items() if path not in pages and data != self._found[path]}
        wanted = [git.Change(path, blob_id(self._found[path]), blob_id(data)) for path, data in pages.items()]
        wanted += [git.Change(path, blob_id(data), blob_id(data)) for path, data in self._tracked.items()]
        changes = [it for it in wanted if not it.before == it.after == git.blob_at(head, it.path)]
        # Text that moves between a local file and a page is written in its new place before it leaves the old.
        for path, data in local.items():
            if data is not None:
                (self.workspace.root / path).parent.mkdir(parents=True, exist_ok=True)
                replace_file(self.workspace.root / path, data, scratch=self.workspace.state)
        if changes or merging:
            files = pages | self._tracked
            contents = {change.after: files[change.path] or b"" for change in changes if change.after}
            publish(self.workspace, self.repo, changes, contents, message.render(), merging)
        for path in (path for path, data in local.items() if data is None):
            (self.workspace.root / path).unlink()
        self._found, self._written, self._tracked = {}, {}, {}
        return [*(change.path for change in changes), *local]
