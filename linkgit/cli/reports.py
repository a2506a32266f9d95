"""Commands that look back at what memory did."""

import click

from linkgit.cli import text
from linkgit.cli.base import (
    command,
    limit_option,
    only_project_option,
    to_type,
)
from linkgit.ops import Result, Workspace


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
