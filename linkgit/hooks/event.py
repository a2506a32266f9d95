"""What an agent sent to a hook, in the same terms whichever agent it was."""

import os
import re

from linkgit.enforce.files import Access, absolute, expanded

_SHELL_TOOLS = frozenset("bash powershell shell run_shell_command exec exec_command run_in_terminal".split())
_READING_TOOLS = frozenset("read grep read_file read_many_files grep_search search_file_content view".split())
_WRITING_TOOLS = frozenset("write edit multiedit notebookedit delete write_file replace strreplace create".split())
_PATH_KEYS = "file_path filePath notebook_path absolute_path target_file path paths dir_path glob include".split()
_MOST_PATHS = 200
_PATCHED_FILE = re.compile(r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.+)")
_GEMINI_EVENTS = ("BeforeAgent", "BeforeTool", "AfterTool")


class Event:
    def __init__(self, sent: dict[str, object], wired_for: str) -> None:
        self._sent = sent
        self.wired_for = wired_for  # The agent whose settings hold the hook. Others read Claude Code's too.
        self.name = _text(sent, "hook_event_name", "hookEventName")
        self.session = _text(sent, "conversation_id", "session_id", "sessionId")[:200]
        self.subagent = _text(sent, "agent_id")
        self.prompt = _text(sent, "prompt")
        self.source = _text(sent, "source")
        self.transcript = _text(sent, "transcript_path", "transcriptPath")
        self.tool = _text(sent, "tool_name").lower()
        roots = sent.get("workspace_roots")
        self.folder = _text(sent, "cwd") or (str(roots[0]) if isinstance(roots, list) and roots else os.getcwd())
        given = sent.get("tool_input")
        self._given: dict[str, object] = given if isinstance(given, dict) else {"command": given} if given else sent

    @property
    def agent(self) -> str:
        """Who is calling. Empty for a person who runs the hook by hand."""
        if "cursor_version" in self._sent or "conversation_id" in self._sent or self.name[:1].islower():
            return "cursor"
        if self.name in _GEMINI_EVENTS or self.tool == "run_shell_command":
            return "gemini"
        if "turn_id" in self._sent or self.tool == "apply_patch" or "/rollout-" in self.transcript:
            return "codex"
        return "devin" if self.tool == "exec" else self.wired_for or ("claude-code" if self.name else "")

    @property
    def line(self) -> str:
        """The shell command, if the call is one."""
        command = self._given.get("command") or self._given.get("cmd") or ""
        if self.tool and self.tool not in _SHELL_TOOLS:
            return ""
        if isinstance(command, list):
            return " ".join("'" + str(word).replace("'", "'\\''") + "'" for word in command)
        return str(command).replace("\\", "/") if self.tool == "powershell" else str(command)

    @property
    def working_folder(self) -> str:
        return absolute(
            _text(self._given, "workdir", "dir_path", "working_directory") if self.line else "", self.folder
        )

    @property
    def touched(self) -> list[Access]:
        """The files that the call names outside a shell command."""
        if self.tool == "apply_patch" or "apply_patch" in self.line:
            patch = _text(self._given, "command", "input", "patch") or self.line
            return [("write", absolute(name.strip(), self.working_folder)) for name in _PATCHED_FILE.findall(patch)]
        if self.tool and self.tool not in _WRITING_TOOLS | _READING_TOOLS:
            return []
        values = [self._given.get(key) for key in _PATH_KEYS]
        names = [
            it for value in values for it in (value if isinstance(value, list) else [value]) if isinstance(it, str)
        ]
        kind = "write" if self.tool in _WRITING_TOOLS else "read"
        return [(kind, path) for name in names[:_MOST_PATHS] if name for path in expanded(name, self.folder)]


def _text(fields: dict[str, object], *keys: str) -> str:
    return next((value for key in keys if isinstance(value := fields.get(key), str) and value), "")
