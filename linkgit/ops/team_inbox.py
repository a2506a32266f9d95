"""What memories from a team, or from a repository's record, do to the workspace. Nothing that arrives is approved."""

from collections.abc import Mapping

from linkgit.memory.model import Memory
from linkgit.memory.sharing import is_as_received, shared_page, shared_version
from linkgit.memory.wording import wording_of
from linkgit.ops.clashes import raise_clashes
from linkgit.ops.lifecycle import archived_fields
from linkgit.ops.pages import add, open_page
from linkgit.ops.resolve import settled
from linkgit.store.layout import rules_path
from linkgit.store.message import summarise
from linkgit.store.transaction import Transaction
from linkgit.sync import team_ledger
from linkgit.sync.team_ledger import AUTHOR, READER, TAKEN_BACK, Entry
from linkgit.sync.team_plan import Step


def take_in(tx: Transaction, steps: list[Step], authors: Mapping[str, str]) -> None:
    names: list[str] = []
    steps = [step for step in steps if step.action in ("import", "update", "remove", "agree")]
    for action, memory_id, mine, shared, _ in steps:
        role = READER if action == "import" or (mine and mine.imported_from) else AUTHOR
        entry: Entry | None = Entry(role, shared_version(shared) if shared else TAKEN_BACK)
        author = " ".join(authors.get(shared.path, "").split())[:80] if shared else ""
        if action == "import" and shared:
            names.append(add_pending(tx, shared, "team", author))
        elif action == "update" and mine and shared:
            offer_update(tx, mine, shared, author)
        elif action == "remove" and mine:
            entry = take_back(tx, mine)
        elif mine and shared and (mine.team_update or (role == READER and not mine.team_version)):
            open_page(tx, mine.path).changed({"team_update": None, "team_version": shared_version(shared)})
        team_ledger.note(tx, memory_id, entry)
    changed = names + [step.local.name for step in steps if step.local and step.action != "agree"]
    tx.commit("team-sync", summarise(changed) or "note what the team holds", [step.id for step in steps])
    raise_clashes(tx, [step.id for step in steps if step.action == "import"])


def add_pending(tx: Transaction, shared: Memory, origin: str, author: str = "") -> str:
    fields = {"status": "active", "source": origin, "review_status": "pending", "imported_from": origin}
    fields |= {"team_author": author, "team_version": shared_version(shared)}
    return add(tx, shared_page(shared).with_fields(fields), shared.name).memory.name


def offer_update(tx: Transaction, mine: Memory, shared: Memory, author: str = "") -> None:
    """Text that the person approved or wrote stays until they choose. An import that nobody touched is replaced."""
    if mine.status == "unreadable":
        return
    page = open_page(tx, mine.path).changed({"team_author": author})
    wording = wording_of(shared, against=page.memory)
    page = page.changed({"team_update": wording})
    if not mine.approved and not mine.edited_since_review and is_as_received(page.memory):
        settled(page, wording)


def take_back(tx: Transaction, mine: Memory) -> Entry | None:
    """Its author took it back. A page with the person's own edits is archived rather than deleted."""
    if mine.status != "unreadable" and is_as_received(mine):
        tx.write(mine.path, None)
        tx.write(rules_path(mine.id), None)
        return None
    if mine.status != "unreadable":
        open_page(tx, mine.path).changed({**archived_fields("retracted by its author"), "team_update": None})
    return Entry(READER)
