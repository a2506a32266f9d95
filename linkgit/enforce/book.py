"""The rules in force, copied out of the index into a small file that is good while their pages are unchanged."""

import json
import os
from contextlib import suppress

FILE = ".link-cache/rules-1.json"
# These change with every commit and every approval of a rule.
_ALWAYS_WATCHED = (".git/index", "wiki/_rules", "wiki/memories")

Rule = dict[str, str]  # rule, name, path, text, and the fences: project, marks, applies_when, expires_at


def read(root: str) -> list[Rule] | None:
    """None if the copy is missing or out of date."""
    with suppress(OSError, ValueError, TypeError), open(os.path.join(root, FILE), "rb") as file:
        stamp, watched, rules = json.load(file)
        if stamp == _stamp(root, watched)[0]:
            return list(rules)
    return None


def write(root: str, rules: list[Rule], *, pages: list[str], read_at_ns: int) -> None:
    """`pages` are all that have approved rules, in force or not. Nothing is kept if a file has changed meanwhile."""
    folders = [os.path.relpath(folder, root) for folder, _, _ in os.walk(os.path.join(root, "wiki", "memories"))]
    watched = [*_ALWAYS_WATCHED, *folders, *pages]  # A page that was taken away may come back to any folder.
    stamp, newest = _stamp(root, watched)
    path = os.path.join(root, FILE)
    if newest < read_at_ns:
        with suppress(OSError):
            with open(temporary := f"{path}.{os.getpid()}", "w", encoding="ascii") as file:
                json.dump([stamp, watched, rules], file)
            os.replace(temporary, path)


def _stamp(root: str, paths: list[str]) -> tuple[int, int]:
    times = []
    for path in paths:
        try:
            times.append(os.stat(os.path.join(root, path)).st_ctime_ns)
        except OSError:
            times.append(0)
    return hash(tuple(times)), max(times)
