"""Putting each reference to the check for its kind."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from linkgit.stale import constants, dependencies, paths, settings, symbols, tasks, toolchain
from linkgit.stale.code import Code
from linkgit.stale.reference import Outcome, Reference

# A check answers all its references at once, so that it reads the repository once.
_CHECKS: dict[str, Callable[[Code, Sequence[Reference]], list[Outcome]]] = {
    "path": paths.check_paths,
    **dict.fromkeys(("script", "python_script", "make_target", "just_target", "task", "mise_task"), tasks.check_tasks),
    "version": toolchain.check_versions,
    "package_manager": toolchain.check_managers,
    "dependency": dependencies.check_dependencies,
    "symbol": symbols.check_symbols,
    "constant": constants.check_constants,
    "env_var": settings.check_variables,
    "url": settings.check_urls,
}


def check(code: Code, references: Iterable[Reference]) -> Callable[[Reference], Outcome]:
    """Returns the way to look up the outcome of any of the references."""
    by_kind: dict[str, dict[Reference, None]] = defaultdict(dict)
    for reference in references:
        by_kind[reference.kind][_question(reference)] = None
    outcomes: dict[Reference, Outcome] = {}
    for kind, questions in by_kind.items():
        outcomes.update(zip(questions, _CHECKS[kind](code, list(questions)), strict=True))
    return lambda reference: outcomes[_question(reference)]


def _question(reference: Reference) -> Reference:
    return reference._replace(line=0, column=0)
