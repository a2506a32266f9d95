"""Reading a code repository with the user's git, which opens every format that their checkout can be in.

Nothing here writes to the repository, takes its locks or fetches from its remotes.
"""

import os
import subprocess
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from linkgit.errors import CannotCheck, LinkError
from linkgit.memory.dates import timestamp

MAX_FILE_BYTES = 2 * 1024 * 1024  # Anything larger was not written by hand.

# Git sets these for its hooks, and they would override the folder that was asked for.
_INHERITED = """GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_PREFIX GIT_NAMESPACE GIT_OBJECT_DIRECTORY
    GIT_QUARANTINE_PATH""".split()
_READ_ONLY = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}


def git_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _INHERITED} | {"LC_ALL": "C"}


class Git:
    def __init__(self, top: Path, *, index_file: str = "") -> None:
        self.top = top
        self._environment = git_environment() | _READ_ONLY
        if index_file:
            self._environment["GIT_INDEX_FILE"] = index_file
        self._reader: subprocess.Popen[bytes] | None = None
        self._commits: dict[str, bool] = {}
        self._present: set[str] | None = None

    def run(self, *arguments: str) -> str:
        output, error = self.attempt(*arguments)
        if error:
            raise CannotCheck(f"git could not read {self.top}: {error}", "Run `git status` there to see more.")
        return output

    def attempt(self, *arguments: str, given: str = "") -> tuple[str, str]:
        """What git printed, and its complaint if it failed."""
        process = self._start(*arguments, errors=subprocess.PIPE)
        output, complaint = process.communicate(os.fsencode(given))
        lines = complaint.decode(errors="replace").strip().splitlines() or [f"exit code {process.returncode}"]
        return os.fsdecode(output), lines[0].removeprefix("fatal: ") if process.returncode else ""

    def blob(self, blob_id: str) -> bytes | None:
        """None if this clone lacks it. One that is too large reads as empty."""
        if self._present is not None and blob_id not in self._present:
            return None
        reader = self._reader = self._reader or self._start("cat-file", "--batch", errors=subprocess.DEVNULL)
        assert reader.stdin and reader.stdout
        os.write(reader.stdin.fileno(), f"{blob_id}\n".encode())
        header = reader.stdout.readline().split()
        if len(header) == 3 and int(header[2]) <= MAX_FILE_BYTES:
            return reader.stdout.read(int(header[2]) + 1)[:-1]
        if len(header) != 2:
            self.close()
        if not header:  # In a partial clone git stops at a blob that it may not fetch, so ask for no more of those.
            listing, _ = self.attempt("cat-file", "--batch-all-objects", "--unordered", "--batch-check=%(objectname)")
            self._present = set(listing.split())
        return b"" if len(header) == 3 else None

    def is_ancestor(self, commit: str, of: str = "HEAD") -> bool:
        return not self.attempt("merge-base", "--is-ancestor", commit, of)[1]

    def has_commit(self, commit: str) -> bool:
        if commit not in self._commits:
            self._commits[commit] = bool(commit) and not self.attempt("cat-file", "-e", f"{commit}^{{commit}}")[1]
        return self._commits[commit]

    def committed_at(self, revision: str) -> str:
        found, error = self.attempt("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        if error:
            raise LinkError(f'There is no commit "{revision}" in {self.top}.', "`git log` lists them.")
        seconds = self.run("rev-list", "-1", "--timestamp", found.strip()).split()[0]
        return timestamp(datetime.fromtimestamp(int(seconds), UTC))

    def close(self) -> None:
        if self._reader:
            with suppress(OSError), self._reader:
                self._reader.kill()
            self._reader = None

    def _start(self, *arguments: str, errors: int) -> subprocess.Popen[bytes]:
        command = ["git", "-C", str(self.top), "-c", "core.fsmonitor=false", *arguments]
        try:
            return subprocess.Popen(
                command, env=self._environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors
            )
        except OSError as error:
            raise CannotCheck(f"git could not be started: {error.strerror}.", "Install git.") from None
