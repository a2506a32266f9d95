"""Commands for reviewing memories."""

import click

from linkgit.cli import text
from linkgit.cli.base import actor, command, find_workspace, limit_option, name_argument, only_project_option
from linkgit.cli.write import updated
from linkgit.errors import LinkError
from linkgit.ops import Result, Workspace

_INBOX_CHARS = 600


def _opening_of(memory: Result) -> str:
    more = len(memory["text"]) - _INBOX_CHARS
    return text.lines(
        text.indented(memory["text"][:_INBOX_CHARS]),
        text.caution(f"  ...and {more:,} more characters") if more > 0 else None,
        *_rules_of(memory),
    )


def _rules_of(memory: Result) -> list[str]:
    return [text.dim(f"  rule: {rule}") for rule in memory["enforce"]]


def _inbox(result: Result) -> str:
    proposals = result["proposal_count"] and text.inert(
        f"{text.counted(result['proposal_count'], 'proposal')} to review: {result['proposals_command']}"
    )
    if not result["review_count"]:
        return proposals or "Nothing to review."
    items = [
        text.lines(
            text.bold(item["name"]),
            _opening_of(item),
            *(text.indented(f"or: {other}") for other in (*item["disputed"], item["team_update"]) if other),
            *(text.caution(f"  {issue['message']}") for issue in item["issues"]),
        )
        for item in result["items"]
    ]
    memories = f"{text.counted(result['review_count'])} to review: {text.inert(result['next'])}"
    return text.paragraphs(*items, text.lines(memories, proposals))


def _with_proposals(workspace: Workspace, waiting: Result) -> Result:
    from linkgit.ops.capture_inbox import proposal_queue

    count = len(proposal_queue(workspace, project=waiting["project"]))
    return waiting | {"proposal_count": count, "proposals_command": workspace.command("capture-inbox")}


@command("memory-inbox", _inbox)
@limit_option(20)
@click.option("--include-archived", is_flag=True, help="Archived memories too.")
@only_project_option
def memory_inbox(workspace: Workspace, limit: int, include_archived: bool, project: str) -> Result:
    """List the memories that wait for you.

    Example: lnk memory-inbox --limit 5
    """
    from linkgit.ops.inbox import inbox

    return _with_proposals(workspace, inbox(workspace, limit=limit, include_archived=include_archived, project=project))


def _walked(result: Result) -> str:
    if "items" in result:
        return _inbox(result)
    return ", ".join(f"{len(names)} {outcome}" for outcome, names in result.items() if names) or "Nothing changed"


@command("review", _walked)
@only_project_option
def review(workspace: Workspace, project: str) -> Result:
    """Walk through memories and proposals, a key at a time.

    Without a terminal it only lists what waits. Example: lnk review
    """
    from linkgit.cli.walk import walk_inbox
    from linkgit.ops.capture_inbox import proposal_queue
    from linkgit.ops.inbox import inbox

    waiting = inbox(workspace, limit=500, project=project)
    proposals = proposal_queue(workspace, project=project) if actor().kind == "person" else []
    if actor().kind != "person" or not (waiting["items"] or proposals):
        return _with_proposals(workspace, waiting)
    return walk_inbox(workspace, [item["path"] for item in waiting["items"]], proposals)


def _approved(result: Result) -> str:
    if "confirmed" in result:
        return _all_approved(result)
    name = text.bold(result["name"])
    return text.lines(
        f"Approved {name}." if result["updated"] else f"{name} is approved already.",
        text.indented(result["text"]),
        *_rules_of(result),
        *(text.caution(issue["message"]) for issue in result["remaining_issues"]),
    )


def _all_approved(result: Result) -> str:
    return text.paragraphs(
        *(text.lines(text.bold(it["name"]), text.indented(it["text"]), *_rules_of(it)) for it in result["memories"]),
        text.lines(
            f"{'Approved' if result['confirmed'] else 'This would approve'} {text.counted(result['count'])}.",
            *(text.caution(f"Left for `lnk review`, as it has a warning: {name}") for name in result["skipped"]),
            f"To go ahead: {text.inert(result['next'])}" if result["count"] and not result["confirmed"] else None,
        ),
    )


@command("review-memory", _approved)
@name_argument(required=False)
@click.option("--all", "everything", is_flag=True, help="Every pending memory that has no warning.")
@click.option("--confirm", is_flag=True, help="With --all: really approve them.")
@click.option("--note", default="", help="A note to keep with the review.")
def review_memory(workspace: Workspace, identifier: str | None, everything: bool, confirm: bool, note: str) -> Result:
    """Approve a memory as it stands, or the team's update to it.

    Example: lnk review-memory deploy-on-tuesdays
    """
    from linkgit.ops.review import approve, approve_all

    if everything:  # A single argument is then the workspace.
        return approve_all(find_workspace(identifier) if identifier else workspace, actor(), confirm=confirm, note=note)
    if not identifier:
        raise LinkError(
            "Name a memory, or pass --all.", f"To go through them one by one: {workspace.command('review')}"
        )
    return approve(workspace, identifier, actor(), note=note)


def _resolved(result: Result) -> str:
    if result["resolved"]:
        return updated(result)
    if not result["versions"]:
        return f"{text.bold(result['name'])} has no conflict to resolve."
    return text.paragraphs(text.versions(result), "Choose with --keep NUMBER, --keep both or --text TEXT.")


@command("resolve", _resolved, ok=lambda result: result["resolved"] or not result["versions"])
@name_argument()
@click.option("--keep", default="", metavar="NUMBER|both", help="The version to keep.")
@click.option("--text", "claim", default="", help="A new text, in place of them all.")
def resolve(workspace: Workspace, identifier: str, keep: str, claim: str) -> Result:
    """Choose between the versions of a memory after a sync.

    With no option it shows them, and at a terminal asks. Example: lnk resolve cache-lifetime --keep 2
    """
    from linkgit.cli.walk import walk_inbox
    from linkgit.ops.resolve import resolve
    from linkgit.ops.review import review_card

    if keep or claim:
        return resolve(workspace, identifier, actor(), keep=keep, text=claim)
    card = review_card(workspace, identifier)
    if card["versions"] and actor().kind == "person":
        walk_inbox(workspace, [card["path"]], choosing=True)
        if not (card := review_card(workspace, card["path"]))["versions"]:
            return {"resolved": True, "updated": True, "name": card["name"], "text": card["text"], "next": ""}
    return {"resolved": False, **{key: card[key] for key in ("name", "versions", "origins")}}
