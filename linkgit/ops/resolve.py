"""Choosing between the wordings of a memory, after a sync conflict or an update from the team."""

from linkgit.errors import LinkError
from linkgit.memory import approval, dates
from linkgit.memory.claim import tidy
from linkgit.memory.inputs import check_text
from linkgit.memory.model import Memory
from linkgit.memory.sharing import shared_version
from linkgit.memory.wording import changes_in
from linkgit.ops import Actor, Result, Workspace, gate, records
from linkgit.ops.pages import OpenPage, open_page
from linkgit.ops.statement import question, review_token
from linkgit.store.transaction import transaction

_ALIASES = {"current": "1", "other": "2"}


def resolve(
    workspace: Workspace, identifier: str, actor: Actor, *, keep: str = "", text: str = "", shown: str = ""
) -> Result:
    """Keep version number `keep`, or "both", or new `text`. The outcome is approved unless a script chose it."""
    if text:
        text = tidy(check_text(text))
        gate.check_secrets(workspace, {"text": text})
    with transaction(workspace, actor) as tx:
        page = open_page(tx, identifier)
        before = page.as_served()
        if not before.other_wordings:
            raise LinkError(f"{before.name} has no conflict to resolve.")
        if shown and shown != review_token(before):
            raise LinkError(f"{before.name} changed after it was shown, so it was left alone.", "Look at it again.")
        page = settled(page, _wording(workspace, page.memory, keep.lower(), text))
        actor.needs_person(question(page.as_served()), workspace.command("resolve", before.name))
        if actor.kind != "script":
            page = page.approved()
        elif not (before.approved and before.digest == page.memory.digest):
            page = page.changed(approval.WITHDRAWN)
        page.commit("resolve")
        after = page.as_served()
    return {
        "resolved": True,
        "updated": True,
        **records.heading(after),
        "text": after.text,
        "review_status": after.review_status,
        "next": "" if after.approved else workspace.command("review-memory", after.name),
    }


def settled(page: OpenPage, wording: str | None) -> OpenPage:
    """The page in that wording, or as it is if None, with the other wordings gone."""
    is_teams = wording == page.memory.team_update
    page = page.changed({"disputed": None, "team_update": None})
    if wording is not None:
        fields, text = changes_in(wording, against=page.memory)
        page = page.changed({**fields, "updated_at": dates.now()}, text=text)
    return page.changed({"team_version": shared_version(page.memory)}) if is_teams else page


def _wording(workspace: Workspace, memory: Memory, keep: str, text: str) -> str | None:
    others = memory.other_wordings
    if keep in ("both", "all") and not text:
        texts = [memory.text, *(changes_in(other, against=memory)[1] for other in others)]
        text = "\n\n".join(dict.fromkeys(part for whole in texts for part in whole.split("\n\n")))
    if text:
        return f"---\n---\n{text}"
    keep = _ALIASES.get(keep, keep)
    if keep not in map(str, range(1, len(others) + 2)):
        choices = ", ".join(map(str, range(1, len(others) + 2)))
        raise LinkError(
            f"Say what to keep of {memory.name}: {choices}, both, or a new text.",
            f"See the versions with: {workspace.command('resolve', memory.name)}",
        )
    return None if keep == "1" else others[int(keep) - 2]
