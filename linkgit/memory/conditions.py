"""`applies_when`: comma-separated conditions, any one of which puts a memory in context."""

import re
from collections.abc import Callable
from fnmatch import fnmatchcase

from linkgit.memory.names import slug
from linkgit.memory.words import significant, terms

_LONGEST = 500


def read_conditions(text: str) -> str:
    """The conditions in their standard spelling. Raises ValueError with the reason."""
    return ", ".join(f"{kind}:{argument}" for kind, argument in _parse(text))


def applicability(applies_when: str, *, project: str, folder: str, task: str) -> str:
    """One of "unconditional", "matched" and "out_of_context"."""
    if not applies_when:
        return "unconditional"
    try:
        conditions = _parse(applies_when)
    except ValueError:
        return "out_of_context"
    folder = folder.replace("\\", "/").lower()
    holds: dict[str, Callable[[str], bool]] = {
        "project": lambda name: slug(name) == project,
        "path": lambda glob: any(fnmatchcase(path, _from_anywhere(glob)) for path in (folder, folder + "/")),
        "task": lambda phrase: set(significant(phrase) or terms(phrase)) <= set(terms(task)),
    }
    return "matched" if any(holds[kind](argument) for kind, argument in conditions) else "out_of_context"


def as_glob(folder: str) -> str:
    """For a name such as `app/[id]`. Agents' globs differ in their escapes, but all know `?`."""
    return re.sub(r"[][{}*,]", "?", folder)


def _from_anywhere(glob: str) -> str:
    """A relative glob, such as `web/**`, may start at any folder."""
    is_relative = not glob.startswith(("/", "*")) and ":" not in glob
    return ("*/" + glob.removeprefix("./") if is_relative else glob).lower()


def _parse(text: str) -> list[tuple[str, str]]:
    conditions = []
    for part in filter(None, map(str.strip, text.split(","))):
        kind, _, argument = (piece.strip() for piece in part.partition(":"))
        if kind.lower() not in ("project", "path", "task") or not argument:
            raise ValueError(f'"{part}" is not a condition; use project:NAME, path:GLOB or task:PHRASE')
        if len(argument) > _LONGEST:
            raise ValueError(f"a condition is longer than {_LONGEST} characters")
        conditions.append((kind.lower(), argument))
    return conditions
