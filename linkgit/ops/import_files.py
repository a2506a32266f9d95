"""Proposing the lines of other tools' instruction and memory files."""

import os
import re
from contextlib import suppress
from pathlib import Path

from linkgit.capture.capture import warnings_of
from linkgit.capture.conversation import Reading
from linkgit.capture.document import read_document
from linkgit.capture.own_words import without_controls
from linkgit.capture.sources import TOOLS, Source, sources_of
from linkgit.errors import LinkError, reason_for
from linkgit.memory.inputs import check_line
from linkgit.ops import Actor, Result, Workspace
from linkgit.ops.capture import Origin, ensure_workspace, project_of, read_text, store
from linkgit.store.patterns import scanner
from linkgit.store.project import find_project, find_repository

# A line of Claude Code's MEMORY.md that only points to a file, which is imported itself.
_INDEX_LINE = re.compile(r"(?m)^[-*] \[[^\]\n]*\]\((?:\./)?([^)\n]*\.md)\).*$")


def import_files(
    workspace: Workspace, tool: str, actor: Actor, *, file: str = "", project: str = "", repo: str = "."
) -> Result:
    """`tool` is an agent, whose files are looked for in the home directory and around `repo`, or "file"."""
    if tool not in (*TOOLS, "file"):
        raise LinkError(f'"{tool}" cannot be imported from.', f"Choose one of {', '.join(TOOLS)} or file.")
    if bool(file) != (tool == "file"):
        raise LinkError("`import file` and --file go together.", "For example: lnk import file --file notes.txt")
    project, root = check_line("project", project), None
    with suppress(LinkError):
        root = find_repository(workspace, repo)[0] if find_project(workspace, "", repo).name else None
    ensure_workspace(workspace, actor)
    if file:
        path = Path(os.path.expanduser(file)).absolute()
        sources = [Source(path, root if root and path.resolve().is_relative_to(root) else None)]
    else:
        sources = list(sources_of(tool, root))
    units, rejected = [], []
    for source in sources:
        try:
            text = _text_of(source, root if not file else None)
        except (LinkError, OSError) as error:
            rejected.append({"path": str(source.file), "reason": reason_for(error)})
        else:
            units.append(_import(workspace, tool, source, text, project))
    total = sum(unit["proposals"] for unit in units)
    next_step = workspace.command("review") if total else ""
    return {"source": tool, "units": units, "total_proposals": total, "rejected": rejected, "next": next_step}


def _text_of(source: Source, root: Path | None) -> str:
    if root and source.file.is_relative_to(root) and not source.file.resolve().is_relative_to(root):
        raise LinkError("It is a link that leads out of the repository.", "If it is yours, import it with --file.")
    text = without_controls(read_text(source.file))
    return _INDEX_LINE.sub(lambda line: "" if line[1] in source.indexes else line[0], text)


def _import(workspace: Workspace, tool: str, source: Source, text: str, name: str) -> Result:
    folder = str(source.folder or workspace.root)
    project = project_of(workspace, name, folder, is_code=bool(source.folder))
    secrets = scanner(workspace).labels(text)
    found = read_document(
        scanner(workspace).redact(text) if secrets else text,
        is_one_fact=source.is_one_fact,
        below=_below_root(workspace, folder) if project.marks else "",
    )
    label = f"{tool} · {source.file.name}"
    origin = Origin(label, str(source.file), f"{project.name} {source.file.resolve()}", project, folder, "import")
    capture = store(workspace, origin, Reading(found, secrets))
    return {
        "label": label,
        "origin": str(source.file),
        "project": project.name,
        "proposals": len(capture.proposals),
        "skipped_count": len(found) - len(capture.proposals),
        "capture": capture.path if capture.proposals else "",
        "secret_warnings": secrets,
        "injection_warnings": sorted({label for it in capture.proposals.values() for label in warnings_of(it)}),
    }


def _below_root(workspace: Workspace, folder: str) -> str:
    return "/".join(Path(folder).resolve().relative_to(find_repository(workspace, folder)[0]).parts)
