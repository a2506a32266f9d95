"""Taking a forgotten memory's words out of the files and messages that repeat them."""

import json
import re
from collections.abc import Collection
from contextlib import suppress

from linkgit.errors import PageError
from linkgit.memory.claim import sentences_of
from linkgit.memory.model import LINEAGE, Memory
from linkgit.memory.names import fold
from linkgit.memory.page import Page, decode_text, readable
from linkgit.memory.values import as_text
from linkgit.memory.words import significant
from linkgit.store import link_log, usage
from linkgit.store.captures import STORED, read_proposals, write_proposals
from linkgit.store.layout import (
    CAPTURES,
    CONVERSATIONS,
    GENERATED,
    HANDOFFS,
    LINK_LOG,
    LINK_OPERATIONS,
    UNSAVED_EDITS,
    is_memory,
)

FORGOTTEN = "[forgotten memory]"
# Anything shorter is too likely to stand elsewhere by chance.
_SHORTEST_CLAIM, _SHORTEST_PART = 8, 16
_NOTE_FIELDS = ("context", "archive_reason", "review_note")  # No approval covers these, so they can be changed.


class Scrubber:
    def __init__(self, versions: Collection[Memory]) -> None:
        self._names = {memory.name for memory in versions}
        self._titles = {memory.title for memory in versions}
        self._sources = {memory.source for memory in versions}
        texts = {memory.text for memory in versions} | {it for memory in versions for it in memory.other_wordings}
        self._texts = texts
        self._claims = [claim for text in texts if (claim := set(significant(text)))]
        self._sentences = {sentence for text in texts for sentence in sentences_of(text)}
        parts = {*self._sentences, *self._titles, *(text for it in versions for text in (it.tldr, it.trigger))}
        phrases = {it for it in texts if len(it.encode()) >= _SHORTEST_CLAIM}
        phrases |= {it for it in parts if len(it.encode()) >= _SHORTEST_PART}
        self._phrase = _any_phrase(phrases)
        openings = {re.sub(r"\w*$", "", it[: 2 * _SHORTEST_PART]) for it in phrases if len(it) > 2 * _SHORTEST_PART}
        self._opening = re.compile(rf"(?i)(?:{_any_phrase(openings).pattern})[^\n]{{0,300}}?\.\.\.")
        self._longest_words = {fold(max(_words(it), key=len, default="")) for it in phrases}
        self._any_name = "|".join(map(re.escape, sorted(self._names))) or "(?!)"

    def holds_text(self, data: bytes) -> bool:
        return self._may_hold(text := readable(data)) and bool(self._phrase.search(text))

    def links_to_name(self, data: bytes) -> bool:
        return any(f"[[{name}{end}" in readable(data) for name in self._names for end in "]|#")

    def without_links(self, data: bytes) -> bytes:
        """A name is made of the text's words, so a link to it would pass for the text."""
        return re.sub(rf"\[\[(?:{self._any_name})(?=[]|#])".encode(), b"", data)

    def text(self, text: str) -> str:
        text = self._named(r"\[\[|superseded by ", text)
        text = self._phrase.sub(FORGOTTEN, text) if self._may_hold(text) else text
        return self._opening.sub(self._cut_short, text) if "..." in text else text

    def message(self, message: str) -> str:
        """A commit or reflog message. Ours hold names and nothing else, unless they quote the commit they undo."""
        prose, mark, trailers = message.partition("\nLink-Operation: ")
        prose = self._named(r"[:,] |/", prose)
        return (prose if mark and not trailers.startswith("undo") else self.text(prose)) + mark + trailers

    def file(self, path: str, data: bytes) -> bytes | None:
        """The file without the memory, or None to delete it. What a person wrote in another page is left to them."""
        if path.startswith((LINK_OPERATIONS, UNSAVED_EDITS)) or self._is_editor_copy(path):
            return None if self.holds_text(data) or any(name in path for name in self._names) else data
        with suppress(PageError):
            if is_memory(path):
                return self._page(data)
            if path.startswith(
                (LINK_LOG, *GENERATED, CAPTURES, HANDOFFS, CONVERSATIONS, ".link-usage", ".link-team-imports")
            ):
                text, encoding = decode_text(data)
                clean = self._record(path, text)
                return None if text and not clean and path.startswith(CAPTURES) else clean.encode(encoding)
        return data

    def _may_hold(self, text: str) -> bool:
        """Spares most files the slow search."""
        lowered = text.lower()
        return not text.isascii() or any(word in lowered or not word.isascii() for word in self._longest_words)

    def _cut_short(self, found: re.Match[str]) -> str:
        """A title or a summary holds the start of a sentence, and then "..."."""
        start = " ".join(_words(fold(found[0])))
        is_ours = any(" ".join(_words(fold(it))).startswith(start) for it in (*self._texts, *self._sentences))
        return FORGOTTEN if is_ours else found[0]

    def _named(self, lead: str, text: str) -> str:
        """Replace a name where it follows `lead`. Elsewhere the same word may mean something else."""
        if not any(name in text for name in self._names):
            return text
        return re.sub(rf'(?m)({lead})(?:{self._any_name})(?=["\],|#]|\.md| \(|\r?$)', rf"\1{FORGOTTEN}", text)

    def _record(self, path: str, text: str) -> str:
        if path.startswith(LINK_LOG):
            text = self._named(
                r"(?:Supersedes|review\)|exported|rejected): ", link_log.ENTRY.sub(self._log_entry, text)
            )
        elif path == "wiki/index.md":
            text = "".join(line for line in text.splitlines(keepends=True) if not self.links_to_name(line.encode()))
        elif path.startswith(CAPTURES) and STORED in text.partition("\n---")[0]:
            return self._capture(path, text)
        elif path.startswith(usage.FILE):
            text = re.sub(r'(?<="memories": )\[".*?"\]', lambda names: self._named('"', names[0]), text)
        elif path.endswith(".json"):
            with suppress(ValueError):
                plain = json.dumps(json.loads(text), indent=1, ensure_ascii=False)
                clean = self.text(self._named(r'^ *"', plain))  # As a key or an item, not as a project.
                clean = re.sub(r'(?<="memory": )".*"', self._dismissal, clean)
                return text if clean == plain else clean
        return self._notes(path, text)

    def _notes(self, path: str, text: str) -> str:
        if path in self._sources:
            text = re.sub(r".+", lambda line: FORGOTTEN if self._restates(line[0]) else line[0], self.text(text))
        return self.text(text)

    def _capture(self, path: str, text: str) -> str:
        """A proposal that says the same goes. The others stay, without the memory's words; if none do, nothing does."""
        header, body = re.split(r"(?<=\n---)", text, maxsplit=1) if "\n---" in text else (text, "")
        proposals, notes = read_proposals(body)
        kept = {
            number: it._replace(
                text=self.text(it.text), context="" if self._restates(it.context) else self.text(it.context)
            )
            for number, it in proposals.items()
            if set(significant(it.text)) not in self._claims
        }
        clean = (self.text(header), kept, self._notes(path, notes))
        if clean == (header, proposals, notes):
            return text
        return f"{clean[0]}\n\n{write_proposals(kept, clean[2])}\n" if kept or notes else ""

    def _dismissal(self, quoted: re.Match[str]) -> str:
        """Link records the start of a dismissed proposal, which may be less than a whole sentence."""
        start = json.loads(quoted[0])
        is_its_start = len(start) >= _SHORTEST_PART and any(text.startswith(start) for text in self._texts)
        return f'"{FORGOTTEN}"' if is_its_start or self._restates(start) else quoted[0]

    def _page(self, data: bytes) -> bytes:
        if self.text(text := readable(data)) == text and not any(name in text for name in self._names):
            return data
        page = Page.parse(data)
        fields = {key: as_text(value) for key, value in page.fields().items()}
        lineage = {key: None for key in LINEAGE if fields.get(key) in self._names}
        notes = {key: clean for key in _NOTE_FIELDS if (clean := self.text(fields.get(key, ""))) != fields.get(key, "")}
        return page.with_fields(lineage | notes).to_bytes() if lineage or notes else data

    def _log_entry(self, entry: re.Match[str]) -> str:
        named = re.findall(r"memories/(\S{1,255})\.md", entry["rest"])
        if self._names.intersection(named) or (not named and entry["description"].strip() in self._titles):
            return f"## [{entry['timestamp']}] {entry['operation']} | {FORGOTTEN}\n\n---\n"
        return entry[0]

    def _restates(self, line: str) -> bool:
        """A memory is often a rewording of a line in its capture."""
        said = set(significant(line))
        claims = (set(significant(sentence)) for sentence in self._sentences)
        return any(len(claim) > 2 and len(claim & said) >= 0.75 * len(claim) for claim in claims)

    def _is_editor_copy(self, path: str) -> bool:
        match = re.fullmatch(r"wiki/memories/(?:.*/)?[.#]?(.+)\.md(?:~|#|\.sw\w|\.bak|\.orig|\.tmp)", path)
        return bool(match and match[1] in self._names)


def _any_phrase(phrases: set[str]) -> re.Pattern[str]:
    """Matches the words of any phrase, whatever their case, spacing and punctuation. The longest wins."""
    spellings = set()
    for phrase in phrases:
        if words := _words(phrase):
            start = r"(?<![A-Za-z0-9])"
            end = "" if phrase.endswith("...") else r"(?![A-Za-z0-9])"
            spellings.add(start + r"[\W_]+".join(words) + end)
    return re.compile("|".join(sorted(spellings, key=lambda it: (-len(it), it))) or "(?!)", re.IGNORECASE)


def _words(phrase: str) -> list[str]:
    return re.findall(r"[^\W_]+", phrase)
