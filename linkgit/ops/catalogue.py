"""The files that Link kept current, written on request: a catalogue of the pages, and the links as JSON."""

import json
from collections import defaultdict

from linkgit.memory import dates
from linkgit.memory.names import name_of
from linkgit.ops import Result, Workspace
from linkgit.ops.graph import opened
from linkgit.ops.status import reindex
from linkgit.store.files import read_file, replace_file
from linkgit.store.graph import ATTACHMENT
from linkgit.store.layout import GENERATED, UNSAVED_EDITS
from linkgit.store.patterns import scanner
from linkgit.wiki.adapters import as_heading

_MARK = "<!-- Written by `lnk rebuild-index`; edits are not kept. -->"


def rebuild_index(workspace: Workspace) -> Result:
    """Build the search index again, and write the catalogue. One that somebody else wrote is kept aside."""
    result, file = reindex(workspace), workspace.root / GENERATED[0]
    with opened(workspace) as graph:
        notes = [graph.note(row) for row in graph.rows(f"kind != '{ATTACHMENT}' AND path LIKE 'wiki/%'")]
    by_folder = defaultdict(list)
    for note in notes:
        folder = note.path.split("/")[1] if note.path.count("/") > 1 else "wiki"
        by_folder[folder].append(f"- [[{note.path[5:].rpartition('.')[0]}]] - {as_heading(note.summary or note.title)}")
    lists = [f"### {folder}\n\n" + "\n".join(items) for folder, items in by_folder.items()]
    text = "\n\n".join(["# Index", _MARK, f"> {len(notes):,} pages", "## Categories", *lists])
    if (old := read_file(file)) and _MARK.encode() not in old:
        result["kept"] = f"{UNSAVED_EDITS}index-{dates.now().replace(':', '')}.md"
        _write(workspace, result["kept"], old)
    _write(workspace, GENERATED[0], f"{scanner(workspace).redact(text)}\n".encode())
    return result | {"path": GENERATED[0]}


def rebuild_backlinks(workspace: Workspace) -> Result:
    with opened(workspace) as graph:
        pairs = {
            (name_of(it["source"]).lower(), name_of(it["path"]).lower() or it["target"].lower()) for it in graph.links()
        }
    found: dict[str, dict[str, list[str]]] = {"backlinks": defaultdict(list), "forward": defaultdict(list)}
    for source, target in sorted(pair for pair in pairs if pair[0] != pair[1]):
        found["backlinks"][target].append(source)
        found["forward"][source].append(target)
    _write(workspace, GENERATED[1], json.dumps(found, indent=2, ensure_ascii=False).encode())
    return {"rebuilt": True, "path": GENERATED[1], "page_count": len(found["forward"])}


def _write(workspace: Workspace, path: str, data: bytes) -> None:
    (workspace.root / path).parent.mkdir(parents=True, exist_ok=True)
    replace_file(workspace.root / path, data, scratch=workspace.cache)
