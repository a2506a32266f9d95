"""Edits gathered until they are published as one commit."""

from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from pygit2 import Oid, Repository

from linkgit.errors import LinkError
from linkgit.store import git
from linkgit.store.files import blob_id, linked_folder, replace_file
from linkgit.store.layout import is_committed
from linkgit.store.message import Message
from linkgit.store.publish import publish
from linkgit.store.spelling import Files, folded
from linkgit.store.workspace import Workspace

_MOST_HELD_BYTES = 256 * 1024


class Changeset:
    def __init__(self, workspace: Workspace, repo: Repository) -> None:
        self.workspace = workspace
        self.repo = repo
        self._files = Files(workspace.root)
        self._found: dict[str, str | None] = {}  # The blob that each file held when it was first read.
        self._written: dict[str, str | None] = {}
        self._tracked: dict[str, str | None] = {}
        self._contents: dict[str, bytes | Path] = {}  # By blob. Large ones wait on disk.

    def read(self, path: str) -> bytes | None:
        if path in self._written:
            return self._content(blob) if (blob := self._written[path]) else None
        data = self._files.read(path)
        self._found.setdefault(path, blob_id(data))
        return data

    def write(self, path: str, data: bytes | None) -> None:
        """Give a file new content, or delete it with None. One that linkgit does not commit changes on disk only."""
        if path not in self._found:
            self.read(path)
        self._written[path] = self._hold(data)

    def track(self, path: str, data: bytes | None) -> None:
        """Change what git holds for a file, and leave the file alone."""
        self._tracked[path] = self._hold(data)

    def publish(self, message: Message, *, merging: Oid | None = None) -> list[str]:
        """Commit what differs from HEAD, and return the paths that changed. `merging` becomes a second parent."""
        head = git.head_tree(self.repo)
        pages = {path: blob for path, blob in sorted(self._written.items()) if is_committed(path)}
        local = {path: blob for path, blob in self._written.items() if path not in pages and blob != self._found[path]}
        wanted = [git.Change(path, self._found[path], blob) for path, blob in pages.items()]
        wanted += [git.Change(path, blob, blob) for path, blob in self._tracked.items()]
        changes = [it for it in wanted if not it.before == it.after == git.blob_at(head, it.path)]

        self._refuse_twins()
        self._refuse_linked_folders(path for path, before, after in changes if after not in (None, before))

        # Text that moves between a local file and a page is written in its new place before it leaves the old.
        for path, blob in local.items():
            if blob:
                (self.workspace.root / path).parent.mkdir(parents=True, exist_ok=True)
                replace_file(self.workspace.root / path, self._content(blob), scratch=self.workspace.state)
        if changes or merging:
            with self.workspace.doing("Committing"):
                publish(self.workspace, self.repo, changes, self._content, message.render(), merging)
        for path in (path for path, blob in local.items() if not blob):
            (self.workspace.root / path).unlink()
        self.discard()
        return [*(change.path for change in changes), *local]

    def _refuse_linked_folders(self, paths: Iterable[str]) -> None:
        """No read would find a page that was written through one."""
        for folder in {folder for path in paths for folder in PurePosixPath(path).parents[:-2]}:
            if (self.workspace.root / folder).is_symlink():
                raise linked_folder(self.workspace.root / folder)

    def discard(self) -> None:
        for held in self._contents.values():
            if isinstance(held, Path):
                held.unlink(missing_ok=True)
        self._found, self._written, self._tracked, self._contents = {}, {}, {}, {}
        self._files = Files(self.workspace.root)

    def _refuse_twins(self) -> None:
        """A file may take the place of one that differs only in letter case, and not stand beside it."""
        leaving = {folded(path) for path, blob in self._written.items() if not blob and self._found[path]}
        new = [path for path, blob in self._written.items() if blob]
        clashing = [path for path in new if self._files.has_namesake(path) and folded(path) not in leaving]
        if clashing := clashing or [group[0] for group in self._files.twins(new)]:
            cause = f"{clashing[0]} differs from another file only in letter case, which this disk ignores."
            raise LinkError(cause, "Rename one of them where they come from.")

    def _hold(self, data: bytes | None) -> str | None:
        if data is None:
            return None
        blob = str(blob_id(data))
        self._contents[blob] = data
        if len(data) > _MOST_HELD_BYTES:
            file = self._contents[blob] = self.workspace.state / f"{blob}.tmp"
            file.write_bytes(data)
        return blob

    def _content(self, blob: str) -> bytes:
        return held.read_bytes() if isinstance(held := self._contents[blob], Path) else held
