"""A code repository for tests to change and commit."""

import shutil
from pathlib import Path

from conftest import git

from linkgit.ops import Actor, Workspace
from linkgit.ops.remember import Draft, remember
from linkgit.ops.stale import stale
from linkgit.ops.stale_instructions import stale_instructions

PERSON = Actor("person", "cli")


class Repository:
    def __init__(self, top, *options):
        self.top = Path(top)
        if not self.top.exists():
            git(Path.home(), "init", "-q", "-b", "main", *options, self.top)
        self.workspace = Workspace.find()

    def write(self, files):
        """None deletes a file or a folder."""
        for name, content in files.items():
            path = self.top / name
            if content is None:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def commit(self, files=None):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "Change")

    def git(self, *arguments):
        return git(self.top, *arguments)

    def head(self):
        return self.git("rev-parse", "HEAD").strip()

    def remember(self, text, *anchors, **fields):
        return remember(self.workspace, Draft(text, **fields), PERSON, folder=str(self.top), anchors=anchors)

    def stale(self):
        return stale(self.workspace, str(self.top))

    def verdicts(self):
        """Every finding, warning and doubt about the memories."""
        result = self.stale()
        return [it for key in ("memories", "warnings", "unchecked") for item in result[key] for it in item["findings"]]

    def reasons(self):
        return [verdict["reason"] for verdict in self.verdicts()]

    def instructions(self, **options):
        return stale_instructions(self.workspace, str(self.top), **options)

    def flagged(self):
        """The stale references of the instruction files, each with its successor."""
        return {it["reference"]: it["successor"] for it in self.instructions()["findings"] if it["kind"] == "stale"}
