"""Commands that connect coding agents."""

import functools
import os
import shlex
from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from typing import Any

import click

from linkgit.cli import text
from linkgit.cli.base import actor, command, find_workspace, project_option
from linkgit.cli.semantic import in_short, offer_model
from linkgit.display import DEFAULT_PORT
from linkgit.ops import Result, Workspace

_write_option = click.option("--write", is_flag=True, help="Change the files, rather than list what would change.")
_hooks_option = click.option("--hooks", is_flag=True, help="Add hooks too (Claude Code, Codex, Cursor, Gemini CLI).")
_python_option = click.option("--python", default="", metavar="PATH", help="The interpreter that runs linkgit.")


def _where_options(function: Callable[..., Result]) -> Callable[..., Result]:
    """The options that choose an agent's files. The function gets them as one `where`."""

    @click.option("--repo", default="", metavar="FOLDER", help="Use this repository's files, which teammates share.")
    @click.option("--config", default="", metavar="FILE", help="Use this file for the MCP server.")
    @click.option("--hooks-settings", default="", metavar="FILE", help="Use this file for the hooks.")
    @functools.wraps(function)
    def with_where(repo: str, config: str, hooks_settings: str, **arguments: Any) -> Result:
        from linkgit.ops.connect import Where

        return function(where=Where(repo, config, hooks_settings), **arguments)

    return with_where


def _is_ok(result: Result) -> bool:
    return bool(result["ok"])


def _short(path: str | Path) -> str:
    return f"~{os.sep}{Path(path).relative_to(Path.home())}" if Path(path).is_relative_to(Path.home()) else str(path)


def _changes(result: Result, done: str = "connected", idle: str = "up to date") -> str:
    """An agent's name and state, then a row for each file or folder of skills."""
    changed = [file for file in result["files"] if file["action"]]
    rows = [
        [f"  {action}d" if result["write"] else f"  {action}", "skills" if part == "skill" else part, _short(place)]
        for (action, part, place), _ in groupby(changed, _row)
    ]
    state = (done if result["write"] else f"would be {done}") if rows else idle
    if not result["ok"]:
        state = f"{state} in part" if rows else "refused"
    return text.lines(
        f"{text.bold(result['display_name'])}: {state}",
        text.table(rows),
        *(text.caution(f"  {_short(file['path'])}: {file['error']}") for file in result["files"] if file["error"]),
        *(text.caution(text.indented(note)) for note in result["notes"]),
    )


def _row(file: Result) -> tuple[str, str, Path]:
    return file["action"], file["part"], Path(file["path"]).parents[1] if file["part"] == "skill" else file["path"]


def _next(result: Result, *, wrote: bool, changed: bool) -> str:
    return text.lines(
        "Restart an agent that is running, so that it reads its new settings." if changed else None,
        result["next"] and text.inert(f"{'Next' if wrote else 'To make these changes'}: {result['next']}"),
    )


def _connected(result: Result) -> str:
    snippet = text.dim(result["snippet"]) if result["next"] and not result["write"] else None
    return text.paragraphs(_changes(result), snippet, _next(result, wrote=result["write"], changed=result["changed"]))


def _disconnected(result: Result) -> str:
    changes = _changes(result, "disconnected", "not connected")
    return text.paragraphs(changes, _next(result, wrote=result["write"], changed=result["changed"]))


def _set_up(result: Result) -> str:
    state = " and ".join(result["fixes"]) or ("ready" if result["status"]["ready"] else "would be created")
    saved, connections = result.get("first_memory"), result["connections"]
    return text.paragraphs(
        text.inert(f"{_short(result['target'])}: {state}"),
        saved and _first_memory(saved),
        result.get("project_seed") and text.inert(f"Seeded {result['project_seed']['source_page']}."),
        *map(_changes, connections),
        None if connections else "No agent was found. To connect one anyway: lnk connect AGENT --write",
        _things_to_say(result["prompts"], "when") if "prompts" in result else None,
        in_short(result["semantic"]) if "semantic" in result else None,
        _next(
            result, wrote=result["write_requested"] or not connections, changed=any(c["changed"] for c in connections)
        ),
    )


def _first_memory(saved: Result) -> str:
    if not saved["created"]:
        return text.caution(f"The first memory was not saved. {saved['message']}")
    return text.lines(f"Saved {text.bold(saved['name'])}.", text.review_outcome(saved))


def _things_to_say(prompts: list[Result], gloss: str) -> str:
    said = (f"  {text.bold(it['prompt'])}\n    {text.dim(it[gloss])}" for it in prompts)
    return text.lines("Say to your agent:", *said)


