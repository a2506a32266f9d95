"""Commands for the viewer, its static copy and the menu bar."""

import os
import sys
from typing import Any

import click

from linkgit.cli import text
from linkgit.cli.base import Decorator, command
from linkgit.cli.notes import from_config
from linkgit.display import DEFAULT_PORT
from linkgit.errors import LinkError
from linkgit.ops import Result, Workspace


def _port(default: int) -> Decorator:
    return click.option(
        "--port",
        type=click.IntRange(0, 65535),
        default=from_config("port", str(default)),
        metavar="N",
        help=f"By default, {default}.",
    )


port_option = _port(DEFAULT_PORT)


def then_serve(shown: str, result: Result, port: int) -> Result:
    """Print what a command has done, and serve the workspace that it made."""
    text.emit(shown)
    _serve(Workspace.find(result["target"]), port=port, repo=result.get("code_repository", "."))
    sys.exit(0)


def _serve(
    workspace: Workspace, *, port: int, host: str = "127.0.0.1", repo: str = ".", no_open: bool = False
) -> Result:
    import gc

    from linkgit.web.server import serve

    def announce(link: str) -> None:
        text.emit(
            f"Serving {text.inert(str(workspace.root))}. Ctrl-C stops it. This link is yours alone:\n\n  {link}\n"
        )

    os.chdir(os.path.expanduser(repo))
    gc.freeze()
    gc.enable()
    has_screen = sys.platform != "linux" or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ
    serve(workspace, host, port, announce=announce, opens=not no_open and has_screen and sys.stdout.isatty())
    return {"stopped": True}


for _name, _default in (("serve", DEFAULT_PORT), ("server", 4321)):

    @command(_name, lambda result: "")
    @_port(_default)
    @click.option("--host", default="127.0.0.1", help="127.0.0.1, localhost or ::1.")
    @click.option("--repo", default=".", metavar="FOLDER", help="The code to check memories against; by default, here.")
    @click.option("--no-open", is_flag=True, help="Do not open a browser.")
    @click.option("--watch", "--no-index", is_flag=True, expose_value=False, hidden=True)
    def serve(workspace: Workspace, **options: Any) -> Result:
        """Review, read and explore in your browser.

        Example: lnk serve
        """
        return _serve(workspace, **options)


def _shared(result: Result) -> str:
    start = None if result["running"] else text.dim(f"First start the viewer: {result['serve_command']}")
    return text.lines(text.bold(result["title"]), result["url"], start)


@command("share", _shared)
@click.argument("phrase")
@click.option("--port", type=click.IntRange(1, 65535), metavar="N", help="By default, that of the running viewer.")
@click.option("--host", default="127.0.0.1", help="127.0.0.1, localhost or ::1.")
def share(workspace: Workspace, phrase: str, port: int | None, host: str) -> Result:
    """Print the viewer's address for a page or a memory.

    Example: lnk share "deploy day"
    """
    from linkgit.ops.viewing import locate
    from linkgit.web.address import LOOPBACK, RECORD, url_of, viewer_url

    if host not in LOOPBACK:
        raise LinkError(
            "The viewer listens only on this machine.", f"To hand pages on: {workspace.command('snapshot')}"
        )
    found, running = locate(workspace, phrase), viewer_url(workspace)
    if port or host != "127.0.0.1":
        running = f"http://{host.replace('::1', '[::1]')}:{port or running.rpartition(':')[2]}"
    page = {key: found[key] for key in ("name", "title", "path")}
    page["running"] = (workspace.state / RECORD).exists()
    serve = workspace.command("serve", port=str(port or ""))
    return {"found": True, **page, "url": running + url_of(found["path"]), "serve_command": serve}


def _exported(result: Result) -> str:
    counts = f"{text.counted(result['page_count'], 'page')}, of which {text.counted(result['memory_count'])}"
    return text.inert(f"Exported {counts}. Open {result['index']}")


@command("snapshot", _exported)
@click.option("--output", default="link-snapshot", metavar="FOLDER", help="By default, ./link-snapshot.")
@click.option("--title", default="", help="The site's name.")
@click.option("--include-memories", "memories", is_flag=True, help="Add approved memories that are not private.")
@click.option("--include-private-memories", "private", is_flag=True, help="Add private memories and notes too.")
@click.option("--allow-sensitive", "allow_secret", is_flag=True, help="Export although something looks like a secret.")
@click.option("--force", is_flag=True, help="Replace an earlier snapshot.")
def snapshot(workspace: Workspace, output: str, **options: Any) -> Result:
    """Export the wiki as a site that opens from disk.

    Example: lnk snapshot --output site --include-memories
    """
    from linkgit.web.snapshot import snapshot

    return snapshot(workspace, output, **options)


@command("bar", lambda result: result["menu"])
@click.option("--approve", "ticket", default="", hidden=True)
def bar(workspace: Workspace, ticket: str) -> Result:
    """Print the inbox as an xbar or SwiftBar menu.

    Example: printf '#!/bin/sh\\nexec %s bar\\n' "$(command -v lnk)" > link.1m.sh
    """
    from linkgit.cli import menu

    return {"menu": menu.approve(ticket) if ticket else menu.of(workspace)}
