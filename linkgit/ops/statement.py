"""What an approval covers, in the words that a person is shown."""

import hashlib
import json

from linkgit.errors import PageError
from linkgit.memory import dates, policy
from linkgit.memory.model import Memory
from linkgit.memory.reading import read_memory
from linkgit.memory.sharing import shared_page
from linkgit.memory.wording import changes_in

_FENCES = ("project", "trigger", "applies_when", "expires_at")


def statement(memory: Memory) -> str:
    lines = [f"title: {memory.title}", f"{memory.memory_type}, {memory.scope} scope, {memory.visibility} visibility"]
    lines += [f"{key}: {value}" for key in _FENCES if (value := getattr(memory, key))]
    lines += [f"anchor: {anchor}" for anchor in memory.anchors] + [f"rule: {rule}" for rule in memory.enforce]
    return "\n".join([*lines, "", memory.text])


def question(memory: Memory, note: str = "") -> str:
    remarks = [issue.message for issue in policy.issues(memory, dates.today()) if issue.severity == "high"]
    remarks += [f"This rule would end: {rule}" for rule in memory.rules_in_force if rule not in memory.enforce]
    remarks += [f"It replaces {memory.supersedes}."] if policy.is_unreviewed_successor(memory) else []
    remarks += [f"Note to record: {note}"] if note else []
    return "\n\n".join([f"Approve {memory.name} (version {memory.digest[:12]})?", *remarks, statement(memory)])


def reworded(memory: Memory, wording: str) -> Memory:
    """The memory as it would be in another wording."""
    try:
        fields, text = changes_in(wording, against=memory)
    except PageError:
        return memory._replace(text=wording)
    page = shared_page(memory).with_fields(fields).with_body(text)
    return read_memory(memory.path, page.to_bytes())


def review_token(memory: Memory) -> str:
    """Changes with anything that a review of the memory shows."""
    return hashlib.sha256(json.dumps([memory.digest, memory.other_wordings]).encode()).hexdigest()[:16]
