"""Which raw files are new, ingested, or changed since, by their content."""

import json
from collections import defaultdict
from contextlib import suppress

from linkgit.memory.note import Note
from linkgit.ops import Result, Workspace
from linkgit.store.files import blob_id, read_file
from linkgit.store.index import reading
from linkgit.wiki.adapters import BY_SUFFIX
from linkgit.wiki.raw_files import SEEDS, sources_in

_SEEN = "sources-seen.json"


def ingest_status(workspace: Workspace, *, limit: int = 10**9, offset: int = 0) -> Result:
    with reading(workspace) as index:
        graph, blobs = index.graph(), index.blobs()
        notes = [graph.note(row) for row in graph.rows("cites")]
    citing: dict[str, list[Note]] = defaultdict(list)
    for note in notes:
        for raw_path in note.cites:
            citing[raw_path].append(note)
    recorded = _recorded(workspace)
    seen = dict(recorded)
    found: dict[str, list[Result]] = {"new": [], "changed": [], "ingested": [], "unreadable": []}
    for path in sources_in(workspace, workspace.root / "raw"):
        pages = citing.get(path, [])
        item = {"raw": path.encode(errors="replace").decode(), "source_page_paths": [page.path for page in pages]}
        try:
            content = (pages and blob_id(read_file(workspace.root / path))) or ""
        except OSError as error:
            found["unreadable"].append(item | {"reason": error.strerror})
            continue
        # A page that somebody wrote has no hash, so it stands for the file as it was when that page was first seen.
        versions = [it.raw_hash or seen.setdefault(f"{path} {blobs.get(it.path)}", content) for it in pages]
        found["ingested" if content in versions else "changed" if pages else "new"].append(item)
    with suppress(OSError):
        if seen != recorded:
            (workspace.state / _SEEN).write_text(json.dumps(seen), encoding="ascii")
    waiting = [it["raw"] for it in found["new"] + found["changed"] if not it["raw"].startswith(SEEDS)]
    can_ingest = any(path.lower().endswith(tuple(BY_SUFFIX)) for path in waiting)
    lists = {"pending": found["new"], "stale": found["changed"], "represented": found["ingested"]}
    return {
        "target": str(workspace.root),
        "raw_count": sum(map(len, found.values())),
        "source_page_count": len(notes),
        **{f"{key}_count": len(items) for key, items in lists.items()},
        **{f"{key}_raw": items[offset : offset + limit] for key, items in lists.items()},
        "unreadable": found["unreadable"][:limit],
        "next": workspace.command("ingest", str(workspace.root / "raw")) if can_ingest else "",
    }


def _recorded(workspace: Workspace) -> dict[str, str]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((workspace.state / _SEEN).read_bytes()))
    return {}
