"""Checking files, directories, globs and bare file names."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Sequence

from linkgit.stale import roles
from linkgit.stale.code import Code
from linkgit.stale.history import Commit
from linkgit.stale.reference import UNRELATED, Outcome, Reference, fresh, gone, unknown
from linkgit.stale.tree import Paths, folder_at, with_parents

_LONG_AGO = 30  # Commits.
_MOST_FOLLOWED = 12  # Of the files of a directory, to see where it went.


def check_paths(code: Code, references: Sequence[Reference]) -> list[Outcome]:
    outcomes = [_check(code, reference) for reference in references]
    # A product may look for a file of that name in its users' projects.
    names = {
        it.name for it, outcome in zip(references, outcomes, strict=True) if outcome.is_stale and _could_be_users(it)
    }
    in_use = _named_by_code(code, names)
    return [UNRELATED if it.name in in_use else outcome for it, outcome in zip(references, outcomes, strict=True)]


def resolve(code: Code, reference: Reference) -> list[str]:
    """What a reference means among today's files."""
    name = _tidy(reference.name)
    found = [path for base in _bases(code, reference) for path in _matches(code.tree.paths, _join(base, name))]
    return found or (code.tree.paths.ending_in(name) if _is_bare(reference) and not _is_at_top(code, reference) else [])


def _check(code: Code, reference: Reference) -> Outcome:
    name, today = _tidy(reference.name), code.tree.paths
    if found := resolve(code, reference):
        return fresh(found[0])
    places = [path for base in _bases(code, reference) if (path := _join(base, name))]
    for path in places:
        for prefix in code.tree.submodules:
            if path.startswith(f"{prefix}/"):
                return _in_submodule(code, prefix, path)
    if not places or (reference.is_example and name.strip("/").count("/") < 1):
        return UNRELATED
    if not code.tree.is_staged and any(os.path.isfile(f"{code.checkout.top}/{it}") for it in places):
        return UNRELATED  # It is there, though not for git.

    past = code.history.paths
    bases = with_parents(reference.folder) if reference.is_guess else _bases(code, reference, past)
    had = [path for base in bases if _matches(past, path := _join(base, name))]
    if _is_bare(reference) and _is_among_made_up_names(reference, past):
        return UNRELATED
    if not had and "*" not in name and not today.ending_in(name) and (_is_bare(reference) or _is_specific(reference)):
        had = sorted(past.ending_in(name), key=lambda path: _last_age(code, path))
    if not had:
        return UNRELATED if today.ending_in(name) else code.never_had(reference.name, by_content=False)
    if code.tree.is_ignored(had[0].replace("*", "x")) or _is_in_drawn_parent_that_went(code, reference, had[0]):
        return UNRELATED
    if today.ending_in(name) and _went_long_before(code, had[0], reference):
        return UNRELATED
    outcome = fate_of(code, had[0], reference.name)
    return outcome._replace(replacement=outcome.replacement and _as_written(reference, had[0], outcome.replacement))


def _as_written(reference: Reference, old: str, new: str) -> str:
    """The new path in the manner of the old: relative to the same folder, or as a bare name."""
    written, name = reference.name, _tidy(reference.name)
    if (
        reference.within
        or re.search(r"[*{\\]", written)
        or ("/" not in name and name != written and "/" in old.strip("/"))
    ):
        return ""
    if reference.detail == "link" and not written.startswith("/") and _join(reference.home, name) == old:
        return posixpath.relpath(new, reference.home or ".") + "/" * new.endswith("/")
    base = old.removesuffix(name)
    if "/" not in written and base:
        return posixpath.basename(new)
    lead = written[: written.find(name)]
    return lead + new.removeprefix(base) if new.startswith(base) else new


