"""Checking package scripts, make targets and other runners' tasks against the file where the command runs."""

import posixpath
import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from linkgit.stale import manifests
from linkgit.stale.code import Code
from linkgit.stale.history import Change
from linkgit.stale.reference import UNRELATED, Outcome, Reference, fresh, gone, unknown
from linkgit.stale.tree import folder_at, with_parents


class Runner(NamedTuple):
    noun: str
    file_names: tuple[str, ...]
    tasks_in: Callable[[bytes], set[str]]
    included: str = ""  # A pattern for the files that the main one may take tasks from.


_RUNNERS = {
    "script": Runner("script", ("package.json",), manifests.scripts),
    "python_script": Runner("script", ("pyproject.toml",), manifests.python_scripts, r"/pyproject\.toml$"),
    "make_target": Runner(
        "make target", ("Makefile", "makefile", "GNUmakefile"), manifests.make_targets, r"\.ma?k$|Makefile\.[^/]*$"
    ),
    "just_target": Runner(
        "just recipe", ("justfile", "Justfile", "JUSTFILE", ".justfile"), manifests.just_recipes, r"\.just$"
    ),
    "task": Runner("task", ("Taskfile.yml", "Taskfile.yaml"), manifests.taskfile_tasks, r"[Tt]askfile[^/]*\.ya?ml$"),
    "mise_task": Runner(
        "mise task", ("mise.toml", ".mise.toml"), manifests.mise_tasks, r"(?:mise|tasks)(?:[./][^/]+)?\.toml$"
    ),
}


def check_tasks(code: Code, references: Sequence[Reference]) -> list[Outcome]:
    return [_check(code, _RUNNERS[reference.kind], reference) for reference in references]


def tasks_in(path: str, data: bytes) -> set[str]:
    """Of any runner; none if the file is no runner's."""
    name = posixpath.basename(path)
    runners = (
        it for it in _RUNNERS.values() if name in it.file_names or (it.included and re.search(it.included, path))
    )
    return {task for runner in runners for task in runner.tasks_in(data)}


def _check(code: Code, runner: Runner, reference: Reference) -> Outcome:
    name, what = reference.name, f"the {runner.noun} {reference.name}"
    if (reference.is_example and reference.is_loose) or not re.fullmatch(r"\w[\w:./-]*", name):
        return UNRELATED
    folders = _folders(code, runner, reference)
    files = [posixpath.join(folder, file) for folder in folders for file in runner.file_names]
    named = [folder_at(base, hint.strip("/")) for hint in reference.hints for base in ("", reference.folder)]
    hinted = [posixpath.join(folder, file) for folder in named if folder for file in runner.file_names]
    included = [path for path in code.tree.paths.files if runner.included and re.search(runner.included, path)]
    for path in filter(code.tree.paths.files.__contains__, (*files, *hinted, *included)):
        data = code.tree.read(path) or b""
        if _runs(runner, data, name):
            return fresh(path)
        if path.endswith((".json", ".toml")) and manifests.parsed(path, data) is None:
            return unknown(what, f"{path} is not valid {path[-4:].upper()}")
        if (reference.detail or reference.is_guess) and manifests.package_key(name) in manifests.dependencies(
            path, data
        ):
            return fresh(path)  # pnpm, yarn and bun run a dependency's program too.
    if reference.kind == "mise_task" and (script := _script_named(code, name)):
        return fresh(script)
    word = max(re.findall(r"\w+", name), key=len)
    if reference.kind == "make_target" and not reference.is_loose:  # It may have been run by a rule for any target.
        change = code.loss((*files, *hinted, *included), lambda _, data: _runs(runner, data, name))
    else:
        change = code.loss((*files, *included), lambda _, data: name in runner.tasks_in(data), on_lines_with=word)
    if not change:
        return code.never_had(what) if any(file in code.history.paths for file in files) else UNRELATED
    successor, is_same = _successor(code, runner, change, name)
    is_shorthand = reference.detail == "npm"  # `npm test` takes no other script's name.
    outcome = gone(what, change.commit, successor, *files)
    return outcome if is_same and not is_shorthand else outcome._replace(replacement="")


def _runs(runner: Runner, data: bytes, name: str) -> bool:
    return any(fnmatchcase(name, task.replace("%", "*")) for task in runner.tasks_in(data))


def _script_named(code: Code, task: str) -> str:
    """Mise also runs the files in a folder of tasks: `db:seed` may be `mise-tasks/db/seed.sh`, or an alias in one."""
    named = re.compile(rf"tasks/{re.escape(task).replace(':', '[:/]')}(?:/_default)?(?:\.\w+)?$")
    alias = re.compile(rb'(?i)mise\W+alias\w*=.*"%b"' % re.escape(task.encode()))
    scripts = (path for path in code.tree.paths.files if "tasks/" in path)
    return next((it for it in scripts if named.search(it) or alias.search(code.tree.read(it) or b"")), "")


def _folders(code: Code, runner: Runner, reference: Reference) -> list[str]:
    """Where the command may run. A nested text may mean its own folder or the root."""
    place, own = reference.within, with_parents(reference.folder)
    if not place or place == "/":
        return own
    if found := [path for base in own if (path := folder_at(base, place)) is not None and path in code.tree.paths]:
        upwards = with_parents(found[0])  # All but make look for their file in the folders above, too.
        return (
            [folder for folder in upwards if _has_file(code, runner, folder)][:1]
            if reference.kind != "make_target"
            else found[:1]
        )
    packages = [posixpath.dirname(path) for file in runner.file_names for path in code.tree.paths.ending_in(file)]
    pattern = place.strip(".{}").removeprefix("/")
    names = {folder: (folder, posixpath.basename(folder), _package_name(code, folder)) for folder in packages}
    return [
        folder
        for folder in packages
        if any(fnmatchcase(it, pattern) or it.endswith(f"/{pattern}") for it in names[folder])
    ]


def _has_file(code: Code, runner: Runner, folder: str) -> bool:
    return any(posixpath.join(folder, name) in code.tree.paths.files for name in runner.file_names)


def _package_name(code: Code, folder: str) -> str:
    path = posixpath.join(folder, "package.json")
    return str(manifests.table(manifests.parsed(path, code.tree.read(path) or b"")).get("name", ""))


def _successor(code: Code, runner: Runner, change: Change, name: str) -> tuple[str, bool]:
    """The one task that the change added with the same commands (True), or with a name that extends the old one."""
    before, after = code.history.before(change), code.history.after(change)
    added = (runner.tasks_in(after) - runner.tasks_in(before)) & runner.tasks_in(code.tree.read(change.path) or b"")
    same = [task for task in added if _body(after, task) == _body(before, name) != b""]
    longer = [task for task in added if re.fullmatch(rf"{re.escape(name)}[:_-][^\W_]+", task)]
    return next((found[0] for found in (same, longer) if len(found) == 1), ""), len(same) == 1


def _body(data: bytes, task: str) -> bytes:
    name = re.escape(task.encode())
    found = re.search(rb'"%b"\s*:\s*(".*?(?<!\\)")|(?m:^@?%b(?: .*)?:(.*(?:\n[ \t].*)*))' % (name, name), data)
    return found[found.lastindex or 0].strip() if found else b""
