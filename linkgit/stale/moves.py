"""Where a path that is gone went, and how to write its successor."""

import posixpath
import re
from collections import Counter

from linkgit.stale.code import Code
from linkgit.stale.locating import files_of, join, tidy
from linkgit.stale.reference import Outcome, Reference, gone

_MOST_FOLLOWED = 12  # Of the files of a directory, to see where it went.


def fate_of(code: Code, path: str, written: str) -> Outcome:
    """What became of a file, a directory or a glob that the repository once had."""
    past = code.history.paths
    if path in past.files:
        deletion = code.history.deletion(path)
        successor = code.history.successor(path)
        return gone(written, deletion.commit if deletion else None, successor, path, successor)
    files = sorted(files_of(past, path), key=lambda file: last_age(code, file))
    deletion = code.history.deletion(files[0])
    last = [file for file in files if last_age(code, file) == last_age(code, files[0])]
    successor = _home_of(code, path, last[:: len(last) // _MOST_FOLLOWED + 1])
    shown = successor and successor + ("/" if written.endswith("/") or "*" in path else "")
    outcome = gone(written, deletion.commit if deletion else None, shown, path, successor)
    is_whole = all(successor + file.removeprefix(path) in code.tree.paths.files for file in last)
    return outcome if is_whole else outcome._replace(replacement="")


def as_written(reference: Reference, old: str, new: str) -> str:
    """The new path in the manner of the old: relative to the same folder, or as a bare name."""
    written, name = reference.name, tidy(reference.name)
    is_local = written.startswith("./") and old != name  # To a folder that the text only implies.
    if reference.within or re.search(r"[*{\\]", written) or (is_local and reference.detail != "link"):
        return ""
    if reference.detail == "link" and not written.startswith("/") and join(reference.home, name) == old:
        return posixpath.relpath(new, reference.home or ".") + ("/" if new.endswith("/") else "")
    base = old.removesuffix(name)
    if "/" not in written and base:
        return posixpath.basename(new)
    lead = written[: written.find(name)]
    return lead + new.removeprefix(base) if new.startswith(base) else new


def last_age(code: Code, path: str) -> int:
    return min((change.age for change in code.history.of(path)[:1]), default=0)


def _home_of(code: Code, folder: str, files: list[str]) -> str:
    """The folder to which most of the files went."""
    homes: Counter[str] = Counter()
    for file in files:
        if successor := code.history.successor(file):
            inner = 0 if "*" in folder else file.count("/", len(folder) + 1)
            homes[successor.rsplit("/", inner + 1)[0] if successor.count("/") > inner else ""] += 1
    home, count = homes.most_common(1)[0] if homes else ("", 0)
    return home if 2 * count >= len(files) and not folder.startswith(f"{home}/") else ""
