"""An agent's session: what it has been told already, and the form in which it is told more."""

import os
import re
import time
import zlib
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from linkgit.display import CHARS_PER_TOKEN
from linkgit.memory.claim import shorten
from linkgit.memory.model import Memory
from linkgit.memory.project import Project
from linkgit.ops import Workspace
from linkgit.store import usage
from linkgit.store.project import find_project

_KEPT_SECONDS = 14 * 86400


class Session(NamedTuple):
    workspace: Workspace
    id: str = ""  # Without one, nothing is known to have been said before.
    folder: str = "."
    project_name: str = ""
    agent: str = ""
    context: str = ""  # A subagent shares the session, and has heard none of what its parent has.

    def project(self) -> Project:
        return find_project(self.workspace, self.project_name, self.folder)

    def is_first(self, kind: str, subject: str, *, within_seconds: int = 0) -> bool:
        """True once for each subject, even if two processes ask at the same moment."""
        if not self.id:
            return True
        mark = self.workspace.cache / "sessions" / f"{_checksum(self.id)}-{kind}-{_checksum(self.context + subject)}"
        try:
            mark.parent.mkdir(exist_ok=True)
            if within_seconds and mark.exists() and time.time() - mark.stat().st_mtime > within_seconds:
                mark.unlink()
            mark.touch(exist_ok=False)
        except FileExistsError:
            return False
        except OSError:
            return True
        return True

    def tidy(self, *, forgetting: bool) -> None:
        """Drop the marks of sessions long over and, when its context was cleared, this one's reminders."""
        with suppress(OSError):
            for mark in os.scandir(self.workspace.cache / "sessions"):
                is_reminder = mark.name.startswith(_checksum(self.id)) and "-start-" not in mark.name
                if (forgetting and is_reminder) or time.time() - mark.stat().st_mtime > _KEPT_SECONDS:
                    os.unlink(mark)

    def tell(self, kind: str, text: str, memories: Sequence[Memory], *, project: Project, is_cut: bool = False) -> str:
        """The text between marks by which it can be found in the transcript. The ledger notes that it was sent."""
        mark = os.urandom(3).hex()
        facts = {
            "session": self.id,
            "agent": self.agent,
            "project": project.name,
            "tokens": len(text) // CHARS_PER_TOKEN,
        }
        usage.record(
            self.workspace.root,
            kind,
            [it.name for it in memories],
            surface="hook",
            delivery="" if self.context else mark,  # A subagent has a transcript of its own.
            truncated=is_cut,
            **facts,
        )
        return f"(link:{mark})\n{text.replace('(link:', '(link ')}\n(link:{mark} end)"


def as_item(memory: Memory, chars: int) -> str:
    """One line of a list, with the name and whatever should give the reader pause."""
    when = f"When {memory.trigger}: " if memory.trigger else ""
    labels = [memory.name, *([] if memory.approved else ["pending, unconfirmed"])]
    if memory.disputed or memory.contradicts:
        labels.append("disputed")
    labels += [f"STALE: {it}" for it in memory.code_findings[:2]] or memory.code_notes[:1]
    return one_line(f"- {when}{shorten(one_line(memory.text), chars)} [{'; '.join(labels)}]")


def one_line(text: str) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text).strip()


def _checksum(text: str) -> str:
    data = text.encode(errors="replace")
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"
