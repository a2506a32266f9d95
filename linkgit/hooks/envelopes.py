"""Each agent's way of hearing from a hook. None is ever told "allow", which would skip the person's own prompt."""

import json
import os
from contextlib import suppress

from linkgit.hooks.event import Event

_EVENT_NAMES = {"session-start": "SessionStart", "prompt-check": "UserPromptSubmit", "post-tool": "PostToolUse"}
_GEMINI_NAMES = {"session-start": "SessionStart", "prompt-check": "BeforeAgent", "post-tool": "AfterTool"}


def silence(event: Event, hook: str) -> str:
    if event.agent == "cursor":  # It blocks on anything that is not JSON.
        return json.dumps({"continue": True} if hook == "prompt-check" else {})
    return "{}" if event.agent == "gemini" else ""


def context(event: Event, hook: str, text: str) -> str:
    if not event.agent and hook != "post-tool":
        return text
    if event.agent == "cursor":
        return json.dumps({"additional_context": text})
    name = (_GEMINI_NAMES if event.agent == "gemini" else _EVENT_NAMES)[hook]
    return json.dumps({"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}})


def can_ask(event: Event) -> bool:
    """Codex runs the command if told to ask, Cursor does outside its shell hook, and Gemini documents no asking."""
    if event.agent == "cursor":
        return bool(event.line) and not event.tool
    return event.agent in ("claude-code", "")


def is_asked_elsewhere(event: Event) -> bool:
    """Whether Cursor is running Claude Code's hook on a shell command, and will run its own shell hook next."""
    if (event.agent, event.wired_for) == ("cursor", "claude-code") and event.line and event.tool:
        with (
            suppress(OSError, ValueError, TypeError, KeyError),
            open(os.path.expanduser("~/.cursor/hooks.json"), "rb") as file,
        ):
            return "linkgit hook pre-tool" in str(json.load(file)["hooks"]["beforeShellExecution"])
    return False


def decision(event: Event, verdict: str, reason: str) -> str:
    """`verdict` is ask or deny."""
    if event.agent == "cursor":
        return json.dumps({"permission": verdict, "user_message": reason, "agent_message": reason})
    if event.agent in ("gemini", "devin"):
        return json.dumps({"decision": "deny" if event.agent == "gemini" else "block", "reason": reason})
    output = {"hookEventName": "PreToolUse", "permissionDecision": verdict, "permissionDecisionReason": reason}
    return json.dumps({"hookSpecificOutput": output})
