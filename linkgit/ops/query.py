"""The answer to a question as a packet for a model."""

from typing import Any

from linkgit.memory.claim import shorten
from linkgit.ops import Actor, Result, Workspace, packet
from linkgit.ops.recall import recall
from linkgit.ops.served import note_served


def query(workspace: Workspace, question: str, actor: Actor, **options: Any) -> Result:
    """The `answer`, noted in the usage ledger."""
    sent = answer(workspace, question, **options)
    size = len(packet.dumps(sent))
    note_served(workspace, "recall", sent["memories"], actor, project=sent.get("project", ""), chars=size)
    return sent


def answer(workspace: Workspace, question: str, *, budget: str = "medium", **options: Any) -> Result:
    """`options` are those of `recall`."""
    chars = packet.budget_chars(budget)
    result = recall(workspace, question, **{"limit": 20, **options})
    header: Result = {"found": not result["abstention"]["recommended"]}
    header |= {key: result[key] for key in ("project", "as_of") if result[key]}
    if result["abstention"]["recommended"]:
        header["abstention"] = result["abstention"]
    if result["warnings"]:
        header["warning"] = shorten(result["warnings"][-1], 200)
    return packet.pack(header, result["memories"], chars)
