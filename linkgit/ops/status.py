"""The state of a workspace."""

from linkgit import __version__
from linkgit.display import counted
from linkgit.memory import dates
from linkgit.memory.project import Project
from linkgit.ops import Result, Workspace
from linkgit.ops.binding import waiting_count
from linkgit.ops.validate import finding, validation
from linkgit.ops.verdicts import Judge
from linkgit.store import database
from linkgit.store.captures import count_waiting
from linkgit.store.index import Filter, Index, reading
from linkgit.store.layout import LINK_LOG, MARKDOWN, MARKER, is_in_graph, is_memory
from linkgit.store.workspace import FORMAT


def status(workspace: Workspace, *, validate: bool = False) -> Result:
    if not workspace.exists():
        return _status(workspace, missing=["wiki"], next_actions=[_next("create it", workspace.command("init"))])
    with reading(workspace) as index:
        return status_of(index) | ({"validation": validation(index, index.graph())} if validate else {})


def status_of(index: Index) -> Result:
    workspace = index.workspace
    pages = [path for path in index.blobs() if path.lower().endswith(MARKDOWN)]
    waiting = waiting_count(index, Project(), Judge(workspace).stale(index, only_known=True))
    unreadable = index.memories(Filter(status="unreadable"), limit=20)
    counts = {"memory": waiting, "proposal": count_waiting(workspace, Project())}
    to_review = " and ".join(counted(count, thing) for thing, count in counts.items() if count)
    next_actions = [_next(f"review {to_review}", workspace.command("review"))] if to_review else []
    if not workspace.is_adopted():
        next_actions.append(_next("adopt this Link workspace", workspace.command("migrate")))
    return _status(
        workspace,
        ready=True,
        page_count=len(pages),
        content_page_count=len(pages) - (LINK_LOG in pages),
        note_count=sum(is_in_graph(path) and not is_memory(path) for path in pages),
        memory_count=index.count(),
        active_memory_count=index.count(Filter(served_on=dates.today())),
        needs_review_count=waiting,
        warnings=[finding(memory.path, *memory.faults[0]) for memory in unreadable],
        next_actions=next_actions,
    )


def schema(workspace: Workspace) -> Result:
    is_adopted = "linkgit" in workspace.marker()
    return {
        "path": str(workspace.root / MARKER),
        "schema": "link-wiki",
        "current_version": FORMAT,
        "version": workspace.marker().get("version"),
        "status": "current" if is_adopted else "link" if workspace.exists() else "missing",
        "needs_migration": not is_adopted,
        "error": "",
    }


def reindex(workspace: Workspace) -> Result:
    """Build the search index again from the pages."""
    database.discard(workspace)
    with reading(workspace) as index:
        return {"rebuilt": True, "memory_count": index.count(), "page_count": sum(index.graph().tally("type").values())}


def _status(workspace: Workspace, **known: object) -> Result:
    index_file = workspace.cache / database.FILE_NAME
    return {
        "ready": False,
        "version": __version__,
        "wiki": str(workspace.root / "wiki"),
        "missing": [],
        **dict.fromkeys(("page_count", "content_page_count", "note_count", "memory_count"), 0),
        **dict.fromkeys(("active_memory_count", "needs_review_count"), 0),
        "search_backend": "sqlite-fts",
        "fts_index": {"available": True, "persistent": index_file.exists(), "path": str(index_file)},
        "persistent_cache": {"enabled": index_file.exists()},
        "schema": schema(workspace),
        "validation": {"checked": False},
        "warnings": [],
        **known,
    }


def _next(label: str, command: str) -> Result:
    return {"label": label, "command": command}
