"""Commands that save and change memories."""

import sys
from functools import partial
from typing import Any

import click

from linkgit.cli import text
from linkgit.cli.base import actor, command, name_argument, project_option, to_type, type_option
from linkgit.errors import LinkError
from linkgit.memory.anchors import read_anchors
from linkgit.memory.model import SCOPES, VISIBILITIES
from linkgit.ops import Result, Workspace

_visibility = click.Choice(VISIBILITIES, case_sensitive=False)
_allow_duplicate = click.option("--allow-duplicate", is_flag=True, help="Save it although a memory says the same.")
_allow_conflict = click.option("--allow-conflict", is_flag=True, help="Save it although a memory says otherwise.")
_allow_secret = click.option("--allow-secret", is_flag=True, help="Save it although it looks like a secret.")


def _saved(result: Result) -> str:
    where = f"project {result['project']}" if result["project"] else "every project"
    return text.lines(
        f"Remembered {text.bold(result['name'])} ({result['memory_type']}, {result['visibility']}, for {where}).",
        *(text.dim(f"Anchored to {anchor.label}") for anchor in read_anchors(result["anchors"])),
        result["supersedes"] and f"Archived {text.inert(result['supersedes'])}, which it replaces.",
        None
        if result["recall"]["default_enabled"]
        else text.caution(f"It is not recalled. {result['recall']['reason']}"),
        *(
            text.dim(f"To enforce it: {to_type('enforce', result['name'], add=True, rule=rule)}")
            for rule in result["enforce_suggestions"]
        ),
        *(
            text.caution(
                f'It may contradict {it["name"]}: "{it["tldr"]}" If so: {to_type("archive-memory", it["name"])}'
            )
            for it in result["possible_contradictions"]
        ),
        *map(text.caution, result["warnings"]),
        text.review_outcome(result),
    )


@command("remember", _saved)
@click.argument("claim", metavar="TEXT")
@click.option("--title", help="By default, the first sentence.")
@type_option
@click.option("--scope", type=click.Choice(SCOPES, case_sensitive=False), help="Where it applies.")
@click.option("--visibility", type=_visibility, help="Who may see it.")
@click.option("--tags", help="Separated by commas.")
@click.option("--source", help="Where it came from.")
@project_option
@click.option("--review-after", metavar="DATE", help="Put it back in the inbox on this day.")
@click.option("--expires-at", metavar="DATE", help="Stop recalling it on this day.")
@click.option("--trigger", help="The occasion for a procedure, such as 'cutting a release'.")
@click.option("--applies-when", help="Any of project:NAME, path:GLOB, task:PHRASE, separated by commas.")
@click.option("--supersedes", metavar="NAME", help="Archive this memory in favour of the new one.")
@click.option("--context", help="Surrounding text that helps to find it.")
@click.option("--enforce", multiple=True, metavar="RULE", help="Such as 'ask command: git push --force*'.")
@click.option("--anchor", "anchors", multiple=True, metavar="PATH[:SYMBOL]", help="Code that it is about.")
@_allow_duplicate
@_allow_conflict
@_allow_secret
def remember(
    workspace: Workspace,
    claim: str,
    project: str,
    anchors: tuple[str, ...],
    allow_duplicate: bool,
    allow_conflict: bool,
    allow_secret: bool,
    **fields: Any,
) -> Result:
    """Save a memory.

    Typed at a terminal, it is approved; from a script, it is pending. TEXT may be - for standard input.

    Example: lnk remember "We deploy on Tuesdays" --type decision
    """
    from linkgit.ops.gate import Allow
    from linkgit.ops.remember import Draft, remember

    draft = Draft(_or_stdin(claim), **{key: value for key, value in fields.items() if value})
    allow = Allow(allow_duplicate, allow_conflict, allow_secret)
    save = partial(remember, workspace, actor=actor(), project=project, anchors=anchors)
    try:
        return save(draft, allow=allow)
    except LinkError as refusal:
        rivals = refusal.details.get("conflict_candidates", [])
        if actor().kind != "person" or len(rivals) != 1 or draft.supersedes:
            raise
        text.warn(refusal.cause)
        choices = click.Choice(["replace", "both", "no"])
        choice = click.prompt("Replace that memory, or keep both?", "no", type=choices, err=True)
        if choice == "no":
            raise LinkError("Nothing was saved.") from None
    if choice == "both":
        return save(draft, allow=allow._replace(conflict=True))
    return save(draft._replace(supersedes=rivals[0]["name"]), allow=allow)


