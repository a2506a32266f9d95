"""What the tests of compiling share: people with workspaces of their own, and a real code repository."""

import json
import subprocess

from conftest import Lnk, git

from linkgit.ops import Actor, Workspace
from linkgit.ops.compile import compile_memories
from linkgit.ops.edit import update
from linkgit.ops.gate import Allow
from linkgit.ops.remember import Draft, remember
from linkgit.ops.review import approve

PERSON = Actor("person")


class Dev(Lnk):
    """Acts through the operations, in process. What it inherits starts the `lnk` program."""

    @property
    def workspace(self):
        return Workspace(self.root)

    def says(self, text, actor=PERSON, **fields):
        """Save a memory that may be compiled, and return its name."""
        (self.root / "wiki/memories").mkdir(parents=True, exist_ok=True)
        draft = Draft(text, **{"visibility": "project", **fields})
        return remember(self.workspace, draft, actor, allow=Allow(True, True, True))["name"]

    def rewords(self, name, text):
        update(self.workspace, name, text, PERSON, replace=True)
        approve(self.workspace, name, PERSON)

    def page(self, name):
        return next(self.root.glob(f"wiki/memories/**/{name}.md"))

    def sets(self, name, line):
        """Add a line to the frontmatter by hand, and approve it."""
        self.page(name).write_text(self.page(name).read_text().replace("---\n", f"---\n{line}\n", 1))
        approve(self.workspace, name, PERSON)

    def compiles(self, repo, **options):
        return compile_memories(self.workspace, PERSON, repo=str(repo), **options)


def new_repository(folder, files=None):
    git(folder.parent, "init", "-q", "-b", "main", folder.name)
    put(folder, {"src/cart.py": "def total(): ...\n", **(files or {})})
    commit(folder)
    return folder


def put(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content if isinstance(content, bytes) else content.encode())


def commit(repo):
    git(repo, "add", "-A")
    git(repo, "commit", "-qm", "Work", "--allow-empty")


def merge_conflicts(repo, branch, style="merge"):
    try:
        git(repo, "-c", f"merge.conflictStyle={style}", "merge", branch)
    except subprocess.CalledProcessError:
        return git(repo, "diff", "--name-only", "--diff-filter=U").split()
    return []


def files_of(repo):
    found = (path for path in repo.rglob("*") if path.is_file() and ".git" not in path.relative_to(repo).parts)
    return {path.relative_to(repo).as_posix(): path.read_bytes() for path in found}


def holding(repo, words):
    """The agents' files that hold the words."""
    return sorted(path for path, data in files_of(repo).items() if words.encode() in data and path[:6] != ".link/")


def entries(repo):
    return [json.loads(path.read_bytes()) for path in sorted(repo.glob(".link/memories/*.json"))]


def reasons(result, key="excluded"):
    return {it["name"]: it["reason"] for it in result[key]}


def alone(repo, mode="check", **options):
    """With no workspace, as in CI."""
    assert not Workspace.find().exists()
    return compile_memories(Workspace.find(), Actor(), repo=str(repo), mode=mode, **options)
