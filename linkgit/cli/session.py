"""Commands for rules, for what passes between sessions, and for what memory did in them."""

import click

from linkgit.cli import text
from linkgit.cli.base import (
    actor,
    command,
    limit_option,
    lnk,
    name_argument,
    only_project_option,
    project_option,
    to_type,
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


def _session(session: Result) -> str:
    about = [
        session["agent"],
        session["project"],
        *session["surfaces"],
        f"about {session['estimated_tokens']:,} tokens",
    ]
    rows = [
        [it["kind"], it["state"] if it["state"] != "unknown" else "sent, delivery not confirmed"]
        for it in session["delivery"]
    ]
    if session["recalls"]:
        rows.append(["recalls", str(session["recalls"])])
    rows += [
        ["rule", f"{it['decision']}: {it['memory'] or 'one that protects your memory'}"]
        for it in session["rule_checks"]
    ]
    rows += [["memory", it["name"]] for it in session["memories_used"]]
    return text.lines(
        f"{text.bold(session['started'])}  {text.dim(', '.join(filter(None, about)))}", text.indented(text.table(rows))
    )


def _receipt(result: Result) -> str:
    off = None if result["recording"] else text.caution("LINK_USAGE is off, so nothing new is recorded.")
    more = result["sessions"] and text.dim(
        f"Ask why, or erase one: {to_type('explain-memory', 'NAME')}, {to_type('forget-memory', 'NAME')}"
    )
    return text.paragraphs(*map(_session, result["sessions"]), more, off) or "Nothing has been served yet."


@command("receipt", _receipt)
@click.option("--sessions", type=click.IntRange(1, 10**6), default=3, metavar="N", help="How many to show.")
def receipt(workspace: Workspace, sessions: int) -> Result:
    """Show what agents were given, session by session.

    Example: lnk receipt --sessions 10
    """
    from linkgit.ops.receipt import receipt

    return receipt(workspace, sessions=sessions)


def _digest(result: Result) -> str:
    titles = {
        "learned": "Learned",
        "overdue": "Due for review",
        "due_soon": "Due within two weeks",
        "drifting": "Overlapping",
    }
    waiting, unused = result["needs_review"] + result["pending_captures"], result["usage"]["never_retrieved"]
    return (
        text.paragraphs(
            *(
                text.lines(
                    text.bold(f"{title} ({result[f'{key}_count']:,})"),
                    *(text.indented(it.get("title") or " and ".join(it["names"])) for it in result[key]),
                )
                for key, title in titles.items()
                if result[key]
            ),
            result["usage"]["has_data"] and f"Memory was drawn on {result['usage']['retrievals']:,} times.",
            result["usage"]["has_data"] and unused and text.inert(f"Never served: {text.some(unused)}"),
            waiting and text.inert(f"{waiting:,} to review: {result['next_commands']['review']}"),
        )
        or f"A quiet {result['window_days']} days: nothing new, and nothing waits."
    )


@command("digest", _digest)
@click.option("--days", type=click.IntRange(1, 36500), default=7, metavar="N", help="How far to look back.")
def digest(workspace: Workspace, days: int) -> Result:
    """Look back over the week's memory.

    Example: lnk digest --days 30
    """
    from linkgit.ops.reports import digest

    return digest(workspace, days=days)


def _wins(result: Result) -> str:
    usage = result["usage"]
    return text.paragraphs(
        f"In the last {usage['window_days']} days, from {text.counted(result['active_count'])}:",
        text.indented(text.table([[f"{it['count']:,}", it["label"]] for it in result["wins"]])),
        usage["top_memories"]
        and text.lines("Served most:", *(text.indented(it["name"]) for it in usage["top_memories"])),
        None if usage["tracking"] else text.caution("LINK_USAGE is off, so nothing new is recorded."),
    )


@command("wins", _wins)
@limit_option(6)
@only_project_option
def wins(workspace: Workspace, limit: int, project: str) -> Result:
    """Count what memory did for you lately.

    Example: lnk wins
    """
    from linkgit.ops.reports import wins

    return wins(workspace, limit=limit, project=project)


def _audit(result: Result) -> str:
    rows = [[f"{it['count']:,}", it["message"]] for it in result["risk_factors"]]
    stored = text.counted(result["profile"]["memory_count"])
    return text.lines(
        f"{stored}; {'some need attention' if rows else 'nothing needs attention'}.",
        text.indented(text.table(rows)),
        *(text.inert(f"Next: {it['command']}") for it in result["next_actions"]),
    )


@command("memory-audit", _audit)
@limit_option(10)
@only_project_option
def memory_audit(workspace: Workspace, limit: int, project: str) -> Result:
    """Count what needs attention, by kind.

    Example: lnk memory-audit
    """
    from linkgit.ops.reports import memory_audit

    return memory_audit(workspace, limit=limit, project=project)


def _exported(result: Result) -> str:
    return (
        text.inert(f"Wrote the record of {text.counted(len(result['memories']))} to {result['output']}.")
        if result["output"]
        else text.as_json(result)
    )


@command("compliance-export", _exported)
@click.option("--output", default="", metavar="FILE", help="Write it there instead of printing it.")
@limit_option(100)
@only_project_option
def compliance_export(workspace: Workspace, output: str, limit: int, project: str) -> Result:
    """Export who approved what and when, without the memories' text.

    Example: lnk compliance-export --output audit.json
    """
    from linkgit.ops.reports import compliance_export

    return compliance_export(workspace, output=output, limit=limit, project=project)


@lnk.command(add_help_option=False, context_settings={"ignore_unknown_options": True})
@click.argument("arguments", metavar="EVENT [WORKSPACE]", nargs=-1)
def hook(arguments: tuple[str, ...]) -> None:
    """Answer an agent's or git's hook.

    `lnk setup` and `lnk git-hooks install` arrange for it to be run.

    Example: lnk hook session-start --agent claude-code
    """
    from linkgit import hooks  # `lnk hook` itself goes there before click loads.

    raise SystemExit(hooks.run(list(arguments)))