def updated(result: Result) -> str:
    if not result["updated"]:
        return f"{text.bold(result['name'])} is unchanged."
    return text.lines(
        f"Updated {text.bold(result['name'])}:",
        text.indented(result["text"]),
        result.get("replaced") and text.dim(f"It replaces: {result['replaced']}"),
        text.review_outcome(result),
    )


@command("update-memory", updated)
@name_argument()
@click.argument("claim", metavar="TEXT")
@click.option("--replace", is_flag=True, help="Put TEXT in place of the whole claim.")
@click.option("--source", default="manual", help="Where the news came from.")
@click.option("--project", default="", help="Refuse if the memory belongs to another project.")
@_allow_conflict
def update_memory(workspace: Workspace, identifier: str, claim: str, **options: Any) -> Result:
    """Add to a memory, or correct it.

    TEXT takes the place of the one sentence that it repeats or contradicts; otherwise it is added at the end.

    Example: lnk update-memory deploy-on-tuesdays "We deploy on Thursdays"
    """
    from linkgit.ops.edit import update

    return update(workspace, identifier, _or_stdin(claim), actor(), **options)


@command("edit", updated)
@name_argument()
@_allow_duplicate
@_allow_conflict
@_allow_secret
def edit(
    workspace: Workspace, identifier: str, allow_duplicate: bool, allow_conflict: bool, allow_secret: bool
) -> Result:
    """Edit a memory in $EDITOR.

    Saved at a terminal, the new text is approved. Example: lnk edit deploy-on-tuesdays
    """
    from linkgit.cli.editor import edit_page
    from linkgit.ops.gate import Allow

    return edit_page(workspace, identifier, Allow(allow_duplicate, allow_conflict, allow_secret))


def _visibility_set(result: Result) -> str:
    state = f"{text.bold(result['name'])} is {'now' if result['updated'] else 'already'} {result['visibility']}."
    return text.lines(state, text.review_outcome(result))


@command("set-memory-visibility", _visibility_set)
@name_argument()
@click.argument("visibility", type=_visibility)
def set_memory_visibility(workspace: Workspace, identifier: str, visibility: str) -> Result:
    """Choose who may see a memory.

    Example: lnk set-memory-visibility deploy-on-tuesdays team
    """
    from linkgit.ops.lifecycle import set_visibility

    return set_visibility(workspace, identifier, visibility, actor())


def _status_set(result: Result) -> str:
    state = result.get("recall", {"state": "ready"})
    return text.lines(
        f"{text.bold(result['name'])} is {'now' if result['updated'] else 'already'} {result['status']}.",
        *(text.inert(f"{name}, which it would have replaced, is back.") for name in result.get("restored", ())),
        text.caution(state["reason"]) if state["state"] != "ready" else None,
    )


@command("archive-memory", _status_set)
@name_argument()
@click.option("--reason", default="", help="Why it no longer holds.")
def archive_memory(workspace: Workspace, identifier: str, reason: str) -> Result:
    """Take a memory out of recall, reversibly.

    Example: lnk archive-memory staging-vpn --reason "VPN retired"
    """
    from linkgit.ops.lifecycle import archive

    return archive(workspace, identifier, actor(), reason=reason)


@command("restore-memory", _status_set)
@name_argument()
def restore_memory(workspace: Workspace, identifier: str) -> Result:
    """Bring an archived memory back.

    Example: lnk restore-memory staging-vpn
    """
    from linkgit.ops.lifecycle import restore

    return restore(workspace, identifier, actor())


def _forgotten(result: Result) -> str:
    if not result["forgotten"]:
        return text.lines(
            f"This would erase {text.bold(result['name'])} and its history, for good; archive-memory is reversible.",
            f"To go ahead: {text.inert(result['next'])}",
        )
    return text.lines(
        f"Erased {text.bold(result['name'])} from the workspace and its history.",
        *(text.caution(f"Not reached: {it['path']} {it['reason']}.") for it in result["not_reached"]),
    )


@command("forget-memory", _forgotten, ok=lambda result: result["forgotten"])
@name_argument()
@click.option("--confirm", is_flag=True, help="Really erase it. NAME must then be given in full.")
def forget_memory(workspace: Workspace, identifier: str, confirm: bool) -> Result:
    """Erase a memory for good, history included.

    Example: lnk forget-memory home-address --confirm
    """
    from linkgit.ops.forget import forget

    return forget(workspace, identifier, actor(), confirm=confirm)


def _or_stdin(claim: str) -> str:
    from linkgit.memory.page import MAX_PAGE_BYTES, decode_text

    return decode_text(sys.stdin.buffer.read(MAX_PAGE_BYTES))[0] if claim == "-" else claim
