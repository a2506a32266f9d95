"""Fetch and push for a bucket. It holds git packs, and a manifest that is only ever replaced on a condition."""

import io
import json
import re
import subprocess
import tempfile
import uuid
from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import IO, NamedTuple

from linkgit.errors import LinkError
from linkgit.store.code_git import git_environment
from linkgit.sync.bucket import Bucket
from linkgit.sync.transport import Push

_MANIFEST, _PACKS = "manifest.json", "packs/"
_MOST_PACKS = 40  # Then the next push sends all of history as one.


class _Manifest(NamedTuple):
    version: str = ""
    branch: str = ""
    packs: tuple[str, ...] = ()  # Oldest first. Each is named for the commit that it leads up to.

    @property
    def tip(self) -> str:
        return _tip_of(self.packs[-1]) if self.packs else ""


class BucketTransport:
    def __init__(self, git_dir: Path, url: str, endpoint: str, progress: Callable[[str], None]) -> None:
        self._git_dir, self.url, self._endpoint, self._progress = git_dir, url, endpoint, progress
        self.warnings: list[str] = []

    def branches(self) -> dict[str, str]:
        manifest = self._manifest()
        return {manifest.branch: manifest.tip} if manifest.tip else {}

    def fetch(self, branch: str, into: str = "", env: Mapping[str, str] = {}) -> bool:
        """Starts again if another machine replaces the packs meanwhile."""
        for _ in range(5):
            if not (manifest := self._manifest()).tip:
                return False
            lacking = [*takewhile(lambda pack: not self._has_all_of(_tip_of(pack), env), reversed(manifest.packs))]
            if all(self._take(pack, env) for pack in reversed(lacking)):
                if not self._has_all_of(manifest.tip, env):
                    break
                if into:
                    self._git("update-ref", into, manifest.tip)
                return True
        raise self._damaged("a pack is missing")

    def push(self, commit: str, branch: str, *, replacing: str = "") -> tuple[Push, str]:
        self._bucket.require_conditional_writes()
        old = self._manifest()
        goes_on = not old.tip or self._git("merge-base", "--is-ancestor", old.tip, commit, may_fail=True)
        if old.tip != replacing if replacing else not goes_on:
            return Push.RACED, "another machine pushed first"
        kept = old.packs if not replacing and len(old.packs) < _MOST_PACKS else ()
        # Listed now, since a pack that arrives later may belong to a manifest that follows ours.
        outdated = [] if kept else self._bucket.keys(_PACKS)
        pack = f"{_PACKS}{commit}-{uuid.uuid4().hex}.pack"
        self._progress("Uploading")
        with tempfile.TemporaryFile() as file:
            wanted = f"{commit}\n" + (f"^{old.tip}\n" if kept else "")
            self._git("pack-objects", "--revs", "--stdout", "--quiet", given=wanted.encode(), out=file)
            file.seek(0)
            self._bucket.put(pack, file)
        new = json.dumps({"format": 1, "branch": old.branch or branch, "packs": [*kept, pack]}, indent=1).encode()
        # A write that was sent twice, its first answer lost, fails its condition although it went through.
        has_landed = self._bucket.put(_MANIFEST, new, over=old.version) or pack in self._manifest().packs
        remaining = [key for key in (outdated if has_landed else [pack]) if not self._bucket.erase(key)]
        if remaining and replacing:
            self.warnings.append(
                "The bucket keeps old versions, which hold forgotten text. Delete those of linkgit/packs/."
            )
        return (Push.DONE, "") if has_landed else (Push.RACED, "another machine pushed first")

    @cached_property
    def _bucket(self) -> Bucket:
        return Bucket(self.url, self._endpoint)

    def _manifest(self) -> _Manifest:
        data = io.BytesIO()
        if not (version := self._bucket.get(_MANIFEST, data)):
            return _Manifest()
        try:
            found = json.loads(data.getvalue())
            if found["format"] != 1:
                raise LinkError("The bucket is in a newer format than this linkgit reads.", "Upgrade linkgit.")
            manifest = _Manifest(version, found["branch"], tuple(found["packs"]))
            names = [re.fullmatch(rf"{_PACKS}[0-9a-f]{{40}}-\w+\.pack", it) for it in manifest.packs]
            if all(names) and re.fullmatch(r"\w[\w./-]*", manifest.branch):
                return manifest
        except (ValueError, TypeError, KeyError, RecursionError):
            pass
        raise self._damaged("its manifest cannot be read")

    def _take(self, pack: str, env: Mapping[str, str]) -> bool:
        self._progress("Downloading")
        with tempfile.TemporaryFile() as file:
            if not self._bucket.get(pack, file):
                return False
            file.seek(0)
            if not self._git("index-pack", "--stdin", given=file, env=env, may_fail=True):
                raise self._damaged(f"{pack} cannot be read")
        return True

    def _has_all_of(self, commit: str, env: Mapping[str, str]) -> bool:
        return self._git("rev-list", "--quiet", "--objects", commit, "--not", "--all", env=env, may_fail=True)

    def _git(
        self,
        *arguments: str,
        given: bytes | IO[bytes] = b"",
        out: IO[bytes] | None = None,
        env: Mapping[str, str] = {},
        may_fail: bool = False,
    ) -> bool:
        done = subprocess.run(
            ["git", f"--git-dir={self._git_dir}", *arguments],
            input=given if isinstance(given, bytes) else None,
            stdin=None if isinstance(given, bytes) else given,
            stdout=out or subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            env={**git_environment(), **env},
        )
        if done.returncode and not may_fail:
            raise LinkError(f"git {arguments[0]} failed: {done.stderr.decode(errors='replace').strip()}", synced=False)
        return not done.returncode

    def _damaged(self, reason: str) -> LinkError:
        hint = "Your memories are safe here. Delete linkgit/ under that prefix, then sync each machine."
        return LinkError(f"Could not sync with {self.url}: {reason}.", hint, synced=False)


def _tip_of(pack: str) -> str:
    return pack.removeprefix(_PACKS)[:40]
