"""What the operations on captures share: a proposal as a draft, whether it is news, and how it is shown."""

from collections.abc import Iterable
from pathlib import Path

from linkgit.capture.capture import Capture, warnings_of
from linkgit.capture.gist import fingerprint, gist, wording
from linkgit.capture.shelf import Shelf
from linkgit.errors import NotFound
from linkgit.memory import dates, policy
from linkgit.memory.claim import title_of
from linkgit.memory.draft import Draft
from linkgit.memory.model import Memory
from linkgit.memory.overlap import DUPLICATE, compare
from linkgit.ops import Result, Workspace
from linkgit.recall.neighbours import neighbours
from linkgit.store.captures import Proposal
from linkgit.store.index import Index
from linkgit.store.patterns import scanner


def draft_of(capture: Capture, proposal: Proposal) -> Draft:
    """Private, so that nothing said in a conversation is compiled into a repository unless the person says so."""
    return Draft(
        proposal.text,
        memory_type=proposal.memory_type,
        scope="project" if capture.project_of(proposal) else "user",
        visibility="private",
        source=f"import from {capture.field('title')}" if capture.is_import() else capture.path,
        applies_when=proposal.applies_when,
        context=proposal.context,
    )


def folder_of(workspace: Workspace, capture: Capture) -> str:
    """Where it was said. The workspace stands in for nowhere, since it is never a project."""
    return capture.field("folder") or str(workspace.root)


def clashes(index: Index, capture: Capture, proposal: Proposal) -> tuple[list[Memory], list[Memory]]:
    """The memories that the proposal repeats, and those that it contradicts."""
    project = capture.project_of(proposal)
    memory = Memory("", "", "", "", text=proposal.text, scope="project" if project else "user", project=project)
    memory = memory._replace(project_marks=capture.listed("project_marks"), applies_when=proposal.applies_when)
    found = [(old, _clash(capture, proposal, old)) for old in neighbours(index, memory)]
    return [it for it, why in found if why == DUPLICATE], [it for it, why in found if why not in ("", DUPLICATE)]


def _clash(capture: Capture, proposal: Proposal, old: Memory) -> str:
    is_restated = not capture.is_import() and gist(proposal._replace(text=old.text)) == gist(proposal)
    return DUPLICATE if is_restated else compare(proposal.text, old.text)


def is_settled(shelf: Shelf, index: Index, capture: Capture, proposal: Proposal) -> bool:
    return shelf.was_dismissed(capture, proposal) or bool(clashes(index, capture, proposal)[0])


class Waiting:
    """Finds the proposal that another one restates."""

    def __init__(self, captures: Iterable[Capture] = ()) -> None:
        self._places: dict[str, tuple[str, int]] = {}
        for capture in captures:
            for number, proposal in capture.proposals.items():
                self.add(capture, number, proposal)

    def add(self, capture: Capture, number: int, proposal: Proposal) -> None:
        for key in (gist, wording):
            self._places.setdefault(fingerprint(capture.project_of(proposal), key(proposal)), (capture.path, number))

    def place_of(self, capture: Capture, proposal: Proposal) -> tuple[str, int] | None:
        key = (wording if capture.is_import() else gist)(proposal)
        places = (self._places.get(fingerprint(project, key)) for project in (capture.project_of(proposal), ""))
        return next(filter(None, places), None)


def waiting_number(workspace: Workspace, capture: Capture, index: int | None) -> int:
    number = min(capture.proposals, default=1) if index is None else index
    if number not in capture.proposals:
        hint = f"See what waits with: {workspace.command('capture-inbox')}"
        raise NotFound(f"No proposal {number} waits in {capture.path}.", hint)
    return number


def shown(index: Index, capture: Capture, number: int) -> Result:
    proposal = capture.proposals[number]
    redact = scanner(index.workspace).redact
    duplicates, conflicts = clashes(index, capture, proposal)
    return {
        "index": number,
        "title": title_of(text := redact(proposal.text)),
        "memory": text,
        "memory_type": proposal.memory_type,
        "scope": draft_of(capture, proposal).scope,
        "project": capture.project_of(proposal),
        "applies_when": proposal.applies_when,
        "context": redact(proposal.context),
        "confidence": proposal.confidence,
        "reason": proposal.reason,
        "conversations": conversations(proposal),
        "source": capture.path or capture.field("source_input"),
        "injection_warnings": warnings_of(proposal),
        "untrusted_inputs": capture.listed("untrusted_inputs"),
        "duplicate_candidates": [{"name": it.name, "tldr": it.tldr} for it in duplicates],
        "conflict_candidates": [
            {"name": it.name, "tldr": it.tldr, "if_replaced": _if_replaced(it)} for it in conflicts
        ],
        "suggested_action": "skip" if duplicates else "review-conflict" if conflicts else "remember",
        "token": token_of(proposal),
    }


def _if_replaced(old: Memory) -> str:
    audience = (
        "" if old.visibility == "private" else f"It has {old.visibility} visibility, and the proposal is private."
    )
    return f"{audience} {policy.effect_of_ending(old, dates.today())}".strip()


def conversations(proposal: Proposal) -> int:
    return int(proposal.conversations) if proposal.conversations.isdecimal() else 1


def token_of(proposal: Proposal) -> str:
    return fingerprint(proposal.text, proposal.memory_type, proposal.scope, proposal.applies_when)


def commands_for(workspace: Workspace, capture: Capture) -> Result:
    name = Path(capture.path).name
    return {
        "accept": workspace.command("accept-capture", name, index=str(min(capture.proposals, default=1))),
        "redact": workspace.command("redact-capture", name),
        "delete": workspace.command("delete-capture", name, confirm=True),
    }
