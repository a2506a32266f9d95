"""Connecting one agent, and disconnecting it. Without `write`, both only say what they would change."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from linkgit.agents import server_entry
from linkgit.agents.json_document import JsonDocument
from linkgit.agents.launch import Launch
from linkgit.agents.site import Site
from linkgit.agents.table import Agent, agent_named
from linkgit.agents.toml_document import TomlDocument
from linkgit.agents.wiring import Wiring
from linkgit.errors import LinkError
from linkgit.ops import Actor, Result, Workspace
from linkgit.ops.setup import init
from linkgit.store.project import find_project, find_repository


class Where(NamedTuple):
    """Which of an agent's files are meant. By default, the user's own."""

    repo: str = ""
    config: str = ""
    hooks_settings: str = ""

    def site(self, name: str) -> Site:
        agent = agent_named(name)
        if agent.name == "copilot" and Path(self.config).parent.name == ".vscode":
            agent = agent_named("vscode")  # The editor's file has the editor's shape.
        root = find_repository(Workspace.find(), self.repo)[0] if self.repo else None
        return Site.of(agent, root, config=self.config, hooks=self.hooks_settings)


USER = Where()


def connect(
    workspace: Workspace,
    agent: str,
    actor: Actor,
    where: Where = USER,
    *,
    write: bool = False,
    hooks: bool = False,
    python: str = "",
) -> Result:
    """Add the MCP server and the skills, and the hooks if asked. Doing it again changes nothing."""
    site = where.site(agent)
    if site.repo and (python or not workspace.is_default()):
        cause = "A repository's files are shared, so they name no interpreter and no workspace."
        raise LinkError(cause, "Leave those out. Each person can set LINK_WORKSPACE.")
    launch = Launch() if site.repo else launch_of(workspace, python)
    _check_paths(site.agent, launch)
    if write and not workspace.is_default():
        workspace.require()
    elif write and not workspace.exists():
        init(workspace, actor)

    hooks = hooks or bool(where.hooks_settings)
    wiring = Wiring(site, write=write)
    wiring.connect(launch, hooks=hooks)
    if wiring.steps[0].action:
        wiring.notes += filter(None, [site.agent.advice, _machine_bound_note(workspace, where)])
    wiring.notes += filter(None, [_launch_note(launch)])

    again = workspace.command("connect", site.agent.name, **where._asdict(), python=python, hooks=hooks, write=True)
    verify = workspace.command("verify-mcp", site.agent.name, **where._asdict())
    snippet = (TomlDocument if site.agent.is_toml else JsonDocument)("", set())
    server_entry.add(snippet, site.agent, launch.server())
    return _report(wiring, verify if write else again) | {
        "target": str(workspace.root),
        "python": launch.python,
        "config_path": str(site.config),
        "snippet": snippet.text.strip(),
    }


def disconnect(agent: str, where: Where = USER, *, write: bool = False) -> Result:
    """Remove our server, hooks and skills, or Link's server and hooks. The workspace is not touched."""
    wiring = Wiring(where.site(agent), write=write)
    wiring.disconnect()
    again = Workspace.find().command("disconnect", wiring.agent.name, **where._asdict(), write=True)
    return _report(wiring, "" if write else again) | {"found": any(step.action for step in wiring.steps)}


def launch_of(workspace: Workspace, python: str = "") -> Launch:
    """Links are not followed: that would lead out of a virtual environment."""
    python = os.path.expanduser(python) or sys.executable
    return Launch(os.path.abspath(shutil.which(python) or python), str(workspace.root))


def _check_paths(agent: Agent, launch: Launch) -> None:
    misread = "|".join(filter(None, [r"[\x00-\x1f\ud800-\udfff]", agent.variable]))
    for path in launch:
        if found := re.search(misread, path):
            raise LinkError(f"{agent.title} would misread the {found[0]!r} in {path}.", "Use a path without it.")


def _launch_note(launch: Launch) -> str:
    if not launch.python:
        return "" if shutil.which("linkgit") else "These files run `linkgit`, which is not on your PATH yet."
    if launch.python == sys.executable:
        return ""
    try:
        subprocess.run(launch.command("--version"), input=b"", capture_output=True, timeout=30, check=True)
    except (OSError, subprocess.SubprocessError):
        return f"{launch.python} cannot run linkgit. Install it there, or leave out --python."
    return ""


def _machine_bound_note(workspace: Workspace, where: Where) -> str:
    for path in () if where.repo else filter(None, [where.config, where.hooks_settings]):
        if find_project(workspace, folder=Path(path).parent).name:
            return f"{path} names paths on this machine. For files that teammates can share, use --repo instead."
    return ""


def _report(wiring: Wiring, next_command: str) -> Result:
    is_pending = any(step.action for step in wiring.steps)
    return {
        "agent": wiring.agent.name,
        "display_name": wiring.agent.title,
        "ok": not any(step.error for step in wiring.steps),
        "write": wiring.editor.write,
        "changed": wiring.editor.write and is_pending,
        "files": [step._asdict() | {"path": str(step.path)} for step in wiring.steps],
        "notes": list(dict.fromkeys(wiring.notes)),
        "next": next_command if is_pending else "",
    }
