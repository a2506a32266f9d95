"""Finding a page by name, and the pages around it."""

from collections.abc import Sequence

from linkgit.errors import LinkError, NotFound
from linkgit.store.graph import Graph
from linkgit.wiki.passages import ask


def page_named(graph: Graph, name: str) -> int:
    name = " ".join(name[:1000].split()).encode(errors="replace").decode().removeprefix("[[").removesuffix("]]")
    rows = graph.rows("path = :path", path=name) or graph.named(name)
    if len(rows) > 1:
        paths = [graph.note(row).path for row in rows]
        raise LinkError(
            f'"{name}" fits more than one page.', f"Pass --agent, or one of: {', '.join(paths)}", found=False
        )
    if not rows:
        near = (row for match in graph.search(ask(graph, name).terms, 5) for row, _ in graph.section(match.row))
        titles = list(dict.fromkeys(graph.note(row).title for row in near))
        hint = f"Did you mean: {', '.join(titles)}" if titles else "See the pages with: lnk graph"
        raise NotFound(f'No page is called "{name}".', hint, found=False, suggestions=titles)
    return rows[0]


def around(graph: Graph, seeds: Sequence[int], *, depth: int, limit: int) -> list[int]:
    """The seeds, then the pages a link away, and so on; the more strongly linked first."""
    found = dict.fromkeys(seeds[:limit])
    frontier = list(found)
    for _ in range(depth):
        if not frontier or len(found) >= limit:
            break
        ends = (end for edge in graph.edges_at(frontier) for end in edge[:2] if end not in found)
        frontier = list(dict.fromkeys(ends))[: limit - len(found)]
        found |= dict.fromkeys(frontier)
    return list(found)
