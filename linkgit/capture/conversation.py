"""From a whole conversation to its proposals, in bounded memory."""

import re
from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from linkgit.capture.gist import gist
from linkgit.capture.own_words import turns_of, without_controls
from linkgit.capture.transcripts import Event
from linkgit.memory.inputs import MAX_TEXT_CHARS
from linkgit.memory.secrets import Scanner
from linkgit.memory.words import significant
from linkgit.store.captures import Proposal

MAX_PROPOSALS = 200  # From one conversation.

# Where text by strangers can come from: the label, and a pattern for a tool's name followed by its input.
_UNTRUSTED = (
    (
        "web",
        re.compile(r"(?i)^\S*(?:web_?(?:fetch|search)|browser)|\b(?:curl|wget)\b.{0,200}?https?://(?!localhost|127\.)"),
    ),
    ("mcp", re.compile(r"^(?:mcp_+(?!_|link(?:git)?_)|CallMcpTool (?!.*'server': '(?:user-)?link'))")),
)
_REMEMBERS = re.compile(r"^\S*remember|\b(?:lnk|linkgit) remember\b|'toolName': 'remember")


class Reading(NamedTuple):
    proposals: list[Proposal]
    secrets: list[str]  # The kinds that were redacted.
    untrusted_inputs: tuple[str, ...] = ()

    def speaks_of_its_project(self) -> bool:
        from linkgit.capture.cues import THIS_PROJECT

        return any(THIS_PROJECT.search(it.text) for it in self.proposals)


def read_notes(notes: str, scanner: Scanner) -> Reading:
    reading = read_conversation((Event("typed", turn) for turn in turns_of(without_controls(notes))), scanner)
    return reading._replace(secrets=scanner.labels(notes))


def read_conversation(events: Iterable[Event], scanner: Scanner) -> Reading:
    from linkgit.capture.extract import proposals_in  # Its patterns take a fifth of a second to compile.

    proposals: dict[str, Proposal] = {}
    secrets: set[str] = set()
    untrusted: set[str] = set()
    remembered: deque[set[str]] = deque(maxlen=MAX_PROPOSALS)
    for kind, text, tool in events:
        if kind == "subagent":
            return Reading([], [])
        if kind == "tool":
            call = f"{tool} {text[:MAX_TEXT_CHARS]}"
            untrusted |= {label for label, pattern in _UNTRUSTED if pattern.search(call)}
            remembered += [set(significant(call))] if _REMEMBERS.search(call) else []
        elif (
            kind == "typed"
            and len(proposals) < MAX_PROPOSALS
            and (found := proposals_in(text := without_controls(text)))
        ):
            if labels := scanner.labels(text):  # Scanning is slow, so it waits until there is something to store.
                secrets.update(labels)
                found = proposals_in(scanner.redact(text))
            for proposal in found:
                proposals.setdefault(gist(proposal), proposal)
    # What the agent saved itself is not proposed too: the person may have forgotten it since.
    unsaved = [it for it in proposals.values() if not any(_is_among(it.text, call) for call in remembered)]
    return Reading(unsaved[:MAX_PROPOSALS], sorted(secrets), tuple(sorted(untrusted)))


def _is_among(text: str, stems: set[str]) -> bool:
    own = set(significant(text))
    return len(own & stems) >= 0.75 * len(own)
