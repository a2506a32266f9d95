"""The outgoing screen: every blob, path and message of every commit that a push would send."""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pygit2 import Commit, Repository

from linkgit.memory.labelled import secrets_under_labels
from linkgit.memory.secrets import Scanner
from linkgit.store import git
from linkgit.store.layout import may_travel


class Finding(NamedTuple):
    path: str  # Empty for a commit message.
    line: int  # 0 if it is the file as a whole that must not go.
    label: str
    commit: str = ""
    blob: str = ""


class Screen:
    """A line is scanned once. One that the remote already has in that file is not held against a later version."""

    def __init__(self, repo: Repository, scanner: Scanner, remote: Commit | None) -> None:
        self._repo = repo
        self._scanner = scanner
        self._remote = remote.tree if remote else None
        self._clean: set[str] = set()

    def commits(self, commits: Iterable[Commit]) -> Iterator[Finding]:
        seen = set()
        for commit in commits:
            yield from (it._replace(commit=commit.short_id) for it in self._lines("", commit.raw_message))
            for path, _, blob in git.changes(git.parent_tree(commit), commit.tree):
                is_new = blob and (path, blob) not in seen and blob != git.blob_at(self._remote, path)
                if blob and is_new and all(git.blob_at(parent.tree, path) != blob for parent in commit.parents[1:]):
                    seen.add((path, blob))
                    found = self.file(path, git.read_blob(self._repo, blob))
                    yield from (it._replace(commit=commit.short_id, blob=blob) for it in found)

    def file(self, path: str, data: bytes) -> list[Finding]:
        if not may_travel(path):
            return [Finding(path, 0, "not a page")]
        found = self._lines(path, data, name=path)
        if found and (pushed := git.blob_at(self._remote, path)):
            out_already = {path, *_text(git.read_blob(self._repo, pushed)).split("\n")}
            lines = [path, *_text(data).split("\n")]
            return [finding for finding in found if lines[finding.line] not in out_already]
        return found

    def _lines(self, path: str, data: bytes, *, name: str = "") -> list[Finding]:
        lines = [name, *_text(data).split("\n")]
        numbers = [number for number, line in enumerate(lines) if line not in self._clean]
        new, whole = "\n".join(lines[number] for number in numbers), "\n".join(lines)
        labels = {numbers[line]: label for line, label in _by_line(new, self._scanner.find(new, is_whole=False))}
        if not labels:
            self._clean.update(line for line in lines if len(line) < 200)
        labels = dict(_by_line(whole, sorted(secrets_under_labels(whole)))) | labels
        return [Finding(path, line, label) for line, label in sorted(labels.items())]


def _by_line(text: str, secrets: Iterable[tuple[int, int, str]]) -> Iterator[tuple[int, str]]:
    """The line and the label of each. They come in order."""
    line = offset = 0
    for start, _, label in secrets:
        line, offset = line + text.count("\n", offset, start), start
        yield line, label


def _text(data: bytes) -> str:
    """Secrets are ASCII, so dropping the zero bytes exposes them in UTF-16 and UTF-32, with or without a BOM."""
    return data.replace(b"\0", b"").decode(errors="replace")


def redacted(data: bytes, scanner: Scanner) -> bytes | None:
    """A text file without its secrets. None if it is no text that can be written back."""
    encoding = json.detect_encoding(data)
    try:
        clean = scanner.redact(data.decode(encoding, "surrogateescape")).encode(encoding, "surrogateescape")
    except UnicodeError:
        return None
    return None if scanner.find(_text(clean)) or (b"\0" in data and encoding.startswith("utf-8")) else clean
