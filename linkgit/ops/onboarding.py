"""The first minutes: a workspace, the agents on this machine, and what to say to them."""

import shutil
from collections.abc import Sequence

from linkgit.agents.launch import is_our_server
from linkgit.agents.site import Site
from linkgit.agents.table import AGENTS, Agent, agent_named
from linkgit.agents.wiring import Wiring
from linkgit.display import DEFAULT_PORT
from linkgit.errors import LinkError
from linkgit.ops import Actor, Result, Workspace
from linkgit.ops.connect import connect
from linkgit.ops.remember import Draft, remember
from linkgit.ops.seed import seed
from linkgit.ops.setup import init
from linkgit.ops.status import status
from linkgit.store.project import find_project

# A label, the words, and what they are for. The first three are the welcome tour.
_PROMPTS = (
    ("Check readiness", "is Link ready?", "The agent reaches your memory."),
    ("Save a memory", "remember that {example}", "It is saved, and waits for your approval."),
    ("Recall it", "what does Link know about {subject}?", "Any agent finds it, in any later session."),
    ("Start a task", "start with Link before we continue", "The agent reads what matters before it acts."),
    ("See what waits", "what is waiting for my review in Link?", "You hear what agents saved and proposed."),
    ("Hand over", "write a Link handoff for this task", "The next session, in any agent, opens with it."),
    ("Learn from a file", "propose memories from raw/<file>", "Its decisions and preferences become proposals."),
)


def setup(named: Workspace | None, actor: Actor, *, preview: bool = False) -> Result:
    """Create or adopt the workspace, and connect every installed agent, with hooks. A preview writes nothing.

    Unless a workspace is `named`, an agent that has one keeps it.
    """
    workspace = named or Workspace.find()
    is_new = not workspace.exists()
    fixes = [] if preview else init(workspace, actor)["changes"]
    connections = []
    for agent in _installed():
        own = None if named else Wiring(Site.of(agent)).workspace()
        target = own if own and own.exists() else workspace
        connections.append(_connect(target, agent, actor, write=not preview, hooks=bool(agent.hooks)))
        if target.root != workspace.root:
            connections[-1]["notes"].append(f"It keeps its workspace, {target.root}. To move it, name another.")
    summary = _summary(workspace, connections, fixes, created=is_new and not preview, write=not preview)
    return summary | {"next": workspace.command("setup" if preview else "welcome")}


def onboard(
    workspace: Workspace,
    actor: Actor,
    agents: Sequence[str] = (),
    *,
    all_agents: bool = False,
    write: bool = False,
    hooks: bool = False,
    first_memory: str = "",
    seed_project: str = "",
    project: str = "",
    port: int = DEFAULT_PORT,
) -> Result:
    """Create or adopt the workspace, save a first memory, and connect the agents named, else the installed ones."""
    named = {agent.name: agent for agent in (AGENTS if all_agents else map(agent_named, agents))}
    is_new = not workspace.exists()
    fixes = init(workspace, actor)["changes"]
    saved = _remember(workspace, first_memory, actor, project) if first_memory else None
    seeded = seed(workspace, seed_project, actor, project=project) if seed_project else None
    connections = [_connect(workspace, it, actor, write=write, hooks=hooks) for it in named.values() or _installed()]
    summary = _summary(workspace, connections, fixes, created=is_new, write=write)
    again = workspace.command(
        "onboard", all_agents=all_agents, agent=[] if all_agents else list(named), hooks=hooks, write=True
    )
    return summary | {
        "ok": summary["ok"] and (not saved or saved["created"] or bool(saved.get("duplicate"))),
        "first_memory": saved,
        "project_seed": seeded,
        "prompts": prompts(workspace, project=project)["prompts"][:3],
        "url": f"http://127.0.0.1:{port}",
        "next": again if connections and not write else workspace.command("verify-mcp"),
    }


def prompts(workspace: Workspace, *, project: str = "") -> Result:
    """Things to say to a connected agent, and commands to run yourself."""
    name = find_project(workspace, project).name
    example = f"in {name} we run the tests before each commit" if name else "I prefer small commits"
    words = {"example": example, "subject": name or "me"}
    commands = ("review", "status", "verify-mcp") if workspace.exists() else ("setup",)
    return {
        "target": str(workspace.root),
        "project": name,
        "prompts": [{"label": label, "prompt": say.format_map(words), "when": use} for label, say, use in _PROMPTS],
        "commands": [workspace.command(command) for command in commands],
    }


def welcome(workspace: Workspace, *, project: str = "") -> Result:
    """Three prompts that show memory at work."""
    result = prompts(workspace, project=project)
    steps = [
        {"step": number, "label": it["label"], "prompt": it["prompt"], "proves": it["when"]}
        for number, it in enumerate(result.pop("prompts")[:3], 1)
    ]
    return result | {"steps": steps, "commands": [*result["commands"], workspace.command("prompts")]}


def connections() -> list[Result]:
    """Each installed agent, with what keeps it from its memory, if anything does."""
    found = []
    for agent in _installed():
        try:
            entry = Wiring(Site.of(agent)).entry()
            fault = "" if entry and is_our_server(entry.words) and shutil.which(entry.words[0]) else "is not connected"
        except LinkError:
            fault = "has settings that cannot be read"
        found.append({"agent": agent.name, "display_name": agent.title, "fault": fault})
    return found


def _installed() -> list[Agent]:
    return [agent for agent in AGENTS if agent.is_installed()]


def _connect(workspace: Workspace, agent: Agent, actor: Actor, *, write: bool, hooks: bool) -> Result:
    """One agent that is refused does not stop the others."""
    try:
        return connect(workspace, agent.name, actor, write=write, hooks=hooks)
    except LinkError as error:
        refused = {"ok": False, "write": write, "changed": False, "files": [], "notes": [str(error)]}
        return {"agent": agent.name, "display_name": agent.title, **refused}


def _remember(workspace: Workspace, text: str, actor: Actor, project: str) -> Result:
    try:
        return remember(workspace, Draft(text, source="onboard"), actor, project=project)
    except LinkError as error:
        return error.as_json() | {"created": False}


def _summary(
    workspace: Workspace, connections: list[Result], fixes: list[str], *, created: bool, write: bool
) -> Result:
    return {
        "ok": all(connection["ok"] for connection in connections),
        "target": str(workspace.root),
        "created": created,
        "fixes": fixes,
        "status": status(workspace),
        "connections": connections,
        "write_requested": write,
    }
