"""Running every check on a repository's instruction files."""

from collections.abc import Iterator, Sequence

from linkgit.memory import dates
from linkgit.memory.model import Memory
from linkgit.ops import Result, Workspace
from linkgit.stale import findings, reach
from linkgit.stale.code import Code
from linkgit.stale.contradictions import contradictions
from linkgit.stale.instructions import UNTRACKED, InstructionFile, Located, check_files, instruction_files
from linkgit.store.checkout import Checkout
from linkgit.store.index import Filter, reading
from linkgit.store.project import find_project


def check_instructions(
    workspace: Workspace, checkout: Checkout, *, project: str, fix: bool
) -> tuple[Result, list[str] | None]:
    """The result, and the files that it rests on; None if one of them changed meanwhile."""
    with workspace.doing("Checking against the code"), Code(checkout) as code:
        files = instruction_files(code)
        if files:
            code.history.read_ahead()
        results = check_files(code, files)
    if fix:
        from linkgit.ops.stale_fix import fix_files

        fixed, unfixed = fix_files(checkout, results)
        if fixed or unfixed:
            after, _ = check_instructions(workspace, checkout, project=project, fix=False)
            return after | {"fixed": fixed, "not_fixed": unfixed}, None
    found = stale_findings(results)
    found += [
        *reach.oversize(files),
        *reach.hidden(files),
        *contradictions(files, _approved(workspace, checkout, project)),
    ]
    result = {
        "repo": str(checkout.top),
        "files": [{"path": file.path, "kind": file.kind} for file in files],
        "checked": len(files),
        "findings": sorted(found, key=lambda it: (it["file"], it["line"])),
        "flagged": sum(finding["severity"] != "guidance" for finding in found),
        "unchecked": sorted(_unchecked(files, results), key=lambda it: (it["file"], it["line"])),
        "fixed": [],
        "not_fixed": [],
        "contradiction_model": False,
    }
    witnesses = sorted(
        {*UNTRACKED, *(file.path for file in files), *(it for *_, outcome in results for it in outcome.witnesses if it)}
    )
    return result, None if checkout.changed_since(code.opened_at, witnesses) else witnesses


def stale_findings(results: Sequence[Located]) -> list[Result]:
    """One for each stale reference in a file, at its first line, with all its lines."""
    found: dict[tuple[str, str], Result] = {}
    for file, reference, outcome in results:
        if outcome.is_stale:
            finding = found.setdefault(
                (file.path, outcome.message.removeprefix("./").lower()),
                {
                    "kind": "stale",
                    "file": file.path,
                    "line": reference.line,
                    "lines": [],
                    "check": reference.kind,
                    "reason": findings.sentence(outcome),
                    "verdict": outcome.reason,
                    "severity": "stale",
                    **findings.details(reference, outcome),
                },
            )
            if finding["lines"][-1:] != [reference.line]:
                finding["lines"].append(reference.line)
    return list(found.values())


def _unchecked(files: Sequence[InstructionFile], results: Sequence[Located]) -> Iterator[Result]:
    for file in files:
        if not file.was_read:
            reason = f"{file.path} could not be checked: it is unreadable, or over 2 MiB"
            yield {"file": file.path, "line": 1, "check": "limit", "reference": file.path, "reason": reason}
        own = [(reference, outcome) for source, reference, outcome in reversed(results) if source is file]
        for it, outcome in findings.worth_telling(own):
            if outcome.reason == "unknown":
                yield {
                    "file": file.path,
                    "line": it.line,
                    "check": it.kind,
                    "reference": it.name,
                    "reason": outcome.message,
                }


def _approved(workspace: Workspace, checkout: Checkout, project: str) -> list[Memory]:
    if not workspace.exists():
        return []
    with reading(workspace) as index:
        memories = index.memories(Filter(find_project(workspace, project, checkout.top), served_on=dates.today()))
    return [memory for memory in memories if memory.approved]
