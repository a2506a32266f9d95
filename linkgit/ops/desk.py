"""All that waits for a person, as cards that hold what they need in order to decide."""

from contextlib import suppress
from itertools import takewhile

from linkgit.errors import LinkError
from linkgit.memory import dates
from linkgit.memory.model import Memory
from linkgit.memory.project import Project
from linkgit.ops import Result, Workspace
from linkgit.ops.capture_inbox import proposal_card, proposal_queue
from linkgit.ops.inbox import waiting
from linkgit.ops.recheck import stale_references
from linkgit.ops.review import card_of
from linkgit.ops.verdicts import Judge
from linkgit.stale.reference import Outcome, Reference
from linkgit.store.captures import count_waiting
from linkgit.store.checkout import Checkout
from linkgit.store.code_git import Git
from linkgit.store.index import URGENT, Filter, Index, reading
from linkgit.store.patterns import scanner

_MOST_DIFF_LINES = 24
_CODE_CHANGES: dict[tuple[object, ...], list[Result]] = {}


def tally(workspace: Workspace, *, checking_code: bool = False) -> Result:
    """Unless `checking_code`, only memories that were stale before are looked at again."""
    with reading(workspace) as index:
        return _tally(index, Judge(workspace).stale(index, only_known=not checking_code))


def cards(workspace: Workspace, *, limit: int = 15, with_code: bool = True) -> Result:
    """Stale and other urgent memories, then proposals, then the memories that are only pending."""
    judge, where = Judge(workspace), waiting(Project())
    with reading(workspace) as index:
        stale = judge.stale(index, only_known=True)
        memories = list(
            {it.path: it for it in (*stale, *judge(index.memories(where, order=URGENT, limit=limit)))}.values()
        )
        found = [card_of(workspace, it) | {"kind": "memory", "key": it.id} for it in memories[:limit]]
        counts = _tally(index, stale)
    for card, memory in zip(found, memories, strict=False):
        is_wanted = with_code and memory.code_findings
        card["code_changes"] = _code_changes(workspace, judge.checkout, memory) if is_wanted and judge.checkout else []
    urgent = [card for card in found if card["highest_severity"] == "high"]
    proposals = []
    for capture, number in proposal_queue(workspace)[: limit - len(urgent)]:
        with suppress(LinkError):  # Settled meanwhile.
            proposals.append(
                proposal_card(workspace, capture, number) | {"kind": "proposal", "key": f"{capture}#{number}"}
            )
    return {**counts, "cards": [*urgent, *proposals, *(it for it in found if it not in urgent)][:limit]}


def _tally(index: Index, stale: list[Memory]) -> Result:
    due, proposals = set(index.paths(waiting(Project()))), count_waiting(index.workspace, Project())
    return {
        "waiting": len(due.union(it.path for it in stale)) + proposals,
        "proposals": proposals,
        "stale": len(stale),
        "disputed": index.count(Filter(is_disputed=True, not_status="archived")),
        "memories": index.count(Filter(served_on=dates.today())),
    }


def _code_changes(workspace: Workspace, checkout: Checkout, memory: Memory) -> list[Result]:
    """For each finding, the part of the commit that caused it. Finding that can mean reading all of history."""
    key = (checkout.top, memory.digest, *memory.code_findings)
    if key not in _CODE_CHANGES:
        with suppress(LinkError):
            changes = (_change(checkout, *finding) for finding in stale_references(checkout, memory))
            _CODE_CHANGES[key] = [
                {"path": path, "diff": scanner(workspace).redact(diff)} for path, diff in changes if diff
            ]
    return _CODE_CHANGES.get(key, [])


def _change(checkout: Checkout, reference: Reference, outcome: Outcome) -> tuple[str, str]:
    """The lines around the first that lost the name."""
    name = reference.name.rpartition(":")[2].rpartition(".")[2]
    paths = [it for it in (reference.within, reference.name, *outcome.witnesses) if it]
    command = ("show", "--format=", outcome.cause[0]) if outcome.cause and outcome.cause[0] else ("diff", "HEAD")
    narrowed = ("--no-ext-diff", "--no-textconv", "--no-color", "-U2", "--", *(f":(literal){it}" for it in paths))
    lines = (Git(checkout.top).attempt(*command, *narrowed)[0] or outcome.diff).splitlines()
    at = next((n for n, it in enumerate(lines) if it[:1] == "-" and it[:4] != "--- " and name in it), len(lines) and 4)
    path = next((it[6:] for it in reversed(lines[: at + 1]) if it.startswith("--- a/")), paths[0])
    around = takewhile(lambda it: not it.startswith("diff "), lines[max(0, at - 2) :][:_MOST_DIFF_LINES])
    return path, "\n".join(it for it in around if it[:1] in tuple(" +-@") and not it.startswith(("--- ", "+++ ")))
