"""Commands that bring files, vaults and other tools' memory in."""

from typing import Any

import click

from linkgit.cli import capture_text, text
from linkgit.cli.base import actor, command, dry_run_option, find_workspace, limit_option, repo_option
from linkgit.ops import Result, Workspace

_overwrite = click.option("--overwrite", is_flag=True, help="Replace pages that were edited here.")
_allow_secret = click.option("--allow-secret", is_flag=True, help="Do not blank out what looks like a secret.")
_MOST_LISTED = 20


def _listed(lead: str, items: list[Result], *details: str) -> str:
    def detail(item: Result) -> str:
        found = next((item[key] for key in details if key in item), "")
        return ", ".join(found) if isinstance(found, list) else str(found)

    more = (
        text.dim(f"  and {len(items) - _MOST_LISTED:,} more; --json lists all") if len(items) > _MOST_LISTED else None
    )
    rows = [["  " + (it.get("path") or it["raw"]), detail(it)] for it in items[:_MOST_LISTED]]
    return text.lines(text.caution(lead), text.table(rows), more) if items else ""


def _next(result: Result) -> str | None:
    return text.inert(f"Next: {result['next']}") if result["next"] else None


def _plan(result: Result) -> str:
    changes = [it for it in result["changes"] if it["action"] != "unchanged"]
    return text.lines(
        _listed("Done:" if result["applied"] else "The plan:", changes, "action") or "Nothing to change.",
        _listed("Left alone:", result["conflicts"], "reason"),
        _listed("Not read:", result["errors"], "reason"),
        _listed("Left out:", [it for it in result["warnings"] if "left_out" in it], "left_out"),
        _listed("No longer made; --prune deletes them:", [{"path": path} for path in result["left_over"]]),
        _listed(
            "Secrets are blanked out in:",
            [it for it in result["warnings"] if "secrets_redacted" in it],
            "secrets_redacted",
        ),
        _listed(
            "Reads like an injected instruction:",
            [it for it in result["warnings"] if "injection_warnings" in it],
            "injection_warnings",
        ),
        _next(result),
    )


@command("ingest", _plan, ok=lambda result: not result["conflicts"] and not result["errors"])
@click.argument("source")
@click.option("--apply", is_flag=True, help="Write the pages, rather than show the plan.")
@click.option(
    "--adapter", default="", help="markdown, text, pdf, jsonl or chezmoi-docs-graph-v1; by default, by ending."
)
@click.option("--exclude", multiple=True, metavar="GROUP", help="Leave out this group of an export. Repeatable.")
@click.option("--replace-unmanaged", is_flag=True, help="Replace pages that somebody wrote or edited.")
@click.option("--prune", is_flag=True, help="Delete the pages that this source no longer makes.")
def ingest(workspace: Workspace, source: str, apply: bool, **options: Any) -> Result:
    """Make searchable pages of Markdown, text, PDF or JSONL.

    SOURCE is a file or a folder. Example: lnk ingest ~/Downloads/design.pdf --apply
    """
    from linkgit.ops.ingest import Options, ingest

    return ingest(workspace, source, actor(), Options(**options), apply=apply)


def _raw_files(result: Result) -> str:
    counts = (
        f"{result['pending_count']:,} new, {result['stale_count']:,} changed, {result['represented_count']:,} ingested"
    )
    return text.lines(
        f"{text.counted(result['raw_count'], 'file')} in raw/: {counts}.",
        _listed("New:", result["pending_raw"]),
        _listed("Changed since:", result["stale_raw"], "source_page_paths"),
        _listed("Not read:", result["unreadable"], "reason"),
        _next(result),
    )


@command("ingest-status", _raw_files)
def ingest_status(workspace: Workspace) -> Result:
    """Say which files in raw/ are new, changed or ingested.

    Example: lnk ingest-status
    """
    from linkgit.ops.ingest_status import ingest_status

    return ingest_status(workspace)


def _seeded(result: Result) -> str:
    verb = "Would write" if result["dry_run"] else "Wrote" if result["wrote"] else "Up to date:"
    files = text.some([it["path"] for it in result["included"]])
    return text.lines(
        f"{verb} {text.bold(result['source_page'])}, from {text.inert(files)}.",
        _listed("Left out, for a secret:", result["blocked_secret"], "labels"),
        _listed("Left out, as too large:", result["skipped_large"]),
        _listed("Not read:", result["read_errors"], "reason"),
        None if result["dry_run"] else _next(result),
    )


