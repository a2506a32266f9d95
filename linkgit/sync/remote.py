"""A repository's `origin`: setting it, and finding which of its branches holds the memories."""

import os
import random
import re
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from pygit2 import Commit, Repository

from linkgit.errors import LinkError
from linkgit.store.git import setting
from linkgit.store.scan import stamp_of
from linkgit.sync.bucket import endpoint_in_environment
from linkgit.sync.transport import Push, Transport, without_credentials

if TYPE_CHECKING:
    from linkgit.sync.bucket_transport import BucketTransport

_ENDPOINT = "remote.origin.endpoint"
_MOST_ATTEMPTS = 12
_LOCK_SECONDS = 3  # A running git holds a ref for milliseconds.


def origin_url(repo: Repository) -> str:
    return setting(repo, "remote.origin.url")


def set_origin(repo: Repository, url: str) -> bool:
    """Returns whether it changed. An origin that has ever been synced with is not replaced."""
    if not url.isprintable() or url.startswith("-"):
        raise LinkError(f"{url!a} is not a git URL.")
    if not re.match(r"[^/\\]{2,}:", url):  # A path; git would read a relative one from another folder.
        url = os.path.abspath(os.path.expanduser(url))
    existing = origin_url(repo)
    is_new = existing.rstrip("/") != url.rstrip("/")
    if is_new and any(name.startswith("refs/remotes/origin/") for name in repo.references):
        import shlex

        folder = repo.workdir or repo.path
        change = shlex.join(["git", "-C", folder.rstrip("/"), "remote", "set-url", "origin", without_credentials(url)])
        raise LinkError(f"This already syncs with {without_credentials(existing)}.", f"To really change that: {change}")
    if is_new:
        (repo.remotes.set_url if existing else repo.remotes.create)("origin", url)
    if url.startswith("s3://") and (endpoint := endpoint_in_environment()):
        repo.config[_ENDPOINT] = endpoint  # Else a shell without the variable would send everything to Amazon.
    return is_new


def attempts() -> Iterator[int]:
    """For a loop of fetch, merge and push that other machines may win. They wait different times."""
    for attempt in range(_MOST_ATTEMPTS):
        yield attempt
        time.sleep(random.uniform(0, 0.05 * (attempt + 1)))
    raise LinkError("The remote kept changing, or is locked, so nothing was pushed.", "Sync again.", synced=False)


def _transport(repo: Repository, may_prompt: bool, progress: Callable[[str], None]) -> "Transport | BucketTransport":
    if not (url := origin_url(repo)).startswith("s3://"):
        return Transport(Path(repo.path), url, may_prompt, progress)
    from linkgit.sync.bucket_transport import BucketTransport

    endpoint = setting(repo, _ENDPOINT)
    return BucketTransport(Path(repo.path), url, endpoint, progress)


class Remote:
    def __init__(
        self, repo: Repository, *, may_prompt: bool, progress: Callable[[str], None] = lambda line: None
    ) -> None:
        self._repo = repo
        self._local = str(repo.references["HEAD"].target).removeprefix("refs/heads/")
        self.transport = _transport(repo, may_prompt, progress)
        key = f"branch.{self._local}.merge"
        self.is_known = key in repo.config
        self.branch = setting(repo, key).removeprefix("refs/heads/") if self.is_known else self._local

    @property
    def tracking_ref(self) -> str:
        return f"refs/remotes/origin/{self.branch}"

    def tip(self) -> Commit | None:
        """The remote branch as last fetched."""
        ref = self._repo.references.get(self.tracking_ref)
        return ref.peel(Commit) if ref else None

    def earlier_tips(self) -> list[Commit]:
        """Where the remote branch has been seen, by us or by plain git."""
        ref = self._repo.references.get(self.tracking_ref)
        oids = {oid for entry in (ref.log() if ref else ()) for oid in (entry.oid_old, entry.oid_new)}
        return [self._repo[oid].peel(Commit) for oid in oids if any(oid.raw) and oid in self._repo]

    def choose_branch(self, branches: dict[str, str]) -> None:
        """On first contact, follow the remote's branch whatever ours is called."""
        if not self.is_known and branches and self.branch not in branches:
            self.branch = next((name for name in ("main", "master") if name in branches), next(iter(branches)))

    def fetch(self) -> Commit | None:
        if not self.is_known:
            self.choose_branch(self.transport.branches())
        if not self.transport.fetch(self.branch, self.tracking_ref) and self.tip():
            self._repo.references.delete(self.tracking_ref)
        return self.tip()

    def push(self, commit: str, *, replacing: str = "") -> tuple[Push, str]:
        outcome, said = self.transport.push(commit, self.branch, replacing=replacing)
        if outcome is Push.DONE:
            self._repo.references.create(self.tracking_ref, commit, force=True)
        elif outcome is Push.RACED:
            self._clear_dead_locks()
        return outcome, said

    def remember_branch(self) -> None:
        """Also what makes a plain `git pull` work."""
        if not self.is_known:
            self._repo.config[f"branch.{self._local}.remote"] = "origin"
            self._repo.config[f"branch.{self._local}.merge"] = f"refs/heads/{self.branch}"
            self.is_known = True

    def _clear_dead_locks(self) -> None:
        """A push to a folder that was killed half way can leave a lock there, which would block every machine."""
        folder = Path(self.transport.url.removeprefix("file://"))
        locks = [folder / f"refs/heads/{self.branch}.lock", folder / "HEAD.lock"] if folder.is_absolute() else []
        if held := {lock: stamp for lock in locks if (stamp := stamp_of(lock))}:
            time.sleep(_LOCK_SECONDS)
            for lock, stamp in held.items():
                if stamp_of(lock) == stamp:
                    lock.unlink(missing_ok=True)
