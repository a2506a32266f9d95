"""Commands that check a workspace, and show linkgit at work."""

from typing import Any

import click

from linkgit.cli import text
from linkgit.cli.base import actor, command, limit_option
from linkgit.cli.history import entries
from linkgit.cli.notes import agent_option
from linkgit.cli.viewer import port_option, then_serve
from linkgit.ops import Result, Workspace

_folder = click.argument("folder", default="link-demo", type=click.Path())
_force = click.option("--force", is_flag=True, help="Replace an earlier one although it has changed.")


def _findings(result: Result) -> str:
    unlisted = result["finding_count"] - len(result["findings"])
    counts = f"{text.counted(result['error_count'], 'error')}, {text.counted(result['warning_count'], 'warning')}"
    return text.lines(
        *(
            f"{text.bold(it['path'] + ':')} {text.inert(it['message'])} {text.dim(it['code'])}"
            for it in result["findings"]
        ),
        text.dim(f"and {unlisted:,} more; raise --limit to see them") if unlisted else None,
        f"{'Valid' if result['passed'] else 'Not valid'}: {counts}, {text.counted(result['orphan_count'], 'orphan')}.",
    )


@command("validate", _findings, ok=lambda result: result["passed"])
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@agent_option
@limit_option(200)
def validate(workspace: Workspace, **options: Any) -> Result:
    """Check every page for faults, broken links and secrets.

    Example: lnk validate --strict
    """
    from linkgit.ops.validate import validate

    return validate(workspace, **options)


def _problems(result: Result) -> str:
    def shown(it: Result) -> str:
        message = (
            text.inert(it["message"])
            if it["severity"] == "note"
            else text.caution(f"{it['severity']}: {it['message']}")
        )
        return f"{message}\n{text.dim('  ' + it['command'])}"

    state = result["status"]
    counts = f"{text.counted(state['memory_count'])}, {text.counted(state['note_count'], 'note')}"
    return text.lines(
        *(text.inert(f"Fixed: {message}") for message in result.get("fixed", ())),
        *map(shown, result["problems"]),
        text.bold(f"Healthy: {counts}." if result["ready"] else "Not healthy."),
    )


@command("health", _problems, ok=lambda result: result["ready"])
def health(workspace: Workspace) -> Result:
    """List what needs attention, each with its command.

    Example: lnk health
    """
    from linkgit.ops.doctor import health

    return health(workspace)


@command("doctor", _problems, ok=lambda result: result["ready"])
@click.option("--fix", is_flag=True, help="Adopt, commit hand edits, keep other users out, and rebuild the index.")
def doctor(workspace: Workspace, fix: bool) -> Result:
    """Check the workspace and this machine's set-up.

    Example: lnk doctor --fix
    """
    from linkgit.ops.doctor import doctor

    return doctor(workspace, actor(), fix=fix)


def _to_try(result: Result) -> str:
    return text.lines(text.inert(f"The sample is in {result['target']}. Try:"), *map(text.indented, result["commands"]))


@command("demo", _to_try, finds_workspace=False)
@_folder
@_force
def demo(folder: str, force: bool) -> Result:
    """Make a sample workspace, with a code repository.

    It is made in ./link-demo unless you name a FOLDER. Example: lnk demo
    """
    from linkgit.ops.demo import demo

    return demo(Workspace.find(folder), force=force)


def _tour(result: Result) -> str:
    return text.paragraphs(
        text.bold("1. Each change is a commit, with who made it:"),
        entries({"entries": result["history"]}),
        text.bold(f'2. The code has moved on. An agent that asks "{result["query"]["question"]}" is told so:'),
        text.packet(result["query"]),
        text.bold("3. Two machines changed one memory, and both versions wait for you:"),
        *(text.indented(version.rpartition("\n")[2]) for version in result["conflict"]),
        _to_try(result),
    )


@command("try", _tour, ok=lambda result: result["ready"], finds_workspace=False)
@_folder
@_force
@click.option("--serve", is_flag=True, help="Then open it in the viewer.")
@port_option
def try_(folder: str, force: bool, serve: bool, port: int) -> Result:
    """See linkgit at work on a sample.

    It is made in ./link-demo unless you name a FOLDER. Example: lnk try
    """
    from linkgit.ops.demo import try_it

    result = try_it(Workspace.find(folder), force=force)
    return then_serve(_tour(result), result, port) if serve else result
