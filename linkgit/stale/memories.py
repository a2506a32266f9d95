"""Checking memories against a repository: their anchors first, then whatever else their text names."""

from collections.abc import Callable, Mapping, Sequence

from linkgit.memory import policy
from linkgit.memory.anchors import Anchor, read_anchors
from linkgit.memory.model import Memory
from linkgit.stale.anchors import check_anchor, is_about
from linkgit.stale.checks import check
from linkgit.stale.code import Code
from linkgit.stale.mentions import references_in
from linkgit.stale.reference import Reference, Report, unknown

# A person's own tastes in these, and in file names, hold whatever one repository does.
_TASTES = ("dependency", "package_manager", "version")


def check_memories(
    code: Code, memories: Sequence[Memory], is_wanted: Callable[[Memory, Reference], bool] = lambda *_: True
) -> list[Report]:
    """A report for each memory that is not about another repository."""
    plans: list[tuple[Report, list[Reference]]] = []
    for memory in memories:
        if memory.status == "unreadable":
            doubt = unknown(memory.path, memory.faults[0][1].rstrip("."))
            plans.append((Report(memory, [(Reference("path", memory.path), doubt)], {}, []), []))
            continue
        anchors = read_anchors(memory.anchors)
        ours = {anchor: is_ours for anchor in anchors if (is_ours := _is_ours(code, anchor, memory)) is not False}
        if ours or not anchors:
            references = references_in(memory.text)
            if policy.is_about_the_person(memory):
                references = [
                    it for it in references if it.kind not in _TASTES and (it.kind != "path" or "/" in it.name)
                ]
            report = Report(memory, [], {}, [])
            plans.append((report, _check_anchors(code, report, ours, references, is_wanted)))
            code.written_on.add(memory.date_captured[:10])
    outcome_of = check(code, (reference for _, references in plans for reference in references))
    for report, references in plans:
        report.results.extend((reference, outcome_of(reference)) for reference in references)
    return [report for report, _ in plans]


def _check_anchors(
    code: Code,
    report: Report,
    anchors: Mapping[Anchor, bool | None],
    references: list[Reference],
    is_wanted: Callable[[Memory, Reference], bool],
) -> list[Reference]:
    """Fills in the report, and returns the references that no anchor answers for."""
    remaining, is_own = references, not report.memory.imported_from
    for anchor, is_ours in anchors.items():
        itself = Reference("anchor", str(anchor), within=anchor.path)
        if not is_ours:
            report.results.append((itself, unknown(anchor.label, code.history.gap)))
            return []
        if is_wanted(report.memory, itself):
            outcomes, report.renewed[anchor] = check_anchor(code, anchor, references, is_own=is_own)
            report.results.extend((itself, outcome) for outcome in outcomes)
        remaining = [it for it in remaining if not is_about(it, anchor)]
    report.passed_over.extend(it for it in remaining if not is_wanted(report.memory, it))
    return [it for it in remaining if is_wanted(report.memory, it)]


def _is_ours(code: Code, anchor: Anchor, memory: Memory) -> bool | None:
    """None if a shallow clone leaves it open."""
    marks = [commit for commit in (anchor.repository, anchor.commit) if commit]
    if not marks or any(map(code.git.has_commit, marks)):
        return True
    if code.checkout.is_shallow or not anchor.repository:
        return True if policy.fence(memory) else None if code.checkout.is_shallow else False
    return False
