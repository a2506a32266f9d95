"""`lnk review`: one memory on screen, one key to decide."""

import click

from linkgit.cli import text
from linkgit.cli.base import actor
from linkgit.cli.editor import edit_page, edit_text
from linkgit.errors import LinkError
from linkgit.ops import Result, Workspace
from linkgit.ops.lifecycle import archive
from linkgit.ops.resolve import resolve
from linkgit.ops.review import approve, review_card

_DECIDE = {"a": "[a]pprove", "e": "[e]dit"}
_ALWAYS = {"x": "[x] archive", "s": "[s]kip", "q": "[q]uit"}
_SYNONYMS = {"y": "a", "n": "s"}


def walk_inbox(workspace: Workspace, paths: list[str], *, choosing: bool = False) -> Result:
    """With `choosing`, a team's update is shown as a choice of versions rather than as a diff."""
    outcomes: Result = {"approved": [], "resolved": [], "edited": [], "archived": [], "skipped": []}
    for number, path in enumerate(paths, 1):
        while True:
            try:
                card = review_card(workspace, path)
            except LinkError:
                break  # Gone since the walk began.
            card["needs_choice"] |= choosing
            text.emit(_show(card, f"{number}/{len(paths)}"))
            if (key := _ask(card)) == "q":
                return outcomes
            try:
                if outcome := _carry_out(workspace, card, key):
                    outcomes[outcome].append(card["name"])
                    break
            except LinkError as error:
                text.warn(f"{error}\n")
    return outcomes


def _show(card: Result, position: str) -> str:
    heading = text.lines(
        f"{text.dim(position)}  {text.bold(card['name'])}  {text.dim('from ' + (card['source'] or 'a file'))}",
        *(text.caution(issue["message"]) for issue in card["issues"]),
        *map(text.dim, card["code_notes"]),
    )
    if card["needs_choice"]:
        return text.paragraphs(heading, text.versions(card["versions"]))
    return text.paragraphs(
        heading,
        text.indented(card["statement"]),
        card["diff"] and text.lines("What changed:", text.patch(card["diff"])),
        text.lines(
            *(text.caution(f"Approving turns on the rule: {rule}") for rule in card["rules_added"]),
            *(text.caution(f"Approving ends the rule: {rule}") for rule in card["rules_removed"]),
        ),
    )


def _ask(card: Result) -> str:
    choices = dict(_DECIDE)
    if card["needs_choice"]:
        choices = {str(n): f"keep [{n}]" for n in range(1, min(9, len(card["versions"])) + 1)}
        choices |= {"b": "[b]oth", "e": "[e]dit"}
    elif card["versions"]:
        choices["1"] = "[1] keep the old text"
    choices |= _ALWAYS
    click.echo(f"\n{'  '.join(choices.values())} ", nl=False)
    key = ""
    while key not in choices:
        try:
            typed = click.getchar().lower()[:1] or "q"
        except (EOFError, KeyboardInterrupt):
            typed = "q"
        key = _SYNONYMS.get(typed, typed)
    click.echo(f"{key}\n")
    return key


def _carry_out(workspace: Workspace, card: Result, key: str) -> str:
    """Returns the outcome, or nothing if the memory should be shown again."""
    path, token = card["path"], card["token"]
    if key == "s":
        return "skipped"
    if key == "x":
        archive(workspace, path, actor())
        return "archived"
    if key == "a":
        approve(workspace, path, actor(), shown=token)
        return "approved"
    if key == "e" and not card["versions"]:
        return "edited" if edit_page(workspace, path)["updated"] else ""
    claim = edit_text("\n\n".join(version.partition("\n\n")[2] for version in card["versions"])) if key == "e" else ""
    if key == "e" and not claim:
        return ""
    resolve(workspace, path, actor(), keep="both" if key == "b" else key, text=claim, shown=token)
    return "resolved"
