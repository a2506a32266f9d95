"""Rules that cannot both hold: in two instruction files, or in one and an approved memory."""

import re
import zlib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from linkgit.agents.markers import compiled_lines
from linkgit.memory.model import Memory
from linkgit.memory.overlap import clashing_pairs, sentences
from linkgit.stale.instructions import InstructionFile
from linkgit.stale.passages import CODE_SPAN, read_passages
from linkgit.stale.tense import is_led_to_deny
from linkgit.stale.tree import with_parents

_LONGEST_RULE = 200
_SCOPED = re.compile(
    r"\A---\n(?:.*\n){0,20}?(?:globs|paths|applyTo|fileMatchPattern):(?! *[\"']?(?:\*\*(?:/\*)?)?[\"']? *\n(?!\s*-))"
)


class Rule(NamedTuple):
    text: str
    source: str  # A file's path, or a memory's name.
    line: int = 0  # 0 for a memory.
    folder: str = ""
    is_scoped: bool = False  # To some paths only.


def contradictions(files: Sequence[InstructionFile], memories: Sequence[Memory]) -> Iterator[dict[str, Any]]:
    """A rule for one folder or some paths may be meant as an exception, so that clash is only a warning."""
    if len(files) + bool(memories) < 2:
        return
    rules = [rule for file in files for rule in _rules_in(file)]
    rules += [Rule(text, it.name, is_scoped=bool(it.applies_when)) for it in memories for text in sentences(it.text)]
    for first, second, why in clashing_pairs([_own_words(rule.text) for rule in rules]):
        ours, theirs = rules[first], rules[second]
        meet = ours.folder in with_parents(theirs.folder) or theirs.folder in with_parents(ours.folder)
        if ours.line and ours.source != theirs.source and meet and not (ours.is_scoped and theirs.is_scoped):
            other = f"{theirs.source}:{theirs.line}" if theirs.line else f"the memory {theirs.source}"
            is_exception = ours.folder != theirs.folder or ours.is_scoped or theirs.is_scoped
            yield {
                "kind": "contradiction",
                "file": ours.source,
                "line": ours.line,
                "check": "instructions" if theirs.line else "memory",
                "reference": ours.text,
                "reason": f'"{ours.text}" contradicts {other}, "{theirs.text}": {why}',
                "successor": "",
                "severity": "guidance" if is_exception else "contradiction",
            }


def _rules_in(file: InstructionFile) -> Iterator[Rule]:
    is_scoped = bool(_SCOPED.match(file.text)) and "alwaysApply: true" not in file.text
    for passage in read_passages(file.text, skipped=compiled_lines(file.text)):
        if (
            passage.language is None
            and not passage.text.lstrip().startswith(("#", "|", "<"))
            and not is_led_to_deny(passage)
        ):
            prose = re.sub(r"^[\s>]*(?:[-*+]|\d+[.)]) |\*\*", "", passage.text)
            start, unwrapped = 0, prose.replace("\n", " ")
            for sentence in sentences(unwrapped):
                start = unwrapped.find(sentence, start)
                if len(sentence) < _LONGEST_RULE and " " in sentence.strip() and not sentence.rstrip().endswith(":"):
                    yield Rule(
                        " ".join(sentence.split()),
                        file.path,
                        passage.line + prose.count("\n", 0, start),
                        file.folder,
                        is_scoped,
                    )


def _own_words(text: str) -> str:
    """Each piece of code, link or hyphenated name as one word, so that a "no" or a number in it is not the author's."""

    def joined(match: re.Match[str]) -> str:
        code = match[0].strip("`")
        return (
            code
            if re.fullmatch(r"[\d.]+", code) or (code.isalpha() and code not in ("no", "not", "never"))
            else f"x{zlib.crc32(code.encode())}"
        )

    return re.sub(rf"{CODE_SPAN.pattern}|\[[^\]]*\]\([^)]*\)|\w+://\S+|\b[A-Za-z]\w*(?:[-_/]\w+)+", joined, text)
