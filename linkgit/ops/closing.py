"""The end of an agent's session: proposals from what the person said, and a check that our words arrived."""

import re
from pathlib import Path

from linkgit.capture.transcripts import hook_texts
from linkgit.ops import Result
from linkgit.ops.capture import capture_transcript
from linkgit.ops.receipt import events
from linkgit.ops.session import Session
from linkgit.store import usage


def close(session: Session, transcript: Path) -> Result:
    captured = capture_transcript(
        session.workspace, transcript, session_id=session.id, folder=session.folder, project=session.project_name
    )
    if states := _deliveries(session, transcript):
        usage.record(session.workspace.root, "delivery", [], session=session.id, states=states)
    return captured | {"delivery": states}


def _deliveries(session: Session, transcript: Path) -> dict[str, str]:
    """What became of each text that a hook sent. Empty if this agent's transcripts do not say."""
    noted = (it for it in events(session.workspace) if it.get("session") == session.id)
    sent = [str(it["delivery"]) for it in noted if it.get("delivery")]
    if not sent or (texts := hook_texts(transcript)) is None:
        return {}
    seen = {mark for text in texts for mark in re.findall(r"\(link:(\w+(?: end)?)\)", text)}
    return {it: "arrived" if f"{it} end" in seen else "cut off" if it in seen else "never arrived" for it in sent}
