"""Commands that hold memories against the code."""

import sys

import click

from linkgit.cli import text
from linkgit.cli.base import actor, command, project_option, repo_option, to_type
from linkgit.ops import Result, Workspace

_MOST_DOUBTS = _MOST_DIFF_LINES = 8

_LISTS = {
    "memories": ("stale", text.caution),
    "warnings": ("with a warning", text.inert),
    "unchecked": ("not fully checked", text.dim),
}


def _memories(result: Result) -> str:
    told: dict[str, list[str]] = {}
    counts = dict.fromkeys(_LISTS, 0)
    for key, (_, paint) in _LISTS.items():
        for item in result[key]:
            counts[key] += item["path"] not in told
            lines = told.setdefault(
                item["path"], [text.bold(item["name"]) + (" (as compiled)" if _is_compiled(item) else "")]
            )
            for it in item["findings"]:
                label = "warning: " if key == "warnings" else ""
                lines += [paint(f"  {label}{it['evidence']}"), _start_of(it.get("diff", ""))]
    compiled = list(filter(_is_compiled, result["memories"]))
    summary = ", ".join(f"{count} {_LISTS[key][0]}" for key, count in counts.items() if count) or "none is stale"
    return text.paragraphs(
        text.lines(*(f"Fixed {text.bold(it['name'])}, now pending: {_rename(it)}" for it in result["fixed"])),
        *(text.lines(*lines) for lines in told.values()),
        text.lines(
            f"Checked {text.counted(result['checked'])}: {summary}.",
            f"Edit or archive them with: {to_type('review')}" if len(compiled) < result["flagged"] else None,
            f"To renew a compiled copy, its author corrects it and runs: {to_type('compile')}" if compiled else None,
        ),
    )


def _start_of(diff: str) -> str:
    changed = [line for line in diff.splitlines()[2:] if line.startswith(("+", "-"))]
    more = text.dim("    and more; --json has the diff") if changed[_MOST_DIFF_LINES:] else None
    return text.lines(text.patch("\n".join(changed[:_MOST_DIFF_LINES]), indent="    "), more)


def _is_compiled(item: Result) -> bool:
    return str(item["path"]).startswith(".link/")


def _instructions(result: Result) -> str:
    if not result["checked"]:
        return "This repository has no instruction files, such as AGENTS.md."
    doubts, warnings = result["unchecked"], len(result["findings"]) - result["flagged"]
    counts = {"to fix": result["flagged"], "to consider": warnings, "not checked": len(doubts)}
    summary = ", ".join(f"{count} {label}" for label, count in counts.items() if count) or "nothing to fix"
    return text.paragraphs(
        text.lines(*(f"{text.inert(it['file'])}:{it['line']}: fixed {_rename(it)}" for it in result["fixed"])),
        text.lines(*(text.caution(f"{it['file']} was not fixed. {it['reason']}") for it in result["not_fixed"])),
        text.lines(*map(text.finding, result["findings"])),
        text.lines(
            *(text.dim(f"{it['file']}:{it['line']}: {it['reason']}") for it in doubts[:_MOST_DOUBTS]),
            text.dim(f"and {len(doubts) - _MOST_DOUBTS} more; --json lists all") if doubts[_MOST_DOUBTS:] else None,
        ),
        f"Checked {text.counted(result['checked'], 'instruction file')}: {summary}.",
    )


def _rename(fixed: Result) -> str:
    return text.inert(f"{fixed['reference']} is now {fixed['successor']}")


def _report(result: Result) -> str:
    if (style := click.get_current_context().params["style"]) != "text":
        from linkgit.cli import annotations

        return annotations.FORMATS[style](result)
    return _instructions(result) if "files" in result else _memories(result)


def _exit_code(result: Result) -> int:
    warned = [it["reason"] == "changed" for item in result.get("warnings", ()) for it in item["findings"]]
    is_strict_failure = click.get_current_context().params["strict"] and any([*warned, *result.get("findings", ())])
    return 1 if result["flagged"] or is_strict_failure else 2 if result["unchecked"] else 0


@command("stale", _report, exit_code=_exit_code)
@repo_option
@click.option("--instructions", is_flag=True, help="Check AGENTS.md and its kin instead. Needs no workspace.")
@click.option("--strict", is_flag=True, help="Fail on warnings too, such as code that has changed.")
@click.option("--fix", is_flag=True, help="Write the new name of whatever was plainly renamed.")
@click.option("--format", "style", type=click.Choice(["text", "github", "sarif"]), default="text", help="For CI.")
@project_option
def stale(
    workspace: Workspace, repo: str, instructions: bool, strict: bool, fix: bool, style: str, project: str
) -> Result:
    """Find what the code has outgrown.

    Exits 0 if all is well, 1 if there is something to fix, and 2 if something could not be checked. A line that
    holds lnk:ignore, such as in a comment, is left alone.

    Example: lnk stale --instructions
    """
    if instructions:
        from linkgit.ops.stale_instructions import stale_instructions

        return stale_instructions(workspace, repo, project=project, fix=fix)
    from linkgit.ops.stale import stale

    return stale(workspace, repo, project=project, fix_as=actor() if fix else None)


def _why(result: Result) -> str:
    place = ":".join(filter(None, (result["path"], result["symbol"]))) or "this repository's code"
    return text.paragraphs(*map(text.memory, result["memories"])) or text.inert(f"No memory is about {place}.")


@command("why", _why)
@click.argument("target", metavar="PATH[:SYMBOL]")
@repo_option
def why(workspace: Workspace, target: str, repo: str) -> Result:
    """List the memories about a piece of code.

    Example: lnk why src/auth.py:refresh_token
    """
    from linkgit.ops.why import why

    return why(workspace, target, repo=repo)


def _hooks(result: Result) -> str:
    effect = "blocks" if result["strict"] else "warns about"
    state = f"Installed in {result['folder']}. Pre-commit {effect} a commit that breaks a memory or an instruction."
    absent = f"linkgit's hooks are not {'all in' if any(result['hooks'].values()) else 'in'} {result['folder']}."
    return text.lines(text.inert(state if result["installed"] else absent), *map(text.caution, result["notes"]))


@command("git-hooks", _hooks, ok=lambda result: not result.get("failed"))
@click.argument("action", type=click.Choice(["install", "uninstall", "status"]))
@repo_option
@click.option("--strict", is_flag=True, help="Block a commit that breaks a memory or an instruction.")
def git_hooks(workspace: Workspace, action: str, repo: str, strict: bool) -> Result:
    """Hear at commit time what a change breaks.

    Example: lnk git-hooks install
    """
    from linkgit.ops import git_hooks

    if action == "install":
        return git_hooks.install(workspace, repo, python=sys.executable, strict=strict)
    return git_hooks.uninstall(repo) if action == "uninstall" else git_hooks.status(repo)
