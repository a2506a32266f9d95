"""Writes that were interrupted. linkgit finishes its own at the next command; Link's wait for a decision."""

import shutil
from pathlib import Path

from linkgit.errors import LinkError
from linkgit.ops import Actor, Result, Workspace
from linkgit.store.adopt import accepted
from linkgit.store.files import stays_inside
from linkgit.store.index import reading
from linkgit.store.layout import is_memory
from linkgit.store.link_operations import markers, snapshot
from linkgit.store.transaction import transaction


def operations(workspace: Workspace, *, limit: int = 20) -> Result:
    interrupted = {path.stem for path in workspace.state.glob("*.journal")}
    with reading(workspace):
        running = {path.stem for path in workspace.state.glob("*.journal")}
    left_by_link = markers(workspace)
    ours = [
        {"operation": name, "status": "running" if name in running else "recovered"} for name in interrupted | running
    ]
    return {
        "wiki": str(workspace.root / "wiki"),
        "operation_count": len(left_by_link) + len(running),
        "stale_count": len(left_by_link),
        "failed_count": sum(marker["status"] == "failed" for marker in left_by_link),
        "active_count": len(running),
        "limit": limit,
        "operations": (ours + left_by_link)[:limit],
        "next_actions": [
            {
                "label": "see what rolling it back would do",
                "command": workspace.command("operations", recover=it["marker"]),
            }
            for it in left_by_link[:limit]
        ],
    }


def recover(workspace: Workspace, marker: str, actor: Actor, *, confirm: bool = False) -> Result:
    """Put back the files as they were before a write that Link left unfinished. Without `confirm`, preview."""
    workspace.require()
    found = next((it for it in markers(workspace) if it["marker"] == Path(marker).name), None)
    if found is None:
        raise LinkError(
            f'There is no interrupted write "{marker}".', f"List them with: {workspace.command('operations')}"
        )
    file = Path(found["path"])
    copies = {path: copy for path, copy in snapshot(file).items() if stays_inside(workspace.root, path)}
    restore, remove = ([path for path, copy in copies.items() if bool(copy) == existed] for existed in (True, False))
    result = {**found, "recovered": confirm, "requires_confirm": not confirm}
    result["snapshot"] = {"available": bool(copies), "restore": restore, "remove": remove}
    if not confirm:
        return result | {"next": workspace.command("operations", recover=found["marker"], confirm=True)}
    with transaction(workspace, actor) as tx:
        for path, copy in copies.items():
            data = copy.read_bytes() if copy else None
            for at, content in (accepted(path, data) if data and is_memory(path) else {path: data}).items():
                tx.write(at, content)
        tx.commit("recover", f"Link's interrupted {found['operation']}", [])
        shutil.rmtree(file.with_suffix(""), ignore_errors=True)
        file.unlink()
    return result
