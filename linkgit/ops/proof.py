"""The whole loop, run for real in a workspace of its own."""

import shutil

from linkgit.errors import LinkError
from linkgit.ops import Actor, Result, Workspace
from linkgit.ops.history import log
from linkgit.ops.recall import recall
from linkgit.ops.remember import Draft, remember
from linkgit.ops.review import approve
from linkgit.ops.setup import init
from linkgit.ops.status import status
from linkgit.store.scan import scan

_CLAIM = Draft(
    "We deploy on Tuesdays, after the smoke tests pass.", "Deploy on Tuesdays", "decision", "user", source="lnk proof"
)
_QUESTION = "when do we deploy?"


def proof(workspace: Workspace, *, force: bool = False) -> Result:
    """One agent saves a memory, a person approves it, and it is recalled."""
    _clear(workspace, force)
    person = Actor("person", "proof")
    init(workspace, person)
    saved = remember(workspace, _CLAIM, Actor("agent", "proof", "first"))
    approved = approve(workspace, saved["name"], person)
    hits = recall(workspace, _QUESTION)["memories"]
    (workspace.state / "proof").write_text(_fingerprint(workspace), encoding="ascii")
    found = bool(hits) and hits[0]["id"] == saved["id"] and hits[0]["recall"]["state"] == "ready"
    return {
        "target": str(workspace.root),
        "created": True,
        "ready": found and saved["review_status"] == "pending",
        "status": status(workspace),
        "memory": saved | {"reviewed": approved["updated"]},
        "recall": {"query": _QUESTION, "found": found, "memories": hits},
        "log": log(workspace)["entries"],
    }


def _clear(workspace: Workspace, force: bool) -> None:
    """Only an earlier proof is ever deleted, and without `force` only one that nobody has changed."""
    if not workspace.root.exists() or (workspace.root.is_dir() and not any(workspace.root.iterdir())):
        return
    stamp = workspace.state / "proof"
    if not stamp.exists():
        raise LinkError(f"{workspace.root} is not an earlier proof, so it was left alone.", "Name a new folder.")
    if not force and stamp.read_text(encoding="ascii") != _fingerprint(workspace):
        raise LinkError(f"{workspace.root} has changed since the last proof.", "Replace it with --force.")
    shutil.rmtree(workspace.root)


def _fingerprint(workspace: Workspace) -> str:
    return f"{sum(scan(workspace.root).values())} {len(list(workspace.root.iterdir()))}"
