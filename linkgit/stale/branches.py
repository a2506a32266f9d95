"""Looking for anchored code beyond this branch."""

from contextlib import suppress
from pathlib import Path

from linkgit.memory.anchors import Anchor
from linkgit.stale.code import Code
from linkgit.stale.definitions import definitions_in

_MOST_TIPS = 500


def is_on_a_branch(code: Code, anchor: Anchor) -> bool:
    """Or in a stash or another worktree. True also if there are too many to search, or some cannot be read."""
    tips = code.git.run("for-each-ref", "--format=%(objectname)", "refs/heads", "refs/remotes").split()
    for stash in code.git.attempt("rev-list", "--walk-reflogs", "refs/stash", "--")[0].split():
        tips += [stash, f"{stash}^3"]  # The third parent holds the untracked files.
    asked = "".join(f"{tip}:{anchor.path}\n" for tip in dict.fromkeys(tips))
    listing, failure = code.git.attempt("cat-file", "--batch-check=%(objectname)", given=asked)
    if failure or len(tips) > _MOST_TIPS:
        return True
    versions = [code.git.blob(blob) for blob in set(listing.splitlines()) if " " not in blob]
    for line in code.git.run("worktree", "list", "--porcelain").splitlines():
        if line.startswith("worktree ") and (file := Path(line.removeprefix("worktree "), anchor.path)).exists():
            with suppress(OSError):
                versions.append(file.read_bytes() if anchor.symbol and file.is_file() else b"")
    return any(
        data is None or not anchor.symbol or definitions_in(anchor.path, data, anchor.symbol) for data in versions
    )
