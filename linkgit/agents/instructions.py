"""The instruction files that agents load from a repository, how much of each they read, and which hide others."""

import posixpath
import re
from typing import NamedTuple

_FOLDER_FILES = r"(?:AGENTS?|AGENTS\.override|CLAUDE|CLAUDE\.local|GEMINI)\.md"
_AGENT_FILES = (
    r"\.(?:rules|cursorrules|windsurfrules|clinerules)",
    r"\.claude/(?:CLAUDE|AGENTS)\.md",
    r"\.(?:claude|devin|windsurf|agents?)/rules/.+\.md",
    r"\.cursor/rules/.+\.mdc",
    r"\.kiro/steering/.+\.md",
    r"\.clinerules/.+\.(?:md|txt)",
    r"\.github/copilot-instructions\.md",
    r"\.github/instructions/.+\.instructions\.md",
)
_INSTRUCTIONS = re.compile(rf"(?:(.*?)/)??(?:{'|'.join(_AGENT_FILES)}|{_FOLDER_FILES})", re.IGNORECASE)


class Limit(NamedTuple):
    agent: str
    files: str  # A pattern for the end of the path.
    most: int
    unit: str  # bytes, characters or lines
    is_hard: bool  # Text past a hard limit is never read. The others are the vendor's advice.

    def size_of(self, text: str) -> int:
        return {"bytes": len(text.encode()), "characters": len(text), "lines": len(text.splitlines())}[self.unit]


# Codex counts every AGENTS.md from the root down to where it works.
CODEX_CHAIN = Limit("Codex", r"AGENTS(?:\.override)?\.md", 32_768, "bytes", True)
_LIMITS = (
    CODEX_CHAIN,
    Limit("Antigravity", r"\.agents?/rules/.+", 24_000, "bytes", True),
    Limit("Antigravity", r"(?:AGENTS|GEMINI)\.md", 24_000, "bytes", False),  # Reported, not documented.
    Limit("Claude Code", r"CLAUDE(?:\.local)?\.md", 4 * 1024 * 1024, "bytes", True),
    Limit("Claude Code", r"CLAUDE(?:\.local)?\.md|\.claude/rules/.+", 200, "lines", False),
    Limit("Cursor", r"\.cursor/rules/.+", 500, "lines", False),
    Limit("Windsurf", r"\.(?:windsurf|devin)/rules/.+|\.windsurfrules", 12_000, "characters", True),
)

# In one folder, each of these agents loads only the first group that has a file.
FIRST_FOUND: dict[str, list[tuple[str, ...]]] = {
    "Codex": [("AGENTS.override.md",), ("AGENTS.md",)],
    "Claude Code": [("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"), ("AGENTS.md", ".claude/AGENTS.md")],
    "Zed": [
        *[(".rules",), (".cursorrules",), (".windsurfrules",), (".clinerules",)],
        *[(".github/copilot-instructions.md",), ("AGENT.md",), ("AGENTS.md",)],
    ],
}


def folder_governed_by(path: str) -> str | None:
    """The folder that an instruction file speaks for, "" being the root. None if the path is no instruction file."""
    found = _INSTRUCTIONS.fullmatch(path)
    name = posixpath.basename(path)
    is_a_document = name.lower() in ("agents.md", "agent.md", "claude.md", "gemini.md") and not name[:2].isupper()
    if not found or (is_a_document and found[1] == posixpath.dirname(path)):  # Such as docs/agents.md.
        return None
    return found[1] or ""


def limits_of(path: str) -> list[Limit]:
    return [limit for limit in _LIMITS if re.search(rf"(?:^|/)(?:{limit.files})$", path)]
