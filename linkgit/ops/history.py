"""The log of changes, read from the commits."""

from collections.abc import Iterator
from itertools import islice

from linkgit.memory.model import Memory
from linkgit.memory.names import name_of
from linkgit.ops import Result, Workspace
from linkgit.ops.lookup import find
from linkgit.store import git
from linkgit.store.history import Event, events, versions
from linkgit.store.index import reading
from linkgit.store.layout import is_in_graph, is_memory
from linkgit.store.link_log import LinkEntry, read_link_log
from linkgit.store.message import summarise

_MOST_PATHS = 20
# `memory-log` calls operations by their commands' names, as Link's log does.
_LINK_NAMES = {name: f"{name}-memory" for name in ("review", "update", "archive", "restore", "forget")} | {
    "set-visibility": "set-memory-visibility"
}


def log(workspace: Workspace, identifier: str = "", *, limit: int = 50, with_paths: bool = True) -> Result:
    """The changes to one memory, or to all, newest first. Link's log continues where the commits begin."""
    with reading(workspace) as index:
        memory = find(index, identifier) if identifier else None
    entries = list(islice(_entries(workspace, memory, with_paths=with_paths), limit))
    return {"name": memory.name if memory else "", "count": len(entries), "entries": entries}


def memory_log(workspace: Workspace, *, limit: int = 50, include_captures: bool = True) -> Result:
    """The latest changes, oldest first, in the form that Link gave them."""
    workspace.require()
    found = (entry for entry in _entries(workspace, None, with_notes=False) if entry["operation"] != "init")
    wanted = (entry for entry in found if include_captures or entry["category"] != "capture")
    entries = [it | {"operation": _LINK_NAMES.get(it["operation"], it["operation"])} for it in islice(wanted, limit)]
    return {
        "schema": "link-memory-log-v1",
        "wiki": str(workspace.root / "wiki"),
        "count": len(entries),
        "limit": limit,
        "include_captures": include_captures,
        "entries": entries[::-1],
    }


def _entries(
    workspace: Workspace, memory: Memory | None, *, with_paths: bool = True, with_notes: bool = True
) -> Iterator[Result]:
    repo = git.open_repository(workspace)
    if memory:
        yield from (_commit_entry(version.event, [version.path]) for version in versions(repo, memory))
    else:
        for event in events(repo):
            pages = [change.path for change in event.changes() if is_in_graph(change.path)] if with_paths else []
            entry = _commit_entry(event, memories := list(filter(is_memory, pages)))
            if with_notes or pages == memories or event.message.operation == "adopt":
                yield entry
            elif memories:  # Its subject may name a note, which may be another agent's.
                yield entry | {"description": summarise(list(map(name_of, memories)))}
    yield from (_link_entry(it) for it in reversed(read_link_log(workspace)) if not memory or memory.path in it.paths)


def _commit_entry(event: Event, paths: list[str]) -> Result:
    message = event.message
    return {
        "commit": event.commit.short_id,
        "timestamp": event.timestamp,
        "operation": message.operation or "commit",
        "category": "memory",
        "description": message.subject,
        "actor": event.actor,
        "author": event.author,
        "memory_paths": paths[:_MOST_PATHS],
    }


def _link_entry(entry: LinkEntry) -> Result:
    is_capture = "capture" in entry.operation or entry.operation == "session-end"
    return {
        "commit": "",
        "timestamp": entry.timestamp,
        "operation": entry.operation,
        "category": "capture" if is_capture else "memory",
        "description": entry.description,
        "actor": "Link",
        "author": "",
        "memory_paths": entry.paths,
    }
