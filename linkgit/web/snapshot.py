"""A static copy of the wiki that opens from disk."""

import json
import os
import re
import shutil
import tempfile
from collections import defaultdict
from importlib.resources import files
from pathlib import Path, PurePosixPath

from linkgit.errors import LinkError
from linkgit.ops import Result, Workspace
from linkgit.ops.publishing import publishable
from linkgit.web.markdown import Rendered, render
from linkgit.web.rendering import pages

_MARK = "snapshot.json"
_NUMBERED = re.compile(r"page-\d+\.html|file-\d+\.\w+")
_STATIC = ("style.css", "icon.svg", "theme.js", "drawing.js", "snapshot.js")


def snapshot(workspace: Workspace, output: str, *, title: str = "", force: bool = False, **wanted: bool) -> Result:
    """`wanted` are the options of `publishable`. It is built aside, and replaces only a snapshot's files."""
    folder = Path(os.path.expanduser(output)).resolve()
    if folder.is_relative_to(workspace.root / "wiki") or workspace.root.is_relative_to(folder):
        raise LinkError(f"{folder} overlaps the wiki.", "Name another folder with --output.")
    if folder.exists() and any(folder.iterdir()):
        if not (folder / _MARK).exists():
            raise LinkError(
                f"{folder} is not an earlier snapshot, so it was left alone.", "Name a new folder with --output."
            )
        if not force:
            raise LinkError(f"{folder} holds an earlier snapshot.", "Replace it with --force.")
    found = publishable(workspace, **wanted)
    counts = {"page_count": len(found["pages"]), "memory_count": sum(it["type"] == "memory" for it in found["pages"])}
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        (site := Path(scratch, "site")).mkdir()
        _build(workspace, site, title or "Wiki", found["pages"], found["attachments"])
        (site / _MARK).write_text(json.dumps(counts), encoding="ascii")
        folder.mkdir(exist_ok=True)
        for file in [file for file in folder.iterdir() if _NUMBERED.fullmatch(file.name)]:
            file.unlink()
        for file in list(site.iterdir()):
            shutil.move(file, folder / file.name)
    return {"created": True, "output": str(folder), "index": str(folder / "index.html"), **counts}


def _build(workspace: Workspace, site: Path, title: str, included: list[Result], attachments: list[str]) -> None:
    """All that a reader gets comes from the rendered pages, in which a link to what was left out has no name."""
    names = {it["path"]: f"page-{number}.html" for number, it in enumerate(included, 1)}
    names |= {path: f"file-{number}{PurePosixPath(path).suffix.lower()}" for number, path in enumerate(attachments, 1)}
    for path in attachments:
        shutil.copyfile(workspace.root / path, site / names[path])
    for name in _STATIC:
        (site / name).write_bytes((files("linkgit.templates") / "web/static" / name).read_bytes())
    bodies: dict[str, Rendered] = {}
    nodes: dict[str, Result] = {}
    inbound: dict[str, dict[str, None]] = defaultdict(dict)
    for it in included:
        workspace.report(f"Writing: {len(bodies):,} of {len(included):,} pages")
        body = bodies[it["path"]] = render(it["text"], it["targets"], names.get)
        shown = (
            render(f"# {it['title']}", it["targets"], names.get).opening_heading if "[" in it["title"] else it["title"]
        )
        shown = body.opening_heading or (body.plain[:70] if it["type"] == "memory" and "[" in it["title"] else shown)
        nodes[it["path"]] = {
            "path": names[it["path"]],
            "title": shown,
            "group": it["group"],
            "type": it["type"],
            "tags": it["tags"],
        }
        for target in it["targets"].values():
            inbound[target][it["path"]] = None
    workspace.report("")
    for path, node in nodes.items():
        backlinks = [nodes[source] for source in inbound[path] if source != path]
        _write(site / node["path"], "snapshot_page.html", site=title, page=node, body=bodies[path], backlinks=backlinks)
    _write(site / "index.html", "snapshot_index.html", site=title, nodes=list(nodes.values()))
    _write(site / "graph.html", "snapshot_graph.html", site=title)
    edges = [
        {"source": names[source], "target": names[path]} for path in nodes for source in inbound[path] if source != path
    ]
    data = {"nodes": [node | {"text": bodies[path].plain} for path, node in nodes.items()], "edges": edges}
    (site / "data.js").write_text(f"window.wiki = {json.dumps(data)};\n", encoding="ascii")


def _write(file: Path, template: str, /, **values: object) -> None:
    file.write_bytes(pages.get_template(template).render(values).encode(errors="replace"))
