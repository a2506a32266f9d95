"""Where a workspace is, and what its schema marker says."""

import json
import os
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from linkgit.errors import LinkError
from linkgit.store.files import linked_folder, remove
from linkgit.store.layout import MARKER, MEMORIES, TOMBSTONES
from linkgit.store.location import find_root
from linkgit.store.scan import stamp_of

FORMAT = 1

Item = TypeVar("Item")


class Workspace(NamedTuple):
    root: Path
    watched_stamps: Callable[[], dict[str, int]] | None = None  # Stands in for a scan of the files; see `watch`.
    report: Callable[[str], None] = lambda step: None  # Told how long work is going, and "" when it is over.

    @classmethod
    def find(cls, target: str | os.PathLike[str] | None = None) -> "Workspace":
        return cls(Path(find_root(target)))

    @property
    def cache(self) -> Path:
        """Derived data. Deleting it loses nothing."""
        return self.root / ".link-cache"

    @property
    def state(self) -> Path:
        """The write lock, and the record of a write in progress."""
        return self.root / ".link-state"

    def is_default(self) -> bool:
        """Whether a command that names no workspace would use this one."""
        return self.root == Workspace.find().root

    def exists(self) -> bool:
        return any(os.path.exists(path) for path in (self.root / MARKER, self.root / MEMORIES, self.state))

    def require(self) -> None:
        if not self.exists():
            hint = f"Create one with: {self.command('init')}"
            if not self.is_default() and self.root.parent == Path.cwd():
                hint = f'If "{self.root.name}" was part of your text, put the text in quotes. {hint}'
            raise LinkError(f"There is no workspace at {self.root}.", hint)
        if os.path.islink(self.root / MEMORIES):
            raise linked_folder(self.root / MEMORIES)

    def marker(self) -> dict[str, Any]:
        try:
            return read_marker((self.root / MARKER).read_bytes())
        except OSError:
            return {}

    def is_adopted(self) -> bool:
        """False for a workspace as Link left it, whose reviews have no digests yet."""
        return "linkgit" in self.marker() or (self.state / "adopted").exists()

    def forgotten_ids(self) -> set[str]:
        return {file.stem for file in (self.root / TOMBSTONES).glob("*.json")}

    @contextmanager
    def caching(self) -> Iterator[None]:
        """Around work that caches what it has read. If a memory is forgotten meanwhile, the caches go again."""
        before = stamp_of(self.root / TOMBSTONES)
        try:
            yield
        finally:
            if stamp_of(self.root / TOMBSTONES) != before:
                with suppress(OSError):
                    remove(self.cache)

    @property
    def lock(self) -> Path:
        """Held by whoever writes."""
        return self.state / "lock"

    @contextmanager
    def doing(self, step: str) -> Iterator[None]:
        self.report(step)
        try:
            yield
        finally:
            self.report("")

    def counting(self, step: str, items: Collection[Item]) -> Iterator[Item]:
        """The items, with a report of how many have been taken."""
        for done, item in enumerate(items):
            self.report(f"{step}: {done:,} of {len(items):,}")
            yield item
        self.report("")

    def command(self, name: str, /, *arguments: str, **options: str | bool | Sequence[str]) -> str:
        """A command line to suggest. It names this workspace unless `lnk` would find it anyway.

        An option that is True is a flag, one that is a list is repeated, and an empty one is left out.
        """
        import shlex

        words = [name, *arguments] if self.is_default() else [name, *arguments, str(self.root)]
        for key, value in options.items():
            flag = "--" + key.replace("_", "-")
            if isinstance(value, bool | str):
                words += [] if not value else [flag] if value is True else [flag, value]
            else:
                words += [word for item in value for word in (flag, item)]
        return f"{os.environ.get('LINK_CLI_COMMAND', 'lnk')} {shlex.join(words)}"


def read_marker(data: bytes) -> dict[str, Any]:
    try:
        marker = dict(json.loads(data))
    except (ValueError, TypeError, RecursionError):
        return {}
    if marker.get("linkgit", FORMAT) != FORMAT or marker.get("version", 1) not in (0, 1):
        raise LinkError("This workspace is in a newer format than this linkgit reads.", "Upgrade linkgit.")
    return marker
