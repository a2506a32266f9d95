"""Everything that may be wrong with a workspace or its surroundings, each with the command that mends it."""

import os
import shlex
import shutil
import stat
from collections.abc import Iterator

from pygit2 import GitError

from linkgit import __version__
from linkgit.errors import LinkError
from linkgit.ops import Actor, Result, Workspace, semantic
from linkgit.ops.ingest_status import ingest_status
from linkgit.ops.onboarding import connections
from linkgit.ops.operations import operations
from linkgit.ops.status import reindex, status
from linkgit.ops.sync import private_paths
from linkgit.ops.sync_status import sync_status
from linkgit.settings import config_file, configured
from linkgit.store import git
from linkgit.store.hand_edits import edited_paths
from linkgit.store.history import commits_between
from linkgit.store.index import reading
from linkgit.store.transaction import transaction

_MOST_PAGES = 10


def health(workspace: Workspace) -> Result:
    """An error makes it unhealthy; a warning or a note does not. It changes nothing, and uses no network."""
    state = status(workspace, validate=True)
    if not state["ready"]:
        problems = [
            _problem("error", "no_workspace", f"There is no workspace at {workspace.root}.", workspace.command("init"))
        ]
        return {"version": __version__, "ready": False, "status": state, "operations": {}, "problems": problems}
    interrupted = operations(workspace)
    problems = [*_in_pages(workspace, state), *_in_repository(workspace), *_on_this_machine(workspace)]
    problems += [
        _problem("error", "interrupted_write", "Link left a write unfinished.", it["command"])
        for it in interrupted["next_actions"]
    ]
    problems.sort(key=lambda it: ("error", "warning", "note").index(it["severity"]))
    is_ready = all(it["severity"] != "error" for it in problems)
    return {"version": __version__, "ready": is_ready, "status": state, "operations": interrupted, "problems": problems}


def doctor(workspace: Workspace, actor: Actor, *, fix: bool = False) -> Result:
    """`fix` does what needs no decision. It changes no page's text."""
    if not fix:
        return _with_history(workspace) | {"fixed": []}
    before = health(workspace)["problems"]
    with transaction(workspace, actor, create=workspace.is_default()):
        workspace.root.chmod(workspace.root.stat().st_mode & ~stat.S_IRWXO)
    reindex(workspace)
    after = _with_history(workspace)
    return after | {
        "fixed": [it["message"] for it in before if it["code"] not in {left["code"] for left in after["problems"]}]
    }


def _with_history(workspace: Workspace) -> Result:
    """`health`, and a walk over every commit, for which the viewer does not wait."""
    found, repo = health(workspace), git.open_repository(workspace)
    try:
        if repo:
            commits_between(repo, [git.head_commit(repo)], [])
    except (KeyError, GitError):
        look = shlex.join(["git", "-C", str(workspace.root), "fsck"])
        damage = _problem("error", "history", "Some commits are missing or damaged. The pages are not affected.", look)
        return found | {"ready": False, "problems": [damage, *found["problems"]]}
    return found


def _in_pages(workspace: Workspace, state: Result) -> Iterator[Result]:
    validation, sources = state["validation"], ingest_status(workspace, limit=0)
    findings = [it for it in validation["findings"] if it["severity"] == "error" and it["code"] != "dead_wikilink"]
    for it in findings[:_MOST_PAGES]:
        edit = (
            workspace.command("edit", it["path"])
            if "/memories/" in it["path"]
            else f"$EDITOR {shlex.quote(str(workspace.root / it['path']))}"
        )
        yield _problem("error", it["code"], f"{it['path']}: {it['message']}", edit)
    counts = (
        (
            "error",
            "more_faults",
            validation["error_count"] - validation["broken_link_count"] - len(findings[:_MOST_PAGES]),
            "More faults in pages",
            "validate",
        ),
        ("warning", "dead_wikilink", validation["broken_link_count"], "Links that lead to no page", "broken-links"),
        ("note", "needs_review", state["needs_review_count"], "Memories to review", "review"),
        (
            "note",
            "sources",
            sources["pending_count"] + sources["stale_count"],
            "New or changed files in raw/",
            "ingest-status",
        ),
    )
    for severity, code, count, label, command in counts:
        if count:
            yield _problem(severity, code, f"{label}: {count:,}.", workspace.command(command))


def _in_repository(workspace: Workspace) -> Iterator[Result]:
    fix, repo = workspace.command("doctor", fix=True), git.open_repository(workspace)
    if repo is None or "linkgit" not in workspace.marker():
        yield _problem("warning", "not_adopted", "The workspace has no history of ours yet.", fix)
        return
    look = shlex.join(["git", "-C", str(workspace.root), "status"])
    if repo.state() or repo.head_is_detached:
        yield _problem("error", "git_busy", "A git merge or rebase is unfinished, or HEAD is on no branch.", look)
        return
    with reading(workspace) as index:
        if edited := edited_paths(index, git.blobs_in(git.head_tree(repo))):
            yield _problem("note", "hand_edits", f"Files edited by hand and not committed yet: {len(edited):,}.", fix)
    for warning in private_paths(workspace, repo)["warnings"]:
        yield _problem("error", "private_tracked", *warning.split(" To stop that: "))
    if (synced := sync_status(workspace))["ahead"] or synced["behind"]:
        yield _problem("note", "unsynced", "There are commits to sync.", workspace.command("sync"))


def _on_this_machine(workspace: Workspace) -> Iterator[Result]:
    try:
        configured("workspace")
    except LinkError as error:
        yield _problem("error", "config", error.cause, f"$EDITOR {shlex.quote(config_file())}")
    if not shutil.which("git"):
        yield _problem(
            "warning", "no_git", "Sync and stale checks need git, which is not on the PATH.", "git --version"
        )
    if os.name == "posix" and workspace.root.stat().st_mode & stat.S_IROTH:
        yield _problem(
            "warning",
            "readable",
            "Other users of this machine may read the workspace.",
            workspace.command("doctor", fix=True),
        )
    for fault in semantic.status(workspace)["errors"]:
        yield _problem("warning", "model", fault, workspace.command("semantic", setup=True))
    for it in (it for it in connections() if it["fault"] and workspace.is_default()):
        connect = workspace.command("connect", it["agent"], write=True)
        yield _problem("warning", "agent", f"{it['display_name']} {it['fault']}.", connect)


def _problem(severity: str, code: str, message: str, command: str) -> Result:
    return {"severity": severity, "code": code, "message": message, "command": command}
