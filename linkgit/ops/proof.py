"""The whole loop, run for real in a workspace of its own."""

from linkgit.ops import Actor, Result, Workspace, sandbox
from linkgit.ops.history import log
from linkgit.ops.recall import recall
from linkgit.ops.remember import Draft, remember
from linkgit.ops.review import approve
from linkgit.ops.setup import init
from linkgit.ops.status import status

_CLAIM = Draft(
    "We deploy on Tuesdays, after the smoke tests pass.", "Deploy on Tuesdays", "decision", "user", source="lnk proof"
)
_QUESTION = "when do we deploy?"


def proof(workspace: Workspace, *, force: bool = False) -> Result:
    """One agent saves a memory, a person approves it, and it is recalled."""
    sandbox.clear(workspace, "proof", force)
    person = Actor("person", "proof")
    init(workspace, person)
    saved = remember(workspace, _CLAIM, Actor("agent", "proof", "first"))
    approved = approve(workspace, saved["name"], person)
    hits = recall(workspace, _QUESTION)["memories"]
    sandbox.seal(workspace, "proof")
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
