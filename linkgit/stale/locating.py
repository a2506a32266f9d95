"""Which files a path in a text may mean. It can be relative to any folder that the text points at."""

import posixpath
import re
from collections import Counter

from linkgit.stale.code import Code
from linkgit.stale.reference import Reference
from linkgit.stale.tree import Paths, folder_at, with_parents


def resolve(code: Code, reference: Reference) -> list[str]:
    """What a reference means among today's files."""
    name = tidy(reference.name)
    found = [path for base in bases_of(code, reference) for path in matches(code.tree.paths, join(base, name))]
    return found or (code.tree.paths.ending_in(name) if is_bare(reference) and not _is_at_top(code, reference) else [])


def bases_of(code: Code, reference: Reference, past: Paths | None = None) -> list[str]:
    """The folders to which the text may mean a path to be relative, the likeliest first."""
    today = code.tree.paths
    own = with_parents(reference.folder)
    if reference.detail == "link":
        return [""] if reference.name.startswith("/") else [reference.home, *own]
    # The top of a drawn tree may be the repository itself.
    below_top = reference.within.partition("/")[2] if reference.within.endswith("/") else ""
    bases = [*_located(below_top, own, today, past), *_located(reference.within, own, today, past), *own]
    for hint in reference.hints:
        for place in _located(hint, own, today, past):
            bases += with_parents(place if place not in today.files else posixpath.dirname(place))
    return list(dict.fromkeys(bases + _revealed_by(reference, today)))


def matches(paths: Paths, pattern: str) -> list[str]:
    if pattern in paths or not re.search(r"[*{]", pattern):
        return [pattern] if pattern and pattern in paths else []
    expression = re.escape(pattern).replace(r"\*\*/", "(?:.*/)?").replace(r"\*\*", ".*").replace(r"\*", "[^/]*")
    expression = re.sub(r"\\\{(.*?)\\\}", lambda group: f"(?:{group[1].replace(',', '|')})", expression)
    if pattern.count("*") > 6:
        return []
    compiled = re.compile(expression if "/" in pattern else f"(?:.*/)?{expression}")
    start = re.split(r"[*{]", pattern)[0] if "/" in pattern else ""
    return list(filter(compiled.fullmatch, paths.starting_with(start)))


def files_of(paths: Paths, pattern: str) -> list[str]:
    return [file for path in matches(paths, pattern) for file in ([path] if path in paths.files else paths.under(path))]


def is_bare(reference: Reference) -> bool:
    """A name with no directory may mean a file anywhere."""
    return "/" not in reference.name.rstrip("/") and reference.detail != "link" and not reference.within.endswith("/")


def tidy(name: str) -> str:
    return name.replace("\\", "/").removeprefix("./").strip("/")


def join(base: str, name: str) -> str:
    return folder_at(base, name) or ""


def _located(hint: str, own: list[str], today: Paths, past: Paths | None) -> list[str]:
    if not (name := tidy(hint)):
        return []
    places = [path for base in own if (path := join(base, name)) and (path in today or (past and path in past))]
    return places or today.ending_in(name.rpartition("/")[2] if name.startswith("@") else name)[:3]


def _revealed_by(reference: Reference, today: Paths) -> list[str]:
    """The unstated folder that holds most of the other entries of a list."""
    others = [tidy(name) for name in reference.siblings if name != reference.name]
    others = [name for name in others if name and not any(join(base, name) in today for base in ("", reference.folder))]
    votes = Counter(path.removesuffix(name).rstrip("/") for name in others for path in today.ending_in(name))
    most = max(votes.values(), default=0)
    return [base for base, count in votes.items() if count == most and count >= max(2, len(others) / 2)]


def _is_at_top(code: Code, reference: Reference) -> bool:
    """Whether a folder is listed with others that all lie at the top, so that a namesake deeper down is not meant."""
    others = [tidy(name) for name in reference.siblings if name != reference.name and name.endswith("/")]
    found = [join(reference.folder, name) in code.tree.paths for name in others if code.tree.paths.ending_in(name)]
    return reference.name.endswith("/") and len(found) > 1 and all(found)
