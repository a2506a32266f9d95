"""The first commit in a folder: starting a new workspace, or taking over one that Link wrote."""

import json
from collections.abc import Iterable
from contextlib import suppress

from pygit2 import Repository, Tree

from linkgit import templates
from linkgit.errors import LinkError
from linkgit.memory.approval import DIGEST_KEY
from linkgit.memory.page import Page
from linkgit.memory.reading import own_id, read_memory
from linkgit.store import approved_rules, git
from linkgit.store.actor import Actor
from linkgit.store.changeset import Changeset
from linkgit.store.layout import GENERATED, MARKER, MEMORIES, ROOT_FILES, is_committed, is_memory, rules_path
from linkgit.store.message import Message
from linkgit.store.scan import scan
from linkgit.store.workspace import FORMAT, Workspace, read_marker

# What a repository may hold at its top and still be a workspace, rather than somebody's code.
_WORKSPACE_ENTRIES = ("wiki", "raw", "link", "serve.py", "logo.", "readme", "licen", ".")


def adopt(workspace: Workspace, repo: Repository, actor: Actor) -> None:
    flag = workspace.state / "adopted"
    if "linkgit" not in workspace.marker():
        committed = git.blob_at(git.head_tree(repo), MARKER)
        # A lost marker is put back. It must not become a second chance for pages that only claim a review.
        is_first_time = not flag.exists() and not (
            committed and "linkgit" in read_marker(git.read_blob(repo, committed))
        )
        edits = Changeset(workspace, repo)
        marker = {"schema": "link-wiki", "version": 1, **workspace.marker(), "linkgit": FORMAT}
        edits.write(MARKER, (json.dumps(marker, indent=2) + "\n").encode())
        operation, subject = _take_over(edits) if is_first_time else ("migrate", "restore the schema marker")
        edits.publish(Message(operation, subject, actor.describe()))
        (workspace.root / MEMORIES).mkdir(exist_ok=True)
    if not flag.exists():
        flag.touch()


def refuse_code_repository(workspace: Workspace) -> None:
    repo = git.open_repository(workspace)
    if repo is None:
        return
    if (head := git.head_tree(repo)) is None:
        is_ours = _are_workspace_entries(path.name for path in workspace.root.iterdir())
    else:
        is_ours = workspace.exists() and is_workspace_tree(head)
    if not is_ours:
        raise LinkError(
            f"{workspace.root} is a git repository of other files, and your memories must not be committed to it.",
            "Give the workspace a folder of its own, such as ~/link, and move any wiki/ and raw/ there.",
        )


def is_workspace_tree(tree: Tree) -> bool:
    return bool(git.blob_at(tree, MARKER)) or _are_workspace_entries(entry.name or "" for entry in tree)


def _are_workspace_entries(names: Iterable[str]) -> bool:
    return all(name.lower().startswith(_WORKSPACE_ENTRIES) for name in names)


def _take_over(edits: Changeset) -> tuple[str, str]:
    paths = list(filter(is_committed, scan(edits.workspace.root)))
    for path in paths:
        with suppress(OSError):  # The inbox reports a page that cannot be read.
            data = edits.read(path)
            for at, content in (accepted(path, data) if data and is_memory(path) else {path: data}).items():
                edits.write(at, content)
    for path in GENERATED:
        edits.track(path, None)
    for path in ROOT_FILES:
        theirs, ours = edits.read(path) or b"", templates.read(path.lstrip(".")).encode()
        if ours not in theirs:
            edits.write(path, theirs + b"\n" + ours if theirs else ours)
    count = sum(map(is_memory, paths))
    return ("adopt", f"Link workspace with {count} memories") if count else ("init", "new workspace")


def accepted(path: str, data: bytes) -> dict[str, bytes]:
    """A page of Link's with its id and, if reviewed, its digest and its rules' file. The same on every machine."""
    memory = read_memory(path, data, trust_link=True)
    if memory.status == "unreadable" or not (page := Page.parse(data)).opening:
        return {path: data}
    fields = {} if own_id(data) else {"id": memory.id}
    if memory.approved:
        fields[DIGEST_KEY] = memory.digest
    rules = approved_rules.record(memory)
    return {path: page.with_fields(fields).to_bytes()} | ({rules_path(memory.id): rules} if rules else {})
