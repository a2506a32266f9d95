"""Checking runtime versions and package managers."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from linkgit.stale.code import Code
from linkgit.stale.manifests import text_in
from linkgit.stale.reference import UNRELATED, Outcome, Reference, fresh
from linkgit.stale.tree import folder_at, with_parents

_VERSION = r"(\d{1,3}(?:\.\d{1,3})?)"
_AT_LEAST = rf"[\"']\s*(?:>=|\^|~[=>]?|==)?\s*v?{_VERSION}"


class Runtime(NamedTuple):
    spelling: str
    minimums: dict[str, str]  # For each manifest, a pattern for the oldest version that it allows.
    pins: tuple[str, ...] = ()  # Files that name the developers' version. They count only where no manifest speaks.
    parts: int = 2  # How many numbers make a release.


_RUNTIMES = {
    "Python": Runtime(
        "python",
        dict.fromkeys(
            ("pyproject.toml", "setup.py", "setup.cfg"),
            rf"(?m)(?:requires-python|python_requires|^ *python)\s*=\s*[\"']?\s*(?:>=|\^|~=?|==)\s*{_VERSION}",
        ),
    ),
    "Node.js": Runtime(
        r"node(?:\.?js)?",
        {"package.json": rf'"engines"\s*:\s*\{{[^}}]*?"node"\s*:\s*{_AT_LEAST}'},
        (".nvmrc", ".node-version", ".tool-versions"),
        1,
    ),
    "Go": Runtime("go(?:lang)?", {"go.mod": rf"(?m)^[ \t]*go[ \t]+{_VERSION}"}),
    "Rust": Runtime("rustc?|msrv", {"Cargo.toml": rf"(?m)^ *rust-version\s*=\s*{_AT_LEAST}"}),
    "Ruby": Runtime(
        "ruby",
        {"*.gemspec": rf"required_ruby_version\s*=[^\"'\n]*{_AT_LEAST}", "Gemfile": rf"(?m)^ruby +{_AT_LEAST}"},
        (".ruby-version", ".tool-versions"),
    ),
    "PHP": Runtime("php", {"composer.json": rf'"php"\s*:\s*{_AT_LEAST}'}),
    "Java": Runtime(
        "java|jdk",
        {
            "pom.xml": r"<(?:maven\.compiler\.(?:release|source)|java\.version)>(?:1\.)?(\d+)",
            **dict.fromkeys(
                ("build.gradle", "build.gradle.kts"),
                r"(?:JavaLanguageVersion\.of\(|jvmToolchain\(|JavaVersion\.VERSION_(?:1_)?)(\d+)",
            ),
        },
        parts=1,
    ),
}
_STATED = re.compile(
    rf"(?i)(?<![\w/.])(?:{'|'.join(f'({it.spelling})' for it in _RUNTIMES.values())})"
    rf"(?:[*`:]|\s|versions?|requirement|is|[=(>≥^@v]){{0,10}}{_VERSION}(?:\.[\dx]+)?(?!\w|\.\d)\+?"
)
# Each family's lock files, with the manager that writes them.
_LOCK_FILES = (
    {"package-lock.json": "npm", "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"},
    {"uv.lock": "uv", "poetry.lock": "poetry", "Pipfile.lock": "pipenv", "pdm.lock": "pdm"},
)


def stated_versions(text: str) -> Iterator[Reference]:
    """Those that read as what the project runs on, rather than as when a feature of the language arrived."""
    for match in _STATED.finditer(text):
        runtime = next(name for at, name in enumerate(_RUNTIMES, 1) if match[at])
        around = text[max(0, match.start() - 25) : match.end() + 20].lower()
        if not re.search(r"\b(?:since|introduced|added|new in|features?|syntax|style|typing|idioms?)\b", around):
            yield Reference("version", f"{runtime} {match[len(_RUNTIMES) + 1]}", 0, match.start(), runtime)


def check_versions(code: Code, references: Sequence[Reference]) -> list[Outcome]:
    return [_check_version(code, reference) for reference in references]


def check_managers(code: Code, references: Sequence[Reference]) -> list[Outcome]:
    return [UNRELATED if reference.is_example else _check_manager(code, reference) for reference in references]


def _check_version(code: Code, reference: Reference) -> Outcome:
    """A version is contradicted once the project's minimum has risen above it."""
    runtime = _RUNTIMES[reference.detail]
    stated = _release(re.findall(_VERSION, reference.name)[0], runtime)
    minimums = {name: it for glob, it in runtime.minimums.items() for name in _names_like(code, glob)}
    patterns = minimums | dict.fromkeys(runtime.pins, rf"(?mi)^[ \t]*(?:v|{runtime.spelling}[- ]+)?{_VERSION}")

    def minimum(path: str, data: bytes) -> tuple[int, ...]:
        found = re.search(patterns[posixpath.basename(path)], text_in(data))
        return _release(found[1], runtime) if found else ()

    nearest = [posixpath.join(folder, name) for folder in with_parents(reference.folder) for name in patterns]
    everywhere = [path for name in minimums for path in code.tree.paths.ending_in(name)]
    for files in (*([path] for path in nearest), everywhere):
        known = [
            (least, path)
            for path in files
            if path in code.tree.paths.files and (least := minimum(path, code.tree.read(path) or b""))
        ]
        if not known or len(stated) < runtime.parts:
            continue
        least, path = min(known)
        if stated >= least:
            return fresh(path)
        change = code.loss([path], lambda path, data: data and minimum(path, data) <= stated)
        earlier = [posixpath.join(posixpath.dirname(path), name) for name in minimums]  # It may have moved since.
        change = change or code.loss(earlier, lambda path, data: () < minimum(path, data) <= stated)
        if not change:
            return code.never_had(reference.name)
        needed = f"{reference.detail} {'.'.join(map(str, least))}"
        return Outcome(
            "contradicted", f"{path} now asks for {needed}, not {reference.name}", needed, change.commit, (path,)
        )
    return UNRELATED


def _names_like(code: Code, glob: str) -> list[str]:
    if not glob.startswith("*"):
        return [glob]
    return sorted({posixpath.basename(path) for path in code.tree.paths.files if path.endswith(glob[1:])})


def _check_manager(code: Code, reference: Reference) -> Outcome:
    """A manager is contradicted once its lock file has given way to another's."""
    family = next(locks for locks in _LOCK_FILES if reference.name in locks.values())
    places = (reference.within, *reference.hints)
    named = [folder for place in places if place and (folder := folder_at(reference.folder, place.strip("/")))]
    for folder in (*named, *with_parents(reference.folder)):
        locks = {posixpath.join(folder, name): manager for name, manager in family.items()}
        present = {manager: path for path, manager in locks.items() if path in code.tree.paths.files}
        if reference.name in present:
            return fresh(present[reference.name])
        if present:
            deletions = [
                it
                for path, manager in locks.items()
                if manager == reference.name and (it := code.history.deletion(path))
            ]
            if not deletions:
                return code.never_had(reference.name, by_content=False)
            successor = next(iter(present))
            message = f"the project moved from {reference.name} to {successor} ({present[successor]})"
            return Outcome("contradicted", message, successor, min(deletions).commit, tuple(locks))
    return UNRELATED


def _release(version: str, runtime: Runtime) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))[: runtime.parts]
