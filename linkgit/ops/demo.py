"""A sample workspace with a code repository inside it, made by the real operations."""

import tempfile
from pathlib import Path

import pygit2

from linkgit import templates
from linkgit.ops import Actor, Result, Workspace, sandbox, sync
from linkgit.ops.edit import update
from linkgit.ops.history import log
from linkgit.ops.ingest import ingest
from linkgit.ops.notes import add_note
from linkgit.ops.query import answer
from linkgit.ops.remember import Draft, remember
from linkgit.ops.review import approve, review_card
from linkgit.ops.setup import init
from linkgit.ops.stale import stale
from linkgit.ops.status import status
from linkgit.store import git

_PERSON, _AGENT = Actor("person", "demo"), Actor("agent", "demo", "coding-agent")
_AUTH = "TOKEN_TTL_SECONDS = {}\n\n\ndef is_expired(issued_at, now):\n    return now - issued_at > TOKEN_TTL_SECONDS\n"
_MEMORIES = (
    Draft("We deploy on Tuesdays, after the smoke tests pass.", "Deploy day", "decision"),
    Draft("The staging database is reset every night.", "Staging reset", "fact"),
    Draft(
        "Tokens are short-lived: `TOKEN_TTL_SECONDS` in src/auth.py is 900. See [[Authentication]].",
        "Token lifetime",
        "fact",
    ),
    Draft(
        "Never run `git push --force` on main.",
        "No force pushes",
        "decision",
        enforce=["ask command: git push --force*"],
    ),
    Draft("I prefer small commits, with the reason in the message.", "Small commits", "preference"),
    Draft("1. Bump the version\n2. Tag it\n3. Follow the [[Release Checklist]]", trigger="cutting a release"),
)
_QUESTION = "token lifetime"


def demo(workspace: Workspace, *, force: bool = False) -> Result:
    """It has history, a memory that the code has outgrown, a conflict between two machines, and one that waits."""
    sandbox.clear(workspace, "demo", force)
    init(workspace, _PERSON)
    sandbox.seal(workspace, "demo")  # So that --force can replace one that was cut short.
    code = workspace.root / "shop"
    _commit(code, _AUTH.format(900), "Add tokens")
    for note in templates.read("demo-notes.md").split("\n====\n"):
        place, _, content = note.partition("\n")
        agent, _, title = place.rpartition("/")
        if agent == "raw":
            (workspace.root / "raw").mkdir(exist_ok=True)
            (workspace.root / place).write_text(content, encoding="utf-8")
            ingest(workspace, str(workspace.root / place), _PERSON, apply=True)
        else:
            add_note(workspace, title, content, _AGENT, agent=agent)
    for draft in _MEMORIES:
        remember(workspace, draft, _PERSON, folder=str(code))
    update(workspace, "deploy-day", "We deploy on Thursdays, after the smoke tests pass.", _AGENT, replace=True)
    approve(workspace, "deploy-day", _PERSON)
    _disagree(workspace)
    remember(
        workspace, Draft("Prices are stored as whole cents.", "Prices in cents", source="mcp"), _AGENT, folder=str(code)
    )
    _commit(code, _AUTH.format(3600), "Let tokens last an hour")
    sandbox.seal(workspace, "demo")
    commands = [
        workspace.command("log"),
        workspace.command("stale", repo=str(code)),
        workspace.command("review"),
        workspace.command("search", "checkout outage"),
        workspace.command("serve", repo=str(code)),
    ]
    return {
        "target": str(workspace.root),
        "created": True,
        "code_repository": str(code),
        "commands": commands,
    }


def try_it(workspace: Workspace, *, force: bool = False) -> Result:
    """The demo, and what it shows."""
    made = demo(workspace, force=force)
    shown: Result = {
        "status": status(workspace, validate=True),
        "query": {
            "question": _QUESTION,
            **answer(workspace, _QUESTION, budget="small", folder=made["code_repository"]),
        },
        "history": log(workspace, "deploy-day")["entries"],
        "stale": stale(workspace, made["code_repository"])["memories"],
        "conflict": review_card(workspace, "staging-reset")["versions"],
    }
    return made | shown | {"ready": shown["status"]["validation"]["passed"] and all(shown.values())}


def _commit(code: Path, source: str, message: str) -> None:
    (code / "src").mkdir(parents=True, exist_ok=True)
    (code / "src/auth.py").write_text(source, encoding="utf-8")
    repo = pygit2.init_repository(code, initial_head="main")
    repo.index.add_all()
    repo.index.write()
    person, parents = git.signature(repo), [] if repo.head_is_unborn else [repo.head.target]
    repo.create_commit("HEAD", person, person, message, repo.index.write_tree(), parents)


def _disagree(workspace: Workspace) -> None:
    remote = workspace.root / "remote.git"
    pygit2.init_repository(remote, bare=True, initial_head="main")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        laptop = Workspace(Path(folder).resolve() / "laptop")
        for machine in (workspace, laptop):
            sync.set_up(machine, str(remote), _PERSON)
            sync.sync(machine, _PERSON)
        for machine, when in ((laptop, "every Sunday"), (workspace, "only on request")):
            update(machine, "staging-reset", f"The staging database is reset {when}.", _PERSON, replace=True)
            sync.sync(machine, _PERSON)
