"""The skills that teach an agent to use memory. Each ends with its digest, so one that was edited is the user's."""

import hashlib
import shlex
from importlib import resources
from pathlib import Path

from linkgit import templates

NAMES = ("link-retrieve", "link-memory", "link-ingest", "link-health")


def files(folder: Path) -> list[Path]:
    return [folder / name / "SKILL.md" for name in NAMES]


def render(name: str, workspace: str) -> str:
    """`workspace` is "" for the one that `lnk` finds by itself."""
    text = resources.files(templates).joinpath("skills", name, "SKILL.md").read_text(encoding="utf-8")
    if workspace:
        text += f"\nGive every `lnk` command this workspace as its last argument:\n\n    {shlex.quote(workspace)}\n"
    return _signed(text)


def is_ours(text: str) -> bool:
    text = text.replace("\r\n", "\n")  # As git may check it out.
    return text == _signed(text.rpartition("\n<!--")[0])


def _signed(text: str) -> str:
    digest = hashlib.sha256(text.encode()).hexdigest()[:12]
    return f"{text}\n<!-- From `lnk connect`, which leaves this file alone once it is edited. {digest} -->\n"
