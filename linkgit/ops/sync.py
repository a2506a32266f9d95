"""Syncing a workspace with the person's other machines."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from pygit2 import Commit, Repository

from linkgit.errors import LinkError
from linkgit.ops import Actor, Result, Workspace
from linkgit.store import erase, git
from linkgit.store.history import commits_between
from linkgit.store.layout import is_conflict_copy, known_as, may_travel
from linkgit.store.message import Message
from linkgit.store.patterns import scanner
from linkgit.store.recovery import syncing
from linkgit.store.transaction import Transaction, clear_failures, locked_repository, transaction
from linkgit.sync.forgetting import apply_tombstones
from linkgit.sync.incoming import EditedMeanwhile, check_joinable, merge_in
from linkgit.sync.remote import Remote, attempts, origin_url, set_origin
from linkgit.sync.screen import Finding, Screen
from linkgit.sync.team_repository import check_apart
from linkgit.sync.tidying import tidy_pages
from linkgit.sync.transport import Push, without_credentials

SYNCED_REF = "refs/linkgit/synced"  # The last commit that both sides held, clean of everything forgotten by then.


def set_up(workspace: Workspace, url: str, actor: Actor) -> Result:
    """Name the remote, creating the workspace if need be. Nothing is sent or fetched yet."""
    with transaction(workspace, actor, create=True) as tx:
        is_new = bool(url) and set_origin(tx.repo, url)
        return {
            "initialized": True,
            "remote": without_credentials(origin_url(tx.repo)),
            "remote_set": is_new,
            "branch": tx.repo.head.shorthand,
            **private_paths(workspace, tx.repo),
            "next": workspace.command("sync") if origin_url(tx.repo) else set_up_command(workspace),
        }


def sync(
    workspace: Workspace,
    actor: Actor,
    *,
    scrub: bool = False,
    allow_secret: bool = False,
) -> Result:
    """Fetch, merge, screen and push. The write lock is held only to merge, so other commands do not wait on a network.

    With `scrub`, what the screen finds is first taken out of the commits that have not been pushed.
    """
    repo = configured_repository(workspace)
    check_apart(workspace)
    run = _Run(workspace, repo, actor)
    with workspace.doing("Syncing"), clear_failures(workspace), syncing(workspace, repo), _purged_after(workspace):
        for _ in attempts():
            with suppress(EditedMeanwhile):
                if run.exchange(scrub=scrub, allow_secret=allow_secret):
                    break
        run.remote.remember_branch()
        if (tip := run.remote.tip()) and (settled := repo.merge_base(tip.id, repo.head.target)):
            repo.references.create(SYNCED_REF, settled, force=True)
    tracked = private_paths(workspace, repo)
    unsent = [f"Not synced: {path}. To see why: {workspace.command('validate')}" for path in run.unsent]
    return {
        **run.result,
        **tracked,
        "warnings": [*run.result["warnings"], *run.remote.transport.warnings, *tracked["warnings"], *unsent],
    }


def configured_repository(workspace: Workspace) -> Repository:
    workspace.require()
    repo = git.open_repository(workspace)
    if repo is None or not origin_url(repo):
        hint = f"Create an empty private git repository, then run: {set_up_command(workspace)}"
        raise LinkError("Sync is not set up.", hint, synced=False)
    return repo


def set_up_command(workspace: Workspace) -> str:
    return workspace.command("sync", init=True, remote="URL")


def last_synced(repo: Repository) -> Commit | None:
    ref = repo.references.get(SYNCED_REF)
    return ref.peel(Commit) if ref else None


def private_paths(workspace: Workspace, repo: Repository) -> Result:
    """Files that an older setup, or plain git, put under version control although they should stay here."""
    import shlex

    head = git.head_tree(repo)
    paths = [entry.name or "" for entry in head or () if entry.name != "wiki" and not may_travel(entry.name or "")]
    paths += [it for it in ("wiki/.link-operations",) if git.blob_at(head, it)]
    git_here = shlex.join(["git", "-C", str(workspace.root)])
    fix = f"{git_here} rm -r --cached -- {shlex.join(paths)} && {git_here} commit -m 'Untrack private files'"
    warning = f"Git tracks files that should stay on this machine: {', '.join(paths)}. To stop that: {fix}"
    return {"private_tracked": paths, "warnings": [warning] if paths else []}


def describe(workspace: Workspace, finding: Finding) -> str:
    place = scanner(workspace).redact(f"{finding.path}:{finding.line}" if finding.line else finding.path)
    return f"{place if finding.path else 'the message'} ({finding.label}), in commit {finding.commit or 'to come'}"


class _Run:
    """One sync, which goes round again if another machine pushes first."""

    def __init__(self, workspace: Workspace, repo: Repository, actor: Actor) -> None:
        self._workspace, self._repo, self._actor = workspace, repo, actor
        self.remote = Remote(repo, may_prompt=actor.kind == "person", progress=workspace.report)
        self._may_rewrite = True
        self.unsent: list[str] = []
        lists = ("received", "resolutions", "both_versions", "clashes", "forgotten", "kept_edits", "scrubbed")
        self.result: Result = {"synced": True, "committed": False, "pulled": 0, "pushed": False, "rewritten": False}
        self.result |= {key: [] for key in (*lists, "secret_findings", "restored_private", "warnings")}

    def exchange(self, *, scrub: bool, allow_secret: bool) -> bool:
        """Returns whether both sides are now in step."""
        self._workspace.report("Fetching")
        if fetched := self.remote.fetch():
            check_joinable(self._repo, fetched)
        self._take_in(scrub)
        head, theirs = self._repo.head.peel(Commit), self.remote.tip()
        if fetched and head.id == fetched.id:
            return True
        self._workspace.report("Checking for secrets")
        findings = [it for it in self._screen(head, theirs) if not (allow_secret and it.line)]
        if findings:
            raise self._blocked(findings)
        self._workspace.report("Pushing")
        if fetched and theirs and fetched.id != theirs.id:
            return self._push_rewritten(head, fetched)
        return self._push(str(head.id))

    def _take_in(self, scrub: bool) -> None:
        before = git.head_commit(self._repo)
        with transaction(self._workspace, self._actor) as tx:
            self.result["committed"] |= before is None or before.id != tx.repo.head.target
            self.unsent = tx.index.unread_paths()
            forgotten = apply_tombstones(tx, self.remote, last_synced(tx.repo))
            self.result["forgotten"] += forgotten.ids
            self.result["kept_edits"] += forgotten.kept_edits
            self.result["warnings"] += [
                f"Not reached by the forget: {path} {why}." for path, why in forgotten.unreached
            ]
            tidy_pages(tx, last_synced(tx.repo))
            head, theirs = tx.repo.head.peel(Commit), self.remote.tip()
            if scrub and (findings := self._screen(head, theirs)):
                from linkgit.sync.withhold import withhold

                withhold(tx, commits_between(tx.repo, [head], [theirs]), findings, theirs)
                self.result["scrubbed"] += [describe(self._workspace, finding) for finding in findings]
            if theirs and (news := commits_between(tx.repo, [theirs], [git.head_commit(tx.repo)])):
                self._merge(tx, theirs, len(news))

    def _merge(self, tx: Transaction, theirs: Commit, commit_count: int) -> None:
        from linkgit.ops.clashes import raise_clashes

        self._workspace.report("Merging")
        if merged := merge_in(tx, theirs):
            copies = [path for path, data in merged.edits.items() if data and is_conflict_copy(path)]
            self.result["pulled"] += commit_count
            self.result["received"] += sorted(filter(None, map(known_as, merged.edits)))
            self.result["both_versions"] += merged.disputed + copies
            self.result["resolutions"] += [{"name": it, "resolution": "disputed"} for it in merged.disputed]
            self.result["clashes"] += raise_clashes(tx, merged.theirs - merged.ours, merged.ours - merged.theirs)

    def _screen(self, head: Commit, theirs: Commit | None) -> list[Finding]:
        screen = Screen(self._repo, scanner(self._workspace), theirs)
        return list(screen.commits(commits_between(self._repo, [head], [theirs])))

    def _blocked(self, findings: list[Finding]) -> LinkError:
        more = [f"  and {len(findings) - 10} more"] if len(findings) > 10 else []
        lines = ["Nothing was pushed, because this would have left the machine:"]
        lines += [f"  {describe(self._workspace, finding)}" for finding in findings[:10]] + more
        hint = f"Take it out of the unpushed history, and sync, with: {self._workspace.command('sync', scrub=True)}"
        hint += f"\nIf it is no secret: {self._workspace.command('sync', allow_secret=True)}"
        details = [{"path": it.path, "line": it.line, "label": it.label, "commit": it.commit} for it in findings]
        return LinkError("\n".join(lines), hint, **self.result | {"synced": False, "secret_findings": details})

    def _push(self, commit: str, *, replacing: str = "") -> bool:
        outcome, said = self.remote.push(commit, replacing=replacing)
        if outcome is Push.REFUSED:
            if not replacing:
                raise LinkError(f"The remote refused the push: {said}", "Your memories are safe here.", synced=False)
            self._may_rewrite = False
            self.result["warnings"].append(
                "The remote does not allow its history to be rewritten. Forgotten memories are deleted there, but its "
                "history still holds their text. Allow force pushes to it, then sync again."
            )
        elif outcome is Push.DONE:
            self.result["pushed"] = True
            self.result["rewritten"] |= bool(replacing)
        return outcome is Push.DONE

    def _push_rewritten(self, head: Commit, fetched: Commit) -> bool:
        """The remote's history holds forgotten text. Replace it; failing that, add our state on top of it."""
        if self._may_rewrite:
            return self._push(str(head.id), replacing=str(fetched.id))
        if head.tree_id == fetched.tree_id:
            return True
        person = git.signature(self._repo)
        message = Message("sync", "on top of a history that could not be rewritten", self._actor.describe()).render()
        on_top = self._repo.create_commit(None, person, person, message, head.tree_id, [head.id, fetched.id])
        self._push(str(on_top))
        return False  # The next round takes in the cleaned form of that commit.


@contextmanager
def _purged_after(workspace: Workspace) -> Iterator[None]:
    """Objects with forgotten text go last, however the sync ends: a push needs to know what the remote holds."""
    try:
        yield
    finally:
        if erase.purge_is_due(workspace):
            with locked_repository(workspace) as repo:
                erase.purge(workspace, repo)
