"""Checking the libraries and tools that a text says the project uses."""

import re
from collections.abc import Sequence
from functools import partial

from linkgit.stale import roles
from linkgit.stale.code import Code
from linkgit.stale.history import Change
from linkgit.stale.manifests import dependencies, is_manifest, package_key, text_in
from linkgit.stale.reference import UNRELATED, Outcome, Reference, fresh

_LOCK_FILES = re.compile(r"(?:^|/)(?:uv|poetry|pdm|Gemfile)\.lock$")
_ONLY_LISTS = re.compile(
    r"(?:pnpm-workspace\.yaml|libs\.versions\.toml|Packages\.props|ignore|renovate\.\w+|dependabot\.\w+)$"
)
# A comment, or a catalog of versions.
_NO_USE = re.compile(
    rb"(?m)(?:^[ \t]*(?:/?\*|#(?![!\[]|include|import))|(?<!\S)//).*|(?<=\s)# .*"
    rb'|"catalogs?"\s*:\s*\{[^}]*\}|\[workspace\.dependencies\](?:\n(?!\[).*)*'
)
_MOST_VERSIONS = 400


def check_dependencies(code: Code, references: Sequence[Reference]) -> list[Outcome]:
    manifests = sorted(filter(is_manifest, code.tree.paths.files))
    declared = {key: path for path in manifests for key in dependencies(path, code.tree.read(path) or b"")}
    dropped = _once_declared(code, {package_key(it.name) for it in references} - declared.keys())
    is_history_whole = not code.history.gap and not code.history.blobs_missed
    doubtful = set() if is_history_whole else {package_key(it.name) for it in references if not it.is_guess}
    mentioned = _mentioned(code, {*dropped, *doubtful} - declared.keys())
    outcomes = []
    for reference in references:
        key = package_key(reference.name)
        if key in declared:
            outcomes.append(fresh(declared[key]))
        elif key not in dropped:
            outcomes.append(code.never_had(reference.name) if key in doubtful - mentioned and manifests else UNRELATED)
        elif reference.is_example or (_is_installed_anyway(code, key) if reference.detail else key in mentioned):
            outcomes.append(UNRELATED)
        else:
            change = code.loss([dropped[key].path], partial(_declares, key=key)) or dropped[key]
            message = f"{reference.name} is no longer a dependency"
            outcomes.append(Outcome("removed", message, cause=change.commit, witnesses=(change.path,)))
    return outcomes


def _declares(path: str, data: bytes, *, key: str) -> bool:
    return _longest_word(key) in text_in(data).lower() and key in dependencies(path, data)


def _once_declared(code: Code, keys: set[str]) -> dict[str, Change]:
    """Only the lines that a version does not share with those already read can name anything new."""
    found: dict[str, Change] = {}
    seen: set[str] = set()
    for change in (
        code.history.sample(_is_products_manifest, lambda: code.ages(map(_longest_word, keys)), few=_MOST_VERSIONS)
        if keys
        else ()
    ):
        data = code.history.before(change)
        lines = set(text_in(data).splitlines()) - seen
        seen |= lines
        named = {package_key(it) for it in re.findall(r"[\w@][\w./-]*", "\n".join(lines))}
        if ({it.rpartition("/")[2] for it in named} | named) & keys or change.path.endswith("go.mod"):
            found = dict.fromkeys(dependencies(change.path, data) & keys, change) | found
    return found


def _is_products_manifest(path: str) -> bool:
    return is_manifest(path) and not roles.is_beside_product(path)


def _mentioned(code: Code, keys: set[str]) -> set[str]:
    """Those that the code, its configuration or its file names still have, as a program or a part of its own."""
    patterns = {
        key: re.compile(rb"(?<![a-z\d])%b(?![a-z\d])" % re.escape(key).replace(r"\-", "[-_.]").encode()) for key in keys
    }
    listing = "\n".join(code.tree.paths.files).lower().encode(errors="replace")
    missing = {key for key in keys if not patterns[key].search(listing)}
    for path in sorted(filter(roles.is_working, code.tree.paths.files)):
        if missing and not _ONLY_LISTS.search(path):
            data = (code.tree.read(path) or b"").lower()
            if present := {key for key in missing if _longest_word(key).encode() in data}:
                data = re.sub(_NO_USE, b"", data)
                missing -= {key for key in present if patterns[key].search(data)}
    return keys - missing


def _is_installed_anyway(code: Code, key: str) -> bool:
    """As the dependency of a dependency, or as one of the project's own programs."""
    entry = re.compile(rb'(?m)^name = "%b"|^    %b \(|^%b = "[\w.]+:' % ((re.escape(key).encode(),) * 3))
    files = [path for path in code.tree.paths.files if _LOCK_FILES.search(path) or path.endswith("pyproject.toml")]
    return any(entry.search(code.tree.read(path) or b"") for path in files if not roles.is_beside_product(path))


def _longest_word(key: str) -> str:
    return max(re.split(r"[-/@]", key), key=len)
