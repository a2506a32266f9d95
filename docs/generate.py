"""Write the CLI and MCP references from the code. A test fails when they are out of date.

python docs/generate.py
"""

import inspect
from pathlib import Path

import anyio
import click

from linkgit.cli.manual import by_subject
from linkgit.mcp.server import Server
from linkgit.ops import Workspace

NOTICE = "<!-- Written by docs/generate.py. -->"


def cli_reference() -> str:
    parts = [
        f"# CLI reference\n\n{NOTICE}",
        "[Commands](commands.md) explains how they fit together. Every command but `mcp` and `hook` takes `--json`, "
        "and one with a `[WORKSPACE]` takes `--vault FOLDER` too.",
    ]
    for subject, commands in by_subject().items():
        parts += [f"## {subject}", *map(described, commands)]
    return "\n\n".join(parts) + "\n"


def described(command: click.Command) -> str:
    context = click.Context(command)
    usage = " ".join(["lnk", command.name, *command.collect_usage_pieces(context)[1:]])
    about, _, example = " ".join(command.help.split()).partition("Example: ")
    options = (it.get_help_record(context) for it in command.params if it.name not in ("as_json", "vault"))
    listed = [f"- `{flags}` {' '.join(said.split())}".strip() for flags, said in filter(None, options) if "-" in flags]
    return "\n\n".join(filter(None, (f"### `{usage}`", f"{about}Example: `` {example} ``", "\n".join(listed))))


def mcp_reference() -> str:
    parts = [f"# MCP reference\n\n{NOTICE}", "[MCP](mcp.md) explains the surfaces. Arguments in bold are required."]
    for surface in ("slim", "full"):
        parts.append(f"## The {surface} surface\n\n| Tool | Arguments | Description |\n|---|---|---|")
        for tool in sorted(anyio.run(Server(Workspace(Path("link")), surface).list_tools), key=lambda it: it.name):
            schema = tool.input_schema
            names = ", ".join(f"**`{it}`**" if it in schema["required"] else f"`{it}`" for it in schema["properties"])
            parts[-1] += f"\n| `{tool.name}` | {names} | {inspect.cleandoc(tool.description)} |"
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    for name, write in {"cli-reference.md": cli_reference, "mcp-reference.md": mcp_reference}.items():
        Path(__file__).with_name(name).write_text(write(), encoding="utf-8", newline="\n")
