"""Bringing over an Obsidian or Brainlink vault.

Notes and attachments become pages, byte for byte, in one commit. raw/ keeps what cannot be a page, and each note
as it was imported, by which a later import knows whether its page has been edited here.
"""

import os
import shutil
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from linkgit.errors import LinkError
from linkgit.memory.injection import injection_labels
from linkgit.memory.names import free_name
from linkgit.memory.note_reading import open_note
from linkgit.memory.page import readable
from linkgit.ops import Actor, Result, Workspace
from linkgit.store.files import MAX_FILE_BYTES, read_file
from linkgit.store.layout import MARKDOWN, is_committed, is_safe
from linkgit.store.patterns import scanner
from linkgit.store.transaction import transaction
from linkgit.sync.screen import redacted
from linkgit.wiki.raw_files import VAULT_MARK, files_under

_OUTCOMES = (
    "imported",
    "unchanged",
    "skipped_existing",
    "kept_in_raw",
    "redacted",
    "flagged",
    "unreadable",
    "read_errors",
)


def import_vault(
    workspace: Workspace,
    kind: str,
    folder: str,
    actor: Actor,
    *,
    overwrite: bool = False,
    dry_run: bool = False,
    limit: int = 10**9,
    allow_secret: bool = False,
) -> Result:
    """`kind` is "obsidian" or "brainlink". `limit` counts new notes. The vault itself is only read."""
    root = Path(os.path.expanduser(folder)).resolve()
    files = list(files_under(root))
    if not (notes := sum(file.name.lower().endswith(MARKDOWN) for file in files)):
        raise LinkError(f"There are no notes in {root}.", "Name the vault's folder.")
    if root.is_relative_to(workspace.root) or workspace.root.is_relative_to(root):
        raise LinkError(f"{root} overlaps the workspace.", "Import it into a workspace in another folder.")
    name = free_name(root.name, lambda it: _origin(workspace, f"raw/{kind}/{it}/") not in ("", str(root)))
    run = _Import(workspace, root, kind, name, overwrite=overwrite, allow_secret=allow_secret)
    if dry_run:
        run.go(files, lambda path: read_file(workspace.root / path), lambda path, data: None, limit)
    else:
        with transaction(workspace, actor, create=workspace.is_default()) as tx:
            run.go(files, tx.read, tx.write, limit)
            tx.commit("import", f"{kind} vault {name}", [])
            run.copy_to_raw()
    return {
        "status": "ok",
        "target": str(workspace.root),
        "vault": str(root),
        "vault_name": name,
        "raw_prefix": run.raw.rstrip("/"),
        "dry_run": dry_run,
        "note_count": notes,
        **{f"{key.removesuffix('s')}_count": len(run.outcomes[key]) for key in _OUTCOMES},
        **{key: run.outcomes[key] for key in _OUTCOMES if key != "unchanged"},
        "next": workspace.command("stats"),
    }


def _origin(workspace: Workspace, raw_folder: str) -> str:
    with suppress(OSError):
        return os.fsdecode((workspace.root / raw_folder / VAULT_MARK).read_bytes())
    return ""


class _Import:
    def __init__(
        self, workspace: Workspace, root: Path, kind: str, name: str, *, overwrite: bool, allow_secret: bool
    ) -> None:
        self._workspace, self._root, self._overwrite, self._allow_secret = workspace, root, overwrite, allow_secret
        self._wiki, self.raw = f"wiki/{kind}/{name}/", f"raw/{kind}/{name}/"
        self._has_namespaces = kind == "brainlink"
        self._to_copy: list[Path] = []
        self._is_repeat = False
        self.outcomes: dict[str, list[Result]] = defaultdict(list)

    def go(
        self, files: list[Path], read: Callable[[str], bytes | None], write: Callable[[str, bytes], None], limit: int
    ) -> None:
        places = (self._workspace.root / self._place(file.relative_to(self._root).as_posix()) for file in files)
        self._is_repeat = any(map(os.path.exists, places))
        for file in self._workspace.counting("Reading files", files):
            inner = file.relative_to(self._root).as_posix()
            item = {"path": inner.encode(errors="replace").decode()}
            try:
                page = self._page(file, inner, read, item) if limit > 0 else None
            except OSError as error:
                self.outcomes["read_errors"].append(item | {"reason": error.strerror})
                continue
            if page:
                write(*page)
                limit -= inner.lower().endswith(MARKDOWN)

    def copy_to_raw(self) -> None:
        for file in self._workspace.counting("Copying to raw/", self._to_copy):
            copy = self._workspace.root / self.raw / file.relative_to(self._root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        (self._workspace.root / self.raw).mkdir(parents=True, exist_ok=True)
        (self._workspace.root / self.raw / VAULT_MARK).write_bytes(os.fsencode(self._root))

    def _place(self, inner: str) -> str:
        return f"wiki/{inner}" if self._has_namespaces and inner.startswith("agents/") else self._wiki + inner

    def _page(
        self, file: Path, inner: str, read: Callable[[str], bytes | None], item: Result
    ) -> tuple[str, bytes] | None:
        path = self._place(inner)
        is_text, is_plain = (
            inner.lower().endswith((*MARKDOWN, ".canvas", ".base")),
            file.is_file() and not file.is_symlink(),
        )
        can_be_page = is_committed(path) and is_safe(path) and item["path"] == inner
        if is_plain and (not can_be_page or file.stat().st_size > MAX_FILE_BYTES):
            self._to_copy.append(file)
            self.outcomes["kept_in_raw"].append(item)
            return None
        data, old = read_file(file) or b"", read(path)
        page = self._screened(data, item) if is_text and data != old else data
        earlier = read_file(self._workspace.root / self.raw / inner)
        if old is None and earlier is not None and self._is_repeat and not self._overwrite:  # Renamed or deleted here.
            self.outcomes["skipped_existing"].append(item | {"page": path})
            return None
        if (
            old is not None
            and old != page
            and not self._overwrite
            and (earlier in (None, data) or old != self._screened(earlier or b""))
        ):
            self.outcomes["unchanged" if earlier == data else "skipped_existing"].append(item | {"page": path})
            return None
        if is_text and earlier != data:
            self._to_copy.append(file)
        self.outcomes["unchanged" if old == page else "imported"].append(item | {"page": path})
        return None if old == page else (path, page)

    def _screened(self, data: bytes, item: Result | None = None) -> bytes:
        screen, text = scanner(self._workspace), readable(data)
        for _, reason in open_note(data)[1] if item else ():
            self.outcomes["unreadable"].append({**(item or {}), "reason": reason})
        if item and (warnings := injection_labels(text)):
            self.outcomes["flagged"].append(item | {"labels": warnings})
        if self._allow_secret or not (labels := screen.labels(text)):
            return data
        self.outcomes["redacted"] += [item | {"labels": labels}] if item else []
        return redacted(data, screen) or screen.redact(text).encode()
