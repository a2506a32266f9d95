"""The commands that agents run, and how to tell ours and Link's from anyone else's."""

import os
import re
import shlex
import subprocess
from itertools import pairwise
from pathlib import PureWindowsPath
from typing import NamedTuple

_WORD = r"""(?:'[^']*'|"[^"]*"|[^\s'"&|;<>])++"""
_LINK_SCRIPT = rf"""(?:{_WORD} )?{_WORD}(?:(?<=\blink\.py)|(?<=\blink\.py['"]))"""
_PROGRAM = rf"{_WORD}(?: -P)? -m linkgit|linkgit|lnk|{_LINK_SCRIPT}"
_EVENT = "session-start|session-end|prompt-check|pre-tool|post-tool"
_HOOK = re.compile(rf"(?:{_PROGRAM}) hook (?:{_EVENT})(?: {_WORD})*(?: \|\| true)?")


class Launch(NamedTuple):
    """With no fields it suits any machine, for a file that teammates share."""

    python: str = ""
    workspace: str = ""

    def command(self, *arguments: str) -> list[str]:
        # -P keeps a repository's own files off the import path. And a teammate's `lnk` may be Link's.
        return [self.python, "-P", "-m", "linkgit", *arguments] if self.python else ["linkgit", *arguments]

    def server(self) -> list[str]:
        return self.command("mcp", *filter(None, [self.workspace]))

    def hook(self, event: str, agent: str) -> str:
        """A shell line. It exits 0 even once linkgit is gone, since some agents block a tool when its hook fails."""
        words = self.command("hook", event, *filter(None, [self.workspace]), "--agent", agent)
        if os.name == "nt":  # Git Bash takes backslashes for escapes, and Windows PowerShell has no `||`.
            return subprocess.list2cmdline(word.replace("\\", "/") for word in words)
        return f"{shlex.join(words)} || true"


def is_our_hook(command: object) -> bool:
    """Link's count too. A longer shell line that calls us is the user's own."""
    return isinstance(command, str) and bool(_HOOK.fullmatch(command.strip()))


def is_our_server(words: list[str]) -> bool:
    """One that the user has wrapped, in ssh or docker say, is theirs."""
    start = " ".join([_program(words), *words[1:5], ""])
    return bool(re.match(r"(?:lnk|(?:uvx |.* -m )?linkgit) mcp ", start))


def is_links_server(words: list[str]) -> bool:
    """Run as a program, a module or a package."""
    return any(re.fullmatch(r"link[-_]mcp(?:[@=\[].*)?", word) for word in (_program(words), *words[1:]))


def workspace_of(words: list[str]) -> str:
    """The workspace that our server or Link's is given, or "" if it finds its own."""
    after = dict(pairwise(words))
    named = after.get("--wiki") or after.get("mcp", "")
    return "" if named.startswith("-") else named


def _program(words: list[str]) -> str:
    return PureWindowsPath(*words[:1]).name.removesuffix(".exe")