def _tour(result: Result) -> str:
    said = _things_to_say(result["steps"], "proves") if "steps" in result else _things_to_say(result["prompts"], "when")
    return text.paragraphs(said, text.lines("Run yourself:", *map(text.indented, result["commands"])))


def _verified(result: Result) -> str:
    if not result["ready"]:
        return text.lines(*map(text.caution, result["issues"]), *map(text.inert, result["next_actions"]))
    rows = [
        ["  command", shlex.join(result["command"])],
        ["  server", f"linkgit {result['version']}, protocol {result['protocol']}, {len(result['tools'])} tools"],
        ["  workspace", f"{_short(result['target'])}, {text.counted(result['memory_count'])}"],
        *([["  hooks", ", ".join(result.get("hooks", ())) or "none"]] if result["agent"] else []),
    ]
    return text.lines("The MCP server answers.", text.table(rows))


@command("setup", _set_up, ok=_is_ok, finds_workspace=False)
@click.argument("workspace", required=False, type=click.Path())
@click.option("--preview", is_flag=True, help="List what would change, and change nothing.")
@click.option("--no-semantic", is_flag=True, help="Do not offer the model that lets recall match meaning.")
def setup(workspace: str | None, preview: bool, no_semantic: bool) -> Result:
    """Connect every agent on this machine.

    It creates the workspace, and gives each agent the MCP server, skills and hooks. Run it again after an upgrade.

    Example: lnk setup --preview
    """
    from linkgit.ops.onboarding import setup

    result = setup(find_workspace(workspace) if workspace else None, actor(), preview=preview)
    return result if preview or no_semantic else result | {"semantic": offer_model(find_workspace(workspace))}


@command("onboard", _set_up, ok=_is_ok)
@click.option("--agent", "agents", multiple=True, metavar="AGENT", help="Repeatable. By default, the installed ones.")
@click.option("--all-agents", is_flag=True, help="Every agent that linkgit knows, installed or not.")
@_write_option
@_hooks_option
@click.option("--first-memory", default="", help="Save this as a memory.")
@click.option("--seed-project", is_flag=False, flag_value=".", metavar="FOLDER", help="Make a page of this project.")
@project_option
@click.option(
    "--port", type=click.IntRange(1, 65535), default=DEFAULT_PORT, metavar="N", help="For the `url` in --json."
)
def onboard(workspace: Workspace, **options: Any) -> Result:
    """Start a workspace, with the agents you choose.

    Example: lnk onboard --agent codex --hooks --write --first-memory "I prefer small commits"
    """
    from linkgit.ops.onboarding import onboard

    return onboard(workspace, actor(), **options)


@command("connect", _connected, ok=_is_ok)
@click.argument("agent")
@_write_option
@_hooks_option
@_python_option
@_where_options
def connect(workspace: Workspace, agent: str, **options: Any) -> Result:
    """Give one agent the MCP server and skills.

    AGENT is claude-code, codex, cursor, gemini, antigravity, windsurf, devin, kiro, vscode, copilot, zed, opencode or
    cline.

    Example: lnk connect claude-code --hooks --write
    """
    from linkgit.ops.connect import connect

    return connect(workspace, agent, actor(), **options)


@command("disconnect", _disconnected, ok=_is_ok, finds_workspace=False)
@click.argument("agent")
@_write_option
@_where_options
def disconnect(agent: str, **options: Any) -> Result:
    """Take the server, hooks and skills out of an agent.

    Example: lnk disconnect cursor --write
    """
    from linkgit.ops.connect import disconnect

    return disconnect(agent, **options)


@command("verify-mcp", _verified, ok=lambda result: result["ready"], finds_workspace=False)
@click.argument("agent", default="")
@click.argument("workspace", default="")
@_python_option
@_where_options
def verify_mcp(agent: str, workspace: str, **options: Any) -> Result:
    """Start the MCP server as an agent would, and talk to it.

    With an AGENT, it runs the command in that agent's config. Example: lnk verify-mcp codex
    """
    from linkgit.mcp.client import handshake
    from linkgit.ops.verify import names_agent, verify

    if agent and not workspace and not names_agent(agent):
        agent, workspace = "", agent
    return verify(find_workspace(workspace) if workspace else None, handshake, agent, **options)


@command("welcome", _tour)
@project_option
def welcome(workspace: Workspace, project: str) -> Result:
    """Show three prompts that prove memory works.

    Example: lnk welcome
    """
    from linkgit.ops.onboarding import welcome

    return welcome(workspace, project=project)


@project_option
def prompts(workspace: Workspace, project: str) -> Result:
    """Show things to say to a connected agent.

    Example: lnk prompts --project shop
    """
    from linkgit.ops.onboarding import prompts

    return prompts(workspace, project=project)


command("prompts", _tour)(prompts)
command("next", _tour)(prompts)
