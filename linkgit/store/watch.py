"""For a process that stays up: scanning the workspace only when something in it has changed."""

import threading
import time
import uuid
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path

import watchfiles

from linkgit.store.layout import LOCAL_INBOX
from linkgit.store.scan import Stamps, scan
from linkgit.store.workspace import Workspace

_TRUST_SECONDS = 60  # Network and virtual disks can change without an event.
_CATCH_UP_SECONDS = 0.25
_MOST_FAILURES = 3


class Watcher:
    """Events arrive late but in order. So before each answer it makes a file of its own and waits for that event:
    by then it has heard of every earlier edit. Whenever that fails, it scans."""

    def __init__(self, workspace: Workspace) -> None:
        self._root = workspace.root
        self._signals = workspace.cache / "watch"
        self._inbox = workspace.root / LOCAL_INBOX
        self._lock = threading.Lock()
        self._events: Generator[set[tuple[watchfiles.Change, str]], None, None] | None = None
        self._folders: list[Path] = []
        self._failures = 0
        self._stamps: Stamps = {}
        self._trusted_until = 0.0

    def stamps(self) -> Stamps:
        with self._lock:
            if is_overdue := time.monotonic() > self._trusted_until:
                self._trusted_until, self._failures = time.monotonic() + _TRUST_SECONDS, 0
            if self._has_changed() or is_overdue:
                self._stamps = scan(self._root)
            return self._stamps

    def _has_changed(self) -> bool:
        if self._failures < _MOST_FAILURES:
            with suppress(OSError, RuntimeError):
                changed = self._catch_up()
                self._failures = 0
                return changed
            self._failures += 1
            self._events = None
        return True

    def _catch_up(self) -> bool:
        wiki = self._root / "wiki"
        folders = [wiki, self._inbox] if self._inbox.exists() else [wiki]
        has_changed = self._events is None or folders != self._folders
        if self._events is None or has_changed:
            self._folders = folders
            self._signals.parent.mkdir(exist_ok=True)
            self._signals.mkdir(exist_ok=True)
            self._events = _watch(*folders, self._signals)
            next(self._events)
        signal = self._signals / uuid.uuid4().hex
        signal.touch()
        signal.unlink()
        deadline = time.monotonic() + _CATCH_UP_SECONDS
        while time.monotonic() < deadline:
            paths = {Path(path) for _, path in next(self._events, ())}
            if not paths.isdisjoint(folders):
                raise OSError("The watched folder itself was moved or replaced.")
            has_changed = has_changed or any(path.parent != self._signals for path in paths)
            if signal in paths:
                return has_changed
        raise TimeoutError


def _watch(*folders: Path) -> Generator[set[tuple[watchfiles.Change, str]], None, None]:
    """Yields what has happened at once, or nothing after a millisecond."""
    return watchfiles.watch(
        *folders, watch_filter=None, debounce=0, step=0, rust_timeout=1, yield_on_timeout=True, force_polling=False
    )
