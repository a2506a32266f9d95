"""A page with all that surrounds it, for the viewer."""

from pathlib import Path

from linkgit.errors import LinkError, NotFound
from linkgit.memory.injection import injection_labels
from linkgit.memory.note_reading import body_of
from linkgit.ops import Result, Workspace, records
from linkgit.ops.explain import lineage
from linkgit.ops.graph import node
from linkgit.ops.lookup import find
from linkgit.ops.statement import review_token
from linkgit.ops.verdicts import Judge
from linkgit.store.files import read_file
from linkgit.store.graph import ATTACHMENT, Graph
from linkgit.store.index import Index, reading
from linkgit.store.patterns import scanner
from linkgit.wiki.neighbourhood import page_named
from linkgit.wiki.passages import ask, find_passages

_MOST_CHARS = 200_000
_MOST_BACKLINKS = 50


def page_view(workspace: Workspace, path: str) -> Result:
    """Only a page that the index knows, by its exact path. Secrets are blanked out."""
    with reading(workspace) as index:
        graph = index.graph()
        row, memories = graph.row_of(path), Judge(workspace)(index.having("path", path))
        if memories:
            [memory] = memories
            served = records.served(memory) | {"issues": records.issues(memory), "lineage": lineage(index, memory)}
            served["token"] = review_token(memory)
            view = {"path": path, "title": memory.title, "type": "memory", "text": memory.text, "memory": served}
        elif row is None or not graph.rows("row = :row AND kind = 'note'", row=row):
            raise NotFound(f"There is no page at {path}.", "It may have been renamed or deleted.")
        else:
            view = _note(workspace, graph, row)
        inbound = graph.links_to(row) if row else []
        return view | {
            "targets": targets(graph, path),
            "backlinks": [node(graph.note(edge.source)) for edge in inbound[:_MOST_BACKLINKS]],
            "backlink_count": len(inbound),
        }


def targets(graph: Graph, path: str) -> dict[str, str]:
    """Where each link on a page leads, by its target as written. That of a Markdown link is in brackets."""
    found = graph.links_on(path)
    return {f"({written})" if form == "markdown" else written: leads_to for form, written, leads_to in found}


def attachment(workspace: Workspace, path: str) -> Path:
    with reading(workspace) as index:
        is_known = index.graph(page_type=ATTACHMENT).rows("path = :path", path=path)
    if not is_known or (file := workspace.root / path).resolve() != file:
        raise NotFound(f"There is no attachment at {path}.")
    return file


def locate(workspace: Workspace, phrase: str) -> Result:
    """The page or memory that a name means, else the one that a phrase finds."""
    with reading(workspace) as index:
        for way in (_memory_called, _page_called, _best_match):
            try:
                return way(index, phrase)
            except NotFound:
                continue
    raise NotFound(
        f'Nothing is called "{phrase}", or matches it well.', f"Try: {workspace.command('search', phrase)}", found=False
    )


def _note(workspace: Workspace, graph: Graph, row: int) -> Result:
    note = graph.note(row)
    body = body_of(read_file(workspace.root / note.path))
    text, redact = body[:_MOST_CHARS], scanner(workspace).redact
    details = {"aliases": note.aliases, "cites": note.cites, "faults": [message for _, message in note.faults]}
    shown = {"title": redact(note.title), "text": redact(text), "is_cut": len(body) > len(text)}
    return node(note) | details | shown | {"injection_warnings": injection_labels(text)}


def _memory_called(index: Index, phrase: str) -> Result:
    return records.heading(find(index, phrase, exact=True))


def _page_called(index: Index, phrase: str) -> Result:
    graph = index.graph()
    if (note := graph.note(page_named(graph, phrase))).type == ATTACHMENT:
        raise LinkError(f"{note.path} is an attachment, not a page.")
    return node(note)


def _best_match(index: Index, phrase: str) -> Result:
    from linkgit.ops.recall import recall_from

    graph = index.graph()
    found = [
        (it["score"] / 100, it) for it in recall_from(index, phrase, limit=1)["memories"] if it["confidence"] != "weak"
    ]
    passages = find_passages(graph, index.workspace, ask(graph, phrase), None, limit=1)
    found += [(it.evidence.coverage, node(it.note)) for it in passages if it.evidence.confidence != "weak"]
    best = max(found, key=lambda it: it[0])[1] if found else records.heading(find(index, phrase))
    return {key: best[key] for key in ("name", "path", "title")}
