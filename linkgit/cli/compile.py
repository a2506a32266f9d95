"""The command that carries memories into a code repository."""

import click

from linkgit.cli import text
from linkgit.cli.base import actor, command, project_option, repo_option
from linkgit.ops import Result, Workspace


def _grouped(label: str, memories: list[Result]) -> list[str]:
    """A line for each reason."""
    names: dict[str, list[str]] = {}
    for memory in memories:
        names.setdefault(f"{label.format(**memory)} ({memory['reason']})", []).append(memory["name"])
    return [text.inert(f"{reason}: {text.some(group)}") for reason, group in names.items()]


def _files(result: Result) -> str:
    actions = {change["path"]: change["action"] for change in result["changes"] if not change["is_record"]}
    rows = [
        [actions.pop(it["path"], "in step"), it["path"], f"about {it['tokens']:,} tokens"] for it in result["budgets"]
    ]
    rows += [[action, path, ""] for path, action in actions.items()]
    if count := sum(change["is_record"] for change in result["changes"]):
        rows.append(["record", ".link/", f"{count:,} {'file' if count == 1 else 'files'}"])
    return text.table(rows)


def _verdict(result: Result) -> str:
    if result["conflicts"]:
        return "Mend what is listed above, then run: lnk compile"
    if result["next"]:
        return text.inert(
            f"{'Out of step. Fix it' if result['mode'] == 'check' else 'Write it'} with: {result['next']}"
        )
    if result["changes"]:
        return "Commit these files, with .link/."
    return "In step." if result["budgets"] else "Nothing to compile."


def _annotations(result: Result) -> str:
    from linkgit.cli.annotations import Annotation, for_github

    fix = f"Out of step with the compiled memories. Run `{result['next']}` and commit the result.\n"
    found = [(it["path"], it.get("line", 1), fix + it.get("diff", "")) for it in result["changes"]]
    found += [(it["path"], it["line"], f"{it['reason']} {it['hint']}") for it in result["conflicts"]]
    return text.lines(*(for_github(Annotation("error", "compile", *it)) for it in found), _verdict(result))


def _compiled(result: Result) -> str:
    if click.get_current_context().params["output"] == "github":
        return _annotations(result)
    return text.paragraphs(
        text.patch("".join(change.get("diff", "") for change in result["changes"])),
        _files(result),
        text.lines(
            *_grouped("Left out", result["excluded"]),
            *_grouped("Shed from {target}", result["dropped"]),
            *_grouped("Left as recorded", result["kept"]),
            None if result["workspace"] else text.dim("There is no workspace, so only the record was used."),
            *map(text.caution, result["warnings"]),
            *(text.caution(f"{it['path']}:{it['line']}: {it['reason']} {it['hint']}") for it in result["conflicts"]),
            _verdict(result),
        ),
    )


def _exit_code(result: Result) -> int:
    if result["mode"] != "check":
        return int(bool(result["conflicts"]))
    return 0 if result["in_step"] else 1 if all(it["checked"] for it in result["conflicts"]) else 2


@command("compile", _compiled, exit_code=_exit_code)
@repo_option
@click.option("--targets", default="", metavar="LIST", help="Such as claude,cursor; or all, or auto. It is remembered.")
@click.option("--check", is_flag=True, help="Write nothing. Exit 0 in step, 1 drift, 2 could not check.")
@click.option("--dry-run", is_flag=True, help="Show the diff, and write nothing.")
@click.option("--include-private", is_flag=True, help="Write private memories into the repository too.")
@click.option("--format", "output", type=click.Choice(["text", "github"]), default="text", help="github: annotations.")
@project_option
def compile_(
    workspace: Workspace,
    repo: str,
    targets: str,
    check: bool,
    dry_run: bool,
    include_private: bool,
    output: str,
    project: str,
) -> Result:
    """Write approved memories into AGENTS.md and agents' rules.

    They are recorded under .link/ in the repository, so teammates' memories stay, and --check needs no workspace.

    Example: lnk compile --dry-run
    """
    from linkgit.ops.compile import Mode, compile_memories

    mode: Mode = "check" if check else "dry-run" if dry_run else "write"
    return compile_memories(
        workspace, actor(), repo=repo, targets=targets, project=project, include_private=include_private, mode=mode
    )
