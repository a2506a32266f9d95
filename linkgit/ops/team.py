"""Sharing memories with a team, through a repository of its own."""

import json
import os
from pathlib import Path

from pygit2 import Commit, Repository

from linkgit.errors import LinkError
from linkgit.memory.model import Memory
from linkgit.memory.names import free_name, slug
from linkgit.memory.sharing import is_as_received, shared_page
from linkgit.ops import Actor, Result, Workspace
from linkgit.ops.team_inbox import take_in
from linkgit.store import git
from linkgit.store.index import Filter, Index, reading
from linkgit.store.layout import MEMORIES, TEAM_SETTINGS
from linkgit.store.message import Message, summarise
from linkgit.store.patterns import scanner
from linkgit.store.recovery import syncing
from linkgit.store.transaction import clear_failures, transaction
from linkgit.sync import team_ledger
from linkgit.sync.remote import Remote, attempts, origin_url, set_origin
from linkgit.sync.team_ledger import AUTHOR, Entry, read_ledger
from linkgit.sync.team_plan import Step, plan
from linkgit.sync.team_repository import (
    RETRACTED,
    TeamPages,
    authors,
    check_apart,
    commit_on,
    open_team_repository,
    read_team,
    team_folder,
)
from linkgit.sync.transport import Push, without_credentials

_REPORTED = {
    "exported": "export",
    "retracted": "retract",
    "imported": "import",
    "updates": "update",
    "removed": "remove",
    "skipped_forgotten": "declined",
}


def set_up(workspace: Workspace, url: str, actor: Actor, *, folder: str = "") -> Result:
    """Name the team's remote. Nothing is sent or fetched yet."""
    with transaction(workspace, actor, create=True) as tx:
        known = team_folder(workspace)
        known = known if known and known.exists() else workspace.root.with_name(f"{workspace.root.name}-team")
        home = Path(os.path.expanduser(folder)).resolve() if folder else known
        if home.is_relative_to(workspace.root):
            raise LinkError("The team's repository cannot lie inside the workspace.", "Name another folder with --dir.")
        repo = open_team_repository(home, create=bool(url))
        if repo is None or not (url or origin_url(repo)):
            raise LinkError("--init needs the team's remote.", f"Run: {_init_command(workspace)}")
        is_new = bool(url) and set_origin(repo, url)
        tx.write(TEAM_SETTINGS, (json.dumps({"dir": str(home)}, indent=2) + "\n").encode())
        tx.commit("team-sync", "set up", [])
    remote = without_credentials(origin_url(repo))
    result = {"initialized": True, "remote": remote, "remote_set": is_new, "team_dir": str(home)}
    return result | {"next": workspace.command("team-sync")}


def team_sync(workspace: Workspace, actor: Actor, *, dry_run: bool = False) -> Result:
    """Send approved team memories, take back those that no longer are, and bring teammates' in for review.

    Before the team is set up, or with `dry_run`, only say what would happen.
    """
    workspace.require()
    folder = team_folder(workspace)
    repo = open_team_repository(folder) if folder else None
    if repo is None or not origin_url(repo):
        with reading(workspace) as index:
            nobody = TeamPages({}, {}, set())
            steps = plan(_local(index, set(read_ledger(workspace))), nobody, {}, ())
        return _report(steps, nobody) | {"ready": False, "dry_run": True, "next": _init_command(workspace)}

    check_apart(workspace)
    remote = Remote(repo, may_prompt=actor.kind == "person", progress=workspace.report)
    with workspace.doing("Syncing"), clear_failures(workspace), syncing(workspace, repo):
        for _ in attempts():
            tip = remote.fetch()
            team = read_team(repo, tip, scanner(workspace))
            with reading(workspace) as index:
                steps = _plan(index, team)
            if dry_run or _send(workspace, actor, repo, remote, tip, steps):
                break
        if not dry_run:
            remote.remember_branch()
            steps = [step for step in steps if step.action in ("export", "retract")]
            steps += _receive(workspace, actor, repo, remote.tip())
    return _report(steps, team) | {"ready": True, "dry_run": dry_run, "team_dir": str(folder)}


