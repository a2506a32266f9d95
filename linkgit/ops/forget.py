"""Erasing a memory, history included."""

import json

from linkgit.memory import dates
from linkgit.ops import Actor, Result, Workspace, records
from linkgit.ops.lookup import find
from linkgit.store.erase import begin_erasing, finish_erasing
from linkgit.store.index import reading
from linkgit.store.layout import rules_path, tombstone_path
from linkgit.store.transaction import transaction


def forget(workspace: Workspace, identifier: str, actor: Actor, *, confirm: bool = False) -> Result:
    """Without `confirm`, only say what would be erased. With it, a prefix is not enough: there is no way back."""
    if not confirm:
        with reading(workspace) as index:
            memory = find(index, identifier)
        command = workspace.command("forget-memory", memory.name, "--confirm")
        return {
            "forgotten": False,
            "found": True,
            **records.heading(memory),
            "confirmation_required": True,
            "next": command,
        }

    with transaction(workspace, actor) as tx:
        memory = find(tx.index, identifier, exact=True)
        question = f"Erase {memory.name} for good, with its history?\n\n{memory.text}"
        actor.needs_person(question, workspace.command("forget-memory", memory.name, "--confirm"))
        tx.write(memory.path, None)
        tx.write(rules_path(memory.id), None)
        tombstone = {"id": memory.id, "forgotten_at": dates.now()}
        tx.write(tombstone_path(memory.id), (json.dumps(tombstone) + "\n").encode())
        begin_erasing(workspace, memory.id)
        tx.commit("forget", memory.id, [memory.id])
        tx.index.close()
        unreached = finish_erasing(workspace, tx.repo)
        unreached |= {f"git remote {name}": "keeps whatever was pushed to it" for name in tx.repo.remotes.names()}

    with reading(workspace):  # Rebuilds the index now, so that the next recall does not have to.
        return {
            "forgotten": True,
            "found": True,
            **records.heading(memory),
            "confirmation_required": False,
            "not_reached": [{"path": path, "reason": reason} for path, reason in sorted(unreached.items())],
        }
