"""Agents' transcripts, read a line at a time. Formats change between releases, so unknown records are skipped."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, Literal, NamedTuple

from linkgit.errors import LinkError, PageError

MAX_RECORD_CHARS = 8 * 1024 * 1024

Record = dict[str, Any]


class Event(NamedTuple):
    """What the person typed, the agent said, a hook delivered or a tool was given; or that an agent ran it all."""

    kind: Literal["typed", "said", "hook", "tool", "subagent"]
    text: str = ""
    tool: str = ""


class Format(NamedTuple):
    keys: tuple[set[str], ...]  # A record with all the keys of one of these is in this format.
    events: Callable[[Record], Iterator[Event]]
    records_hooks: bool


def events(path: Path) -> Iterator[Event]:
    if found := format_of(path):
        for record in records(path):
            yield from found.events(record)


def hook_texts(path: Path) -> Iterator[str] | None:
    """The texts that hooks delivered to the model, or None if this format does not record them."""
    found = format_of(path)
    return (event.text for event in events(path) if event.kind == "hook") if found and found.records_hooks else None


def working_folder(path: Path) -> str:
    """Where the conversation took place, if the transcript says so early on."""
    for record in islice(records(path), 50):
        match record:
            case {"cwd": str(folder)} | {"payload": {"cwd": str(folder)}}:
                return folder
    return ""


def format_of(path: Path) -> Format | None:
    matches = (it for record in records(path) for it in _FORMATS if any(keys <= record.keys() for keys in it.keys))
    return next(matches, None)


def records(path: Path) -> Iterator[Record]:
    if not path.is_file():
        raise LinkError(f"There is no file {path}.", "Check the path.")
    with path.open("rb") as raw:
        encoding = json.detect_encoding(raw.read(4))
    with path.open(encoding=encoding, errors="surrogateescape" if "8" in encoding else "replace") as file:
        while line := file.readline(MAX_RECORD_CHARS):  # The pieces of a longer line do not parse.
            with suppress(ValueError, RecursionError):
                if line.lstrip().startswith("{"):
                    record = json.loads(line)
                    if not line.isascii() and re.search("[\udc80-\udcff]", line):
                        raise PageError(f"{path} is not UTF-8 text.", "Save it as UTF-8, as the agent wrote it.")
                    yield record


def _claude_code(record: Record) -> Iterator[Event]:
    match record:
        case {"type": "assistant", "message": {"content": content}}:
            yield from texts("said", content)
            yield from _tool_uses(content)
        case {"isSidechain": True} | {"isMeta": True} | {"isCompactSummary": True}:
            return
        case {"origin": {"kind": kind}} | {"attachment": {"origin": {"kind": kind}}} if kind != "human":
            return
        case {"type": "user", "message": {"content": content}} if "toolUseResult" not in record:
            yield from texts("typed", content)
        case {"type": "attachment", "attachment": {"type": "queued_command", "prompt": content}}:
            yield from texts("typed", content)
        case {"type": "attachment", "attachment": {"type": "hook_additional_context", "content": content}}:
            yield from texts("hook", content)


def _codex(record: Record) -> Iterator[Event]:
    payload: Any = record.get("payload")
    match record.get("type"), payload:
        case "session_meta", {"source": {"subagent": _}}:
            yield Event("subagent")
        case "event_msg", {"type": "item_completed", "item": {"type": "UserMessage", "content": content}}:
            yield from texts("typed", content)
        case "event_msg", {"type": "user_message", "message": content}:
            yield from texts("typed", content)
        case "response_item", {"role": "assistant", "content": content}:
            yield from texts("said", content)
        case "response_item", {"type": "web_search_call"}:
            yield Event("tool", tool="web_search")
        case "response_item", {"type": "function_call" | "custom_tool_call", "name": name}:
            given = payload.get("arguments") or payload.get("input")
            yield Event("tool", str(given), f"{payload.get('namespace') or ''}{name}")
        case "response_item", {
            "role": "developer",
            "content": list(content),
            "internal_chat_message_metadata_passthrough": {"content_item_kinds": list(kinds)},
        }:
            kinds = kinds * len(content) if len(kinds) == 1 else kinds
            pairs = zip(content, kinds, strict=False)
            yield from texts("hook", [block for block, kind in pairs if kind == "hooks.additional_context"])


def _cursor(record: Record) -> Iterator[Event]:
    match record:
        case {"role": "assistant", "message": {"content": content}}:
            yield from texts("said", content)
            yield from _tool_uses(content)
        case {"role": "user", "message": {"content": content}}:
            typed = list(texts("typed", content))
            queries = [it.text.rpartition("<user_query>")[2] for it in typed if "<user_query>" in it.text]
            yield from [Event("typed", query.partition("</user_query>")[0]) for query in queries] or typed


def _gemini(record: Record) -> Iterator[Event]:
    match record:
        case {"kind": "subagent"}:
            yield Event("subagent")
        case {"type": "user", "content": content}:  # Attached files and hook text follow as further parts.
            yield from list(texts("typed", record.get("displayContent") or content))[:1]
        case {"type": "gemini"}:
            yield from texts("said", record.get("content"))
            calls = record["toolCalls"] if isinstance(record.get("toolCalls"), list) else []
            yield from (Event("tool", str(it.get("args")), str(it.get("name"))) for it in calls if isinstance(it, dict))


def texts(kind: Literal["typed", "said", "hook"], content: object) -> Iterator[Event]:
    for block in content if isinstance(content, list) else [content]:
        match block:
            case {"type": str(block_type)} if not re.fullmatch(r"(?:input_|output_)?text", block_type):
                continue
            case str(text) | {"text": str(text)}:
                yield Event(kind, text)


def _tool_uses(content: object) -> Iterator[Event]:
    for block in content if isinstance(content, list) else []:
        match block:
            case {"type": "tool_use" | "server_tool_use", "name": str(name)}:
                yield Event("tool", str(block.get("input")), name)


_FORMATS = (
    Format(({"type", "payload"},), _codex, records_hooks=True),
    Format(({"role", "message"},), _cursor, records_hooks=False),
    Format(({"type", "message"}, {"type", "attachment"}), _claude_code, records_hooks=True),
    Format(({"sessionId", "projectHash"},), _gemini, records_hooks=False),
)
