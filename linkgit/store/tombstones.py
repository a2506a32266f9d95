"""The record that a memory was forgotten. It holds no text."""

import json
from contextlib import suppress
from typing import NamedTuple

from linkgit.store.layout import tombstone_path
from linkgit.store.workspace import Workspace


class Tombstone(NamedTuple):
    id: str = ""
    forgotten_at: str = ""
    imported: bool = False  # To forget one's copy of a memory takes nothing from its author.

    @classmethod
    def parse(cls, data: bytes) -> "Tombstone":
        with suppress(ValueError, TypeError, RecursionError):
            found = dict(json.loads(data))
            return cls(str(found.get("id", "")), str(found.get("forgotten_at", "")), bool(found.get("imported")))
        return cls()

    @classmethod
    def of(cls, workspace: Workspace, memory_id: str) -> "Tombstone":
        return cls.parse((workspace.root / tombstone_path(memory_id)).read_bytes())

    def to_bytes(self) -> bytes:
        return (json.dumps({key: value for key, value in self._asdict().items() if value}) + "\n").encode()
