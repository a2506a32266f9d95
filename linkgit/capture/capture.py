"""A capture: the proposals from one conversation or imported file."""

import re
from typing import NamedTuple

from linkgit.agents.markers import split_frontmatter
from linkgit.capture.conversation import read_notes
from linkgit.capture.own_words import without_controls
from linkgit.memory.injection import injection_labels
from linkgit.memory.page import Page, decode_text
from linkgit.memory.project import Project
from linkgit.memory.secrets import Scanner
from linkgit.memory.values import as_text
from linkgit.store.captures import STORED, Proposal, read_proposals, write_proposals


class Capture(NamedTuple):
    path: str
    page: Page  # Its frontmatter.
    proposals: dict[int, Proposal]
    notes: str = ""  # What Link, or a person, wrote besides.

    @classmethod
    def parse(cls, path: str, data: bytes, scanner: Scanner) -> "Capture":
        header, body = split_frontmatter(without_controls(decode_text(data)[0]))  # A capture may outgrow a page.
        page = Page.parse(header.encode())
        if STORED in page.fields():
            return cls(path, page, *read_proposals(body))
        capture = cls(path, page, {}, body.strip())
        return capture.with_proposals(capture._mined_from_notes(scanner))

    def field(self, key: str) -> str:
        return as_text(self.page.fields().get(key, ""))

    def listed(self, key: str) -> list[str]:
        return [item.strip() for item in self.field(key).split(",") if item.strip()]

    def is_import(self) -> bool:
        return self.field("source_type") == "import"

    def is_for(self, project: Project) -> bool:
        return project.includes(self.field("project"), self.listed("project_marks"))

    def project_of(self, proposal: Proposal) -> str:
        return self.field("project") if proposal.scope == "project" else ""

    def with_proposals(self, new: list[Proposal]) -> "Capture":
        last = max([int(self.field(STORED)) if self.field(STORED).isdecimal() else 0, *self.proposals])
        page = self.page.with_fields({STORED: str(last + len(new))})
        return self._replace(page=page, proposals=self.proposals | dict(enumerate(new, last + 1)))

    def to_bytes(self) -> bytes:
        return self.page.with_body(write_proposals(self.proposals, self.notes)).to_bytes()

    def _mined_from_notes(self, scanner: Scanner) -> list[Proposal]:
        """Link kept the text, and no proposals. They are stored once the first is accepted or dismissed."""
        turns = re.search(r"(?ms)^## Proposal Source$(.*?)(?=^## Notes$|\Z)", self.notes)
        text = turns[1] if turns else re.split(r"(?m)^## Notes$", self.notes, maxsplit=1)[-1]
        if self.is_import():
            from linkgit.capture.document import read_document  # The Markdown parser is slow to load.

            return read_document(scanner.redact(text))
        return read_notes(text, scanner).proposals


def warnings_of(proposal: Proposal) -> list[str]:
    """Its own are worked out at every read, so that no edit strips them."""
    stored = filter(None, proposal.warnings.split(", "))
    return list(dict.fromkeys([*injection_labels(f"{proposal.text}\n{proposal.context}"), *stored]))
