"""Findings in the forms that CI systems read."""

import json
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote

from linkgit import __version__
from linkgit.cli import text
from linkgit.ops import Result


class Annotation(NamedTuple):
    level: str  # error or warning
    rule: str
    file: str  # Empty for a memory that is not in the repository.
    line: int
    message: str


def github(result: Result) -> str:
    return text.lines(*map(for_github, _annotations(result)))


def for_github(it: Annotation) -> str:
    place = f"file={_escaped(it.file, ':,')},line={it.line}," if it.file else ""
    return f"::{it.level} {place}title=lnk {it.rule}::{_escaped(it.message)}"


def sarif(result: Result) -> str:
    found = list(_annotations(result))
    results = [
        {"ruleId": it.rule, "level": it.level, "message": {"text": it.message}, "locations": _locations(it)}
        for it in found
    ]
    driver = {
        "name": "linkgit",
        "version": __version__,
        "rules": [{"id": rule} for rule in sorted({it.rule for it in found})],
    }
    run = {"tool": {"driver": driver}, "results": results}
    return json.dumps(
        {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}, indent=2
    )


FORMATS = {"github": github, "sarif": sarif}


def _annotations(result: Result) -> Iterator[Annotation]:
    if "files" in result:
        for it in result["findings"]:
            level = "warning" if it["severity"] == "guidance" else "error"
            for line in it.get("lines", [it["line"]]):
                yield Annotation(level, f"{it['kind']}/{it['check']}", it["file"], line, it["reason"])
        yield from (
            Annotation("warning", "unchecked", it["file"], it["line"], it["reason"]) for it in result["unchecked"]
        )
        return
    for key, level in (("memories", "error"), ("warnings", "warning"), ("unchecked", "warning")):
        for item in result[key]:
            file = item["path"] if item["path"].startswith(".link/") else ""
            for it in item["findings"]:
                yield Annotation(level, f"{it['reason']}/{it['kind']}", file, 1, f"{item['name']}: {it['evidence']}")


def _locations(annotation: Annotation) -> list[Result]:
    place = {
        "artifactLocation": {"uri": quote(annotation.file, errors="surrogateescape")},
        "region": {"startLine": annotation.line},
    }
    return [{"physicalLocation": place}] if annotation.file else []


def _escaped(value: str, also: str = "") -> str:
    return text.inert("".join(f"%{ord(char):02X}" if char in "%\r\n" + also else char for char in value))
