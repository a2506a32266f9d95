"""Proposing memories from conversations. Nothing here saves a memory."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from linkgit.capture import transcripts
from linkgit.capture.capture import Capture
from linkgit.capture.conversation import Reading, read_conversation, read_notes
from linkgit.capture.gist import fingerprint, wording
from linkgit.capture.shelf import Shelf, changing
from linkgit.errors import LinkError
from linkgit.memory import dates
from linkgit.memory.inputs import check_line
from linkgit.memory.names import slug
from linkgit.memory.page import Page, decode_text
from linkgit.memory.project import Project
from linkgit.memory.values import Value
from linkgit.ops import Actor, Result, Workspace, proposals
from linkgit.store.index import reading
from linkgit.store.patterns import scanner
from linkgit.store.project import find_project
from linkgit.store.transaction import transaction

MAX_NOTES_BYTES = 2 * 1024 * 1024


class Origin(NamedTuple):
    """Where some proposals come from."""

    title: str
    source: str
    identity: str  # The same whenever this conversation or file is read again.
    project: Project
    folder: str
    source_type: str = "conversation"


def capture_transcript(
    workspace: Workspace, path: str | Path, *, session_id: str, folder: str, project: str = ""
) -> Result:
    """Store what is new in an agent's transcript. It may be called again, or twice at once, for one session."""
    workspace.require()
    found = read_conversation(transcripts.events(Path(path)), scanner(workspace))
    around = project_of(workspace, project, folder, is_code=found.speaks_of_its_project())
    origin = Origin("Agent session", str(path), session_id or str(path), around, folder)
    return _captured(workspace, origin, found, limit=len(found.proposals))


def capture_session(
    workspace: Workspace,
    notes: str | Path,
    actor: Actor,
    *,
    title: str = "",
    source: str = "inline",
    limit: int = 10,
    project: str = "",
    folder: str = ".",
) -> Result:
    """Store what is new in some text, or in a file of notes or a transcript. `limit` bounds only what is shown."""
    origin, found = _read(workspace, notes, title, source, project, folder)
    ensure_workspace(workspace, actor)
    return _captured(workspace, origin, found, limit=limit)


def propose_memories(
    workspace: Workspace,
    notes: str | Path,
    *,
    source: str = "inline",
    limit: int = 10,
    project: str = "",
    folder: str = ".",
) -> Result:
    """What the notes hold, with nothing stored."""
    origin, found = _read(workspace, notes, "", source, project, folder)
    capture = _new_capture(workspace, origin).with_proposals(found.proposals)
    return _listed(workspace, _labelled(capture, found), limit, skipped=0) | {"secret_warnings": found.secrets}


def store(workspace: Workspace, origin: Origin, found: Reading) -> Capture:
    """Returns the capture with only the proposals that were added.

    A conversation offers each statement once. So one that was accepted and then forgotten does not come back.
    """
    capture = _new_capture(workspace, origin)
    if not found.proposals:
        return capture
    conversation = capture.field("conversation")
    with changing(workspace) as shelf, reading(workspace) as index:
        capture = next((it for it in shelf.captures if it.field("conversation") == conversation), capture)
        offered = {fingerprint(conversation, wording(it)): it for it in found.proposals}
        waiting, new = proposals.Waiting(shelf.captures), []
        for proposal in (it for key, it in offered.items() if key not in shelf.recorded):
            if place := waiting.place_of(capture, proposal):
                if place[0] != capture.path:
                    _count_again(shelf, *place)
            elif not proposals.is_settled(shelf, index, capture, proposal):
                new.append(proposal)
        earlier = set(capture.proposals)
        if new:
            path = capture.path or shelf.free_path(origin.source_type if origin.source_type == "import" else "session")
            shelf.save(capture := _labelled(capture.with_proposals(new), found)._replace(path=path))
        shelf.record(offered)
    return capture._replace(proposals={number: it for number, it in capture.proposals.items() if number not in earlier})


def project_of(workspace: Workspace, name: str, folder: str, *, is_code: bool) -> Project:
    """Code that is gone, or is not in git, is named after its folder."""
    project, path = find_project(workspace, name, folder), Path(os.path.abspath(folder))
    if project.name or not is_code or path == workspace.root or Path.home().is_relative_to(path):
        return project
    return Project(slug(path.name))


def ensure_workspace(workspace: Workspace, actor: Actor) -> None:
    """As for a memory, the usual place is created on first use."""
    if not workspace.exists():
        with transaction(workspace, actor, create=workspace.is_default()):
            pass


