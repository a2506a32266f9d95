"""Checking that the MCP server starts and answers, by running the very command that an agent would."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from linkgit import __version__
from linkgit.agents.launch import is_our_server
from linkgit.agents.server_entry import Entry
from linkgit.agents.table import BY_NAME
from linkgit.agents.wiring import Wiring
from linkgit.errors import LinkError
from linkgit.ops import Result, Workspace
from linkgit.ops.connect import USER, Where, launch_of

_UNSEEN = {"LINK_MCP_AUTOBRIEF": "off", "LINK_USAGE": "off"}  # A check is not a session.


class Answer(NamedTuple):
    protocol: str
    tools: list[str]
    status: Result


# Starts a command with these variables and talks to it, or raises `LinkError`. The library itself knows no protocol.
Handshake = Callable[[list[str], dict[str, str]], Answer]


def names_agent(word: str) -> bool:
    """Rather than a workspace. A word that is neither is more likely an agent, misspelt."""
    return word.lower() in BY_NAME or (Path(word).name == word and not Path(word).exists())


def verify(
    workspace: Workspace | None, handshake: Handshake, agent: str = "", where: Where = USER, *, python: str = ""
) -> Result:
    """Check an agent's entry, else the one that `connect` would write. It must serve `workspace`, if any."""
    if (agent and python) or (not agent and where != USER):
        raise LinkError("--python goes without an agent, and a choice of files with one.", "Try: lnk verify-mcp codex")
    usual = workspace or Workspace.find()
    wiring = Wiring(where.site(agent)) if agent else None
    result: Result = {"agent": "", "target": str(usual.root), "expected_version": __version__, "command": []}
    try:
        if wiring:
            result |= {"agent": wiring.agent.name, "config_path": str(wiring.site.config)}
            result["hooks"] = wiring.hook_triggers()
        entry = _entry(wiring) if wiring else Entry((), {"command": launch_of(usual, python).server()})
        result |= {"command": entry.words, "python": entry.words[0]}
        answer = handshake(entry.words, entry.environment | _UNSEEN)
        if "error" in answer.status:
            raise LinkError(answer.status["error"], answer.status.get("hint", ""))
        served = Workspace.find(answer.status["wiki"].removesuffix("wiki"))
        result |= {"target": str(served.root), "protocol": answer.protocol, "tools": answer.tools}
        result |= {key: answer.status[key] for key in ("version", "memory_count")}
        result["version_matches"] = answer.status["version"] == __version__
        if workspace and served.root != workspace.root:
            raise LinkError(f"It serves {served.root}, not {workspace.root}.")
        served.require()
    except LinkError as error:
        mend = usual.command("connect", agent, **where._asdict(), write=True) if agent else usual.command("setup")
        hint = error.hint or ("Install linkgit for that interpreter." if python else f"Run: {mend}")
        return result | {"ready": False, "issues": [error.cause], "next_actions": [hint]}
    return result | {"ready": True, "issues": [], "next_actions": []}


def _entry(wiring: Wiring) -> Entry:
    path = wiring.site.config
    try:
        entry = wiring.entry()
    except LinkError as error:
        raise LinkError(f"{path}: {error.cause}", error.hint) from None
    if entry is None:
        raise LinkError(f'{path} has no server named "link".')
    if not is_our_server(entry.words):
        owner = "Link's" if entry.is_replaceable else "another program"
        raise LinkError(f'The server named "link" in {path} is {owner}.')
    if entry.is_disabled:
        raise LinkError(f"The server is switched off in {path}.", f"Switch it on in {wiring.agent.title}.")
    return entry
