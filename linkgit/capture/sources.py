"""Where each agent keeps the instructions and memories that can be imported."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class Tool(NamedTuple):
    folder: str  # In the home directory.
    variable: str  # What moves that folder.
    own_files: tuple[str, ...]  # Globs, from that folder unless they start with ~.
    repository_files: tuple[str, ...]


class Source(NamedTuple):
    file: Path
    folder: Path | None = None  # The code that it is about; None if it is about the person.
    is_one_fact: bool = False
    indexes: tuple[str, ...] = ()  # The files beside it that it only lists.


TOOLS = {
    "claude-code": Tool(
        ".claude",
        "CLAUDE_CONFIG_DIR",
        ("CLAUDE.md", "rules/**/*.md"),
        ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/rules/**/*.md"),
    ),
    "cursor": Tool(
        ".cursor", "", ("rules/**/*.mdc", "rules/**/*.md"), (".cursorrules", ".cursor/rules/**/*.md*", "AGENTS.md")
    ),
    "codex": Tool(
        ".codex",
        "CODEX_HOME",
        ("AGENTS.md", "AGENTS.override.md", "~/AGENTS.md", "memories/MEMORY.md"),
        ("AGENTS.md", "AGENTS.override.md"),
    ),
}
_NOT_OWN_CODE = ("node_modules", "vendor", "third_party", "venv", "build", "dist", "target")
_DEEPEST = 4


def sources_of(name: str, repository: Path | None) -> Iterator[Source]:
    tool = TOOLS[name]
    home = Path(os.path.expanduser(os.environ.get(tool.variable) or Path.home() / tool.folder))
    for glob in tool.own_files:
        yield from map(Source, sorted((Path.home() if glob[0] == "~" else home).glob(glob.removeprefix("~/"))))
    if name == "claude-code":
        yield from _auto_memory(home)
    for folder in _code_folders(repository) if repository else ():
        yield from (Source(file, folder) for glob in tool.repository_files for file in sorted(folder.glob(glob)))


def _code_folders(repository: Path) -> Iterator[Path]:
    for path, inner, _ in os.walk(repository):
        yield (folder := Path(path))
        is_deepest = len(folder.relative_to(repository).parts) == _DEEPEST
        own = (it for it in inner if it[0] != "." and it not in _NOT_OWN_CODE and not (folder / it / ".git").exists())
        inner[:] = [] if is_deepest else sorted(own)


def _auto_memory(home: Path) -> Iterator[Source]:
    for memory in sorted(home.glob("projects/*/memory")):
        name = memory.parent.name
        folder = next(_folders_named(Path(home.anchor), name[name.find("-") + 1 :].lstrip("-")), memory.parent)
        yield from _facts(memory, folder)
    with suppress(OSError, ValueError, KeyError, TypeError):
        moved = Path(os.path.expanduser(json.loads((home / "settings.json").read_bytes())["autoMemoryDirectory"]))
        yield from _facts(moved, None)


def _facts(memory: Path, folder: Path | None) -> Iterator[Source]:
    """Claude Code keeps a fact in each file, and an index in MEMORY.md."""
    names = tuple(sorted(file.name for file in memory.glob("*.md")))
    for name in names:
        is_index = name == "MEMORY.md"
        yield Source(memory / name, folder, not is_index, names if is_index else ())


def _folders_named(parent: Path, slug: str) -> Iterator[Path]:
    """Claude Code names a project by its path, with a dash for every character that is no letter or digit."""
    with suppress(OSError):
        for name in sorted(os.listdir(parent)):
            dashed = re.sub(r"[^A-Za-z0-9]", "-", name)
            if slug == dashed:
                yield parent / name
            elif slug.startswith(dashed + "-"):
                yield from _folders_named(parent / name, slug[len(dashed) + 1 :])
