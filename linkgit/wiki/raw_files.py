"""The person's files in raw/, and which files elsewhere may be read as sources."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from linkgit.store import layout
from linkgit.store.workspace import Workspace

SEEDS = "raw/project-seeds/"
VAULT_MARK = ".imported-from"  # In the copy of a vault: where it was.
_OURS = (
    layout.CAPTURES,
    layout.HANDOFFS,
    layout.LOCAL_INBOX,
    layout.UNSAVED_EDITS,
    layout.WITHHELD,
    layout.CONVERSATIONS,
)
_CREDENTIALS = re.compile(
    r"(?i)(?:^|/)(?:\.(?:git|ssh|aws|azure|gnupg|kube|docker|config|link-\w+)/|\.env|\.(?:npm|pypi|net)rc|\.pgpass|id_[a-z0-9]+$"
    r"|(?:[^/]*[._ -])?(?:credentials?|secrets?|passwords?|tokens?|api[_-]?keys?)(?:\.\w+)?(?:/|$))"
    r"|\.(?:env|pem|key|p12|pfx|jks|kdbx|tfstate|tfvars)$"
)


def looks_like_credentials(path: str) -> bool:
    return bool(_CREDENTIALS.search(path))


def files_under(folder: Path) -> Iterator[Path]:
    """In order. Hidden ones are passed over, and a folder that is a link or unreadable is listed as a file."""
    for parent, folders, names in os.walk(folder):
        closed = [it for it in folders if Path(parent, it).is_symlink() or not os.access(Path(parent, it), os.R_OK)]
        folders[:] = sorted(name for name in folders if name[0] != ".")
        yield from (Path(parent, name) for name in sorted(names + closed) if name[0] != ".")


def sources_in(workspace: Workspace, folder: Path) -> list[str]:
    """Without linkgit's own files, and the copies of vaults."""
    vaults = [
        it.parent.relative_to(workspace.root).as_posix() + "/" for it in workspace.root.glob(f"raw/*/*/{VAULT_MARK}")
    ]
    paths = (file.relative_to(workspace.root).as_posix() for file in files_under(folder))
    return [path for path in paths if not path.startswith((*_OURS, *vaults))]
