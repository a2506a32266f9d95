"""Commands that set a workspace up and connect it."""

import click

from linkgit import __version__
from linkgit.cli import text
from linkgit.cli.base import actor, command, find_workspace, lnk
from linkgit.cli.history import entries
from linkgit.cli.progress import progress
from linkgit.cli.viewer import port_option, then_serve
from linkgit.ops import Result, Workspace


def _set_up(result: Result) -> str:
    done = " and ".join(result["changes"]).capitalize() + ":" if result["changes"] else "Already set up:"
    return text.inert(f"{done} {result['target']}\nNext: {result['next']}")


@command("init", _set_up, finds_workspace=False)
@click.argument("workspace", required=False, type=click.Path())
def init(workspace: str | None) -> Result:
    """Create a workspace, or adopt one from Link.

    Example: lnk init ~/link
    """
    from linkgit.ops.setup import init

    return init(Workspace.find(workspace)._replace(report=progress), actor())


@command("migrate", _set_up)
def migrate(workspace: Workspace) -> Result:
    """Adopt a Link workspace, in one commit.

    Example: lnk migrate ~/link
    """
    from linkgit.ops.setup import migrate

    return migrate(workspace, actor())


def _status(result: Result) -> str:
    counts = f"{result['active_memory_count']:,} active, {result['needs_review_count']:,} to review"
    findings = result["validation"].get("findings", result["warnings"])
    return text.lines(
        text.inert(f"{'Ready' if result['ready'] else 'No workspace'}: {result['wiki'][: -len('/wiki')]}"),
        f"{text.counted(result['memory_count'])}: {counts}." if result["ready"] else None,
        f"{text.counted(result['note_count'], 'note')}." if result["note_count"] else None,
        *(text.caution(f"{finding['path']}: {finding['message']}") for finding in findings),
        "Every page is valid." if result["validation"].get("passed") else None,
        *(text.inert(f"To {action['label']}: {action['command']}") for action in result["next_actions"]),
    )


@command("status", _status, ok=lambda result: result["ready"] and result["validation"].get("passed", True))
@click.option("--validate", is_flag=True, help="Check every page too.")
def status(workspace: Workspace, validate: bool) -> Result:
    """Show the state of the workspace.

    Example: lnk status --validate
    """
    from linkgit.ops.status import status

    return status(workspace, validate=validate)


def _proof(result: Result) -> str:
    memory, recall = result["memory"], result["recall"]
    return text.paragraphs(
        text.lines(
            f"1. An agent saved {text.bold(memory['name'])}; it was {memory['review_status']}.",
            "2. A person approved it.",
            f'3. Another agent asked "{recall["query"]}" and got:',
        ),
        *map(text.memory, recall["memories"]),
        text.lines(text.inert(f"Each step is a commit in {result['target']}:"), entries({"entries": result["log"]})),
        text.bold("Proof passed." if result["ready"] else "Proof failed."),
    )


@command("proof", _proof, ok=lambda result: result["ready"], finds_workspace=False)
@click.argument("folder", default="link-proof", type=click.Path())
@click.option("--force", is_flag=True, help="Replace an earlier proof although it has changed.")
@click.option("--serve", is_flag=True, help="Then open it in the viewer.")
@port_option
def proof(folder: str, force: bool, serve: bool, port: int) -> Result:
    """Run the whole loop in a throwaway workspace.

    It is made in ./link-proof unless you name a FOLDER. Example: lnk proof
    """
    from linkgit.ops.proof import proof

    result = proof(Workspace.find(folder), force=force)
    return then_serve(_proof(result), result, port) if serve else result


@command("version", lambda result: f"linkgit {result['version']}", finds_workspace=False)
def version() -> Result:
    """Print the version.

    Example: lnk version
    """
    return {"version": __version__}


@command("completion", lambda result: result["script"], finds_workspace=False)
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> Result:
    """Print the script that completes commands and names.

    Example: eval "$(lnk completion bash)"
    """
    from click.shell_completion import BashComplete, FishComplete, ZshComplete

    program = click.get_current_context().find_root().info_name or "lnk"
    completer = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}[shell]
    return {"shell": shell, "script": completer(lnk, {}, program, f"_{program.upper()}_COMPLETE").source()}


@lnk.command()
@click.argument("workspace", required=False, type=click.Path())
@click.option(
    "--surface",
    type=click.Choice(["slim", "full"], case_sensitive=False),
    default="slim",
    envvar="LINK_MCP_SURFACE",
    help="Six tools, or one for each action.",
)
def mcp(workspace: str | None, surface: str) -> None:
    """Serve memory to an agent over MCP, on stdio.

    Example: claude mcp add link -- lnk mcp
    """
    import gc

    from linkgit.mcp.server import serve

    gc.freeze()
    gc.enable()
    serve(find_workspace(workspace), surface)
