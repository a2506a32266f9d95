"""Commands that write, find and rename notes."""

import os
from collections.abc import Callable
from typing import Any

import click

from linkgit.cli import text
from linkgit.cli.base import Decorator, actor, command, fail
from linkgit.errors import LinkError
from linkgit.ops import Result, Workspace, packet
from linkgit.settings import configured


def from_config(key: str, default: str = "") -> Callable[[], str]:
    def read() -> str:
        try:
            return configured(key, default)
        except LinkError as error:
            fail(error)
            raise

    return read


def _number(name: str, default: int, help: str) -> Decorator:
    return click.option(
        f"--{name}", type=click.IntRange(1, 10**6), default=from_config(name, str(default)), metavar="N", help=help
    )


agent_option = click.option(
    "--agent", default=from_config("agent"), metavar="NAME", help="This namespace, and the shared one."
)
_mode = click.option(
    "--mode",
    type=click.Choice(["hybrid", "fts", "semantic"], case_sensitive=False),
    default=from_config("mode", "hybrid"),
    help="Match words and meaning, words, or meaning.",
)


def _added(result: Result) -> str:
    verb = "Added" if result["created"] else "Updated" if result["updated"] else "Unchanged:"
    return text.lines(
        f"{verb} {text.bold(result['path'])}",
        text.dim(f"No page yet for: {text.some(result['broken_links'])}") if result["broken_links"] else None,
        text.review_outcome(result | {"next": ""}),
    )


@command("add", _added)
@click.argument("title")
@click.option("--content", help="Its Markdown, with [[links]] and #tags.")
@click.option("--content-file", metavar="FILE", help="Read it from this file; - is standard input.")
@click.option("--agent", default=from_config("agent"), metavar="NAME", help="Its namespace; by default, shared.")
@click.option("--append", is_flag=True, help="Add to the note of this title.")
@click.option("--replace", is_flag=True, help="Replace the note of this title.")
@click.option("--allow-secret", "--allow-sensitive", is_flag=True, help="Save it although it looks like a secret.")
@click.option("--no-auto-index", is_flag=True, expose_value=False, hidden=True)
def add(workspace: Workspace, title: str, content: str | None, content_file: str | None, **options: Any) -> Result:
    """Write a note.

    A note is source material for agents, and needs no review.

    Example: lnk add "Auth Decision" --content "We chose JWT. [[Architecture]] #auth"
    """
    from linkgit.memory.note_reading import MAX_NOTE_BYTES
    from linkgit.memory.page import decode_text
    from linkgit.ops.notes import add_note

    if (content is None) == (content_file is None):
        raise click.UsageError("Pass either --content or --content-file.")
    if options["append"] and options["replace"]:
        raise click.UsageError("Pass --append or --replace, not both.")
    if content_file:
        with click.open_file(os.path.expanduser(content_file), "rb") as file:
            content = decode_text(file.read(MAX_NOTE_BYTES + 4))[0]
    return add_note(workspace, title, content or "", actor(), **options)


def _results(result: Result) -> str:
    for warning in result["warnings"]:
        text.warn(warning)
    found = (text.passage(it, text.indented(" ".join(it["excerpt"].split()))) for it in result["results"])
    return text.paragraphs(*found) or "No page matches. Memories are searched by `lnk recall`."


@command("search", _results)
@click.argument("query")
@_number("limit", 10, "At most this many.")
@_mode
@agent_option
@click.option("--conversations", is_flag=True, help="Search imported conversations instead.")
def search(workspace: Workspace, query: str, **options: Any) -> Result:
    """Search notes and sources, by section.

    Example: lnk search "jwt auth"
    """
    from linkgit.ops.search import search

    return search(workspace, query, **options)


def _package(result: Result) -> str:
    for warning in result["warnings"]:
        text.warn(warning)
    return text.material(result) if result["sections"] else "No page matches."


@command("context", _package, to_json=packet.dumps)
@click.argument("query")
@_number("limit", 12, "At most this many sections.")
@_number("tokens", 2000, "At most this many tokens.")
@_mode
@agent_option
def context(workspace: Workspace, query: str, **options: Any) -> Result:
    """Gather what the notes say on a question, for an agent.

    Example: lnk context "how does auth work?" --tokens 1000
    """
    from linkgit.ops.search import context

    return context(workspace, query, **options)


def _renamed(result: Result) -> str:
    return text.lines(
        f"Renamed {text.inert(result['from'])} to {text.bold(result['path'])}.",
        f"Rewrote the links on {text.counted(len(result['rewritten']), 'page')}." if result["rewritten"] else None,
        text.caution(f"To approve again: {text.some(result['pending'])}") if result["pending"] else None,
    )


@command("rename", _renamed)
@click.argument("old")
@click.argument("new")
@agent_option
def rename(workspace: Workspace, old: str, new: str, agent: str) -> Result:
    """Rename a page, and rewrite the links to it.

    Example: lnk rename "Auth Decision" "Authentication"
    """
    from linkgit.ops.rename import rename

    return rename(workspace, old, new, actor(), agent=agent)
