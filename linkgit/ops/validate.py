"""Checking every page: that it can be read, that its links lead somewhere, and that it holds no secret."""

from linkgit.memory import dates, policy
from linkgit.memory.names import slug
from linkgit.memory.note_reading import MAX_NOTE_BYTES
from linkgit.memory.page import readable
from linkgit.ops import Result, Workspace
from linkgit.store.files import blob_id, read_file
from linkgit.store.graph import BROKEN, Graph
from linkgit.store.index import Filter, Index, reading
from linkgit.store.layout import is_conflict_copy
from linkgit.store.patterns import scanner

_WARNINGS = ("missing_summary",)
_SETTLE = "Two machines changed a note, and this is one's version. Take what you want from it, then delete it."


def validate(workspace: Workspace, *, strict: bool = False, agent: str = "", limit: int = 200) -> Result:
    """With `strict`, a warning fails it too. Orphans are counted, and are no fault."""
    with reading(workspace) as index:
        graph = index.graph(slug(agent))
        found = validation(index, graph, strict=strict, limit=limit)
        return {"wiki": str(workspace.root / "wiki"), "strict": strict, **found, "orphan_count": len(graph.orphans())}


def validation(index: Index, graph: Graph, *, strict: bool = False, limit: int = 50) -> Result:
    today, redact = dates.today(), scanner(index.workspace).redact
    errors = [
        finding(memory.path, issue.code, issue.message)
        for memory in index.memories(Filter(urgent_on=today))
        for issue in policy.issues(memory, today)
        if issue.suggested_action == "edit" and issue.code != "needs_update"
    ]
    errors += [finding(path, "secret_value", f"Holds a secret: {kinds}.") for path, kinds in _secrets(index, graph)]
    faulty = [*graph.unreadable(), *map(graph.note, graph.rows("has_faults AND NOT is_unreadable"))]
    faults = [finding(note.path, *fault) for note in faulty for fault in note.faults]
    errors += [finding(path, "conflict_copy", _SETTLE) for path in _conflict_copies(graph)]
    errors += [it for it in faults if it["code"] not in _WARNINGS]
    warnings = [it | {"severity": "warning"} for it in faults if it["code"] in _WARNINGS]
    broken = graph.count_links(BROKEN)
    count = len(errors) + broken
    errors += [
        finding(it["source"], "dead_wikilink", f"Line {it['line']} links to {redact(it['target'])}, which is no page.")
        for it in graph.links(BROKEN, limit=limit)
    ]
    return {
        "checked": True,
        "passed": not count and not (strict and warnings),
        "error_count": count,
        "warning_count": len(warnings),
        "finding_count": count + len(warnings),
        "broken_link_count": broken,
        "error_codes": sorted({it["code"] for it in errors}),
        "warning_codes": sorted({it["code"] for it in warnings}),
        "findings": (errors + warnings)[:limit],
    }


def finding(path: str, code: str, message: str) -> Result:
    return {"path": path, "code": code, "severity": "error", "message": message}


def _secrets(index: Index, graph: Graph) -> list[tuple[str, str]]:
    """Scanning is too slow for the index, so each version of a note is scanned here, once."""
    workspace, known = index.workspace, graph.secrets()
    due, scanned = [path for path, kinds in known.items() if kinds is None], []
    for path in workspace.counting("Looking for secrets", due):
        data = read_file(workspace.root / path) or b""
        text = readable(data) if len(data) <= MAX_NOTE_BYTES else ""  # A larger one is a fault.
        known[path] = kinds = ", ".join(scanner(workspace).labels(text))
        scanned.append((kinds, path, blob_id(data)))
    graph.note_secrets(scanned)
    return [(path, kinds) for path, kinds in sorted(known.items()) if kinds]


def _conflict_copies(graph: Graph) -> list[str]:
    paths = (graph.note(row).path for row in graph.rows("kind = 'note' AND instr(path, '-other-')"))
    return list(filter(is_conflict_copy, paths))
