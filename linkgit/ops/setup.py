"""Starting a workspace, or adopting one that Link wrote."""

from linkgit.ops import Actor, Result, Workspace
from linkgit.ops.status import schema
from linkgit.store.transaction import transaction


def init(workspace: Workspace, actor: Actor) -> Result:
    """Create the workspace if it is not there, and adopt it if it is Link's. Running it again changes nothing."""
    previous = schema(workspace)
    with transaction(workspace, actor, create=True) as tx:
        count = tx.index.count()
    changes = {"missing": ["created the workspace"], "link": [f"adopted {count} memories"]}.get(previous["status"], [])
    return {
        "ok": True,
        "target": str(workspace.root),
        "migrated": bool(changes),
        "previous": previous,
        "schema": schema(workspace),
        "changes": changes,
        "memory_count": count,
        "next": workspace.command("status") if count else workspace.command("remember", "We deploy on Tuesdays"),
    }


def watched(workspace: Workspace) -> Workspace:
    """The same workspace, for a long-running process: reads skip the scan while no file has changed."""
    from linkgit.store.watch import Watcher

    return workspace._replace(watched_stamps=Watcher(workspace).stamps)


def migrate(workspace: Workspace, actor: Actor) -> Result:
    """Like `init`, for a workspace that must be there already."""
    workspace.require()
    return init(workspace, actor)