def read_text(file: Path) -> str:
    if file.is_dir():
        raise LinkError(f"{file} is a folder.", "Name one file in it.")
    if not file.is_file():
        raise LinkError(f"There is no file {file}.", "Check the path.")
    with file.open("rb") as stream:
        return decoded(stream.read(MAX_NOTES_BYTES + 1))


def decoded(data: bytes) -> str:
    if len(data) > MAX_NOTES_BYTES:
        raise LinkError("The text is larger than 2 MiB.", "Split it. Only an agent's transcript file may be larger.")
    if "\0" in (text := decode_text(data)[0]):
        raise LinkError("This is not a text file.", "Save it as plain text or Markdown.")
    return text


def _read(
    workspace: Workspace, notes: str | Path, title: str, source: str, project: str, folder: str
) -> tuple[Origin, Reading]:
    project = check_line("project", project)
    if isinstance(notes, Path) and notes.is_file() and transcripts.format_of(notes):
        found = read_conversation(transcripts.events(notes), scanner(workspace))
        folder, content = transcripts.working_folder(notes) or folder, str(notes.resolve())
        session = "".join(re.findall(r"[0-9a-f-]{36}$", notes.stem))  # As the agent's hook names it.
    else:
        content = read_text(notes) if isinstance(notes, Path) else decoded(notes.encode(errors="replace"))
        if not content.strip():
            raise LinkError("There is no text to read.", "Pass notes in quotes, a file, or - for standard input.")
        if isinstance(notes, Path) and notes.suffix.lower() in (".json", ".jsonl"):
            hint = "Pass an agent's transcript as the agent wrote it, with a record on each line, or plain notes."
            raise LinkError(f"{notes} is not a transcript in a known format.", hint)
        found, session = read_notes(content, scanner(workspace)), ""
    around = project_of(workspace, project, folder, is_code=found.speaks_of_its_project())
    source = str(notes) if isinstance(notes, Path) else check_line("source", source)
    title = check_line("title", title) or "Session notes"
    return Origin(title, source, session or f"{around.name} {content}", around, folder), found


def _new_capture(workspace: Workspace, origin: Origin) -> Capture:
    redact = scanner(workspace).redact
    fields: dict[str, Value] = {
        "title": redact(origin.title),
        "source_type": origin.source_type,
        "source_input": redact(origin.source),
        "date_captured": dates.now(),
        "conversation": fingerprint(origin.identity),
        "project": origin.project.name,
        "project_marks": origin.project.marks,
        "folder": os.path.abspath(origin.folder) if origin.project.marks else "",
    }
    storable = {key: it.encode(errors="replace").decode() if isinstance(it, str) else it for key, it in fields.items()}
    return Capture("", Page().with_fields({key: value for key, value in storable.items() if value}), {})


def _labelled(capture: Capture, found: Reading) -> Capture:
    labels = {"redacted_secrets": found.secrets, "untrusted_inputs": found.untrusted_inputs}
    fields = {key: ", ".join(sorted({*capture.listed(key), *new})) or None for key, new in labels.items()}
    return capture._replace(page=capture.page.with_fields(fields))


def _count_again(shelf: Shelf, path: str, number: int) -> None:
    capture = shelf.find(path)
    said = capture.proposals[number]
    capture.proposals[number] = said._replace(conversations=str(proposals.conversations(said) + 1))
    shelf.save(capture)


def _captured(workspace: Workspace, origin: Origin, found: Reading, *, limit: int) -> Result:
    capture = store(workspace, origin, found)
    return {
        "captured": bool(capture.proposals),
        "path": capture.path if capture.proposals else "",
        **{key: capture.field(key) for key in ("source_input", "title", "project")},
        "secret_warnings": found.secrets,
        "untrusted_inputs": list(found.untrusted_inputs),
        "proposals": _listed(workspace, capture, limit, skipped=len(found.proposals) - len(capture.proposals)),
        "next": workspace.command("review") if capture.proposals else "",
    }


def _listed(workspace: Workspace, capture: Capture, limit: int, *, skipped: int) -> Result:
    shown = []
    if numbers := list(capture.proposals)[:limit]:
        with reading(workspace) as index:
            shown = [proposals.shown(index, capture, number) for number in numbers]
    return {
        "proposed": True,
        "source": capture.path or capture.field("source_input"),
        "project": capture.field("project"),
        "count": len(shown),
        "total_count": len(capture.proposals),
        "skipped_count": skipped,
        "proposals": shown,
        "writes_memory": False,
    }
