"""Commands that act on agents' sessions: rules, handoffs and hooks."""

import click

from linkgit.cli import text
from linkgit.cli.base import (
    actor,
    command,
    lnk,
    name_argument,
    project_option,
)
from linkgit.ops import Result, Workspace


def _rules(result: Result) -> str:
    active, waiting = result["enforce_active"], result["enforce"]
    rows = [[rule, "in force" if rule in active else "waits for approval"] for rule in waiting]
    rows += [[rule, "in force until the next approval"] for rule in active if rule not in waiting]
    rows += [[rule, "removed"] for rule in result["removed"] if rule not in active]
    rows += [[rule, "suggested; pass it to --add --rule"] for rule in result["suggestions"]]
    return text.lines(text.table(rows) or f"{text.bold(result['name'])} has no rules.", text.review_outcome(result))


@command("enforce", _rules)
@name_argument()
@click.option("--rule", "rules", multiple=True, metavar="RULE", help="[ask|deny] command|write|read: PATTERN")
@click.option("--add", is_flag=True, help="Keep the rules that it has; --rule alone replaces them.")
@click.option("--clear", is_flag=True, help="Remove the rules that it has.")
@click.option("--suggest", is_flag=True, help="Only show its rules, and those that its text suggests.")
def enforce(
    workspace: Workspace, identifier: str, rules: tuple[str, ...], add: bool, clear: bool, suggest: bool
) -> Result:
    """Make a memory stop an agent's tool call.

    A rule acts once you have approved it, in agents that have our hooks. It is a guardrail, not a sandbox.

    Example: lnk enforce no-force-push --rule "deny command: git push --force*"
    """
    from linkgit.ops.rules import rules_of, set_rules

    if suggest or not (rules or clear):
        return rules_of(workspace, identifier)
    return set_rules(workspace, identifier, rules, actor(), add=add and not clear)


def _handed_off(result: Result) -> str:
    where = f"in {result['project']}" if result["project"] else "anywhere"
    return text.lines(
        text.inert(f"The next session {where} will open with it, until {result['expires_at']}."),
        text.caution("A secret in it was blanked out.") if "[redacted" in result["summary"] else None,
        text.injection_warning(result["injection_warnings"]),
    )


@command("handoff", _handed_off)
@click.argument("note")
@click.option("--task", default="", help="What you are working on, in a few words.")
@click.option("--next", "next_steps", multiple=True, metavar="STEP", help="A next step. Give it as often as needed.")
@click.option("--from", "source", default="cli", help="The agent that you are leaving.")
@project_option
def handoff(
    workspace: Workspace, note: str, task: str, next_steps: tuple[str, ...], source: str, project: str
) -> Result:
    """Leave a note for the next session, on any agent.

    It carries the branch and the changed files, and expires after 48 hours.

    Example: lnk handoff "Validation is moved; the refresh test fails" --next "Fix the refresh test"
    """
    from linkgit.ops.handoffs import hand_off

    return hand_off(workspace, note, task=task, next_steps=next_steps, source=source, project=project)


def _handoffs(result: Result) -> str:
    cleared = [text.inert(f"Cleared {path}.") for path in result["cleared"]]
    unread = [text.caution(f"{it['path']}: {it['reason']}") for it in result["unreadable"]]
    return text.paragraphs(*cleared, *map(text.handoff, result["handoffs"]), *unread) or "No handoff is waiting."


@command("handoffs", _handoffs)
@click.option("--clear", default="", metavar="FILE", help="Delete this one.")
def handoffs(workspace: Workspace, clear: str) -> Result:
    """List the handoffs that wait.

    Example: lnk handoffs
    """
    from linkgit.ops.handoffs import handoffs

    return handoffs(workspace, clear=clear)


@lnk.command(add_help_option=False, context_settings={"ignore_unknown_options": True})
@click.argument("arguments", metavar="EVENT [WORKSPACE]", nargs=-1)
def hook(arguments: tuple[str, ...]) -> None:
    """Answer an agent's or git's hook.

    `lnk setup` and `lnk git-hooks install` arrange for it to be run.

    Example: lnk hook session-start --agent claude-code
    """
    from linkgit import hooks  # `lnk hook` itself goes there before click loads.

    raise SystemExit(hooks.run(list(arguments)))
