"""Erasing a memory, history included."""

from linkgit.compile.ledger import compiled_into
from linkgit.errors import NotFound
from linkgit.memory import dates
from linkgit.memory.model import Memory
from linkgit.memory.names import fold
from linkgit.ops import Actor, Result, Workspace, records
from linkgit.ops.lookup import find
from linkgit.store import database, git
from linkgit.store.erase import erase
from linkgit.store.history import deleted_memories
from linkgit.store.index import Index, reading
from linkgit.store.layout import LOCAL_INBOX, team_path
from linkgit.store.patterns import scanner
from linkgit.store.recovery import excluding_sync
from linkgit.store.tombstones import Tombstone
from linkgit.store.transaction import transaction


def forget(workspace: Workspace, identifier: str, actor: Actor, *, confirm: bool = False) -> Result:
    """Without `confirm`, only say what would be erased. With it, a prefix is not enough: there is no way back."""
    if not confirm:
        with reading(workspace) as index:
            memory, *_ = _targets(index, identifier, exact=False)
        command = workspace.command("forget-memory", memory.name, confirm=True)
        return {
            "forgotten": False,
            "found": True,
            **records.heading(memory),
            "confirmation_required": True,
            "next": command,
        }

    with excluding_sync(workspace), transaction(workspace, actor) as tx:
        memory, *earlier = _targets(tx.index, identifier, exact=True)
        question = f"Erase {memory.name} for good, with its history?\n\n{scanner(workspace).redact(memory.text)}"
        actor.needs_person(question, workspace.command("forget-memory", memory.name, confirm=True))
        ids = list(dict.fromkeys(it.id for it in (memory, *earlier)))
        unreached = erase(tx, {it: Tombstone(it, dates.now(), bool(memory.imported_from)).to_bytes() for it in ids})
        if memory.path.startswith(LOCAL_INBOX):
            with tx.index.closed():
                database.discard(workspace)  # It has no history, from which the erasure would learn of it.
        for name in tx.repo.remotes.names():
            unreached[f"git remote {name}"] = (
                f"holds it until the next `{workspace.command('sync')}`, then unreachable until its own `git gc`"
            )
        if (workspace.root / team_path(memory.id)).exists():
            unreached["the team's repository"] = "keeps it in its history; team-sync takes back what you shared"
        for repo, compiled in compiled_into(workspace).items():
            if not set(ids).isdisjoint(compiled):
                command = workspace.command("compile", repo=repo)
                unreached[repo] = f"holds it until `{command}`, and in its history if it was committed"
    return {
        "forgotten": True,
        "found": True,
        **records.heading(memory),
        "confirmation_required": False,
        "not_reached": [{"path": path, "reason": reason} for path, reason in sorted(unreached.items())],
    }


def _targets(index: Index, identifier: str, *, exact: bool) -> list[Memory]:
    """The memory, then any deleted one that said the same. A memory that was undone or deleted is found in history."""
    deleted = [it for it in deleted_memories(git.open_repository(index.workspace)) if not index.having("id", it.id)]
    named = [it for it in deleted if fold(identifier.strip()) in (fold(it.name), fold(it.title), it.id)]
    try:
        memory = find(index, identifier, exact=exact or bool(named))
    except NotFound as error:
        if not named and exact:
            raise NotFound(f"{error.cause} To erase one, give its whole name.", error.hint, **error.details) from None
        if not named:
            raise
        return named
    return [memory, *(it for it in deleted if it.text and it.text == memory.text)]
