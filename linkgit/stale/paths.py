"""Checking files, directories, globs and bare file names."""

import os
import posixpath
import re
from collections.abc import Sequence

from linkgit.stale import roles
from linkgit.stale.code import Code
from linkgit.stale.locating import bases_of, files_of, is_bare, join, matches, resolve, tidy
from linkgit.stale.moves import as_written, fate_of, last_age
from linkgit.stale.reference import UNRELATED, Outcome, Reference, fresh, gone, unknown
from linkgit.stale.tree import Paths, with_parents

_LONG_AGO = 30  # Commits.


def check_paths(code: Code, references: Sequence[Reference]) -> list[Outcome]:
    outcomes = [_check(code, reference) for reference in references]
    # A product may look for a file of that name in its users' projects.
    names = {
        it.name for it, outcome in zip(references, outcomes, strict=True) if outcome.is_stale and _could_be_users(it)
    }
    in_use = _named_by_code(code, names)
    return [UNRELATED if it.name in in_use else outcome for it, outcome in zip(references, outcomes, strict=True)]


def _check(code: Code, reference: Reference) -> Outcome:
    name, today = tidy(reference.name), code.tree.paths
    if found := resolve(code, reference):
        return fresh(found[0])
    places = [path for base in bases_of(code, reference) if (path := join(base, name))]
    for path in places:
        for prefix in code.tree.submodules:
            if path.startswith(f"{prefix}/"):
                return _in_submodule(code, prefix, path)
    if not places or (reference.is_example and name.strip("/").count("/") < 1):
        return UNRELATED
    if not code.tree.is_staged and any(os.path.isfile(f"{code.checkout.top}/{it}") for it in places):
        return UNRELATED  # It is there, though not for git.

    past = code.history.paths
    bases = with_parents(reference.folder) if reference.is_guess else bases_of(code, reference, past)
    had = [path for base in bases if matches(past, path := join(base, name))]
    if is_bare(reference) and _is_among_made_up_names(reference, past):
        return UNRELATED
    if not had and "*" not in name and not today.ending_in(name) and (is_bare(reference) or _is_specific(reference)):
        had = sorted(past.ending_in(name), key=lambda path: last_age(code, path))
    if not had:
        return UNRELATED if today.ending_in(name) else code.never_had(reference.name, by_content=False)
    if code.tree.is_ignored(had[0].replace("*", "x")) or _is_in_drawn_parent_that_went(code, reference, had[0]):
        return UNRELATED
    if today.ending_in(name) and _went_long_before(code, had[0], reference):
        return UNRELATED
    outcome = fate_of(code, had[0], reference.name)
    return outcome._replace(replacement=outcome.replacement and as_written(reference, had[0], outcome.replacement))


def _in_submodule(code: Code, prefix: str, path: str) -> Outcome:
    if prefix not in code.submodules:
        return unknown(path, f"the submodule {prefix} is not checked out")
    outcome = _check(code.submodules[prefix], Reference("path", path.removeprefix(prefix)))
    if outcome.is_stale:
        return gone(path, outcome.cause, outcome.successor and f"{prefix}/{outcome.successor}", path)
    return outcome._replace(witnesses=(path,))


def _is_in_drawn_parent_that_went(code: Code, reference: Reference, path: str) -> bool:
    """Then the parent is reported, once."""
    parent = tidy(reference.within)
    is_drawn = reference.within.endswith("/") and posixpath.dirname(path).endswith(parent.rpartition("/")[2])
    return is_drawn and posixpath.dirname(path) not in code.tree.paths


def _named_by_code(code: Code, names: set[str]) -> set[str]:
    patterns = {name: re.compile(rb"""["'`/]%b["'`/]""" % re.escape(tidy(name).encode())) for name in names}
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
    went = min(last_age(code, file) for file in files_of(code.history.paths, path))
    return bool(written) and went > (written or 0) + _LONG_AGO


def _could_be_users(reference: Reference) -> bool:
    name = reference.name
    return reference.detail != "link" and (
        "/" not in name or bool(re.search(r"^\.\w|\.(?:json|ya?ml|toml|txt)$", name))
    )


def _is_specific(reference: Reference) -> bool:
    """Whether it is unlikely to end like some old path by chance."""
    is_file_or_folder = reference.name.endswith("/") or "." in posixpath.basename(reference.name)
    return "/" in tidy(reference.name) and is_file_or_folder and not reference.is_example
