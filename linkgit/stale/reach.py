"""Text in instruction files that an agent never reads: past its size limit, or in a file that another hides."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import Any

from linkgit.agents.instructions import CODEX_CHAIN, FIRST_FOUND, Limit, limits_of
from linkgit.stale.instructions import InstructionFile, imports_of
from linkgit.stale.tree import with_parents


def oversize(files: Sequence[InstructionFile]) -> Iterator[dict[str, Any]]:
    by_name = {name: file for file in files for name in file.names}
    for file in files:
        for limit in dict.fromkeys(limit for name in file.names for limit in limits_of(name)):
            above = _chain_above(file, by_name) if limit == CODEX_CHAIN else []
            used = sum(it.size for it in above)
            size = used + (file.size if limit.unit == "bytes" else limit.size_of(file.text))
            if size > limit.most:
                yield _too_long(file, limit, size, limit.most - used, [it.path for it in (*above, file)])


def hidden(files: Sequence[InstructionFile]) -> Iterator[dict[str, Any]]:
    """A file is not hidden from an agent if the one that is read instead imports, names or repeats it."""
    by_name = {name: file for file in files for name in file.names}
    for agent, groups in FIRST_FOUND.items():
        for folder in sorted({file.folder for file in files} if agent != "Zed" else {""}):
            present = [
                [by_name[path] for name in group if (path := posixpath.join(folder, name)) in by_name]
                for group in groups
            ]
            present = [group for group in present if group]
            for file in (file for group in present[1:] for file in group if file.path.endswith("AGENTS.md")):
                if not any(_covers(other, file) for other in present[0]):
                    cure = (
                        f"add the line @{posixpath.basename(file.path)} to it"
                        if agent == "Claude Code"
                        else "merge the two"
                    )
                    reason = f"{agent} reads {present[0][0].path} instead of this file; {cure}"
                    yield _finding(file, 1, "hidden", present[0][0].path, reason, "guidance")


def _covers(read: InstructionFile, unread: InstructionFile) -> bool:
    lines = {line.strip() for line in unread.text.splitlines() if not line.startswith("#")} - {""}
    is_repeated = len(lines & set(map(str.strip, read.text.splitlines()))) >= 0.9 * len(lines)
    return is_repeated or unread.path in imports_of(read) or bool(re.search(r"(?m)^(?!#).*\bAGENTS\.md", read.text))


def _chain_above(file: InstructionFile, by_name: dict[str, InstructionFile]) -> list[InstructionFile]:
    """What Codex has read before it gets to a nested file."""
    choices = [name for (name,) in FIRST_FOUND["Codex"]]
    levels = ([posixpath.join(folder, name) for name in choices] for folder in with_parents(file.folder)[:0:-1])
    return [found for level in levels if (found := next(filter(None, map(by_name.get, level)), None))]


def _too_long(file: InstructionFile, limit: Limit, size: int, room: int, chain: list[str]) -> dict[str, Any]:
    over = size - limit.most
    counted = f" with {', '.join(chain[:-1])}" if chain[1:] else ""
    effect = "reads; it drops the rest" if limit.is_hard else "is advised to get"
    reason = f"{size:,} {limit.unit}{counted}, {over:,} over the {limit.most:,} that {limit.agent} {effect}"
    room = max(0, room)
    kept = file.text.encode()[:room].count(b"\n") if limit.unit == "bytes" else file.text[:room].count("\n")
    line = 1 + (room if limit.unit == "lines" else kept)
    finding = _finding(file, line, "limit", limit.agent, reason, "truncated" if limit.is_hard else "guidance")
    return finding | {"limit": limit.most, "size": size, "over": over, "unit": limit.unit, "chain": chain}


def _finding(
    file: InstructionFile, line: int, check: str, reference: str, reason: str, severity: str
) -> dict[str, Any]:
    place = {"kind": "size", "file": file.path, "line": line}
    return place | {"check": check, "reference": reference, "reason": reason, "successor": "", "severity": severity}
