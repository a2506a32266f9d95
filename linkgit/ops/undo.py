"""Taking back an operation, as a new commit."""

from collections.abc import Iterator

from pygit2 import Repository

from linkgit.errors import LinkError
from linkgit.memory.names import name_of
from linkgit.memory.reading import own_id
from linkgit.ops import Actor, Result, Workspace
from linkgit.store import git
from linkgit.store.git import Change
from linkgit.store.history import Event, event_of, find_commit
from linkgit.store.layout import MARKER, TEAM, TOMBSTONES, is_committed, is_memory
from linkgit.store.transaction import Transaction, transaction


def undo(workspace: Workspace, actor: Actor, *, commit: str = "") -> Result:
    """Undo `commit`, or else the latest operation that has not been undone. Repeating it walks further back."""
    with transaction(workspace, actor) as tx:
        steps_back, event = _named(tx.repo, commit) if commit else _latest(tx.repo)
        changes = [change for change in event.changes() if is_committed(change.path)]
        operation = event.message.operation or "commit"
        described = f"{operation}: {event.message.subject}"
        if len(event.commit.parent_ids) > 1 and not commit and operation != "restore-backup":
            hint = "Find the commit to undo with `lnk log`, and pass it with --commit."
            raise LinkError("The latest change is a merge, and undoing it would undo another machine's work.", hint)
        _check(tx, described, changes)
        actor.needs_person(f'Undo "{described}"?', workspace.command("undo", commit=event.commit.short_id))
        for path, before, _ in changes:
            tx.write(path, git.read_blob(tx.repo, before) if before else None)
        blobs = [blob for path, *pair in changes if is_memory(path) for blob in pair if blob]
        ids = dict.fromkeys(own_id(git.read_blob(tx.repo, blob)) for blob in blobs)
        tx.commit("undo", described, [] if "" in ids else list(ids), undoes=str(steps_back))
    return {
        "undone": True,
        "commit": event.commit.short_id,
        "operation": operation,
        "description": event.message.subject,
        "paths": [change.path for change in changes],
    }


def _main_line(repo: Repository) -> Iterator[tuple[int, Event]]:
    """The commits along first parents, each with its distance from the commit about to be made."""
    commit, steps_back = git.head_commit(repo), 1
    while commit:
        yield steps_back, event_of(commit)
        commit, steps_back = commit.parents[0] if commit.parent_ids else None, steps_back + 1


def _named(repo: Repository, revision: str) -> tuple[int, Event]:
    commit = find_commit(repo, revision)
    return next((step for step in _main_line(repo) if step[1].commit.id == commit.id), (0, event_of(commit)))


def _latest(repo: Repository) -> tuple[int, Event]:
    undone = set()
    for steps_back, event in _main_line(repo):
        if steps_back in undone:
            continue
        if event.message.undoes.isdecimal():
            undone.add(steps_back + int(event.message.undoes))
        elif any(not it.path.startswith(TEAM) for it in event.changes()):  # Neither emptied by a forget nor a ledger.
            return steps_back, event
    raise LinkError("There is nothing to undo.")


def _check(tx: Transaction, described: str, changes: list[Change]) -> None:
    head = git.head_tree(tx.repo)
    if any(path.startswith(TOMBSTONES) for path, _, _ in changes):
        hint = "To undo something earlier, find its commit with `lnk log` and pass it with --commit."
        raise LinkError("A forget cannot be undone: the text is gone.", hint)
    if not changes or any(path == MARKER for path, _, _ in changes):
        raise LinkError(f'There is nothing to undo: "{described}" cannot be taken back.')
    for path, _, after in changes:
        if git.blob_at(head, path) != after:
            name = name_of(path)
            raise LinkError(
                f'{name} has changed since "{described}".', f"Undo the later changes first: see `lnk log {name}`."
            )
