"""Reading a raw file as one or more documents."""

import io
import json
import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from linkgit.errors import LinkError
from linkgit.memory.claim import tidy
from linkgit.memory.linking import SHARED
from linkgit.memory.note_reading import MAX_NOTE_BYTES, body_of, read_note
from linkgit.memory.page import decode_text
from linkgit.memory.values import Value

_CHEZMOI_SCHEMA = "chezmoi-documentation-graph-export/v1"
_TEXT_KEYS = ("markdown", "content", "text", "body")
_TARGET_KEYS = ("target", "target_id", "to")


class Document(NamedTuple):
    title: str
    markdown: str
    part: str = ""  # Tells it from the others in its file.
    group: str = ""  # What `--exclude` names.
    url: str = ""
    related: tuple[str, ...] = ()  # The parts that it refers to.
    fields: Mapping[str, Value] = {}  # For its page's frontmatter.
    left_out: str = ""  # What in its file gave no text.


def fenced(text: str) -> str:
    """Text that stays text in a page."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def as_heading(text: str) -> str:
    return re.sub(r"[\\`*\[\]<#$]", r"\\\g<0>", " ".join(text.split()))


def check_size(data: bytes) -> bytes:
    if len(data) > MAX_NOTE_BYTES:
        raise LinkError(f"Its page would be larger than {MAX_NOTE_BYTES >> 20} MiB.", "Split the file.")
    return data


def _markdown(name: str, data: bytes) -> list[Document]:
    check_size(decode_text(data)[0].encode())
    note = read_note(f"raw/{PurePosixPath(name).name}", data).note
    kept: dict[str, Value] = {"agent": "" if note.agent == SHARED else note.agent, "project": note.project}
    kept |= {"tags": list(note.tags), "aliases": list(note.aliases)}
    body = body_of(data).removeprefix(f"# {note.title}\n").strip("\n")
    return [Document(note.title, body, fields=kept)]


def _text(name: str, data: bytes) -> list[Document]:
    return [Document(PurePosixPath(name).stem, fenced(text) if (text := tidy(decode_text(data)[0])) else "")]


def _pdf(name: str, data: bytes) -> list[Document]:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        pdf = PdfReader(io.BytesIO(data))
        texts = [tidy(page.extract_text()) for page in pdf.pages]
        title = str((pdf.metadata and pdf.metadata.title) or "").strip()
    except Exception as error:  # A damaged file can raise any kind.
        raise LinkError(
            f"It cannot be read as a PDF ({str(error)[:100]}).", "Export it again, with no password."
        ) from None
    if not any(texts):
        raise LinkError("The PDF holds no text; it may be a scan.", "Run OCR on it first.")
    pages = (f"## Page {number}\n\n{fenced(text)}" for number, text in enumerate(texts, 1) if text)
    blank = texts.count("")
    left_out = f"{blank} of its {len(texts)} pages hold no text; they may be scans." if blank else ""
    return [Document(title or PurePosixPath(name).stem, "\n\n".join(pages), left_out=left_out)]


def _jsonl(name: str, data: bytes) -> list[Document]:
    """A document for each record that has a text. A record with a source and a target relates two of them."""
    records = list(_records(data))
    if any(it.get("schema") == _CHEZMOI_SCHEMA for it in records[:1]):
        return _by_group(name, data)
    hint = f"Each line needs one of: {', '.join(_TEXT_KEYS)}."
    if not (documents := _documents(records)):
        raise LinkError("No record in it has a text.", hint)
    pages = [it for it in records if it and _is_page(it) and it.keys().isdisjoint(_TARGET_KEYS)]
    if textless := sum(not any(map(it.get, _TEXT_KEYS)) for it in pages):
        documents[0] = documents[0]._replace(left_out=f"No text was found in {textless:,} of its records. {hint}")
    return documents


def _is_page(record: dict[str, Any]) -> bool:
    return bool(record.get("record_type", "page") == "page")


def _by_group(name: str, data: bytes) -> list[Document]:
    """A documentation export, as a document for each part of its navigation."""
    records = list(_records(data))
    if not any(it.get("schema") == _CHEZMOI_SCHEMA for it in records):
        raise LinkError(f"It has no manifest with the schema {_CHEZMOI_SCHEMA}.", "Try --adapter jsonl.")
    pages, groups = _documents(records), defaultdict(list)
    for page in pages:
        groups[page.group or "Other"].append(page)
    group_of = {page.part: page.group or "Other" for page in pages}
    return [
        Document(
            group,
            "\n\n".join(f"## {as_heading(it.title)}\n\n{it.url}\n\n{fenced(it.markdown)}" for it in members),
            part=group,
            group=group,
            related=tuple({group_of[part]: 1 for it in members for part in it.related if part in group_of}),
        )
        for group, members in groups.items()
    ]


def _records(data: bytes) -> Iterator[dict[str, Any]]:
    for number, line in enumerate(re.split(r"\r\n?|\n", decode_text(data)[0]), 1):
        written = line.lstrip("\ufeff").strip()  # Files that were joined keep their marks.
        try:
            yield {str(key).lower(): it for key, it in json.loads(written).items()} if written else {}
        except (ValueError, AttributeError, RecursionError):
            raise LinkError(f"Line {number} is not a JSON object.", "Give one object to each line.") from None


def _documents(records: list[dict[str, Any]]) -> list[Document]:
    def first(record: dict[str, Any], *keys: str) -> str:
        found = next(
            (str(record[key]) for key in keys if type(record.get(key)) in (str, int) and record[key] != ""), ""
        )
        return found.encode(errors="replace").decode()

    related = defaultdict(list)
    for it in records:
        related[first(it, "source", "source_id", "from")].append(first(it, *_TARGET_KEYS))
    documents = []
    for number, it in enumerate(records, 1):
        if _is_page(it) and (text := tidy(first(it, *_TEXT_KEYS) or _structured(it))):
            title, url = first(it, "title", "name") or f"Record {number}", first(it, "canonical_url", "url")
            part, place = first(it, "id") or url or title, it.get("navigation_path")
            group = " / ".join(map(str, place[:2])) if isinstance(place, list) else first(it, "group")
            group = group.encode(errors="replace").decode()
            documents.append(Document(title, text[:MAX_NOTE_BYTES], part, group, url, tuple(related[part])))
    return documents


def _structured(record: dict[str, Any]) -> str:
    """A text that is given as paragraphs, or as an object."""
    found: object = next((record[key] for key in _TEXT_KEYS if record.get(key)), [])
    if isinstance(found, list) and all(isinstance(part, str) for part in found):
        return "\n\n".join(found).encode(errors="replace").decode()
    return fenced(json.dumps(found, indent=2, ensure_ascii=False).encode(errors="replace").decode())


ADAPTERS: dict[str, Callable[[str, bytes], list[Document]]] = {
    "markdown": _markdown,
    "text": _text,
    "pdf": _pdf,
    "jsonl": _jsonl,
    "chezmoi-docs-graph-v1": _by_group,
}
BY_SUFFIX = {".pdf": "pdf", ".jsonl": "jsonl", ".ndjson": "jsonl"}
BY_SUFFIX |= dict.fromkeys((".md", ".markdown", ".mdx"), "markdown")
BY_SUFFIX |= dict.fromkeys((".txt", ".text", ".rst", ".adoc", ".org"), "text")
