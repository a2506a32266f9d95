"""The agents that can be connected. All that sets one apart from another is in its row."""

import os
import shutil
from collections.abc import Mapping
from typing import NamedTuple

from linkgit.agents.places import locate
from linkgit.errors import LinkError


class Hook(NamedTuple):
    trigger: str  # The agent's name for the event.
    event: str  # Ours, for `lnk hook`.
    timeout: int = 10  # In the agent's unit.
    matcher: str = ""


class Files(NamedTuple):
    """Where an agent looks: templates for `locate`, or paths within a repository."""

    configs: tuple[str, ...]  # For MCP servers. The first that exists is used, else the first.
    skills: str
    hooks: str = ""
    instructions: str = ""  # Where Link may have put its section.


class Agent(NamedTuple):
    name: str
    title: str
    programs: tuple[str, ...]  # It is installed if one of these is on PATH, or a config or a sign exists.
    signs: tuple[str, ...]
    user: Files
    project: Files | None = None
    aliases: tuple[str, ...] = ()
    servers: tuple[tuple[str, ...], ...] = (("mcpServers",),)  # The keys that hold servers. A new one joins the first.
    entry: Mapping[str, object] = {}  # What a server needs besides its command.
    command_is_list: bool = False
    is_toml: bool = False
    hooks: tuple[Hook, ...] = ()
    hooks_are_flat: bool = False  # Handlers stand in no groups, and the file has a version.
    rejects: tuple[str, ...] = ()  # What it will not have in its JSON.
    variable: str = r"\$\{"  # Text that it replaces in a config's strings.
    migrates_to: str = ""  # The agent into whose config it may move its servers.
    advice: str = ""
    hooks_advice: str = ""

    def is_installed(self) -> bool:
        has_files = any(os.path.exists(locate(sign)) for sign in (*self.signs, *self.user.configs))
        return has_files or any(map(shutil.which, self.programs))


def _claude_hooks(*, end_timeout: int, reads_with: str) -> tuple[Hook, ...]:
    return (
        Hook("SessionStart", "session-start", 30, "startup|clear|compact"),
        Hook("SessionEnd", "session-end", end_timeout),
        Hook("UserPromptSubmit", "prompt-check"),
        Hook("PreToolUse", "pre-tool", matcher="Bash|PowerShell|Write|Edit|MultiEdit|NotebookEdit|Read|Grep"),
        Hook("PostToolUse", "post-tool", matcher=f"{reads_with}|Edit|Write|MultiEdit"),
    )


_CURSOR_HOOKS = (
    Hook("sessionStart", "session-start", 30),
    Hook("sessionEnd", "session-end"),
    Hook("beforeShellExecution", "pre-tool"),
    Hook("preToolUse", "pre-tool", matcher="Write|Delete|Grep"),  # It cannot ask, so commands go to the one above.
    Hook("beforeReadFile", "pre-tool"),
    Hook("postToolUse", "post-tool", matcher="Read|Write"),
)
_GEMINI_FILE_TOOLS = "read_file|write_file|replace"
_GEMINI_HOOKS = (
    Hook("SessionStart", "session-start", 30_000),
    Hook("SessionEnd", "session-end", 10_000),
    Hook("BeforeAgent", "prompt-check", 10_000),
    Hook("BeforeTool", "pre-tool", 10_000, f"^(run_shell_command|grep_search|read_many_files|{_GEMINI_FILE_TOOLS})$"),
    Hook("AfterTool", "post-tool", 10_000, f"^({_GEMINI_FILE_TOOLS})$"),
)
_STDIO = {"type": "stdio"}
_SKILLS = ".agents/skills"
_USER_SKILLS = "{home}/.agents/skills"
_CLINE_EXTENSION = "{vscode}/globalStorage/saoudrizwan.claude-dev"

