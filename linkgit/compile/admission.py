"""Whether a memory may be written into a code repository."""

import re

from linkgit.memory import policy
from linkgit.memory.inputs import MAX_TEXT_CHARS
from linkgit.memory.model import Memory

NOT_TEXT = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]"
PRIVATE = "private"
# For these two, the text that was approved and compiled earlier stays in the repository.
EDITED, UNREADABLE = "edited since review", "its page cannot be read"


def objection_to_compiling(memory: Memory, today: str, *, include_private: bool = False) -> str:
    if memory.status == "unreadable":
        return UNREADABLE
    if memory.status in ("archived", "stale"):
        return (
            "superseded" if memory.superseded_by else "archived" if memory.status == "archived" else "marked as stale"
        )
    if memory.visibility == "private" and not include_private:
        return PRIVATE
    if memory.disputed or memory.contradicts:
        return "disputed" if memory.disputed else f"it contradicts {memory.contradicts}"
    if not memory.approved:
        return EDITED if memory.edited_since_review else "not reviewed"
    if memory.expires_at and memory.expires_at <= today:
        return "expired"
    if memory.code_findings:
        return f"stale: {'; '.join(memory.code_findings)}"
    if len(memory.text) > MAX_TEXT_CHARS:
        return f"longer than {MAX_TEXT_CHARS:,} characters"
    if re.search(NOT_TEXT, " ".join((memory.title, memory.text, memory.trigger, memory.applies_when, *memory.anchors))):
        return "it holds a control character"
    return policy.objection_to_sharing(memory)
