"""Keeping the index current while files change."""

from collections.abc import Iterator

import watchfiles

from linkgit.ops import Workspace
from linkgit.store.index import reading


def changes(workspace: Workspace) -> Iterator[list[str]]:
    """Nothing once it is watching; then, for ever, the paths that have changed and been indexed."""
    workspace.require()
    known = None
    for events in watchfiles.watch(workspace.root / "wiki", watch_filter=None, rust_timeout=100, yield_on_timeout=True):
        if events or known is None:
            with reading(workspace) as index:
                blobs = index.blobs()
            changed = sorted({path for path, _ in blobs.items() ^ (known or blobs).items()})
            if changed or known is None:
                yield changed
            known = blobs
