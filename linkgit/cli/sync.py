"""Commands that exchange memories with other machines and with a team."""

import click

from linkgit.cli import text
from linkgit.cli.base import actor, command, dry_run_option, to_type
from linkgit.errors import LinkError
from linkgit.ops import Result, Workspace

_init = click.option("--init", "set_up", is_flag=True, help="Set it up, with --remote.")
_remote = click.option("--remote", default="", metavar="URL", help="A git repository that you control.")


def _named(label: str, names: list[str]) -> str | None:
    return text.inert(f"{label}: {text.some(names)}") if names else None


def _set_up(result: Result) -> str:
    return text.inert(f"Set up to sync with {result['remote'] or 'no remote yet'}.\nNext: {result['next']}")


def _status(result: Result) -> str:
    if not result["ready"]:
        return text.inert(f"Sync is not set up. Run: {result['next']}")
    state = f"{text.counted(result['ahead'], 'commit')} to push, {result['behind']} to merge as of the last fetch"
    return text.inert(
        f"{result['remote']} ({result['branch']}): {state}{', and hand edits' if result['dirty'] else ''}."
    )


def _preview(result: Result) -> str:
    return (
        text.lines(
            _named("Would receive", result["incoming"]),
            _named("Would send", result["outgoing"]),
            _named("Would keep both versions of", result["both_versions"]),
            _named("Would erase, as forgotten on another machine", result["forgotten"]),
            result["forgets_to_send"]
            and f"Would erase {text.counted(result['forgets_to_send'])} from the remote's history.",
            _named("Would push nothing, because of", result["secret_findings"]),
        )
        or "Nothing to sync."
    )


def _outcome(result: Result) -> str:
    copies = [it for it in result["both_versions"] if "/" in it]
    waiting = len(result["both_versions"]) > len(copies) or result["clashes"] or result["kept_edits"]
    return text.lines(
        _named("Took out of the unpushed history", result["scrubbed"]),
        _named("Received", result["received"]),
        result["forgotten"] and f"Erased {text.counted(len(result['forgotten']))} forgotten on another machine.",
        _named("Your unsynced edits to those are in this machine's inbox", result["kept_edits"]),
        _named("Changed on two machines, and both versions are kept", result["both_versions"]),
        _named("Arrived, and repeat or contradict a memory from here", result["clashes"]),
        "Took what was forgotten out of the remote's history." if result["rewritten"] else None,
        "Pushed. In sync." if result["pushed"] else "In sync.",
        f"Settle what waits with: {to_type('review')}" if waiting else None,
        "Take what you want from each -other- copy, then delete it." if copies else None,
    )


def _synced(result: Result) -> str:
    views = {"initialized": _set_up, "dry_run": _preview, "ahead": _status, "synced": _outcome}
    view = next(view for key, view in views.items() if key in result)
    return text.lines(view(result), *map(text.caution, result.get("warnings", ())))


@command("sync", _synced)
@_init
@_remote
@click.option("--status", is_flag=True, help="Show where things stand, without the network.")
@dry_run_option
@click.option("--scrub", is_flag=True, help="First take secrets and stray files out of the unpushed history.")
@click.option("--allow-secret", is_flag=True, help="Push although something looks like a secret.")
def sync(
    workspace: Workspace, set_up: bool, remote: str, status: bool, dry_run: bool, scrub: bool, allow_secret: bool
) -> Result:
    """Sync with your other machines, through a git remote.

    Example: lnk sync --init --remote git@example.com:you/memory.git && lnk sync
    """
    _check_options(set_up, remote, looks_only=status or dry_run)
    if status or dry_run:
        from linkgit.ops.sync_status import preview, sync_status

        return sync_status(workspace) if status else preview(workspace, actor())
    from linkgit.ops import sync

    if set_up:
        return sync.set_up(workspace, remote, actor())
    return sync.sync(workspace, actor(), scrub=scrub, allow_secret=allow_secret)


def _team(result: Result) -> str:
    if "initialized" in result:
        return _set_up(result)
    labels = {
        "exported": ("Shared", "Would share"),
        "retracted": ("Took back", "Would take back"),
        "imported": ("Arrived for review", "Would arrive for review"),
        "updates": ("Updated in the team, for review", "Updated in the team"),
        "removed": ("Taken back by their authors", "Taken back by their authors"),
    }
    done = text.lines(*(_named(label[result["dry_run"]], result[key]) for key, label in labels.items()))
    return text.lines(
        done or ("In sync with the team." if result["ready"] else "No approved memory has team visibility yet."),
        _named("Archived rather than deleted, as you had edited them", result["archived"]),
        *(
            text.caution(f"{'Would end' if result['dry_run'] else 'Ended'} the rule: {it}")
            for it in result["rules_ended"]
        ),
        *(text.caution(f"Not shared: {it['name']}, as {it['reason']}.") for it in result["withheld"]),
        *(text.caution(f"Rejected: {it['name']}, as {it['reason']}.") for it in result["rejected"]),
        f"Review with: {to_type('review')}"
        if not result["dry_run"] and (result["imported"] or result["updates"])
        else None,
        f"If that was you, on another machine: {to_type('sync')}" if result["own_updated"] else None,
        None if result["ready"] else text.inert(f"Team sync is not set up. Run: {result['next']}"),
    )


@command("team-sync", _team)
@_init
@_remote
@click.option("--dir", "folder", default="", type=click.Path(), help="Where to keep the team's repository.")
@dry_run_option
def team_sync(workspace: Workspace, set_up: bool, remote: str, folder: str, dry_run: bool) -> Result:
    """Share approved team memories, and receive teammates'.

    Example: lnk team-sync --init --remote git@example.com:team/memory.git && lnk team-sync
    """
    from linkgit.ops import team

    _check_options(set_up, "", looks_only=dry_run)
    if set_up:
        return team.set_up(workspace, remote, actor(), folder=folder)
    # As in Link, naming a remote without --init only shows the plan.
    return team.team_sync(workspace, actor(), dry_run=dry_run or bool(remote or folder))


def _check_options(set_up: bool, remote: str, *, looks_only: bool) -> None:
    if set_up and looks_only:
        raise click.UsageError("--init cannot be combined with --status or --dry-run.")
    if remote and not set_up:
        raise LinkError("--remote goes with --init.", "Add --init to set the remote, or leave --remote out.")
