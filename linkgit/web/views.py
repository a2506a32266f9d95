"""The viewer's pages. Each function gives the data for the template of its name."""

from collections.abc import Callable

from linkgit.memory.model import TYPES
from linkgit.ops import Result, browse, desk, viewing
from linkgit.ops import graph as graphs
from linkgit.ops.doctor import health as check_health
from linkgit.ops.history import log
from linkgit.ops.ingest_status import ingest_status
from linkgit.ops.onboarding import connections, prompts
from linkgit.ops.recall import recall
from linkgit.ops.receipt import receipt
from linkgit.ops.reports import digest as make_digest
from linkgit.ops.search import search as search_pages
from linkgit.ops.timeline import timeline
from linkgit.web import api
from linkgit.web.address import url_of
from linkgit.web.asking import Asked
from linkgit.web.markdown import render

_PER_PAGE = 50


def home(asked: Asked) -> Result:
    return {
        "waiting": desk.cards(asked.workspace, limit=4, with_code=False)["cards"],
        "newest": browse.list_memories(asked.workspace, limit=6, state="active", everything=True)["memories"],
        "changes": log(asked.workspace, limit=8, with_paths=False)["entries"],
        "note_count": sum(it["page_count"] for it in graphs.agents(asked.workspace)["agents"]),
    }


def search(asked: Asked) -> Result:
    query = asked.text("q")
    return {
        "query": query,
        "recalled": recall(asked.workspace, query, limit=8),
        "found": search_pages(asked.workspace, query),
    }


def inbox(asked: Asked) -> Result:
    return desk.cards(asked.workspace, limit=asked.number("limit", 15, 200))


def memories(asked: Asked) -> Result:
    return api.memories(asked, _PER_PAGE) | {"types": TYPES, "projects": browse.projects(asked.workspace)}


def notes(asked: Asked) -> Result:
    options: Result = {
        "agent": asked.text("agent"),
        "page_type": asked.text("type"),
        "offset": asked.number("offset", 0),
    }
    return graphs.pages(asked.workspace, limit=_PER_PAGE, **options) | graphs.facets(asked.workspace)


def page(asked: Asked) -> Result:
    view = viewing.page_view(asked.workspace, asked.path)
    past = timeline(asked.workspace, asked.path) if asked.text("view") == "history" else None
    return {"page": view, "body": render(view["text"], view["targets"], url_of), "past": past}


def graph(asked: Asked) -> Result:
    return graphs.facets(asked.workspace)


def health(asked: Asked) -> Result:
    return check_health(asked.workspace)


def onboard(asked: Asked) -> Result:
    return prompts(asked.workspace) | {"agents": connections()}


def sources(asked: Asked) -> Result:
    return ingest_status(asked.workspace, limit=_PER_PAGE)


def receipts(asked: Asked) -> Result:
    return receipt(asked.workspace, sessions=10)


def digest(asked: Asked) -> Result:
    return make_digest(asked.workspace, days=asked.number("days", 7, 3650), comparing=False)


ROUTES: dict[str, Callable[[Asked], Result]] = {"/": home, "/page/{path:path}": page} | {
    f"/{view.__name__}": view
    for view in (search, inbox, memories, notes, graph, health, onboard, sources, receipts, digest)
}
