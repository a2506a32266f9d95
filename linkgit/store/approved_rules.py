"""The rules that a person approved last, kept beside the pages so that no edit to a page changes what is in force."""

import json
from contextlib import suppress
from functools import cached_property
from typing import Any

from linkgit.memory.model import Memory
from linkgit.store.layout import APPROVED_RULES
from linkgit.store.workspace import Workspace

_FENCES = ("scope", "project", "project_marks", "applies_when", "expires_at")


def record(memory: Memory) -> bytes | None:
    """The file for the memory's rules in force, or None if it has none."""
    rules = memory.enforce if memory.approved else memory.enforce_active
    content = {"name": memory.name, "enforce": rules, **{key: getattr(memory, key) for key in _FENCES}}
    return (json.dumps(content, indent=2, ensure_ascii=False) + "\n").encode() if rules else None


class ApprovedRules:
    def __init__(self, workspace: Workspace) -> None:
        self._folder = workspace.root / APPROVED_RULES

    def ids(self) -> list[str]:
        return list(self._records)

    def owner(self, memory: Memory) -> str:
        """The id under which the memory's rules are recorded. A page rewritten without its id is known by its name."""
        if memory.id in self._records:
            return memory.id
        return next((key for key, record in self._records.items() if record["name"] == memory.name), memory.id)

    def applied_to(self, memory: Memory, *, has_id: bool) -> Memory:
        record = self._records.get(memory.id if has_id else self.owner(memory))
        return memory._replace(enforce_active=record["enforce"]) if record and not memory.approved else memory

    def with_approved_fences(self, memory: Memory) -> Memory:
        """So that an edit cannot end a rule by fencing it off."""
        return (
            memory
            if memory.approved
            else memory._replace(**self._records.get(self.owner(memory), {}).get("fences", {}))
        )

    @cached_property
    def _records(self) -> dict[str, dict[str, Any]]:
        records = {}
        for path in self._folder.glob("*.json"):
            with suppress(OSError, ValueError, TypeError, KeyError):
                content = json.loads(path.read_bytes())
                rules, fences = list(map(str, content["enforce"])), {key: content[key] for key in _FENCES}
                records[path.stem] = {"name": content["name"], "enforce": rules, "fences": fences}
        return records
