"""The read API, under /api/."""

import math
from collections.abc import Callable
from itertools import groupby

from linkgit.ops import Result, browse, desk, graph, search, status, validate, viewing
from linkgit.ops.recall import recall
from linkgit.web.asking import Asked

_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def _listing(asked: Asked) -> Result:
    return {"agent": asked.text("agent"), "limit": asked.number("limit", 200), "offset": asked.number("offset", 0)}


def _finding(asked: Asked, limit: int) -> Result:
    return {
        "limit": asked.number("limit", limit, 200),
        "agent": asked.text("agent"),
        "mode": asked.text("mode", "hybrid"),
    }


def _graph(asked: Asked) -> Result:
    limit = asked.number("limit", 80 if asked.text("focus") else 200)
    return graph.summary(
        asked.workspace,
        asked.text("focus"),
        agent=asked.text("agent"),
        project=asked.text("project"),
        page_type=asked.text("type"),
        limit=limit,
        depth=asked.number("depth", 2, 10),
        max_edges=asked.number("max_edges", 4 * limit),
    )


def _layout(asked: Asked) -> Result:
    """Each group is a spiral of its own, and the groups lie on a larger one."""
    found = _graph(asked)
    by_group = groupby(sorted(found["nodes"], key=lambda it: it["group"]), lambda it: it["group"])
    placed = 0
    for number, members in enumerate(sorted((list(group) for _, group in by_group), key=len, reverse=True)):
        away = 60 * math.sqrt(placed + len(members) / 2) * bool(number)
        for place, node in enumerate(members):
            for axis, turn in (("x", math.cos), ("y", math.sin)):
                node[axis] = round(
                    away * turn(number * _GOLDEN_ANGLE) + 30 * math.sqrt(place) * turn(place * _GOLDEN_ANGLE)
                )
        placed += len(members)
    return found


def memories(asked: Asked, limit: int = 100) -> Result:
    return browse.list_memories(
        asked.workspace,
        limit=asked.number("limit", limit, 1000),
        offset=asked.number("offset", 0),
        project=asked.text("project"),
        memory_type=asked.text("type"),
        tag=asked.text("tag"),
        state=asked.text("state", "active"),
        as_of=asked.text("as_of"),
        everything=True,
    )


ROUTES: dict[str, Callable[[Asked], Result]] = {
    "agents": lambda it: graph.agents(it.workspace),
    "graph": _graph,
    "graph-layout": _layout,
    "search": lambda it: search.search(it.workspace, it.text("q"), **_finding(it, 10)),
    "context": lambda it: search.context(
        it.workspace, it.text("q"), tokens=it.number("tokens", 2000), **_finding(it, 12)
    ),
    "links": lambda it: graph.links(it.workspace, it.text("title"), **_listing(it)),
    "backlinks": lambda it: graph.backlinks(it.workspace, it.text("title"), **_listing(it)),
    "stats": lambda it: graph.stats(it.workspace, agent=it.text("agent")),
    "broken-links": lambda it: graph.broken_links(it.workspace, **_listing(it)),
    "orphans": lambda it: graph.orphans(it.workspace, **_listing(it)),
    "validate": lambda it: validate.validate(it.workspace, agent=it.text("agent"), limit=it.number("limit", 200)),
    "pages": lambda it: graph.pages(it.workspace, page_type=it.text("type"), **_listing(it)),
    "page": lambda it: viewing.page_view(it.workspace, it.text("path")),
    "memories": memories,
    "recall": lambda it: recall(it.workspace, it.text("q"), limit=it.number("limit", 10, 200), as_of=it.text("as_of")),
    "inbox": lambda it: desk.cards(it.workspace, limit=it.number("limit", 15, 200)),
    "status": lambda it: status.status(it.workspace),
}
