"""Working verdicts out, and entering them in the ledger."""

from collections.abc import Mapping, Sequence

from linkgit.errors import CannotCheck
from linkgit.memory.model import Memory
from linkgit.stale import findings
from linkgit.stale.code import Code
from linkgit.stale.ledger import Entry, Ledger
from linkgit.stale.memories import check_memories
from linkgit.stale.reference import Outcome, Reference, Report
from linkgit.stale.tree import with_parents
from linkgit.store.checkout import Checkout

_RECENT_COMMITS = 3000
_SLOW = ("symbol", "env_var", "url", "dependency")  # If absent, only a full check looks for these again.


def recheck(
    checkout: Checkout, ledger: Ledger, memories: Sequence[Memory], earlier: Mapping[str, Entry]
) -> dict[str, Entry]:
    """For someone who is waiting. It reads recent history, and leaves out the slow searches for words that only may
    be names, unless a full check has shown that they are."""

    def is_wanted(memory: Memory, reference: Reference) -> bool:
        entry = earlier.get(memory.id)
        return _key(reference) not in entry.idle if entry else not reference.is_guess

    had_findings = any(earlier[it.id].findings for it in memories if it.id in earlier)
    try:
        with Code(checkout, depth=-1 if had_findings else _RECENT_COMMITS) as code:
            return enter(code, ledger, memories, check_memories(code, memories, is_wanted))
    except CannotCheck as error:
        return {memory.id: Entry("unknown", notes=[f"Could not be checked: {error.cause}"]) for memory in memories}


def stale_references(checkout: Checkout, memory: Memory) -> list[tuple[Reference, Outcome]]:
    with Code(checkout) as code:
        told = [it for report in check_memories(code, [memory]) for it in findings.worth_telling(report.results)]
    return [(reference, outcome) for reference, outcome in told if outcome.is_stale]


def enter(code: Code, ledger: Ledger, memories: Sequence[Memory], reports: Sequence[Report]) -> dict[str, Entry]:
    """A doubt is not kept, nor a verdict on a file that changed while it was being reached."""
    entries = {memory.id: Entry(stamp=code.checkout.stamp(())) for memory in memories}
    entries |= {report.memory.id: _entry(code, report) for report in reports}
    doubted = {
        it.memory.id
        for it in reports
        if any(outcome.reason == "unknown" for _, outcome in findings.worth_telling(it.results))
    }
    ledger.keep(
        (it, entries[it.id])
        for it in memories
        if it.id not in doubted and not code.checkout.changed_since(code.opened_at, entries[it.id].witnesses)
    )
    return entries


def _entry(code: Code, report: Report) -> Entry:
    told = [outcome for _, outcome in findings.worth_telling(report.results)]
    witnesses = {path for _, outcome in report.results for path in outcome.witnesses if path}
    if told:  # What was lost may come back in a new file.
        witnesses |= {folder or "." for path in witnesses for folder in with_parents(path)[1:]}
    absent = [
        it
        for it, outcome in report.results
        if outcome.reason == "unrelated" or (outcome.reason == "unknown" and it.is_guess)
    ]
    idle = [it for it in (*absent, *report.passed_over) if it.is_guess or it.kind in _SLOW]
    is_sparse = not all((code.checkout.top / path).exists() for path in witnesses)
    rests_on_history = told or is_sparse or any(it not in idle for it in absent)
    return Entry(
        verdict=findings.worst([*told, *(outcome for it, outcome in report.results if it.kind == "anchor")]),
        findings=[findings.sentence(outcome) for outcome in told if outcome.is_stale],
        notes=[findings.sentence(outcome) for outcome in told if not outcome.is_stale],
        witnesses=sorted(witnesses),
        stamp=code.checkout.stamp(sorted(witnesses)),
        head=code.head_stamp if rests_on_history else "",
        searched_at="" if report.passed_over else code.head_stamp,
        idle=sorted(set(map(_key, idle))),
    )


def _key(reference: Reference) -> str:
    return f"{reference.kind} {reference.name}"
