"""Past conversations, kept under raw/ without their secrets. They are never synced, and searched only on request."""

import os
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from linkgit.capture.own_words import without_controls
from linkgit.errors import LinkError, NotFound, reason_for
from linkgit.memory.claim import shorten, tidy
from linkgit.memory.names import name_of, slug
from linkgit.memory.note_reading import body_of, open_note
from linkgit.memory.page import Page
from linkgit.memory.secrets import Scanner
from linkgit.memory.values import as_text
from linkgit.ops import Result, Workspace
from linkgit.ops.notes import PIECE_CHARS, piece_of
from linkgit.ops.paging import paged, part_of
from linkgit.ops.search import QUOTED
from linkgit.store.files import read_file, replace_file
from linkgit.store.index import reading_conversations
from linkgit.store.layout import CONVERSATIONS
from linkgit.store.patterns import scanner
from linkgit.wiki.talks import Talk, talks_at

_PART_CHARS = 2_000_000  # A longer conversation goes on in another file.


def import_conversations(workspace: Workspace, path: str) -> Result:
    """`path` is a transcript, or a folder of any number of conversations. Importing again brings what changed."""
    workspace.require()
    if not (place := Path(os.path.expanduser(path)).resolve()).exists():
        raise LinkError(
            f"There is no file or folder {path}.", "Claude Code keeps its transcripts in ~/.claude/projects."
        )
    result: Result = {"imported": [], "unchanged": [], "read_errors": []}
    for talk in workspace.counting("Reading conversations", list(talks_at(place))):
        try:
            if not talk.place.is_relative_to(workspace.root / CONVERSATIONS) and (kept := _keep(workspace, talk)):
                result[kept[0]].append(kept[1])
        except (LinkError, OSError) as error:
            result["read_errors"].append({"path": str(talk.place), "reason": reason_for(error)})
    if not any(result.values()):
        hint = "It may be an agent's transcript, or a folder with a JSON file for each message or a conversation.md."
        raise LinkError(f"No conversation was found in {place}.", hint)
    return result | {"next": workspace.command("search", "WORDS", conversations=True)}


def list_conversations(workspace: Workspace, *, limit: int = 20, offset: int = 0) -> Result:
    """The latest first."""
    with reading_conversations(workspace) as index:
        graph = index.graph()
        rows = graph.rows()[::-1]
        notes = [graph.note(row) for row in part_of(rows, limit, offset)]
    found = [{"name": name_of(note.path), "title": note.title} for note in notes]
    return {"note": QUOTED, **paged("conversations", found, len(rows), offset)}


def read_conversation(workspace: Workspace, name: str, *, offset: int = 0, chars: int = PIECE_CHARS) -> Result:
    wanted = name.rpartition("/")[2].removesuffix(".md")
    if not (files := [file for file in (workspace.root / CONVERSATIONS).glob("*.md") if file.stem == wanted]):
        raise NotFound(f'No conversation is called "{shorten(name, 100)}".', "List them, or search them.")
    text = body_of(read_file(files[0]))
    return {"name": wanted, "note": QUOTED, **piece_of(text, offset, chars)}


def _keep(workspace: Workspace, talk: Talk) -> tuple[str, str] | None:
    """Whether it was imported or is unchanged, and its name."""
    folder, screen, stats = workspace.root / CONVERSATIONS, scanner(workspace), [file.stat() for file in talk.files]
    key = f"{zlib.crc32(os.fsencode(talk.place)):08x}"
    version = f"{max(it.st_mtime_ns for it in stats)}-{sum(it.st_size for it in stats)}"
    earlier = sorted(folder.glob(f"*-{key}*.md"))
    for file in earlier[:1]:
        if as_text(open_note(read_file(file) or b"")[0].fields().get("version", "")) == version:
            return "unchanged", file.stem
    day, written, title = datetime.fromtimestamp(max(it.st_mtime for it in stats), UTC).date(), [], ""
    for number, (opening, text) in enumerate(_parts(talk, screen), 1):
        title = title or opening
        file = folder / (f"{day}-talk-{key}-part-{number}.md" if number > 1 else f"{day}-talk-{key}.md")
        fields = {
            "title": title,
            "type": "conversation",
            "source": screen.redact(ascii(str(talk.place))[1:-1]),
            "version": version,
        }
        folder.mkdir(parents=True, exist_ok=True)
        replace_file(file, Page().with_fields(fields).with_body(text).to_bytes(), scratch=folder)
        written.append(file)
    for file in set(earlier) - set(written) if written else ():
        file.unlink()
    return ("imported", written[0].stem) if written else None


def _parts(talk: Talk, screen: Scanner) -> Iterator[tuple[str, str]]:
    """Each with its first words. Every line is quoted, so that none can pass for a speaker."""
    blocks: list[str] = []
    size, opening = 0, ""
    for speaker, said in talk.messages():
        text = screen.redact(tidy(without_controls(said.encode(errors="replace").decode())).strip())
        opening = opening or shorten(" ".join(text[:300].split()), 80)
        for at in range(0, len(text), _PART_CHARS):
            blocks.append(f"## {slug(speaker) or 'unknown'}\n\n> " + text[at : at + _PART_CHARS].replace("\n", "\n> "))
            if (size := size + len(blocks[-1])) > _PART_CHARS:
                yield opening, "\n\n".join(blocks)
                blocks, size = [], 0
    if blocks:
        yield opening, "\n\n".join(blocks)
