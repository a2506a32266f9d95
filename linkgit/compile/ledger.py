"""Which repositories this machine has compiled which memories into, so that a forget can name them."""

import json
import sqlite3
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from linkgit.store.files import replace_file
from linkgit.store.lock import locked
from linkgit.store.workspace import Workspace

_FILE = "compiled.json"


def compiled_into(workspace: Workspace) -> dict[str, list[str]]:
    """The ids for each repository's folder. One that was taken out again stays, as it does in that history."""
    try:
        return dict(json.loads((workspace.state / _FILE).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def note_compiled(workspace: Workspace, root: Path, ids: Collection[str]) -> None:
    if not set(ids) <= set(compiled_into(workspace).get(str(root), [])):
        with suppress(OSError, sqlite3.Error):  # A read-only workspace can be compiled from.
            workspace.state.mkdir(exist_ok=True)
            with locked(workspace.lock):
                ledger = compiled_into(workspace)
                ledger[str(root)] = sorted({*ledger.get(str(root), []), *ids})
                replace_file(workspace.state / _FILE, json.dumps(ledger).encode(), scratch=workspace.state)
