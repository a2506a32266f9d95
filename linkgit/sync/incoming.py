"""Taking in what was fetched: one merge commit, or a fast-forward."""

from pygit2 import Commit, Repository, Tree

from linkgit.errors import LinkError
from linkgit.store import git
from linkgit.store.adopt import accepted, is_workspace_tree
from linkgit.store.files import blob_id
from linkgit.store.layout import MARKER, is_committed, is_memory, is_safe
from linkgit.store.message import Message
from linkgit.store.spelling import Files, allowed_here, as_other, folded
from linkgit.store.transaction import Transaction
from linkgit.store.workspace import read_marker
from linkgit.sync.combine import Combined, combine


class EditedMeanwhile(Exception):
    """A file that the merge would replace was edited by hand a moment ago. Starting again commits that edit first."""


def check_joinable(repo: Repository, theirs: Commit) -> None:
    if not is_workspace_tree(theirs.tree):
        raise LinkError(
            "The remote holds other files than memories, so nothing was synced.",
            "Give your memories a private repository of their own.",
            synced=False,
        )
    if marker := git.blob_at(theirs.tree, MARKER):
        read_marker(git.read_blob(repo, marker))
    elif "wiki" in theirs.tree:
        raise LinkError(
            "The remote is a team's repository, and a sync would show the team your private memories.",
            "Join it with `lnk team-sync --init --remote URL`, and take it out of the workspace with "
            "`git remote remove origin`.",
            synced=False,
        )


def merge_in(tx: Transaction, theirs: Commit) -> Combined | None:
    """None if we have all of it already."""
    repo = tx.repo
    ours = repo.head.peel(Commit)
    base = repo.merge_base(ours.id, theirs.id)
    if base == theirs.id:
        return None
    if base is None:
        theirs = _adopted(tx, theirs)
    if base == ours.id:
        changes = git.changes(ours.tree, theirs.tree)
        edits = {path: git.read_blob(repo, after) if after else None for path, _, after in changes}
        combined = Combined(edits, set(), set(), [], [])
    else:
        combined = combine(repo, repo[base].peel(Tree) if base else None, ours.tree, theirs.tree)
    _fit_to_this_disk(tx, ours.tree, combined.edits)
    for path, data in combined.edits.items():
        _stage(tx, ours.tree, path, data)
    count = sum(map(is_memory, combined.edits))
    tx.commit("sync", f"merge changes to {count} {'memory' if count == 1 else 'memories'}", [], merging=theirs.id)
    return combined


def _fit_to_this_disk(tx: Transaction, ours: Tree, edits: dict[str, bytes | None]) -> None:
    """Rename each new file that could not be written here. The other machines get that as any other rename."""
    files = Files(tx.workspace.root)
    if not files.ignores_case:
        return
    present = git.blobs_in(ours)
    taken = {folded(path) for path in present if path not in edits or edits[path] is not None}
    for path, data in sorted(edits.items()):
        if data is not None and path not in present:
            place = allowed_here(path)
            place = as_other(place, data) if folded(place) in taken else place
            taken.add(folded(place))
            edits[place] = edits.pop(path)


def _stage(tx: Transaction, ours: Tree, path: str, data: bytes | None) -> None:
    if not is_safe(path):
        raise LinkError(
            f"The remote holds a file that must not be written: {path!a}.", "Remove it there.", synced=False
        )
    is_untouched = blob_id(tx.read(path)) == git.blob_at(ours, path)
    if is_committed(path):
        if not is_untouched:
            raise EditedMeanwhile
        tx.write(path, data)
        return
    # Not ours to manage, such as a source that an older setup tracked. Untracking it there never deletes it here.
    tx.track(path, data)
    if data is not None and is_untouched:
        tx.write(path, data)


def _adopted(tx: Transaction, theirs: Commit) -> Commit:
    """The person's own remote, as Link left it, has its reviews accepted just as a local Link workspace does."""
    repo = tx.repo
    marker = git.blob_at(theirs.tree, MARKER)
    if not marker or "linkgit" in read_marker(git.read_blob(repo, marker)):
        return theirs
    pages = {path: blob for path, blob in git.blobs_in(theirs.tree).items() if is_memory(path)}
    files = {at: data for path, blob in pages.items() for at, data in accepted(path, git.read_blob(repo, blob)).items()}
    edits: dict[str, str | None] = {path: str(repo.create_blob(data)) for path, data in files.items()}
    tree = git.edit_tree(repo, theirs.tree, edits | {MARKER: None})
    message = Message("adopt", f"Link workspace with {len(pages)} memories", tx.actor.describe()).render()
    person = git.signature(repo)
    return repo[repo.create_commit(None, person, person, message, tree, [theirs.id])].peel(Commit)
