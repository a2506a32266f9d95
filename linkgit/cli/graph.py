"""Commands for the link graph and its index."""

from contextlib import suppress
from typing import Any

import click

from linkgit.cli import text
from linkgit.cli.base import command, limit_option
from linkgit.cli.notes import agent_option
from linkgit.display import plural
from linkgit.ops import Result, Workspace

_ALL = 10**9


def _rows(result: Result, rows: list[list[str]], otherwise: str) -> str:
    more = text.dim(f"{result['count']:,} of {result['total']:,}") if "next_offset" in result else None
    return text.lines(text.table(rows), more) or otherwise


def _marked(link: Result) -> str:
    return "" if link["priority"] == "normal" else str(link["priority"])


def _links(result: Result) -> str:
    rows = [
        [f"{it['source']}:{it['line']}", it["path"] or f"{it['target']} (no such page)", _marked(it)]
        for it in result["links"]
    ]
    return _rows(result, rows, "None.")


@command("links", _links)
@click.option("--from", "name", default="", metavar="PAGE", help="Only the links on this page.")
@agent_option
@limit_option(_ALL)
def links(workspace: Workspace, **options: Any) -> Result:
    """List the links between pages.

    Example: lnk links --from "Auth Decision"
    """
    from linkgit.ops.graph import links

    return links(workspace, **options)


@command("broken-links", _links)
@agent_option
@limit_option(_ALL)
def broken_links(workspace: Workspace, **options: Any) -> Result:
    """List the links that lead to no page.

    Example: lnk broken-links --agent coding-agent
    """
    from linkgit.ops.graph import broken_links

    return broken_links(workspace, **options)


def _backlinks(result: Result) -> str:
    return _rows(result, [[it["title"], it["path"], _marked(it)] for it in result["backlinks"]], "No page links to it.")


@command("backlinks", _backlinks)
@click.argument("name", metavar="PAGE")
@agent_option
@limit_option(_ALL)
def backlinks(workspace: Workspace, **options: Any) -> Result:
    """List the pages that link to one, strongest first.

    Example: lnk backlinks "Architecture"
    """
    from linkgit.ops.graph import backlinks

    return backlinks(workspace, **options)


@command("orphans", lambda result: _rows(result, [[it["title"], it["path"]] for it in result["orphans"]], "None."))
@agent_option
@limit_option(_ALL)
def orphans(workspace: Workspace, **options: Any) -> Result:
    """List the notes with no link to or from another page.

    Example: lnk orphans
    """
    from linkgit.ops.graph import orphans

    return orphans(workspace, **options)


def _graph(result: Result) -> str:
    titles = {it["path"]: it["title"] for it in result["nodes"]}
    leads_to: dict[str, list[str]] = {path: [] for path in titles}
    for edge in result["edges"]:
        leads_to[edge["source"]].append(f"{titles[edge['target']]} {_marked(edge) and f'({_marked(edge)})'}".strip())
    pages, edges = text.counted(result["node_count"], "page"), text.counted(len(result["edges"]), "edge")
    shown = f"{len(titles):,} of {pages}, {edges}."
    rows = (
        f"{text.bold(titles[path])}{text.inert(' → ' + text.some(ends)) if ends else ''}"
        for path, ends in leads_to.items()
    )
    return text.lines(*rows, text.dim(shown))


@command("graph", _graph)
@agent_option
def graph(workspace: Workspace, agent: str) -> Result:
    """Print the whole graph.

    Example: lnk graph --json
    """
    from linkgit.ops.graph import summary

    return summary(workspace, agent=agent, limit=-1, max_edges=-1)


@command("graph-summary", _graph)
@click.argument("topic", default="")
@limit_option(40)
@click.option("--depth", type=click.IntRange(0, 10), default=1, metavar="N", help="How many links away to go.")
@click.option("--max-edges", type=click.IntRange(0, _ALL), default=120, metavar="N", help="At most this many edges.")
@agent_option
def graph_summary(workspace: Workspace, **options: Any) -> Result:
    """Show the graph around a topic, or its most linked pages.

    Example: lnk graph-summary "authentication" --depth 2
    """
    from linkgit.ops.graph import summary

    return summary(workspace, **options)


def _stats(result: Result) -> str:
    counts = [
        [plural(key.removesuffix("_count").replace("_", " ")), f"{it:,}"]
        for key, it in result.items()
        if key.endswith("_count")
    ]
    tallies = [
        [key.replace("_", " "), ", ".join(f"{name} {n:,}" for name, n in it.items())]
        for key, it in result.items()
        if isinstance(it, dict) and it
    ]
    return text.table(counts + tallies)


@command("stats", _stats)
@agent_option
def stats(workspace: Workspace, agent: str) -> Result:
    """Count pages, links and tags.

    Example: lnk stats
    """
    from linkgit.ops.graph import stats

    return stats(workspace, agent=agent)


def _agents(result: Result) -> str:
    return (
        text.table([[it["id"], text.counted(it["page_count"], "page")] for it in result["agents"]]) or "No notes yet."
    )


@command("agents", _agents)
def agents(workspace: Workspace) -> Result:
    """List the namespaces that hold notes.

    Example: lnk agents
    """
    from linkgit.ops.graph import agents

    return agents(workspace)


def _indexed(result: Result) -> str:
    return text.lines(
        f"Indexed {text.counted(result['page_count'], 'page')} and {text.counted(result['memory_count'])}.",
        f"Wrote {result['path']}." if "path" in result else None,
        f"The one that was there is kept as {result['kept']}." if "kept" in result else None,
    )


@command("index", _indexed)
def index(workspace: Workspace) -> Result:
    """Build the index again. Every command keeps it current, so this is seldom needed.

    Example: lnk index
    """
    from linkgit.ops.status import reindex

    return reindex(workspace)


@command("rebuild-index", _indexed)
def rebuild_index(workspace: Workspace) -> Result:
    """Build the index again, and write a catalogue to wiki/index.md.

    Example: lnk rebuild-index
    """
    from linkgit.ops.catalogue import rebuild_index

    return rebuild_index(workspace)


@command("rebuild-backlinks", lambda result: f"Wrote {result['path']}.")
def rebuild_backlinks(workspace: Workspace) -> Result:
    """Write the links to wiki/_backlinks.json.

    Example: lnk rebuild-backlinks
    """
    from linkgit.ops.catalogue import rebuild_backlinks

    return rebuild_backlinks(workspace)


@command("watch", lambda result: f"Stopped after {text.counted(result['change_count'], 'change')}.")
def watch(workspace: Workspace) -> Result:
    """Index pages as they change, until Ctrl-C.

    Example: lnk watch
    """
    import gc

    from linkgit.ops.watching import changes

    gc.enable()
    count = 0
    with suppress(KeyboardInterrupt):
        for paths in changes(workspace):
            text.warn(f"Indexed {text.some(paths)}" if paths else f"Watching {workspace.root / 'wiki'}; Ctrl-C stops.")
            count += len(paths)
    return {"change_count": count}
