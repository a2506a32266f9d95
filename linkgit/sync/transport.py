"""Fetch and push, through the person's own `git`: libgit2 ignores SSH config, credential helpers and host keys."""

import os
import queue
import re
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from enum import Enum
from pathlib import Path
from typing import IO, NamedTuple

from linkgit.errors import LinkError
from linkgit.store.code_git import git_environment

SILENCE_SECONDS = 45
_UNATTENDED = {"GIT_TERMINAL_PROMPT": "0", "SSH_ASKPASS_REQUIRE": "never", "GCM_INTERACTIVE": "never"}
_SETTINGS = ("core.fsync=committed,reference", "gc.auto=0", "maintenance.auto=false")
_RACE = r"\[rejected\]|cannot lock ref|failed to (?:update ref|lock)|incorrect old value|reference already exists"
_METER = r"(?:remote: )?(?:\w+ (?:objects|deltas)|Checking connectivity):"
# What git says, what it means, and what to do.
_FAILURES = (
    ("IDENTIFICATION HAS CHANGED", "its SSH host key has changed", "Find out why before you update known_hosts."),
    ("Host key verification failed", "its SSH host key is not known", "Sync once at a terminal to accept the key."),
    (
        r"Permission denied \(|Authentication failed|could not read (?:Username|Password)|error: 40[13]",
        "it did not accept your credentials",
        "Check your SSH key or git credential helper.",
    ),
    (
        r"resolve host|Connection (?:refused|timed out|reset|closed)|is unreachable|"
        r"Failed to connect|No route|silent for",
        "it cannot be reached",
        "Sync again when you are online.",
    ),
    (
        r"not appear to be a git repo|not found|not exist",
        "there is no repository there",
        "Create it, or give another URL with --init --remote.",
    ),
)


class Push(Enum):
    DONE = "done"
    RACED = "raced"  # Somebody else pushed first.
    REFUSED = "refused"


class Transport(NamedTuple):
    git_dir: Path
    url: str
    may_prompt: bool = False
    progress: Callable[[str], None] = lambda line: None
    warnings: Sequence[str] = ()

    def branches(self) -> dict[str, str]:
        """The remote's branches with their commits, its default branch first."""
        listing = self._must("ls-remote", "--symref", "origin")
        found = {name: oid for oid, name in re.findall(r"(?m)^([0-9a-f]{40})\trefs/heads/(.*)$", listing)}
        default = re.search(r"(?m)^ref: refs/heads/(.*)\tHEAD$", listing)
        return dict(sorted(found.items(), key=lambda branch: not default or branch[0] != default[1]))

    def fetch(self, branch: str, into: str = "", env: Mapping[str, str] = {}) -> bool:
        """Returns False if the remote has no such branch yet."""
        options = ("--progress", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--refmap=")
        for _ in range(5):  # A git that a killed sync left running may hold the ref for a moment.
            code, said = self._run("fetch", *options, "origin", f"+refs/heads/{branch}:{into}".rstrip(":"), env=env)
            if not re.search(_RACE, said):
                break
            time.sleep(0.2)
        if code and "couldn't find remote ref" not in said:
            raise self._failure(said)
        return not code

    def push(self, commit: str, branch: str, *, replacing: str = "") -> tuple[Push, str]:
        """Only with `replacing` is the push forced, and then only over that very commit."""
        lease = [f"--force-with-lease=refs/heads/{branch}:{replacing}"] if replacing else []
        options = ("--porcelain", "--progress", "--no-follow-tags", *lease)
        code, said = self._run("push", *options, "origin", f"{commit}:refs/heads/{branch}")
        if not code:
            return Push.DONE, ""
        if re.search(_RACE, said):
            return Push.RACED, _gist(said)
        if "[remote rejected]" in said:
            return Push.REFUSED, _gist(said)
        raise self._failure(said)

    def _must(self, *arguments: str) -> str:
        code, said = self._run(*arguments)
        if code:
            raise self._failure(said)
        return said

    def _failure(self, said: str) -> LinkError:
        known = ((meaning, hint) for sign, meaning, hint in _FAILURES if re.search(sign, said))
        meaning, hint = next(known, ("git failed", "Fix that and sync again."))
        cause = f"Could not sync with {without_credentials(self.url)}: {meaning}."
        return LinkError(cause, f"{hint} Your memories are safe here.\ngit said: {_gist(said)}", synced=False)

    def _run(self, *arguments: str, env: Mapping[str, str] = {}) -> tuple[int, str]:
        env = {**git_environment(), **({} if self.may_prompt else _UNATTENDED), **env}
        settings = [word for setting in _SETTINGS for word in ("-c", setting)]
        try:
            process = subprocess.Popen(
                ["git", f"--git-dir={self.git_dir}", *settings, *arguments],
                cwd=self.git_dir.parent,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
                start_new_session=not self.may_prompt,  # With no terminal of its own, ssh cannot ask for anything.
            )
        except FileNotFoundError:
            raise LinkError("Syncing needs git, and it is not on the PATH.", "Install git.") from None
        lines: queue.Queue[str | None] = queue.Queue()
        threading.Thread(target=_forward, args=(process.stdout, lines), daemon=True).start()
        said = []
        try:
            while (line := lines.get(timeout=None if self.may_prompt else SILENCE_SECONDS)) is not None:
                if re.match(_METER, line):
                    self.progress(line.removeprefix("remote: ").strip())
                elif not re.match(r"(?:remote: )?(?:Total|Delta compression) ", line):
                    said.append(line)
        except queue.Empty:
            _stop(process)
            said.append(f"The remote was silent for {SILENCE_SECONDS} seconds.")
        return process.wait(), "".join(said)


def without_credentials(text: str) -> str:
    return re.sub(r"(?<=://)[^/@\s]*@", "", text)


def _forward(stream: IO[str], lines: "queue.Queue[str | None]") -> None:
    with stream:
        for line in stream:
            lines.put(line)
    lines.put(None)


def _stop(process: "subprocess.Popen[str]") -> None:
    with suppress(ProcessLookupError):
        if hasattr(os, "killpg"):
            os.killpg(process.pid, signal.SIGTERM)
        process.terminate()


def _gist(said: str) -> str:
    noise = ("hint:", "@", "Done", "To ", "Please make sure", "and the repository exists", "error: failed to push")
    lines = [line.strip() for line in said.splitlines() if line.strip() and not line.startswith(noise)]
    return without_credentials(" ".join(lines[-4:]))[-600:]
