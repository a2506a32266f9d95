"""Writing the new names into a text."""

import re
from collections.abc import Iterable

from linkgit.agents.markers import split_lines
from linkgit.memory.anchors import Anchor
from linkgit.stale.anchors import is_about
from linkgit.stale.mentions import references_in
from linkgit.stale.reference import Reference, Report

Rename = tuple[Reference, str]


def rewritten(text: str, renames: Iterable[Rename]) -> tuple[str, list[Rename]]:
    """The text with every other character as it was, and the renames that were made."""
    bom = "\ufeff" if text.startswith("\ufeff") else ""
    lines, made = split_lines(text.removeprefix(bom)), []
    as_given = list(lines)
    for reference, new in sorted(set(renames), key=lambda it: (it[0].line, -it[0].column)):
        line, start = lines[reference.line - 1], reference.column
        is_plain = re.fullmatch(r"[\w@$./:+-]+", new)  # Anything else could break the command or link around it.
        tells_of_the_rename = re.search(rf"(?<![\w/]){re.escape(new)}(?![\w/])", as_given[reference.line - 1])
        if is_plain and not tells_of_the_rename and re.match(rf"{re.escape(reference.name)}(?!\w)", line[start:]):
            lines[reference.line - 1] = line[:start] + new + line[start + len(reference.name) :]
            made.append((reference, new))
    return bom + "".join(lines), made


def renames_in(report: Report) -> list[Rename]:
    """Those that the text's own references give, and those that its anchors do."""
    renames = [
        (it, outcome.replacement) for it, outcome in report.results if outcome.replacement and it.kind != "anchor"
    ]
    wrong = {it.name for it, outcome in report.results if outcome.reason == "renamed" and outcome.replacement}
    references = references_in(report.memory.text)
    for reference in references:
        pairs = [(old, new) for old, new in report.renewed.items() if is_about(reference, old)]
        names = {_new_name(reference, old, new) if new else reference.name for old, new in pairs}
        if names == {reference.name} or not any(str(old) in wrong for old, _ in pairs):
            continue
        if len(names) > 1 or not _may_follow(reference, report, references):
            return []  # Half a correction would make the text false.
        renames.append((reference, names.pop()))
    return renames


def _may_follow(file: Reference, report: Report, references: list[Reference]) -> bool:
    """Whether a file is named just as the home of symbols that left it, so that its name may follow them."""
    if file.kind != "path" or not all(it.symbol for it in report.renewed if is_about(file, it)):
        return True
    line = split_lines(report.memory.text)[file.line - 1]
    named = [it for it in references if it.kind == "symbol" and it.line == file.line and not it.is_guess]
    beside = [it for it in named if not re.search(r"[;.!?] ", line[slice(*sorted((it.column, file.column)))])]
    # One without an anchor may have gone anywhere.
    return (bool(beside) or not named) and all(any(is_about(it, old) for old in report.renewed) for it in beside)


def _new_name(reference: Reference, old: Anchor, new: Anchor) -> str:
    if reference.kind != "path":
        return (
            ".".join(new.symbol.split(".")[-1 - reference.name.count(".") :])
            if new.symbol != old.symbol
            else reference.name
        )
    if new.path == old.path:
        return reference.name
    return (
        new.path + ("/" if reference.name.endswith("/") else "")
        if "/" in reference.name or "/" not in old.path
        else new.path.rpartition("/")[2]
    )
