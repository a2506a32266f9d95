"""The skills that teach an agent to use memory. Each ends with its digest, so one that was edited is the user's."""

import hashlib
import shlex
from importlib import resources
from pathlib import Path

from linkgit import templates
from linkgit.agents.launch import Launch
from linkgit.store.workspace import Workspace

NAMES = ("link-retrieve", "link-memory", "link-ingest", "link-health")


def files(folder: Path) -> list[Path]:
    return [folder / name / "SKILL.md" for name in NAMES]


def render(name: str, launch: Launch) -> str:
    text = resources.files(templates).joinpath("skills", name, "SKILL.md").read_text(encoding="utf-8")
    if launch.python:
        text += f"\nIf `lnk` is not on PATH, run this in its place:\n\n    {shlex.join(launch.command())}\n"
    if launch.workspace not in ("", str(Workspace.find("~/link").root)):
        text += f"\nEnd every `lnk` command with this workspace:\n\n    {shlex.quote(launch.workspace)}\n"
    return _signed(text)


def is_ours(text: str) -> bool:
    text = text.replace("\r\n", "\n")  # As git may check it out.
    return text == _signed(text.rpartition("\n<!--")[0])


def _signed(text: str) -> str:
    digest = hashlib.sha256(text.encode()).hexdigest()[:12]
    return f"{text}\n<!-- From `lnk connect`, which leaves this file alone once it is edited. {digest} -->\n"
