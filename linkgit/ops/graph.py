"""The link graph. With an `agent`, each operation sees that namespace and the shared one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from linkgit.errors import NotFound
from linkgit.memory.linking import PRIORITIES
from linkgit.memory.names import name_of, slug
from linkgit.memory.note import Note
from linkgit.ops import Result, Workspace
from linkgit.ops.paging import paged, part_of
from linkgit.store.graph import ATTACHMENT, BROKEN, MEMORY, Edge, Graph
from linkgit.store.index import reading
from linkgit.wiki.neighbourhood import around, page_named
from linkgit.wiki.passages import ask, find_passages

_PRIORITY_OF = {weight: priority for priority, weight in PRIORITIES.items()}
_SEEDS = 5


@contextmanager
def opened(workspace: Workspace, agent: str = "", project: str = "", page_type: str = "") -> Iterator[Graph]:
    with reading(workspace) as index:
        yield index.graph(slug(agent), slug(project), page_type.lower())


def links(workspace: Workspace, name: str = "", *, agent: str = "", limit: int = -1, offset: int = 0) -> Result:
    """Every link, or those on one page."""
    with opened(workspace, agent) as graph:
        return _links(graph, f"links.source = {page_named(graph, name):d}" if name else "true", limit, offset)


def broken_links(workspace: Workspace, *, agent: str = "", limit: int = -1, offset: int = 0) -> Result:
    with opened(workspace, agent) as graph:
        return _links(graph, BROKEN, limit, offset)


def backlinks(workspace: Workspace, name: str, *, agent: str = "", limit: int = -1, offset: int = 0) -> Result:
    """The pages that link to one, the strongest link first."""
    with opened(workspace, agent) as graph:
        row = page_named(graph, name)
        found = graph.links_to(row)
        shown = [node(graph.note(edge.source)) | _strength(edge) for edge in part_of(found, limit, offset)]
        return node(graph.note(row)) | paged("backlinks", shown, len(found), offset)


def orphans(workspace: Workspace, *, agent: str = "", limit: int = -1, offset: int = 0) -> Result:
    """Notes with no link to or from another page."""
    with opened(workspace, agent) as graph:
        return _nodes(graph, "orphans", graph.orphans(), limit, offset)


def pages(
    workspace: Workspace,
    *,
    agent: str = "",
    folder: str = "",
    page_type: str = "",
    maturity: str = "",
    limit: int = -1,
    offset: int = 0,
) -> Result:
    """Notes, by path. Memories are listed only if they are the folder or the type that is asked for."""
    kind = MEMORY if MEMORY in (page_type.lower(), folder.replace("memories", MEMORY)) else "note"
    condition = "kind = :kind AND instr(path, :folder) = 1 AND :maturity IN (maturity, '')"
    with opened(workspace, agent, page_type=page_type) as graph:
        rows = graph.rows(condition, kind=kind, folder=f"wiki/{folder}/".replace("//", "/"), maturity=maturity)
        return _nodes(graph, "pages", rows, limit, offset)


def agents(workspace: Workspace) -> Result:
    with opened(workspace) as graph:
        return {"agents": [{"id": name, "page_count": count} for name, count in sorted(graph.tally("agent").items())]}


def facets(workspace: Workspace) -> Result:
    """What the pages can be narrowed by."""
    with opened(workspace) as graph:
        found = graph.kinds()
    return {key: sorted({it[at] for it in found} - {""}) for at, key in enumerate(("agents", "projects", "types"))}


def stats(workspace: Workspace, *, agent: str = "") -> Result:
    with opened(workspace, agent) as graph:
        types, tags = graph.tally("type"), graph.tags()
        return {
            "page_count": sum(types.values()),
            "memory_count": sum(graph.tally("type", MEMORY).values()),
            "attachment_count": sum(graph.tally("type", ATTACHMENT).values()),
            "link_count": graph.count_links(),
            "broken_link_count": graph.count_links(BROKEN),
            "orphan_count": len(graph.orphans()),
            "tag_count": len(tags),
            "by_type": types,
            "by_agent": graph.tally("agent"),
            "top_tags": dict(list(tags.items())[:20]),
        }


def summary(
    workspace: Workspace,
    topic: str = "",
    *,
    agent: str = "",
    project: str = "",
    page_type: str = "",
    limit: int = 40,
    depth: int = 1,
    max_edges: int = 120,
) -> Result:
    """The pages around a topic, or else the most linked ones, with the edges between them. A limit of -1 is none."""
    with opened(workspace, agent, project, page_type) as graph:
        total = graph.count_nodes()
        limit = total if limit < 0 else limit
        rows = around(graph, _seeds(graph, workspace, topic), depth=depth, limit=limit) if topic else graph.hubs(limit)
        notes, edges = {row: graph.note(row) for row in rows}, graph.edges_at(rows, both_ends=True)
        link_count = graph.count_links("links.target IS NOT NULL")
    degrees: dict[int, int] = defaultdict(int)
    for edge in edges:
        degrees[edge.source] += 1
        degrees[edge.target] += 1
    shown = edges if max_edges < 0 else edges[:max_edges]
    return {
        "topic": topic,
        "node_count": total,
        "link_count": link_count,
        "truncated": len(shown) < len(edges) or (len(rows) == limit < total),
        "nodes": [node(note) | {"degree": degrees[row]} for row, note in notes.items()],
        "edges": [{"source": notes[it.source].path, "target": notes[it.target].path, **_strength(it)} for it in shown],
    }


def node(note: Note) -> Result:
    folders = note.path.split("/")[1:-1]
    group = "/".join(folders[: {"agents": 2, "obsidian": 3, "brainlink": 3}.get("".join(folders[:1]), 1)][-1:])
    known = {"path": note.path, "name": name_of(note.path), "title": note.title, "type": note.type}
    return known | {"agent": note.agent, "project": note.project, "group": group or "wiki", "tags": note.tags}


def _seeds(graph: Graph, workspace: Workspace, topic: str) -> list[int]:
    try:
        return [page_named(graph, topic)]
    except NotFound:
        return list(
            dict.fromkeys(it.row for it in find_passages(graph, workspace, ask(graph, topic), None, limit=_SEEDS))
        )


def _links(graph: Graph, condition: str, limit: int, offset: int) -> Result:
    return paged("links", graph.links(condition, limit=limit, offset=offset), graph.count_links(condition), offset)


def _nodes(graph: Graph, key: str, rows: Sequence[int], limit: int, offset: int) -> Result:
    shown = [node(graph.note(row)) for row in part_of(rows, limit, offset)]
    return paged(key, shown, len(rows), offset)


def _strength(edge: Edge) -> Result:
    return {"weight": edge.weight, "priority": _PRIORITY_OF[edge.highest]}
