"""`lnk review`: one memory or proposal on screen, one key to decide."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import click

from linkgit.cli import capture_text, text
from linkgit.cli.base import actor
from linkgit.cli.editor import edit_page, edit_text
from linkgit.errors import LinkError
from linkgit.ops import Result, Workspace
from linkgit.ops.capture_inbox import proposal_card
from linkgit.ops.capture_review import accept_capture, delete_capture
from linkgit.ops.gate import Allow
from linkgit.ops.lifecycle import archive
from linkgit.ops.remember import Draft
from linkgit.ops.resolve import resolve
from linkgit.ops.review import approve, review_card

_OUTCOMES = ("approved", "resolved", "edited", "archived", "accepted", "dismissed", "skipped")
_ALWAYS = {"s": "[s]kip", "q": "[q]uit"}
_SYNONYMS = {"y": "a", "n": "s"}


class _Item(NamedTuple):
    name: str
    shown: str
    choices: dict[str, str]
    carry_out: Callable[[str], str]


def walk_inbox(
    workspace: Workspace, paths: list[str], proposals: Sequence[tuple[str, int]] = (), *, choosing: bool = False
) -> Result:
    """Memories, then proposals. With `choosing`, a team's update is shown as a choice of versions, not as a diff."""
    outcomes: Result = {outcome: [] for outcome in _OUTCOMES}
    steps = [partial(_memory, workspace, path, choosing) for path in paths]
    steps += [partial(_proposal, workspace, capture, number) for capture, number in proposals]
    for number, step in enumerate(steps, 1):
        while True:
            try:
                item = step()
            except LinkError:
                break  # Gone since the walk began.
            text.emit(f"{text.dim(f'{number}/{len(steps)}')}  {item.shown}")
            if (key := _ask(item.choices | _ALWAYS)) == "q":
                return outcomes
            try:
                if outcome := "skipped" if key == "s" else item.carry_out(key):
                    outcomes[outcome].append(item.name)
                    break
            except LinkError as error:
                text.warn(f"{error}\n")
    return outcomes


def _memory(workspace: Workspace, path: str, choosing: bool) -> _Item:
    card = review_card(workspace, path)
    card["needs_choice"] |= choosing
    choices = {"a": "[a]pprove", "e": "[e]dit"}
    if card["needs_choice"]:
        choices = {str(n): f"keep [{n}]" for n in range(1, min(9, len(card["versions"])) + 1)}
        choices |= {"b": "[b]oth", "e": "[e]dit"}
    elif card["versions"]:
        choices["1"] = "[1] keep the old text"
    return _Item(card["name"], _show(card), choices | {"x": "[x] archive"}, partial(_carry_out, workspace, card))


def _proposal(workspace: Workspace, capture: str, number: int) -> _Item:
    card = proposal_card(workspace, capture, number)
    origin = text.dim(f"from {card['capture_title']}, {card['date_captured'][:10]}")
    choices = {"a": "[a]ccept", "e": "[e]dit"}
    if card["conflict_candidates"]:
        choices = {
            "r": f"[r]eplace {text.inert(card['conflict_candidates'][0]['name'])}",
            "b": "keep [b]oth",
            "e": "[e]dit",
        }
    if card["project"]:
        choices["u"] = "accept for every project: [u]ser"
    shown = text.lines(f"{text.bold('Proposal')}  {origin}", capture_text.proposal(card))
    return _Item(card["title"], shown, choices | {"x": "[x] dismiss"}, partial(_decide, workspace, card))


def _decide(workspace: Workspace, card: Result, key: str) -> str:
    """Returns the outcome, or nothing if the proposal should be shown again."""
    if key == "x":
        delete_capture(workspace, card["source"], index=card["index"], confirm=True)
        return "dismissed"
    changes = Draft(
        edit_text(card["memory"]) if key == "e" else "",
        scope="user" if key == "u" else "",
        supersedes=card["conflict_candidates"][0]["name"] if key == "r" else "",
    )
    if key == "e" and not changes.text:
        return ""
    allow = Allow(conflict=key == "b")
    accept_capture(
        workspace, card["source"], actor(), index=card["index"], changes=changes, allow=allow, shown=card["token"]
    )
    return "accepted"


def _show(card: Result) -> str:
    heading = text.lines(
        f"{text.bold(card['name'])}  {text.dim('from ' + (card['source'] or 'a file'))}",
        *(text.caution(issue["message"]) for issue in card["issues"]),
        *map(text.dim, card["code_notes"]),
    )
    if card["needs_choice"]:
        return text.paragraphs(heading, text.versions(card))
    return text.paragraphs(
        heading,
        text.indented(card["statement"]),
        card["diff"] and text.lines("What changed:", text.patch(card["diff"])),
        text.lines(
            *(text.caution(f"Approving turns on the rule: {rule}") for rule in card["rules_added"]),
            *(text.caution(f"Approving ends the rule: {rule}") for rule in card["rules_removed"]),
        ),
    )


def _ask(choices: dict[str, str]) -> str:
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
    if key == "x":
        archive(workspace, path, actor())
        return "archived"
    if key == "a":
        for issue in approve(workspace, path, actor(), shown=token)["remaining_issues"]:
            text.emit(text.caution(f"{issue['message']} It stays in the inbox until you edit or archive it.\n"))
        return "approved"
    if key == "e" and not card["versions"]:
        return "edited" if edit_page(workspace, path)["updated"] else ""
    claim = edit_text("\n\n".join(version.partition("\n\n")[2] for version in card["versions"])) if key == "e" else ""
    if key == "e" and not claim:
        return ""
    resolve(workspace, path, actor(), keep="both" if key == "b" else key, text=claim, shown=token)
    return "resolved"
