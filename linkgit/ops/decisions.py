"""What a person can decide about a card, each with the way to take it back."""

from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from linkgit.capture.shelf import Shelf, changing
from linkgit.errors import LinkError
from linkgit.memory.claim import tidy
from linkgit.memory.inputs import check_text
from linkgit.memory.page import Page
from linkgit.ops import Actor, Result, Workspace
from linkgit.ops.capture_inbox import proposal_card
from linkgit.ops.capture_review import accept_capture, delete_capture
from linkgit.ops.edit import save_edit
from linkgit.ops.gate import Allow
from linkgit.ops.lifecycle import archive, restore
from linkgit.ops.remember import Draft, remember
from linkgit.ops.resolve import resolve
from linkgit.ops.review import approve, review_card
from linkgit.ops.undo import undo
from linkgit.store import git
from linkgit.store.files import read_file
from linkgit.store.history import events


class Decision(NamedTuple):
    action: str
    key: str = ""  # A memory's id, or `CAPTURE#NUMBER`.
    shown: str = ""  # The token of the card that was seen.
    text: str = ""
    choice: str = ""  # A version's number or "both"; for a new claim that conflicts, "both" or the name to replace.


class Outcome(NamedTuple):
    message: str
    take_back: Callable[[], None]


def decide(workspace: Workspace, decision: Decision, actor: Actor) -> Outcome:
    capture, is_proposal, number = decision.key.rpartition("#")
    if not (act := (_ON_PROPOSALS if is_proposal else _ON_MEMORIES).get(decision.action)):
        raise LinkError(f'"{decision.action}" cannot be done to that.')
    if is_proposal and not number.isdecimal():
        raise LinkError("That is no proposal.")
    card = {}
    if decision.action != "remember":
        card = proposal_card(workspace, capture, int(number)) if is_proposal else review_card(workspace, decision.key)
        if decision.shown != card["token"]:
            raise LinkError("It changed after it was shown, so nothing was done.", "Read it again.")
    latest, before = _latest_commit(workspace, actor), Shelf(workspace).files_of(card["source"]) if is_proposal else {}
    message = act(workspace, card, decision, actor)
    commit, after = _latest_commit(workspace, actor), {path: read_file(workspace.root / path) for path in before}

    def take_back() -> None:
        if any(read_file(workspace.root / path) != data for path, data in after.items()):
            raise LinkError("The proposals have changed since, so that cannot be undone.")
        if commit != latest:
            undo(workspace, actor, commit=commit)
        with changing(workspace) as shelf:
            for path, data in before.items():
                shelf.write(path, data)

    return Outcome(message, take_back)


def _latest_commit(workspace: Workspace, actor: Actor) -> str:
    ours = (it for it in islice(events(git.open_repository(workspace)), 20) if it.message.actor == actor.describe())
    return next((str(event.commit.id) for event in ours), "")


def _approve(workspace: Workspace, card: Result, decision: Decision, actor: Actor) -> str:
    left = approve(workspace, card["path"], actor, shown=decision.shown)["remaining_issues"]
    stays = ["It stays here until you edit or archive it."] if left else []
    return " ".join([f"Approved {card['name']}.", *(issue["message"] for issue in left), *stays])


def _edit(workspace: Workspace, card: Result, decision: Decision, actor: Actor) -> str:
    if card["versions"]:
        return _resolve(workspace, card, decision._replace(text=check_text(decision.text)), actor)
    original = read_file(workspace.root / card["path"]) or b""
    if review_card(workspace, card["path"])["token"] != decision.shown:
        raise LinkError("It changed after it was shown, so nothing was done.", "Read it again.")
    save_edit(
        workspace,
        card["path"],
        original,
        Page.parse(original).with_body(tidy(check_text(decision.text))).to_bytes(),
        actor,
    )
    return f"Saved and approved {card['name']}."


def _resolve(workspace: Workspace, card: Result, decision: Decision, actor: Actor) -> str:
    resolve(workspace, card["path"], actor, keep=decision.choice, text=decision.text, shown=decision.shown)
    return f"Resolved {card['name']}."


def _archive(workspace: Workspace, card: Result, decision: Decision, actor: Actor) -> str:
    return f"Archived {archive(workspace, card['path'], actor)['name']}."


def _restore(workspace: Workspace, card: Result, decision: Decision, actor: Actor) -> str:
    return f"Restored {restore(workspace, card['path'], actor)['name']}."


def _remember(workspace: Workspace, card: Result, decision: Decision, actor: Actor) -> str:
    draft, allow = _draft(decision)
    return _saved(remember(workspace, draft._replace(source="viewer"), actor, allow=allow))


def _accept(workspace: Workspace, card: Result, decision: Decision, actor: Actor) -> str:
    draft, allow = _draft(decision._replace(text=decision.text if decision.action == "edit" else ""))
    options: Result = {"index": card["index"], "changes": draft._replace(source=""), "allow": allow}
    return _saved(accept_capture(workspace, card["source"], actor, shown=decision.shown, **options)["result"])


def _dismiss(workspace: Workspace, card: Result, decision: Decision, actor: Actor) -> str:
    delete_capture(workspace, card["source"], index=card["index"], confirm=True)
    return "Dismissed the proposal."


def _draft(decision: Decision) -> tuple[Draft, Allow]:
    keeps_both = decision.choice == "both"
    return Draft(decision.text, supersedes="" if keeps_both else decision.choice), Allow(conflict=keeps_both)


def _saved(memory: Result) -> str:
    return f"Remembered {memory['name']} ({memory['visibility']}), for {memory['project'] or 'every project'}."


_Act = Callable[[Workspace, Result, Decision, Actor], str]
_ON_MEMORIES: dict[str, _Act] = {
    "approve": _approve,
    "edit": _edit,
    "resolve": _resolve,
    "archive": _archive,
    "restore": _restore,
    "remember": _remember,
}
_ON_PROPOSALS: dict[str, _Act] = {"approve": _accept, "edit": _accept, "dismiss": _dismiss}