def fate_of(code: Code, path: str, written: str) -> Outcome:
    """What became of a file, a directory or a glob that the repository once had."""
    past = code.history.paths
    if path in past.files:
        deletion = code.history.deletion(path)
        successor = code.history.successor(path)
        return gone(written, deletion.commit if deletion else None, successor, path, successor)
    files = sorted(_files_of(past, path), key=lambda file: _last_age(code, file))
    deletions = list(filter(None, map(code.history.deletion, files[:1])))
    last = [file for file in files if _last_age(code, file) == _last_age(code, files[0])]
    successor = _home_of(code, path, last[:: len(last) // _MOST_FOLLOWED + 1])
    cause: Commit | None = deletions[0].commit if deletions else None
    outcome = gone(
        written, cause, successor and successor + "/" * (written.endswith("/") or "*" in path), path, successor
    )
    is_whole = all(successor + file.removeprefix(path) in code.tree.paths.files for file in last)
    return outcome if is_whole else outcome._replace(replacement="")


def _home_of(code: Code, folder: str, files: list[str]) -> str:
    """The folder to which most of the files went."""
    homes: Counter[str] = Counter()
    for file in files:
        if successor := code.history.successor(file):
            inner = 0 if "*" in folder else file.count("/", len(folder) + 1)
            homes[successor.rsplit("/", inner + 1)[0] if successor.count("/") > inner else ""] += 1
    home, count = homes.most_common(1)[0] if homes else ("", 0)
    return home if 2 * count >= len(files) and not folder.startswith(f"{home}/") else ""


def _bases(code: Code, reference: Reference, past: Paths | None = None) -> list[str]:
    """The folders to which the text may mean a path to be relative, the likeliest first."""
    today = code.tree.paths
    own = with_parents(reference.folder)
    if reference.detail == "link":
        return [""] if reference.name.startswith("/") else [reference.home, *own]
    bases = [base for within in _located(reference.within, own, today, past) for base in [within]] + own
    if (
        reference.within.endswith("/") and reference.within.count("/") > 0
    ):  # The top of a drawing may be the repository.
        bases[:0] = _located(reference.within.partition("/")[2], own, today, past)
    for hint in reference.hints:
        for place in _located(hint, own, today, past):
            bases += with_parents(place if place not in today.files else posixpath.dirname(place))
    return list(dict.fromkeys(bases + _revealed_by(reference, today)))


def _located(hint: str, own: list[str], today: Paths, past: Paths | None) -> list[str]:
    if not (name := _tidy(hint)):
        return []
    places = [path for base in own if (path := _join(base, name)) and (path in today or (past and path in past))]
    return places or today.ending_in(name.rpartition("/")[2] if name.startswith("@") else name)[:3]


def _revealed_by(reference: Reference, today: Paths) -> list[str]:
    """The unstated folder that holds most of the other entries of a list."""
    others = [_tidy(name) for name in reference.siblings if name != reference.name]
    others = [
        name for name in others if name and not any(_join(base, name) in today for base in ("", reference.folder))
    ]
    votes = Counter(path.removesuffix(name).rstrip("/") for name in others for path in today.ending_in(name))
    most = max(votes.values(), default=0)
    return [base for base, count in votes.items() if count == most and count >= max(2, len(others) / 2)]


def _in_submodule(code: Code, prefix: str, path: str) -> Outcome:
    if prefix not in code.submodules:
        return unknown(path, f"the submodule {prefix} is not checked out")
    outcome = _check(code.submodules[prefix], Reference("path", path.removeprefix(prefix)))
    if outcome.is_stale:
        return gone(path, outcome.cause, outcome.successor and f"{prefix}/{outcome.successor}", path)
    return outcome._replace(witnesses=(path,))


def _is_in_drawn_parent_that_went(code: Code, reference: Reference, path: str) -> bool:
    """Then the parent is reported, once."""
    parent = _tidy(reference.within)
    is_drawn = reference.within.endswith("/") and posixpath.dirname(path).endswith(parent.rpartition("/")[2])
    return is_drawn and posixpath.dirname(path) not in code.tree.paths


def _named_by_code(code: Code, names: set[str]) -> set[str]:
    patterns = {name: re.compile(rb"""["'`/]%b["'`/]""" % re.escape(_tidy(name).encode())) for name in names}
    words = {max(re.findall(r"\w+", name, re.ASCII) or ["_"], key=len) for name in names}
    files = code.files_with(words, lambda path: roles.is_source(path) and not roles.is_beside_product(path))
    return {name for _, data, _ in files for name, pattern in patterns.items() if pattern.search(data)}


def _is_among_made_up_names(reference: Reference, past: Paths) -> bool:
    """In a list of file names that the repository mostly never had, one that it did have is a coincidence."""
    suffix = posixpath.splitext(reference.name)[1]
    others = [name for name in reference.siblings if suffix and name.endswith(suffix) and not re.search(r"[/*]", name)]
    return len(others) > 2 and 2 * sum(bool(past.ending_in(name)) for name in others) < len(others)


def _went_long_before(code: Code, path: str, reference: Reference) -> bool:
    """Whether the path was gone long before the text first gave it, so that its author had another in mind."""
    written = code.first_written({reference.name}).get(reference.name)
    went = min(_last_age(code, file) for file in _files_of(code.history.paths, path))
    return bool(written) and went > (written or 0) + _LONG_AGO


def _could_be_users(reference: Reference) -> bool:
    name = reference.name
    return reference.detail != "link" and (
        "/" not in name or bool(re.search(r"^\.\w|\.(?:json|ya?ml|toml|txt)$", name))
    )


def _is_bare(reference: Reference) -> bool:
    """A name with no directory may mean a file anywhere."""
    return "/" not in reference.name.rstrip("/") and reference.detail != "link" and not reference.within.endswith("/")


def _is_at_top(code: Code, reference: Reference) -> bool:
    """Whether a folder is listed with others that all lie at the top, so that a namesake deeper down is not meant."""
    others = [_tidy(name) for name in reference.siblings if name != reference.name and name.endswith("/")]
    found = [_join(reference.folder, name) in code.tree.paths for name in others if code.tree.paths.ending_in(name)]
    return reference.name.endswith("/") and len(found) > 1 and all(found)


def _is_specific(reference: Reference) -> bool:
    """Whether it is unlikely to end like some old path by chance."""
    is_file_or_folder = reference.name.endswith("/") or "." in posixpath.basename(reference.name)
    return "/" in _tidy(reference.name) and is_file_or_folder and not reference.is_example


def _matches(paths: Paths, pattern: str) -> list[str]:
    if pattern in paths or not re.search(r"[*{]", pattern):
        return [pattern] if pattern and pattern in paths else []
    expression = re.escape(pattern).replace(r"\*\*/", "(?:.*/)?").replace(r"\*\*", ".*").replace(r"\*", "[^/]*")
    expression = re.sub(r"\\\{(.*?)\\\}", lambda group: f"(?:{group[1].replace(',', '|')})", expression)
    if pattern.count("*") > 6:
        return []
    compiled = re.compile(expression if "/" in pattern else f"(?:.*/)?{expression}")
    start = re.split(r"[*{]", pattern)[0] if "/" in pattern else ""
    return list(filter(compiled.fullmatch, paths.starting_with(start)))


def _files_of(paths: Paths, pattern: str) -> list[str]:
    return [
        file for path in _matches(paths, pattern) for file in ([path] if path in paths.files else paths.under(path))
    ]


def _last_age(code: Code, path: str) -> int:
    return min((change.age for change in code.history.of(path)[:1]), default=0)


def _tidy(name: str) -> str:
    return name.replace("\\", "/").removeprefix("./").strip("/")


def _join(base: str, name: str) -> str:
    return folder_at(base, name) or ""
