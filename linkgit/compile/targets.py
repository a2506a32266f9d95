"""The files that memories are compiled into, a row each.

Every agent but Gemini CLI reads AGENTS.md, so that is where a memory goes unless it has a file of its own. The other
files lead to it or add to it; none repeats it.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from linkgit.errors import LinkError

AGENTS = "AGENTS.md"


class Target(NamedTuple):
    key: str
    agent: str
    # block: the memories, in a shared file. bridge: a block that leads to AGENTS.md. overflow: what did not fit there.
    # rule: a file for each memory that is about certain paths. skill: a file for each procedure.
    kind: Literal["block", "bridge", "overflow", "rule", "skill"]
    paths: tuple[str, ...]  # Where it may lie; the first, unless another is there already.
    signs: tuple[str, ...] = ()  # Any of these shows that the repository is used with the agent.
    template: str = ""  # A bridge's text, or the frontmatter of a file of our own.
    defers_to: str = ""  # Some agent reads both targets, so this one only names the other's file.

    @property
    def folder(self) -> str:
        return self.paths[0].partition("{")[0].rpartition("/")[0]

    def path(self, name: str) -> str:
        return self.paths[0].format(name=name)


def _rule(key: str, agent: str, path: str, signs: tuple[str, ...], template: str, defers_to: str = "") -> Target:
    return Target(key, agent, "rule", (path,), signs, template, defers_to)


def _skill(key: str, agent: str, folder: str, signs: tuple[str, ...], defers_to: str = "") -> Target:
    template = "name: {quoted_name}\ndescription: {description}"
    return Target(key, agent, "skill", (folder + "/{name}/SKILL.md",), signs, template, defers_to)


_CLAUDE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md")
_CLAUDE = ("CLAUDE.md", ".claude")
_COPILOT_FILE = (".github/copilot-instructions.md",)
_COPILOT = (*_COPILOT_FILE, ".github/instructions")
_WINDSURF = (".windsurf", ".windsurfrules")
_PATHS, _GLOB = "paths: {glob_list}", "trigger: glob\nglobs: {quoted_globs}"

# A target comes after the one it defers to.
_TARGETS = (
    Target("agents-md", "Codex", "block", (AGENTS,)),
    Target("claude-md", "Claude Code", "bridge", _CLAUDE_FILES, _CLAUDE_FILES, "@{to_root}AGENTS.md"),
    Target("gemini-md", "Gemini CLI", "bridge", ("GEMINI.md",), ("GEMINI.md", ".gemini"), "@./AGENTS.md"),
    Target("copilot", "Copilot", "bridge", _COPILOT_FILE, _COPILOT_FILE, "Also follow `AGENTS.md`."),
    Target("windsurf", "Windsurf", "overflow", (".windsurf/rules/link-memory.md",), _WINDSURF, "trigger: always_on"),
    Target("kiro", "Kiro", "overflow", (".kiro/steering/link-memory.md",), (".kiro",), "inclusion: always"),
    _rule("claude-rules", "Claude Code", ".claude/rules/link-{name}.md", _CLAUDE, _PATHS),
    _rule("cursor-rules", "Cursor", ".cursor/rules/link-{name}.mdc", (".cursor", ".cursorrules"),
          "description: {description}\nglobs: {bare_globs}\nalwaysApply: false"),
    _rule("copilot-rules", "Copilot", ".github/instructions/link-{name}.instructions.md", _COPILOT,
          "applyTo: {quoted_globs}", defers_to="claude-rules"),
    _rule("devin-rules", "Windsurf", ".devin/rules/link-{name}.md", (".devin",), _GLOB),
    _rule("windsurf-rules", "Windsurf", ".windsurf/rules/link-{name}.md", _WINDSURF, _GLOB, defers_to="devin-rules"),
    _rule("kiro-rules", "Kiro", ".kiro/steering/link-{name}.md", (".kiro",),
          "inclusion: fileMatch\nfileMatchPattern: {glob_list}"),
    _rule("antigravity-rules", "Antigravity", ".agents/rules/link-{name}.md", (".agents/rules",), _GLOB),
    _rule("cline-rules", "Cline", ".clinerules/link-{name}.md", (".clinerules/",), _PATHS),
    _skill("claude-skills", "Claude Code", ".claude/skills", _CLAUDE),
    _skill("agents-skills", "Codex", ".agents/skills", (".agents", ".codex"), defers_to="claude-skills"),
    _skill("kiro-skills", "Kiro", ".kiro/skills", (".kiro",)),
    _skill("cline-skills", "Cline", ".cline/skills", (".cline",)),
)  # fmt: skip
TARGETS = {target.key: target for target in _TARGETS}


def named(words: Iterable[str]) -> set[str]:
    """The keys that a person means: a key, the start of some such as `claude`, or `all`."""
    keys = {"agents-md"}
    for word in filter(None, (word.strip().lower() for word in words)):
        meant = [word] if word in TARGETS else [key for key in TARGETS if word in ("all", key.partition("-")[0])]
        if not meant:
            error = LinkError(f'"{word}" is not a target.', f"Choose from all, auto, {', '.join(TARGETS)}.")
            error.exit_code = 2
            raise error
        keys.update(meant)
    return keys
