"""Folders that linkgit makes to show itself, and may make again."""

from linkgit.errors import LinkError
from linkgit.store.files import remove
from linkgit.store.scan import scan
from linkgit.store.workspace import Workspace


def clear(workspace: Workspace, kind: str, force: bool) -> None:
    """Only an earlier one of this kind is ever deleted, and without `force` only one that nobody has changed."""
    if not workspace.root.exists() or (workspace.root.is_dir() and not any(workspace.root.iterdir())):
        return
    stamp = workspace.state / kind
    if not stamp.exists():
        raise LinkError(f"{workspace.root} is not an earlier {kind}, so it was left alone.", "Name a new folder.")
    if not force and stamp.read_text(encoding="ascii") != _fingerprint(workspace):
        raise LinkError(f"{workspace.root} has changed since the last {kind}.", "Replace it with --force.")
    remove(workspace.root)


def seal(workspace: Workspace, kind: str) -> None:
    (workspace.state / kind).write_text(_fingerprint(workspace), encoding="ascii")


def _fingerprint(workspace: Workspace) -> str:
    others = [path for path in workspace.root.iterdir() if not path.name.startswith(".link-")]
    return f"{sum(scan(workspace.root).values())} {len(others)} {len(list(workspace.root.glob('raw/**/*')))}"
