"""A new memory, from what somebody asked to remember to the page that holds it."""

import re
import uuid
from collections.abc import Sequence
from typing import NamedTuple

from linkgit.errors import LinkError
from linkgit.memory import dates
from linkgit.memory.claim import guess_type, tidy, title_of
from linkgit.memory.inputs import MAX_TEXT_CHARS, check_line, check_text, printable
from linkgit.memory.model import TRUST_MONTHS
from linkgit.memory.page import Page
from linkgit.memory.project import Project
from linkgit.memory.reading import read_tags
from linkgit.memory.rules import check_rules
from linkgit.memory.values import Value

CONTEXT_CHARS = 600


class Draft(NamedTuple):
    """Empty fields get their defaults."""

    text: str
    title: str = ""
    memory_type: str = ""
    scope: str = ""
    visibility: str = ""
    tags: str = ""
    source: str = "manual"
    date_captured: str = ""
    review_after: str = ""
    expires_at: str = ""
    trigger: str = ""
    applies_when: str = ""
    supersedes: str = ""
    context: str = ""
    enforce: Sequence[str] = ()

    def checked(self) -> "Draft":
        """The draft with every field in its stored form, or an error naming the first that is wrong."""
        lines = {
            key: check_line(key, value)
            for key, value in self._asdict().items()
            if key not in ("text", "context", "enforce")
        }
        context = " ".join(printable("context", self.context[:MAX_TEXT_CHARS]).split())
        return Draft(tidy(check_text(self.text)), context=context, enforce=check_rules(self.enforce), **lines)

    def to_page(self, project: Project) -> Page:
        memory_type = self.memory_type or guess_type(self.text)
        scope = self.scope or ("project" if _is_about_project(self, project) else "user")
        if scope == "project" and not project.name:
            raise LinkError(
                "A project memory needs a project.", "Run this inside its repository, or pass --project NAME."
            )
        fields: dict[str, Value] = {
            "type": "memory",
            "id": new_id(),
            "title": self.title or (self.trigger if memory_type == "procedure" else "") or title_of(self.text),
            "memory_type": memory_type,
            "scope": scope,
            "visibility": self.visibility or ("project" if self.scope == "project" else "private"),
            "project": project.name if scope == "project" else "",
            "project_marks": project.marks_to_record() if scope == "project" else (),
            "status": "active",
            "date_captured": self.date_captured or dates.now(),
            "source": self.source,
            "review_status": "pending",
            "review_after": self.review_after or dates.months_after(dates.today(), TRUST_MONTHS[memory_type]),
            "expires_at": self.expires_at,
            "trigger": self.trigger,
            "applies_when": self.applies_when,
            "supersedes": self.supersedes,
            "context": self.context[:CONTEXT_CHARS],
            "tags": read_tags(f"memory, {memory_type}, {self.tags}"),
            "enforce": self.enforce,
        }
        return Page().with_fields({key: value for key, value in fields.items() if value}).with_body(self.text)


def new_id() -> str:
    return uuid.uuid4().hex[-16:]


def _is_about_project(draft: Draft, project: Project) -> bool:
    """What is said inside a repository is about it, except for a person's own habits."""
    if project.explicit or not project.name:
        return project.explicit
    if re.search(r"(?i)\b(?:this|the|our) (?:repo|repository|project|codebase)\b", draft.text):
        return True
    is_personal = re.match(r"(?i)(?:i|i'm|my|(?:the )?user(?:'s)?|prefers?)\s", draft.text)
    return draft.memory_type != "preference" and not is_personal
