"""Noting in the usage ledger what a command or a tool has served."""

from linkgit.display import CHARS_PER_TOKEN
from linkgit.ops import Actor, Result, Workspace
from linkgit.store import usage


def note_served(
    workspace: Workspace, kind: str, memories: list[Result], actor: Actor, *, project: str, chars: int = 0
) -> None:
    tokens = (chars or sum(len(memory["text"]) for memory in memories)) // CHARS_PER_TOKEN
    names = [memory["name"] for memory in memories]
    usage.record(
        workspace.root, kind, names, surface=actor.surface, agent=actor.name[:40], project=project, tokens=tokens
    )
