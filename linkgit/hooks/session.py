"""The hooks that tell an agent something, and the one at the end of its session."""

import json
import sys
from contextlib import suppress

from linkgit.hooks import envelopes
from linkgit.hooks.event import Event
from linkgit.ops import Workspace
from linkgit.ops.session import Session

_END_WAIT_SECONDS = 0.7  # Codex allows one.


def session_start(root: str, event: Event, options: dict[str, str]) -> str:
    from linkgit.ops.opening import opening

    limit = int(options["--limit"]) if options.get("--limit", "").isdecimal() else None
    return _told(event, "session-start", opening(_session(root, event, options), occasion=event.source, limit=limit))


def prompt_check(root: str, event: Event, options: dict[str, str]) -> str:
    from linkgit.ops.reminders import constraint_on

    if event.agent == "cursor":  # It has no way to pass the words on.
        return ""
    return _told(event, "prompt-check", constraint_on(_session(root, event, options), event.prompt))


def post_tool(root: str, event: Event, options: dict[str, str]) -> str:
    from linkgit.ops.reminders import anchored_to

    text = anchored_to(_session(root, event, options), line=event.line, touched=event.touched)
    return _told(event, "post-tool", text)


def session_end(root: str, event: Event, options: dict[str, str]) -> str:
    """The transcript is read by a process of its own, which goes on if the agent cannot wait for it."""
    if not event.transcript:
        return ""
    if "--explain" in options:
        from pathlib import Path

        from linkgit.ops.closing import close

        return json.dumps(close(_session(root, event, options), Path(event.transcript)), indent=2)
    import subprocess

    command = [sys.executable, "-P", "-m", "linkgit", "hook", "session-end", root, "--explain"]
    command += ["--project", options.get("--project", "")]
    quiet = subprocess.DEVNULL
    worker = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True)
    sent = {"session_id": event.session, "cwd": event.folder, "transcript_path": event.transcript}
    with suppress(subprocess.TimeoutExpired):
        worker.communicate(json.dumps(sent).encode(), timeout=_END_WAIT_SECONDS)
    return ""


def _session(root: str, event: Event, options: dict[str, str]) -> Session:
    project = options.get("--project", "")
    return Session(Workspace.find(root), event.session, event.working_folder, project, event.agent, event.subagent)


def _told(event: Event, hook: str, text: str) -> str:
    return text and envelopes.context(event, hook, text)
