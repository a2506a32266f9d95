"""Rewriting history without some files. The same history and edits give the same commits on every machine."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from pygit2 import Commit, Oid, Repository, Tag, Tree
from pygit2.enums import ObjectType

from linkgit.store import git
from linkgit.store.files import replace_file
from linkgit.store.history import commits_between
from linkgit.store.traces import File

_OID = re.compile(rb"\b[0-9a-f]{40}\b")
_SIGNATURE = re.compile(rb"(?m)^(?:gpgsig\S*|mergetag) .*\n(?: .*\n)*")


def roots(repo: Repository) -> set[Oid]:
    """What keeps history alive: refs, and reflogs, which alone hold older stashes."""
    found = {ref.target for ref in repo.listall_reference_objects() if isinstance(ref.target, Oid)}
    logged = {oid for log in _reflogs(repo) for oid in _OID.findall(log.read_bytes()) if oid.strip(b"0")}
    return found | {oid for text in logged if (oid := Oid(hex=text.decode())) in repo}


def commits_from(repo: Repository, starts: Iterable[Oid]) -> list[Commit]:
    """Parents before children."""
    tips: list[Commit | None] = []
    for oid in starts:
        found = repo[oid]
        while isinstance(found, Tag):
            found = repo[found.target]
        tips.append(found if isinstance(found, Commit) else None)
    return commits_between(repo, tips, [])


class Rewrite:
    """Authors, dates and parents are kept, and so are commits that become empty."""

    def __init__(self, repo: Repository, edits: Mapping[File, str | None], scrub: Callable[[str], str]) -> None:
        self._repo = repo
        self._edits = edits
        self._paths = sorted({file.path for file in edits})
        self._scrub = scrub
        self._trees: dict[object, Oid | None] = {}
        self.new_ids: dict[Oid, Oid] = {}

    def add(self, commit: Commit) -> None:
        found = (File(path, git.blob_at(commit.tree, path) or "") for path in self._paths)
        edits = {file.path: self._edits[file] for file in found if file in self._edits}
        tree = git.edit_tree(self._repo, commit.tree, edits, self._trees) if edits else commit.tree_id
        parents = [self.new_ids.get(parent, parent) for parent in commit.parent_ids]
        links = f"tree {tree}\n" + "".join(f"parent {parent}\n" for parent in parents)
        self.new_ids[commit.id] = self._write(commit, links, has_moved=bool(edits) or parents != commit.parent_ids)

    def new_roots(self) -> set[Oid]:
        """What `roots` will give once the refs have moved."""
        return set(map(self._new_id, roots(self._repo)))

    def covers_every_ref(self) -> bool:
        """False if a commit has appeared that was not rewritten."""
        written = set(self.new_ids.values())
        return all(commit.id in written for commit in commits_from(self._repo, roots(self._repo) - written))

    def move_refs(self, scratch: Path) -> None:
        """Point git's index, every ref and every reflog at the new commits."""
        self._repo.index.read_tree(self._repo[self._new_id(self._repo.head.peel().id)].peel(Tree))
        self._repo.index.write()
        for ref in self._repo.listall_reference_objects():
            if isinstance(ref.target, Oid) and (target := self._new_id(ref.target)) != ref.target:
                ref.set_target(target, "forget")
        self._repo.compress_references()
        for log in _reflogs(self._repo):
            replace_file(log, self._new_reflog(log.read_bytes()), scratch=scratch)

    def _new_id(self, oid: Oid) -> Oid:
        if oid not in self.new_ids and isinstance(tag := self._repo.get(oid), Tag):
            target = self._new_id(tag.target)
            self.new_ids[oid] = self._write(tag, f"object {target}\n", has_moved=target != tag.target)
        return self.new_ids.get(oid, oid)

    def _write(self, old: Commit | Tag, links: str, *, has_moved: bool) -> Oid:
        header, _, message = old.read_raw().partition(b"\n\n")
        clean = self._scrubbed(message)
        if not has_moved and clean == message:
            return old.id
        kept = re.sub(rb"(?m)^(?:tree|parent|object) .*\n", b"", _SIGNATURE.sub(b"", header + b"\n"))
        return self._repo.odb.write(ObjectType(old.type), links.encode() + kept + b"\n" + clean)

    def _new_reflog(self, data: bytes) -> bytes:
        lines = []
        for line in data.splitlines(keepends=True):
            moved, tab, reason = line.partition(b"\t")
            moved = _OID.sub(lambda oid: str(self._new_id(Oid(hex=oid[0].decode()))).encode(), moved)
            if moved[:40] != moved[41:81]:  # Not the entry that `move_refs` has just caused.
                lines.append(moved + tab + self._scrubbed(reason))
        return b"".join(lines)

    def _scrubbed(self, message: bytes) -> bytes:
        return self._scrub(message.decode(errors="surrogateescape")).encode(errors="surrogateescape")


def _reflogs(repo: Repository) -> list[Path]:
    return [path for path in Path(repo.path, "logs").rglob("*") if path.is_file()]