AGENTS = (
    Agent(
        "claude-code",
        "Claude Code",
        programs=("claude",),
        signs=("{claude}",),
        user=Files(("{claude_json}",), "{claude}/skills", "{claude}/settings.json", "{claude}/CLAUDE.md"),
        project=Files((".mcp.json",), ".claude/skills", ".claude/settings.json"),
        aliases=("claude", "claude-code-cli"),
        entry=_STDIO,
        hooks=_claude_hooks(end_timeout=10, reads_with="Read"),
        rejects=("comments", "trailing commas"),
    ),
    Agent(
        "codex",
        "Codex",
        programs=("codex",),
        signs=("{codex}",),
        user=Files(("{codex}/config.toml",), _USER_SKILLS, "{codex}/hooks.json", "{codex}/AGENTS.md"),
        project=Files((".codex/config.toml",), _SKILLS, ".codex/hooks.json"),
        servers=(("mcp_servers",),),
        entry={"env_vars": ["LINK_WORKSPACE"]},  # Codex passes on only the variables that are listed.
        is_toml=True,
        hooks=_claude_hooks(end_timeout=3, reads_with="Bash"),
        rejects=("comments", "trailing commas"),
        variable="",
        hooks_advice="Codex skips new and changed hooks until you approve them: type /hooks in Codex.",
    ),
    Agent(
        "cursor",
        "Cursor",
        programs=("cursor", "cursor-agent"),
        signs=("{home}/.cursor",),
        user=Files(("{home}/.cursor/mcp.json",), _USER_SKILLS, "{home}/.cursor/hooks.json"),
        project=Files((".cursor/mcp.json",), _SKILLS, ".cursor/hooks.json"),
        entry=_STDIO,
        hooks=_CURSOR_HOOKS,
        hooks_are_flat=True,
    ),
    Agent(
        "gemini",
        "Gemini CLI",
        programs=("gemini",),
        signs=(),  # Antigravity has ~/.gemini too.
        user=Files(
            ("{gemini_home}/.gemini/settings.json",),
            "{gemini_home}/.agents/skills",
            "{gemini_home}/.gemini/settings.json",
            "{gemini_home}/.gemini/GEMINI.md",
        ),
        project=Files((".gemini/settings.json",), _SKILLS, ".gemini/settings.json"),
        aliases=("gemini-cli",),
        hooks=_GEMINI_HOOKS,
        rejects=("trailing commas",),
        variable=r"\$[{\w]",
        advice="Gemini CLI starts servers only in folders that you have trusted.",
    ),
    Agent(
        "antigravity",
        "Antigravity",
        programs=("agy", "antigravity"),
        signs=("{home}/.gemini/config", "{home}/.gemini/antigravity", "{home}/.gemini/antigravity-cli"),
        user=Files(
            ("{home}/.gemini/config/mcp_config.json", "{home}/.gemini/antigravity/mcp_config.json"),
            "{home}/.gemini/config/skills",
            instructions="{home}/.gemini/GEMINI.md",
        ),
        project=Files((".agents/mcp_config.json",), _SKILLS),
    ),
    Agent(
        "windsurf",
        "Windsurf",
        programs=("windsurf",),
        signs=("{home}/.codeium/windsurf",),
        user=Files(("{home}/.codeium/windsurf/mcp_config.json",), "{home}/.codeium/windsurf/skills"),
        aliases=("codeium",),
    ),
    Agent(
        "devin",
        "Devin Desktop",
        programs=("devin",),
        signs=("{devin}",),
        user=Files(("{devin}/mcp_config.json",), "{devin}/skills"),
        project=Files((".devin/mcp_config.json",), _SKILLS),
    ),
    Agent(
        "kiro",
        "Kiro",
        programs=("kiro", "kiro-cli"),
        signs=("{kiro}",),
        user=Files(("{kiro}/settings/mcp.json",), "{kiro}/skills", instructions="{kiro}/steering/link.md"),
        project=Files((".kiro/settings/mcp.json",), ".kiro/skills"),
    ),
    Agent(
        "vscode",
        "VS Code",
        programs=("code",),
        signs=("{vscode}",),
        user=Files(("{vscode}/mcp.json",), _USER_SKILLS),
        project=Files((".vscode/mcp.json",), _SKILLS),
        aliases=("vs-code", "visual-studio-code"),
        servers=(("servers",),),
        entry=_STDIO,
        migrates_to="copilot",
    ),
    Agent(
        "copilot",
        "Copilot",
        programs=("copilot",),
        signs=("{copilot}",),
        user=Files(("{copilot}/mcp-config.json",), _USER_SKILLS),
        project=Files((".github/mcp.json",), _SKILLS),
        aliases=("github-copilot",),
        entry={**_STDIO, "tools": ["*"]},
    ),
    Agent(
        "zed",
        "Zed",
        programs=("zed",),
        signs=("{zed}",),
        user=Files(("{zed}/settings.json",), _USER_SKILLS),
        project=Files((".zed/settings.json",), _SKILLS),
        servers=(("context_servers",),),
    ),
    Agent(
        "opencode",
        "OpenCode",
        programs=("opencode",),
        signs=("{opencode}",),
        user=Files(("{opencode_json}", "{opencode_jsonc}"), "{opencode}/skills"),
        project=Files(
            ("opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"),
            ".opencode/skills",
        ),
        servers=(("mcp",), ("mcp", "servers")),
        entry={"type": "local", "enabled": True},
        command_is_list=True,
        variable=r"\{(?:env|file):",
    ),
    Agent(
        "cline",
        "Cline",
        programs=("cline",),
        signs=("{home}/.cline", "{cline_data}", _CLINE_EXTENSION),
        user=Files(("{cline_json}", _CLINE_EXTENSION + "/settings/cline_mcp_settings.json"), "{home}/.cline/skills"),
    ),
)
BY_NAME = {name: agent for agent in AGENTS for name in (agent.name, *agent.aliases)}


def agent_named(name: str) -> Agent:
    if agent := BY_NAME.get(name.strip().lower().replace("_", "-").replace(" ", "-")):
        return agent
    raise LinkError(f'"{name}" is not an agent that linkgit knows.', f"Use: {', '.join(it.name for it in AGENTS)}.")