def _plan(index: Index, team: TeamPages) -> list[Step]:
    ledger = read_ledger(index.workspace)
    return plan(_local(index, {*team.memories, *ledger}), team, ledger, index.workspace.forgotten_ids())


def _local(index: Index, ids: set[str]) -> dict[str, Memory]:
    """The memories with team visibility, and those with these ids."""
    known = [it for key in ids for it in index.having("id", key)]
    return {memory.id: memory for memory in index.memories(Filter(visibility="team")) + known}


def _send(
    workspace: Workspace, actor: Actor, repo: Repository, remote: Remote, tip: Commit | None, steps: list[Step]
) -> bool:
    """Returns False if a teammate pushed first."""
    exports = [(step.local, step.shared) for step in steps if step.action == "export" and step.local]
    files: dict[str, bytes | None] = {
        step.shared.path: None for step in steps if step.action == "retract" and step.shared
    }
    if not exports and not files:
        return True
    retracted = len(files)
    files |= {RETRACTED + step.id: b"" for step in steps if step.action == "retract"}
    files |= {RETRACTED + memory.id: None for memory, _ in exports}
    taken = {*git.blobs_in(tip.tree if tip else None)}
    for memory, shared in exports:
        # Its name here comes from its first wording, which may have been private.
        name = free_name(memory.title, taken=lambda name: f"{MEMORIES}{name}.md" in taken)
        taken.add(path := shared.path if shared else f"{MEMORIES}{name}.md")
        files[path] = shared_page(memory).to_bytes()

    with transaction(workspace, actor) as tx:  # Noted first: after a kill, whatever went out can still be taken back.
        author, ledger = git.signature(tx.repo), read_ledger(workspace)
        for memory, _ in exports:
            team_ledger.note(tx, memory.id, ledger.get(memory.id, Entry(AUTHOR)))
        tx.commit("team-sync", "prepare to share", [memory.id for memory, _ in exports])
    parts = [summarise([slug(memory.title) for memory, _ in exports]), f"retract {retracted}" if retracted else ""]
    message = Message("share", "; ".join(filter(None, parts))).render()
    commit = commit_on(repo, tip, files, message, author)
    outcome, said = remote.push(commit)
    if outcome is Push.REFUSED:
        raise LinkError(f"The team's remote refused the push: {said}", "Nothing was shared.")
    return outcome is Push.DONE


def _receive(workspace: Workspace, actor: Actor, repo: Repository, tip: Commit | None) -> list[Step]:
    """Planned again under the write lock, since pages may have changed while the network was busy."""
    if tip and repo.is_bare:
        repo.references.create(str(repo.references["HEAD"].target), tip.id, force=True)  # For `git log` in there.
    team = read_team(repo, tip, scanner(workspace))
    with transaction(workspace, actor) as tx:
        steps = [step for step in _plan(tx.index, team) if step.action not in ("export", "retract")]
        paths = {step.shared.path for step in steps if step.shared and step.action in ("import", "update")}
        take_in(tx, steps, authors(repo, tip, paths))
    return steps


def _report(steps: list[Step], team: TeamPages) -> Result:
    def name(step: Step) -> str:
        return next((memory.name for memory in (step.local, step.shared) if memory), step.id)

    def is_edited_here(step: Step) -> bool:
        return step.local is not None and not is_as_received(step.local)

    return {
        **{key: sorted(name(step) for step in steps if step.action == action) for key, action in _REPORTED.items()},
        "conflicts": [name(step) for step in steps if step.action == "update" and is_edited_here(step)],
        "own_updated": [
            name(step) for step in steps if step.action == "update" and step.local and not step.local.imported_from
        ],
        "rules_ended": [
            rule for step in steps if step.action == "remove" and step.local for rule in step.local.rules_in_force
        ],
        "archived": [name(step) for step in steps if step.action == "remove" and is_edited_here(step)],
        "withheld": [{"name": name(step), "reason": step.reason} for step in steps if step.action == "withhold"],
        "rejected": [{"name": path.removeprefix(MEMORIES), "reason": why} for path, why in team.rejected.items()],
    }


def _init_command(workspace: Workspace) -> str:
    return workspace.command("team-sync", init=True, remote="URL")
