"""What git's hooks ask: what the commit being made would break, and afterwards, to bring verdicts up to date."""

from collections.abc import Sequence
from contextlib import suppress

from linkgit.agents.instructions import folder_governed_by
from linkgit.compile.tree import Listed, Problem
from linkgit.memory import dates
from linkgit.memory.anchors import read_anchors
from linkgit.memory.model import Memory
from linkgit.ops import Result, Workspace
from linkgit.stale.code import Code
from linkgit.stale.instructions import check_files, instruction_files
from linkgit.stale.reference import Outcome, Reference
from linkgit.stale.staged import Touched
from linkgit.store.checkout import Checkout
from linkgit.store.index import Filter, reading
from linkgit.store.lock import Busy, locked
from linkgit.store.project import RECORD, find_project


def broken_by_commit(workspace: Workspace, repo: str = ".", *, index_file: str = "") -> Result:
    """The memories and instruction lines that the staged change breaks, and those whose code it changes."""
    with Code(Checkout.required(repo), depth=0, index_file=index_file) as code:
        touched = Touched(code)
        drifted = _drift(code)
        results = [
            (f"{file.path}:{it.line}", outcome)
            for file, it, outcome in check_files(code, instruction_files(code), is_wanted=touched.is_named_in)
        ]
        own = _memories(workspace, repo, touched)
        results += _in_memories(code, touched, own + _recorded(code, touched, own))
    caused = [(place, outcome) for place, outcome in dict.fromkeys(results) if outcome.cause and not outcome.cause.id]
    return {
        "broken": [{"place": place, "reason": it.message} for place, it in caused if it.is_stale],
        "drifted": drifted,
        "changed": [{"place": place, "reason": it.message} for place, it in caused if it.reason == "changed"],
    }


def _drift(code: Code) -> list[Result]:
    """Where the staged agents' files differ from the staged record, if the commit touches either."""
    tree = code.tree
    is_touched = any(
        it.startswith(f"{RECORD}/") or it.endswith("/SKILL.md") or folder_governed_by(it) is not None
        for it in tree.uncommitted
    )
    if not is_touched or RECORD not in tree.paths:
        return []
    from linkgit.compile.plan import drift

    plan = drift(_staged(code))
    drifted = [{"place": it.path, "reason": "it is out of step with the record in .link/"} for it in plan.changes]
    return drifted + [{"place": f"{it.path}:{it.line}", "reason": it.reason} for it in plan.problems]


def _staged(code: Code) -> Listed:
    return Listed(code.tree.paths.files, lambda path: code.tree.read(path) or b"", code.tree.link)


def _memories(workspace: Workspace, repo: str, touched: Touched) -> list[Memory]:
    if not workspace.exists():
        return []
    where = Filter(find_project(workspace, "", repo), served_on=dates.today(), names_code=not touched.has_manifest)
    with reading(workspace) as index:
        return index.matching(where, touched.concerns)


def _recorded(code: Code, touched: Touched, own: Sequence[Memory]) -> list[Memory]:
    """Teammates' memories, which CI checks too."""
    if not touched.paths or RECORD not in code.tree.paths:
        return []
    from linkgit.ops.recorded import only_in_record

    try:
        recorded = only_in_record(_staged(code), own)
    except Problem:  # `compile --check` reports it. The other checks go on.
        return []
    return [it for it in recorded if touched.concerns(it.text, [anchor.path for anchor in read_anchors(it.anchors)])]


def _in_memories(code: Code, touched: Touched, memories: Sequence[Memory]) -> list[tuple[str, Outcome]]:
    if not memories:
        return []
    from linkgit.stale.memories import check_memories

    def is_wanted(memory: Memory, reference: Reference) -> bool:
        return (
            touched.has_anchor(reference.name)
            if reference.kind == "anchor"
            else touched.is_named_in(f"`{reference.name}`")
        )

    return [
        (f"memory {it.memory.name}", outcome)
        for it in check_memories(code, memories, is_wanted)
        for _, outcome in it.results
    ]


def refresh_verdicts(workspace: Workspace, repo: str = ".") -> None:
    """One at a time, and not for each step of a rebase. A verdict that is missed is worked out when it is needed."""
    from linkgit.ops.stale import check_due

    checkout = Checkout.required(repo)
    steps_left = checkout.git_dir / "rebase-merge/git-rebase-todo"
    if workspace.cache.exists() and not (steps_left.is_file() and steps_left.stat().st_size):
        with suppress(Busy), locked(workspace.cache / "refresh-lock", wait=2):
            check_due(workspace, checkout)
