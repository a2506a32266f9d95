"""The captures of a workspace, and the record of what was seen or dismissed. None of it is committed."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import count
from pathlib import Path

from linkgit.capture.capture import Capture
from linkgit.capture.gist import fingerprint, gist, link_fingerprint, wording
from linkgit.errors import LinkError, NotFound, PageError
from linkgit.memory import dates
from linkgit.memory.names import slug
from linkgit.store.captures import Proposal, capture_names
from linkgit.store.files import read_file, replace_file
from linkgit.store.layout import CAPTURES
from linkgit.store.lock import locked
from linkgit.store.patterns import scanner
from linkgit.store.workspace import Workspace

_RECORD = f"{CAPTURES}.fingerprints"
_LINKS_RECORD = f"{CAPTURES}.dismissed-proposals.json"


class Shelf:
    """Change it only inside `changing`."""

    def __init__(self, workspace: Workspace) -> None:
        workspace.require()
        self.workspace = workspace
        self.unreadable: dict[str, str] = {}  # Reasons by path, once `captures` has been read.

    @cached_property
    def captures(self) -> list[Capture]:
        """Oldest first."""
        found = []
        for name in capture_names(self.workspace):
            try:
                found.append(self.open(name))
            except LinkError as error:
                self.unreadable[CAPTURES + name] = error.cause
        return found

    def path_of(self, name: str) -> str:
        """From a capture's path or file name. Nothing outside the captures' folder can be named."""
        given = Path(name.replace("\\", "/"))
        is_inside = len(given.parts) == 1 or given.parent.as_posix().endswith(CAPTURES.rstrip("/"))
        if is_inside and (found := {given.name, f"{given.name}.md"}.intersection(capture_names(self.workspace))):
            return CAPTURES + min(found)
        raise NotFound(f"There is no capture {name}.", f"List them with: {self.workspace.command('capture-inbox')}")

    def open(self, name: str) -> Capture:
        path = CAPTURES + name
        try:
            return Capture.parse(path, read_file(self.workspace.root / path) or b"", scanner(self.workspace))
        except (OSError, PageError) as error:
            cause = error.cause if isinstance(error, PageError) else f"{error.strerror}."
            raise PageError(f"{path} cannot be read: {cause}", "Fix the file, or delete it.") from None

    def find(self, name: str) -> Capture:
        return self.open(self.path_of(name).removeprefix(CAPTURES))

    def free_path(self, label: str) -> str:
        stem = f"{CAPTURES}{dates.now().replace('-', '').replace(':', '')}-{slug(label)}"
        paths = (f"{stem}-{number}.md" if number > 1 else f"{stem}.md" for number in count(1))
        return next(path for path in paths if not (self.workspace.root / path).exists())

    def save(self, capture: Capture) -> None:
        """A capture that holds nothing more is deleted."""
        self.write(capture.path, capture.to_bytes() if capture.proposals or capture.notes else None)

    def write(self, path: str, data: bytes | None) -> None:
        file = self.workspace.root / path
        if data is None:
            file.unlink(missing_ok=True)
        else:
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            replace_file(file, data, scratch=self.workspace.state)

    def files_of(self, name: str) -> dict[str, bytes | None]:
        """All that settling one of a capture's proposals can change here."""
        return {path: read_file(self.workspace.root / path) for path in (self.path_of(name), _RECORD)}

    def record(self, fingerprints: Iterable[str]) -> None:
        if new := set(fingerprints) - self.recorded:
            self.recorded |= new
            self.write(_RECORD, "".join(f"{it}\n" for it in sorted(self.recorded)).encode())

    def dismiss(self, capture: Capture, proposals: Iterable[Proposal]) -> None:
        self.record(fingerprint(capture.project_of(it), key(it)) for it in proposals for key in (gist, wording))

    def was_dismissed(self, capture: Capture, proposal: Proposal) -> bool:
        key = (wording if capture.is_import() else gist)(proposal)
        is_ours = any(fingerprint(project, key) in self.recorded for project in ("", capture.project_of(proposal)))
        return is_ours or link_fingerprint(proposal.text) in self._dismissed_in_link

    @cached_property
    def recorded(self) -> set[str]:
        return set((read_file(self.workspace.root / _RECORD) or b"").decode(errors="replace").split())

    @cached_property
    def _dismissed_in_link(self) -> set[str]:
        with suppress(OSError, ValueError, KeyError, TypeError, RecursionError):
            return set(json.loads(read_file(self.workspace.root / _LINKS_RECORD) or b"")["fingerprints"])
        return set()


@contextmanager
def changing(workspace: Workspace) -> Iterator[Shelf]:
    """Under the workspace's write lock, which a forget holds while it scrubs the captures."""
    from linkgit.store.transaction import clear_failures  # It loads libgit2, which a listing does without.

    shelf = Shelf(workspace)
    with clear_failures(workspace):
        workspace.state.mkdir(exist_ok=True)
        with locked(workspace.lock):
            yield shelf
