"""Writes that Link left unfinished: a marker each, and copies of the files as they were before."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from linkgit.store.layout import LINK_OPERATIONS, is_safe
from linkgit.store.workspace import Workspace

_KEYS = ("status", "operation", "description", "started_at")


def markers(workspace: Workspace) -> list[dict[str, Any]]:
    found = []
    for file in sorted((workspace.root / LINK_OPERATIONS).glob("*.json")):
        content = _read(file)
        found.append({**{key: str(content.get(key, "")) for key in _KEYS}, "marker": file.name, "path": str(file)})
    return found


def snapshot(marker: Path) -> dict[str, Path | None]:
    """For each path that the write touched, its earlier copy, or None if it did not exist."""
    folder = marker.with_suffix("")
    copies: dict[str, Path | None] = {}
    with suppress(TypeError, KeyError, AttributeError):
        for entry in _read(folder / "manifest.json")["paths"]:
            if is_safe(entry["path"]) and entry["path"].startswith(("wiki/", "raw/")):
                copy = folder / Path(entry["snapshot"]).name if entry["existed"] else None
                if copy is None or (copy.is_file() and not copy.is_symlink()):
                    copies[entry["path"]] = copy
    return copies


def _read(file: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads(file.read_bytes()))
    return {}
