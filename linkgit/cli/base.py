"""The `lnk` group, and what its commands share: the workspace argument, `--json`, errors and exit codes."""

import errno
import functools
import io
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, Any

import click

from linkgit import __version__
from linkgit.cli import text
from linkgit.cli.progress import progress
from linkgit.display import SHORT_NAMES
from linkgit.errors import LinkError
from linkgit.memory.model import TYPES
from linkgit.ops import Actor, Result, Workspace

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

Decorator = Callable[[Callable[..., Any]], Any]

# Most used first.
_MODULES = (
    *("read", "write", "notes", "graph", "compile", "stale", "sync", "review", "capture", "session"),
    *("history", "workspace", "agents", "backup", "semantic", "sources", "health", "viewer", "reports", "manual"),
)
# What `lnk --help` lists: as many as fit 24 lines.
_LEADING = """setup try remember recall review serve list edit forget-memory undo stale compile git-hooks sync team-sync
    add search doctor""".split()


class _Group(click.Group):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Declaring a command takes time, so modules are loaded only until one has it. A typo loads them all."""
        cmd_name = SHORT_NAMES.get(cmd_name, cmd_name)
        for module in _MODULES:
            if cmd_name not in self.commands:
                import_module(f"linkgit.cli.{module}")
        return self.commands.get(cmd_name)

    def list_commands(self, ctx: click.Context) -> list[str]:
        self.get_command(ctx, "")
        return sorted(self.commands)

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.list_commands(ctx)
        formatter.write(f"Usage: {ctx.command_path} COMMAND [ARGS]... [WORKSPACE]\n\n{self.help}\n\n")
        with formatter.indentation():
            formatter.write_dl([(name, self.commands[name].get_short_help_str(62)) for name in _LEADING])
        formatter.write(f"\nAll commands: {ctx.command_path} help. One in full: {ctx.command_path} COMMAND --help.\n")


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Text that opens with a dash, such as "- item" or the query "--force", is not an option."""
        options = {name for parameter in self.get_params(ctx) for name in parameter.opts} | {"-", "--"}
        first = args[0] if args else ""
        if (
            not first.startswith("-")
            or first.partition("=")[0] in options
            or not (" " in first or self.name == "recall")
        ):
            return super().parse_args(ctx, args)
        rest = super().parse_args(ctx, ["text", *args[1:]])
        ctx.params[str(self.params[0].name)] = first
        return rest


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, message="linkgit %(version)s")
def lnk() -> None:
    """Local, reviewed memory that all your coding agents share."""
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO())  # The caller may have closed it.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def command(
    name: str,
    render: Callable[[Result], str],
    *,
    ok: Callable[[Result], bool] = lambda result: True,
    exit_code: Callable[[Result], int] = lambda result: 0,
    finds_workspace: bool = True,
    to_json: Callable[[Result], str] = text.as_json,
) -> Decorator:
    """Register a function that returns a result. It gains `--json` and, as its last argument, the workspace."""

    def register(function: Callable[..., Result]) -> click.Command:
        @functools.wraps(function)
        def run(as_json: bool, **arguments: Any) -> None:
            progress.start()
            try:
                if finds_workspace:
                    workspace = find_workspace(arguments.pop("vault") or arguments["workspace"])
                    arguments["workspace"] = click.get_current_context().obj = workspace
                result = function(**arguments)
                text.emit(to_json(result) if as_json else render(result))
            except (LinkError, OSError) as error:
                fail(error, as_json=as_json)
            else:
                sys.exit(exit_code(result) if ok(result) else 1)

        shared: list[click.Parameter] = [click.Option(["--json", "as_json"], is_flag=True, help="Print JSON.")]
        if finds_workspace:
            shared.insert(0, click.Argument(["workspace"], required=False, type=click.Path(readable=False)))
            shared.append(click.Option(["--vault"], metavar="FOLDER", help="Another way to name the workspace."))
        registered = lnk.command(name, cls=_Command)(run)
        registered.params += shared
        return registered

    return register


def fail(error: LinkError | OSError, *, as_json: bool = False) -> None:
    if isinstance(error, OSError):
        if error.errno == errno.EPIPE:
            raise error  # Click ends quietly.
        error = LinkError(f"{error.filename or 'Error'}: {error.strerror or error}.")
    text.warn(str(error))
    if as_json:
        with suppress(OSError):
            text.emit(text.as_json(error.as_json()))
    sys.exit(error.exit_code)


def find_workspace(target: str | None) -> Workspace:
    """As in Link, `.` means "the usual one" when the current folder is no workspace."""
    if target and target.startswith("s3://"):
        raise LinkError("A bucket is a remote, not a workspace.", f"Sync with it: lnk sync --init --remote {target}")
    found = Workspace.find(None if target == "." and not Workspace.find(".").exists() else target)
    return found._replace(report=progress)


def to_type(*words: str, **options: str | bool) -> str:
    """A command for the person to run next, on the workspace of this one."""
    workspace = click.get_current_context().find_object(Workspace) or Workspace.find()
    return text.inert(workspace.command(*words, **options))


def actor() -> Actor:
    at_terminal = sys.stdin is not None and sys.stdin.isatty() and (sys.stdout.isatty() or sys.stderr.isatty())
    return Actor("person" if at_terminal else "script", "cli")


def _complete_name(ctx: click.Context, param: click.Parameter, start: str) -> "list[CompletionItem]":
    from click.shell_completion import CompletionItem

    from linkgit.ops.browse import names_starting

    try:
        return [CompletionItem(name, help=text.inert(title)) for name, title in names_starting(Workspace.find(), start)]
    except (LinkError, OSError):
        return []


def name_argument(*, required: bool = True) -> Decorator:
    metavar = "NAME" if required else "[NAME]"
    return click.argument("identifier", metavar=metavar, required=required, shell_complete=_complete_name)


def limit_option(default: int) -> Decorator:
    return click.option(
        "--limit", type=click.IntRange(0, 10**9), default=default, metavar="N", help="At most this many."
    )


project_option = click.option("--project", default="", help="The project; by default, the repository you are in.")
type_option = click.option("--type", "memory_type", type=click.Choice(TYPES, case_sensitive=False), help="The type.")
repo_option = click.option("--repo", default=".", metavar="FOLDER", help="The code repository; by default, this one.")
only_project_option = click.option("--project", default="", help="Only this project's, and those of no project.")
dry_run_option = click.option("--dry-run", is_flag=True, help="Say what would happen, and change nothing.")
