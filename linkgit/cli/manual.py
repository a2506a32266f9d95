"""`lnk help`: every command, by subject."""

import click

from linkgit.cli import text
from linkgit.cli.base import command, lnk
from linkgit.ops import Result

# Each subject, with the modules that declare its commands.
_SUBJECTS = {
    "Set up": ("agents", "workspace", "health", "semantic", "manual"),
    "Save, find and review": ("write", "read", "review", "viewer"),
    "History and reports": ("history", "reports"),
    "In a code repository": ("stale", "compile"),
    "Sessions and proposals": ("session", "capture"),
    "Share and back up": ("sync", "backup"),
    "Notes and sources": ("notes", "graph", "sources"),
}


def by_subject() -> dict[str, list[click.Command]]:
    commands = [lnk.commands[name] for name in lnk.list_commands(click.Context(lnk))]
    return {
        subject: [it for it in commands if it.callback and it.callback.__module__.rpartition(".")[2] in modules]
        for subject, modules in _SUBJECTS.items()
    }


def _listing(result: Result) -> str:
    tables = (
        text.lines(text.bold(subject), *(f"  {name:<23}{summary}" for name, summary in commands.items()))
        for subject, commands in result.get("subjects", {}).items()
    )
    where = (
        "The workspace is the last argument, else the current folder if it is one,\nelse $LINK_WORKSPACE, else ~/link."
    )
    return str(result.get("help") or text.paragraphs(*tables, where))


@command("help", _listing, finds_workspace=False)
@click.argument("name", metavar="[COMMAND]", default="")
def help_(name: str) -> Result:
    """List every command, or explain one.

    Example: lnk help remember
    """
    if not name:
        found = by_subject().items()
        return {"subjects": {title: {it.name: it.get_short_help_str(75) for it in its} for title, its in found}}
    root = click.get_current_context().find_root()
    wanted = lnk.resolve_command(root, [name])[1] or lnk
    return {"help": wanted.get_help(click.Context(wanted, root, name))}
