"""`lnk review`: one memory on screen, one key to decide."""

import click

from linkgit.cli import text
from linkgit.cli.base import actor
from linkgit.cli.editor import edit_page
from linkgit.errors import LinkError
from linkgit.ops import Result, Workspace
from linkgit.ops.lifecycle import archive
from linkgit.ops.review import approve, review_card

_PROMPT = "[a]pprove  [e]dit  [x] archive  [s]kip  [q]uit "
_KEYS = {"a": "approved", "y": "approved", "e": "edited", "x": "archived", "s": "skipped", "n": "skipped", "q": "quit"}


def walk_inbox(workspace: Workspace, paths: list[str]) -> Result:
    outcomes: Result = {"approved": [], "edited": [], "archived": [], "skipped": []}
    for number, path in enumerate(paths, 1):
        while True:
            try:
                card = review_card(workspace, path)
            except LinkError:
                break  # Gone since the walk began.
            text.emit(_show(card, f"{number}/{len(paths)}"))
            if (choice := _ask()) == "quit":
                return outcomes
            try:
                if _carry_out(workspace, card, choice):
                    outcomes[choice].append(card["name"])
                    break
            except LinkError as error:
                text.warn(f"{error}\n")
    return outcomes


def _show(card: Result, position: str) -> str:
    return text.paragraphs(
        text.lines(
            f"{text.dim(position)}  {text.bold(card['name'])}  {text.dim('from ' + (card['source'] or 'a file'))}",
            *(text.caution(issue["message"]) for issue in card["issues"]),
        ),
        text.indented(card["statement"]),
        card["diff"] and text.lines("Since you last approved it:", text.patch(card["diff"])),
        text.lines(
            *(text.caution(f"Approving turns on the rule: {rule}") for rule in card["rules_added"]),
            *(text.caution(f"Approving ends the rule: {rule}") for rule in card["rules_removed"]),
        ),
    )


def _ask() -> str:
    click.echo(f"\n{_PROMPT}", nl=False)
    try:
        while (key := click.getchar().lower()[:1] or "q") not in _KEYS:
            continue
    except (EOFError, KeyboardInterrupt):
        key = "q"
    click.echo(f"{key}\n")
    return _KEYS[key]


def _carry_out(workspace: Workspace, card: Result, choice: str) -> bool:
    """Returns whether the memory has been dealt with."""
    if choice == "edited":
        return bool(edit_page(workspace, card["path"])["updated"])
    if choice == "approved":
        approve(workspace, card["path"], actor(), shown=card["digest"])
    elif choice == "archived":
        archive(workspace, card["path"], actor())
    return True
