"""Past conversations, in the forms that agents leave them in."""

import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from linkgit.capture import transcripts
from linkgit.errors import LinkError
from linkgit.memory.page import decode_text
from linkgit.store.files import read_file

_SPEAKERS = {"typed": "user", "said": "assistant"}
_TIME_KEYS = ("timestamp", "created_at", "createdAt", "time", "date")


class Message(NamedTuple):
    speaker: str
    text: str


class Talk(NamedTuple):
    place: Path
    files: list[Path]
    messages: Callable[[], Iterator[Message]]


def talks_at(path: Path) -> Iterator[Talk]:
    """Whatever may be a conversation. One that is none has no messages."""
    if path.is_file():
        readers: dict[str, Callable[[Path], Iterator[Message]]] = {".jsonl": _from_transcript, ".json": _from_json}
        yield Talk(path, [path], partial(readers.get(path.suffix.lower(), _from_markdown), path))
    for parent, folders, names in os.walk(path):
        folders.sort()
        files = sorted((Path(parent, name) for name in names), key=_natural_order)
        yield from (talk for file in files if file.suffix.lower() == ".jsonl" for talk in talks_at(file))
        if whole := [file for file in files if file.name.lower() == "conversation.md"]:
            yield Talk(Path(parent), whole, partial(_from_markdown, whole[0]))
        else:
            found = {file: _is_one_message(file) for file in files if file.suffix.lower() == ".json"}
            yield from (talk for file, is_part in found.items() if not is_part for talk in talks_at(file))
            if parts := [file for file, is_part in found.items() if is_part]:
                yield Talk(Path(parent), parts, partial(_from_json, *parts))


def _is_one_message(file: Path) -> bool:
    """Rather than a whole conversation. A file that cannot be read stands alone too, and is reported."""
    with suppress(LinkError, OSError):
        return isinstance(record := _json_in(file), dict) and not isinstance(record.get("messages"), list)
    return False


def _json_in(file: Path) -> object:
    try:
        return json.loads(decode_text(read_file(file) or b"")[0].lstrip("\ufeff"))
    except (ValueError, RecursionError):
        raise LinkError("It is not JSON.") from None


def _from_transcript(file: Path) -> Iterator[Message]:
    if not transcripts.format_of(file):
        yield from (message for record in transcripts.records(file) for message in _messages(record))
    for event in transcripts.events(file):
        if event.kind in _SPEAKERS:
            yield Message(_SPEAKERS[event.kind], event.text)


def _from_markdown(file: Path) -> Iterator[Message]:
    text = decode_text(read_file(file) or b"")[0].lstrip("\ufeff")
    lead, *turns = re.split(r"(?im)^(?:#+ *|\*\*)(user|human|assistant|system|tool)\b[^\n]{0,60}?(?:\*\*:?|$)", text)
    yield Message("notes", lead)
    yield from (Message(speaker.lower(), said) for speaker, said in zip(turns[::2], turns[1::2], strict=True))


def _from_json(*files: Path) -> Iterator[Message]:
    """In the order of their times if all have one, else of their names."""
    records = list(map(_json_in, files))
    times = [
        next((it[key] for key in _TIME_KEYS if key in it), None) if isinstance(it, dict) else None for it in records
    ]
    if {type(time) for time in times} in ({str}, {int}, {float}, {int, float}):
        records = [records[at] for _, at in sorted((time, at) for at, time in enumerate(times))]
    for record in records:
        yield from _messages(record)


def _messages(record: Any, depth: int = 0) -> Iterator[Message]:
    match record:
        case {"messages": list(inner)} | list(inner) if depth < 3:
            yield from (message for it in inner for message in _messages(it, depth + 1))
        case {"message": dict(message)} if depth < 3:
            yield from _messages({"role": "notes", **record, "message": None, **message}, depth + 1)
        case (
            {"role": str(who)}
            | {"speaker": str(who)}
            | {"sender": str(who)}
            | {"author": str(who)}
            | {"type": str(who)}
        ):
            content = next(filter(None, map(record.get, ("content", "text", "parts", "message", "body"))), "")
            yield from (Message(who.lower()[:40], it.text) for it in transcripts.texts("said", content))


def _natural_order(file: Path) -> list[str]:
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", file.name)]
