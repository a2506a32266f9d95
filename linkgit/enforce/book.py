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
    with suppress(OSError, ValueError, TypeError, KeyError), open(os.path.join(root, FILE), "rb") as file:
        stamp, rules = json.load(file)
        if stamp == _stamp(root, rules)[0]:
            return list(rules)
    return None


def write(root: str, rules: list[Rule], *, read_at_ns: int) -> None:
    """Nothing is kept if a file has changed since the rules were read."""
    stamp, newest = _stamp(root, rules)
    path = os.path.join(root, FILE)
    if newest < read_at_ns:
        with suppress(OSError):
            with open(temporary := f"{path}.{os.getpid()}", "w", encoding="ascii") as file:
                json.dump([stamp, rules], file)
            os.replace(temporary, path)


def _stamp(root: str, rules: list[Rule]) -> tuple[int, int]:
    times = []
    for path in dict.fromkeys((*_ALWAYS_WATCHED, *(rule["path"] for rule in rules))):
        try:
            times.append(os.stat(os.path.join(root, path)).st_ctime_ns)
        except OSError:
            times.append(0)
    return hash(tuple(times)), max(times)
