"""What this person has shared with the team, and seen from it. It is committed, so all their machines agree."""

import json
from contextlib import suppress
from typing import NamedTuple

from linkgit.store.changeset import Changeset
from linkgit.store.layout import TEAM, team_path
from linkgit.store.workspace import Workspace

AUTHOR, READER = "author", "reader"
TAKEN_BACK = "retracted"  # In place of a version.


class Entry(NamedTuple):
    role: str
    version: str = ""  # The team's version when we last looked; empty if it never had one.


def read_ledger(workspace: Workspace) -> dict[str, Entry]:
    ledger = {}
    for file in (workspace.root / TEAM).glob("*.json"):
        with suppress(OSError, ValueError, TypeError):
            ledger[file.stem] = Entry(**json.loads(file.read_bytes()))
    return ledger


def note(edits: Changeset, memory_id: str, entry: Entry | None) -> None:
    edits.write(team_path(memory_id), (json.dumps(entry._asdict()) + "\n").encode() if entry else None)
