"""Taking what the screen found out of the commits that have not been pushed."""

from collections.abc import Sequence

from pygit2 import Commit

from linkgit.store import git, packing
from linkgit.store.files import read_file, replace_file
from linkgit.store.layout import WITHHELD, is_committed
from linkgit.store.patterns import scanner
from linkgit.store.recovery import holding_git_locks
from linkgit.store.rewrite import Rewrite, roots
from linkgit.store.traces import File
from linkgit.store.transaction import Transaction
from linkgit.sync.screen import Finding, redacted


def withhold(tx: Transaction, outgoing: Sequence[Commit], findings: Sequence[Finding], remote: Commit | None) -> None:
    """Secrets in text are blanked out. Any other file leaves git and stays on this machine."""
    repo, workspace, screen = tx.repo, tx.workspace, scanner(tx.workspace)
    whole = {finding.path for finding in findings if finding.path and not finding.line}
    edits: dict[File, str | None] = {}
    for path, blob in {(finding.path, finding.blob) for finding in findings if finding.path}:
        clean = None if path in whole else redacted(git.read_blob(repo, blob), screen)
        pushed = git.blob_at(remote.tree if remote else None, path)
        edits[File(path, blob)] = pushed if clean is None else str(repo.create_blob(clean))
        if is_committed(path) and git.blob_at(git.head_tree(repo), path) == blob:
            _change_file(tx, path, clean)

    rewrite = Rewrite(repo, edits, screen.redact)
    for commit in outgoing:
        rewrite.add(commit)
    with holding_git_locks(workspace):
        rewrite.move_refs(workspace.state)
        packing.keep_only(workspace, repo, roots(repo))
    tx.index.refresh(file.path for file in edits)


def _change_file(tx: Transaction, path: str, clean: bytes | None) -> None:
    file = tx.workspace.root / path
    if clean is not None:
        current = redacted(read_file(file) or b"", scanner(tx.workspace))  # It may have been edited a moment ago.
        replace_file(file, current or clean, scratch=tx.workspace.state)
    else:
        aside = tx.workspace.root / WITHHELD / f"{git.blob_at(git.head_tree(tx.repo), path)!s:.8}-{file.name}"
        aside.parent.mkdir(parents=True, exist_ok=True)
        file.replace(aside)