@command("seed", _seeded)
@click.argument("folder", metavar="[PROJECT]", default=".")
@click.option("--project-name", "project", default="", help="By default, the repository's name.")
@limit_option(12)
@click.option(
    "--git-log-limit", type=click.IntRange(0, 10_000), default=20, metavar="N", help="How many commits to list."
)
@click.option("--no-git-log", is_flag=True, help="List no commits.")
@_overwrite
@dry_run_option
def seed(workspace: Workspace, folder: str, git_log_limit: int, no_git_log: bool, **options: Any) -> Result:
    """Make a page of a project's README and instructions.

    Example: lnk seed .
    """
    from linkgit.ops.seed import seed

    return seed(workspace, folder, actor(), commits=0 if no_git_log else git_log_limit, **options)


def _vault(result: Result) -> str:
    verb = "Would import" if result["dry_run"] else "Imported"
    return text.lines(
        f"{verb} {text.counted(result['imported_count'], 'file')}; {result['unchanged_count']:,} unchanged.",
        _listed("Left alone, as they differ here; --overwrite replaces them:", result["skipped_existing"], "page"),
        _listed(
            f"Secrets are blanked out in these pages; {result['raw_prefix']} has them whole:",
            result["redacted"],
            "labels",
        ),
        _listed("Reads like an injected instruction:", result["flagged"], "labels"),
        _listed("Copied, but not understood in full:", result["unreadable"], "reason"),
        _listed(f"Not pages, so kept only in {result['raw_prefix']}:", result["kept_in_raw"]),
        _listed("Not read:", result["read_errors"], "reason"),
        None if result["dry_run"] else _next(result),
    )


@command("import-obsidian", _vault, ok=lambda result: not result["read_errors"])
@click.argument("folder", metavar="VAULT")
@limit_option(10**9)
@_overwrite
@dry_run_option
@_allow_secret
def import_obsidian(workspace: Workspace, folder: str, **options: Any) -> Result:
    """Bring over an Obsidian vault, with its links.

    Example: lnk import-obsidian ~/Documents/Vault
    """
    from linkgit.ops.import_vault import import_vault

    return import_vault(workspace, "obsidian", folder, actor(), **options)


def _imported(result: Result) -> str:
    if "vault" in result or "rejected" in result:
        return _vault(result) if "vault" in result else capture_text.imported(result)
    counts = (
        f"Imported {text.counted(len(result['imported']), 'conversation')}; {len(result['unchanged']):,} unchanged."
    )
    return text.lines(counts, _listed("Not read:", result["read_errors"], "reason"), _next(result))


@command("import", _imported, ok=lambda it: not it.get("rejected") and not it.get("read_errors"), finds_workspace=False)
@click.argument("source", type=click.Choice("claude-code cursor codex file repo brainlink conversations".split()))
@click.argument("places", metavar="[PATH] [WORKSPACE]", nargs=-1)
@click.option("--file", default="", metavar="PATH", help="With `file`: the text or Markdown file.")
@repo_option
@click.option("--project", default="", help="The project that all of it is for.")
@click.option("--vault", metavar="FOLDER", help="Another way to name the workspace.")
@_overwrite
@_allow_secret
def import_(
    source: str, places: tuple[str, ...], file: str, repo: str, project: str, vault: str | None, **options: Any
) -> Result:
    """Bring in another tool's memory, notes or conversations.

    An agent's memory files, a `file` and what `lnk compile` recorded in a `repo` go to the inbox. `brainlink` and
    `conversations` take a PATH.

    Example: lnk import claude-code
    """
    paths = int(source in ("brainlink", "conversations"))
    if not paths <= len(places) <= paths + 1:
        raise click.UsageError(
            f"`import {source}` takes {'a PATH' if paths else 'no PATH'}, and then a workspace or none."
        )
    workspace = find_workspace(vault or "".join(places[paths:]) or None)
    if source == "brainlink":
        from linkgit.ops.import_vault import import_vault

        return import_vault(workspace, source, places[0], actor(), **options)
    if source == "conversations":
        from linkgit.ops.conversations import import_conversations

        return import_conversations(workspace, places[0])
    if source == "repo" and not file:
        from linkgit.ops.import_repo import import_repo

        return import_repo(workspace, actor(), repo=repo, project=project)
    from linkgit.ops.import_files import import_files

    return import_files(workspace, source, actor(), file=file, project=project, repo=repo)
