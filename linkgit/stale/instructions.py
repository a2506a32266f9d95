"""A repository's instruction files: finding them, and the references in them that have gone stale."""

import os
import posixpath
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from linkgit.agents.instructions import folder_governed_by
from linkgit.agents.markers import compiled_lines
from linkgit.stale.code import Code
from linkgit.stale.manifests import text_in
from linkgit.stale.passages import CODE_SPAN
from linkgit.stale.reference import Outcome, Reference
from linkgit.stale.tree import folder_at

UNTRACKED = ("CLAUDE.local.md", "AGENTS.override.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md")  # Often ignored by git.

_NOT_OURS = re.compile(r"(?:^|/)(?:node_modules|vendor|third[_-]party|(?:__)?fixtures?(?:__)?|testdata|snapshots)/")


class InstructionFile(NamedTuple):
    path: str
    folder: str  # The one that it speaks for.
    text: str
    size: int  # In bytes.
    names: tuple[str, ...]  # Its path, and those of the links to it.
    was_read: bool = True

    @property
    def kind(self) -> str:
        """Such as agents-md or cursor-rules."""
        folder = re.search(r"\.(\w+)/(?:rules|steering|instructions)/", self.path)
        name = re.sub(r"\W+", "-", posixpath.basename(self.path).lower()).strip("-")
        return f"{folder[1]}-rules" if folder else name


Located = tuple[InstructionFile, Reference, Outcome]


def instruction_files(code: Code) -> list[InstructionFile]:
    """With the files that they import, and with each link under the file that it leads to."""
    top = code.checkout.top
    candidates = code.tree.paths.files | {it for it in UNTRACKED if not code.tree.is_staged and it in os.listdir(top)}
    names = (path for path in candidates if path.endswith(("md", "mdc", "rules", "txt")) and not _NOT_OURS.search(path))
    pending = [(name, folder) for name in sorted(names) if (folder := folder_governed_by(name)) is not None]
    files: dict[str, InstructionFile] = {}
    for name, folder in pending:
        path = code.tree.resolve(name)
        if path in files:
            files[path] = files[path]._replace(names=(*files[path].names, name))
        elif path in candidates:
            data = code.tree.read(path)
            is_whole = bool(data) or not (top / path).is_file()
            size = len(data or b"") if is_whole else (top / path).stat().st_size
            files[path] = InstructionFile(
                path, folder, text_in(data or b""), size, (name,), data is not None and (is_whole or not size)
            )
            pending += [
                (it, folder)
                for it in imports_of(files[path])
                if it in code.tree.paths.files and it.endswith(".md") and folder_governed_by(it) is None
            ]
    return sorted(files.values())


def imports_of(file: InstructionFile) -> list[str]:
    written = re.findall(r"(?<!\S)@([\w./-]*\w)", CODE_SPAN.sub("", file.text)) if "@" in file.text else []
    return [path for name in written if (path := folder_at(posixpath.dirname(file.path), name))]


def check_files(
    code: Code, files: Sequence[InstructionFile], *, is_wanted: Callable[[str], object] = lambda text: True
) -> list[Located]:
    """`is_wanted` is asked of each file, then of each passage, then of each name."""
    if not (files := [file for file in files if is_wanted(file.text)]):
        return []
    from linkgit.stale.checks import check
    from linkgit.stale.mentions import references_in

    mentions = [
        (file, reference)
        for file in files
        for reference in references_in(
            file.text,
            folder=file.folder,
            home=posixpath.dirname(file.path),
            skipped=compiled_lines(file.text),
            is_wanted=is_wanted,
        )
    ]
    code.first_written = lambda words: _first_written(code, words)
    outcome_of = check(code, (reference for _, reference in mentions))
    return [(file, reference, outcome_of(reference)) for file, reference in mentions]


def _first_written(code: Code, names: set[str]) -> dict[str, int]:
    """The age of the commit that first put each name in an instruction file. The code had it then, if ever."""
    paths = [it for it in code.history.paths.files if it.endswith(("md", "mdc")) and folder_governed_by(it) is not None]
    ages: dict[str, int] = {}
    for change in sorted((change for path in paths for change in code.history.of(path) if change.new), reverse=True):
        if len(ages) == len(names):
            break
        data = code.history.after(change)
        ages |= {name: change.age for name in names - ages.keys() if name.encode() in data}
    return ages
