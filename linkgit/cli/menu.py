"""The inbox in the plugin format of xbar and SwiftBar: a line for each item, with its settings after a `|`."""

import base64
import json
import re
import sys
import textwrap
from pathlib import Path

from linkgit.cli import text
from linkgit.errors import LinkError
from linkgit.ops import Actor, Result, Workspace
from linkgit.ops.decisions import Decision, decide
from linkgit.ops.desk import cards
from linkgit.web.address import viewer_url

_MOST_LINES = 16
_PLAIN = "emojize=false symbolize=false ansi=false"


def of(workspace: Workspace) -> str:
    if not workspace.exists():
        return "◇\n---\nNo workspace yet. Run: lnk setup"
    found, inbox = cards(workspace, limit=10, with_code=False), f"href={viewer_url(workspace)}/inbox"
    lines = [f"◆ {found['waiting']}" if found["waiting"] else "◇", "---"]
    for card in found["cards"]:
        is_proposal = card["kind"] == "proposal"
        shown = f"For {card['project'] or 'every project'}:\n{card['memory']}" if is_proposal else card["statement"]
        wrapped = [part for line in text.inert(shown).split("\n") for part in textwrap.wrap(line, 70)]
        lines.append(_item(f"{'Proposal' if is_proposal else 'Memory'}: {card['title'][:70]}"))
        lines += [f"--{_item(line)}" for line in wrapped[:_MOST_LINES]]
        lines.append("-----")
        if len(wrapped) <= _MOST_LINES and _is_simple(card):
            lines.append(f"--Approve | {_running(workspace, card)}")
        lines.append(f"--Review in the viewer | {inbox}")
    if not found["waiting"]:
        lines.append("Nothing waits for you")
    elif (more := found["waiting"] - len(found["cards"])) > 0:
        lines.append(f"And {more:,} more | {inbox}")
    return "\n".join([*lines, "---", f"Open the inbox (needs lnk serve) | {inbox}"])


def approve(ticket: str) -> str:
    """Only the text that the menu showed."""
    try:
        root, key, shown = json.loads(base64.urlsafe_b64decode(ticket + "=="))
    except (ValueError, TypeError):
        raise LinkError("That is not an item of the menu.") from None
    return decide(Workspace(Path(root)), Decision("approve", key, shown), Actor("person", "bar")).message


def _is_simple(card: Result) -> bool:
    """One with a warning, a choice or a rule that would end needs more than a menu can show."""
    if card["kind"] == "proposal":
        return not (card["injection_warnings"] or card["conflict_candidates"] or card.get("untrusted_inputs"))
    return bool(card["highest_severity"] != "high" and not card["rules_removed"])


def _item(words: str) -> str:
    """A bar would start settings, and leading dashes a submenu."""
    plain = " ".join(text.inert(words).split()).replace("|", "¦")
    return f"{re.sub('^-', '‐', plain)} | {_PLAIN}"


def _running(workspace: Workspace, card: Result) -> str:
    """The ticket needs no quoting, whatever the workspace's path and the memory's name."""
    ticket = base64.urlsafe_b64encode(json.dumps([str(workspace.root), card["key"], card["token"]]).encode()).decode()
    words = ("-P", "-m", "linkgit", "bar", "--approve", ticket.rstrip("="))
    parameters = " ".join(f"param{number}={word}" for number, word in enumerate(words, 1))
    return f'bash="{sys.executable}" {parameters} terminal=false refresh=true'
