"""A Markdown file with frontmatter, held so that editing one field leaves every other byte alone."""

import codecs
import json
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from linkgit.errors import PageError
from linkgit.memory import values
from linkgit.memory.values import Value

MAX_PAGE_BYTES = 1024 * 1024
MAX_HEADER_CHARS = 64 * 1024

# Keys that Link writes without quotes.
_BARE_KEYS = frozenset({"type", "memory_type", "scope", "visibility", "status", "review_status", "imported_from"})
_OPENING = re.compile(r"\ufeff*\s*?---+[ \t]*(?:\r\n|\r|\n)")
_CLOSING = re.compile(r"(?<![^\r\n])(?:---+|\.\.\.)[ \t]*(?:\r\n|\r|\n|\Z)")
_KEY = re.compile(r"([ \t]*)[\"']?(\w[^:\"'\r\n]*)[\"']?:")
_NEWLINE = re.compile(r"\r\n|\r|\n")


class Entry(NamedTuple):
    """One key with its value, as written. Comments and blank lines between keys are entries with no key."""

    key: str
    text: str


class Page(NamedTuple):
    opening: str = ""
    entries: tuple[Entry, ...] = ()
    closing: str = ""
    body: str = ""
    encoding: str = "utf-8"

    @classmethod
    def parse(cls, data: bytes, *, most_bytes: int = MAX_PAGE_BYTES) -> "Page":
        if len(data) > most_bytes:
            raise PageError(f"The page is larger than {most_bytes >> 20} MiB.", "Split it, or move it to raw/.")
        text, encoding = decode_text(data)
        opening = _OPENING.match(text)
        if not opening:
            return cls(body=text, encoding=encoding)
        closing = _CLOSING.search(text, opening.end())
        header = text[opening.end() : closing.start() if closing else None]
        if len(header) > MAX_HEADER_CHARS:
            raise PageError("The frontmatter is larger than 64 KiB.", "Move long text into the body.")
        entries = _split_entries(header)
        if header.strip() and not any(entry.key for entry in entries):
            return cls(body=text, encoding=encoding)  # It opened with a horizontal rule.
        if not closing:
            raise PageError("The frontmatter is never closed.", "Add a `---` line after it.")
        return cls(opening[0], entries, closing[0], text[closing.end() :], encoding)

    def to_bytes(self) -> bytes:
        header = "".join(entry.text for entry in self.entries)
        return (self.opening + header + self.closing + self.body).encode(self.encoding)

    def fields(self) -> dict[str, Value]:
        """The frontmatter by lower-case key."""
        found: dict[str, Value] = {}
        for key, text in self.entries:
            if not key:
                continue
            try:
                value = _value_in(text)
            except PageError as error:
                raise PageError(f"`{key}` {error.cause}.", error.hint) from None
            if found.setdefault(key, value) != value:
                raise PageError(f"`{key}` is set twice, to different values.", "Keep one of the two lines.")
        return found

    def with_fields(self, changes: Mapping[str, Value | None]) -> "Page":
        """Replace keys in place, add new ones at the end, and drop those set to None."""
        page = self if self.opening else self._with_header()
        entries = []
        for key, text in page.entries:
            if key not in changes:
                entries.append(Entry(key, text))
            elif (value := changes[key]) is not None:
                label, _, old = text.rstrip("\r\n").partition(":")
                comment = values.trailing_comment(_NEWLINE.split(old)[0])
                entries.append(page._entry(key, label, value, comment))
        keyed = {key: text for key, text in page.entries if key}
        indent = next((text[: len(text) - len(text.lstrip())] for text in reversed(keyed.values())), "")
        entries += [
            page._entry(key, indent + key, value)
            for key, value in changes.items()
            if key not in keyed and value is not None
        ]
        return page._replace(entries=tuple(entries))

    def with_body(self, text: str) -> "Page":
        if not self.opening and not _OPENING.match(text):
            bom = "\ufeff" if self.body.startswith("\ufeff") else ""
            return self._replace(body=bom + f"{text}\n".replace("\n", self._newline()))
        page = self if self.opening else self._with_header()
        closing = page.closing.rstrip("\r\n") + page._newline()
        return page._replace(closing=closing, body=f"\n{text}\n".replace("\n", page._newline()))

    def _entry(self, key: str, label: str, value: Value, comment: str = "") -> Entry:
        return Entry(key, f"{label}: {values.encode(value, bare=key in _BARE_KEYS)}{comment}{self._newline()}")

    def _with_header(self) -> "Page":
        bom = "\ufeff" if self.body.startswith("\ufeff") else ""
        fence = "---" + self._newline()
        return self._replace(opening=bom + fence, closing=fence, body=self.body.removeprefix(bom))

    def _newline(self) -> str:
        match = _NEWLINE.search(self.opening or self.body)
        return match[0] if match else "\n"


def decode_text(data: bytes) -> tuple[str, str]:
    """The text of a Unicode file, and the encoding that gives the same bytes back."""
    encoding = "utf-16-be" if data.startswith(codecs.BOM_UTF16_BE) else json.detect_encoding(data)
    try:
        return data.decode(encoding), encoding
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise PageError(f"Line {line} is not {encoding.upper()} text.", "Save the file as UTF-8.") from None


def readable(data: bytes) -> str:
    """For text that is only looked at, never written back: what does not decode is replaced."""
    return data.decode(json.detect_encoding(data), errors="replace")


@lru_cache(maxsize=256)  # Most lines of one page are on the next one too.
def _value_in(entry: str) -> Value:
    return values.decode(_NEWLINE.sub("\n", entry.partition(":")[2]))


@lru_cache(maxsize=256)
def _key_of(line: str) -> tuple[int, str] | None:
    """Its indent and its standard spelling."""
    found = _KEY.match(line)
    return (len(found[1]), re.sub(r"[ -]+", "_", found[2].strip().lower())) if found else None


def _split_entries(header: str) -> tuple[Entry, ...]:
    groups: list[tuple[str, list[str]]] = []
    filler: list[str] = []
    margin = None
    for line in re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", header):
        key = _key_of(line)
        if key and (margin is None or key[0] <= margin):
            margin = key[0]
            groups += [("", filler), (key[1], [line])] if filler else [(key[1], [line])]
        elif groups and line.strip() and not line.startswith("#") and not _is_note_on(groups[-1][1][0], line):
            groups[-1][1].extend([*filler, line])
        else:
            filler.append(line)
            continue
        filler = []
    return tuple(Entry(key, "".join(lines)) for key, lines in [*groups, ("", filler)] if lines)


def _is_note_on(key_line: str, line: str) -> bool:
    """Whether `line` is an indented comment, rather than part of a block of text."""
    return line.lstrip().startswith("#") and not key_line.partition(":")[2].lstrip().startswith(("|", ">"))
