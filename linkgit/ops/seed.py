"""A first source page for a project, from its README, its agents' instructions and its latest commits."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from linkgit.errors import LinkError, reason_for
from linkgit.memory.claim import tidy
from linkgit.memory.injection import injection_labels
from linkgit.memory.names import free_name
from linkgit.memory.note_reading import read_note
from linkgit.memory.page import decode_text
from linkgit.memory.project import Project
from linkgit.ops import Actor, Result, Workspace
from linkgit.store.code_git import Git
from linkgit.store.files import read_file
from linkgit.store.patterns import scanner
from linkgit.store.project import find_repository
from linkgit.store.transaction import transaction
from linkgit.wiki.adapters import Document, as_heading, fenced
from linkgit.wiki.raw_files import SEEDS, looks_like_credentials
from linkgit.wiki.source_pages import SOURCES, is_untouched, source_page

# In order of worth. Letter case does not count.
_ALLOWED = """readme.md readme.rst readme.txt readme agents.md claude.md .claude/claude.md gemini.md architecture.md
    contributing.md development.md design.md .cursorrules .windsurfrules .clinerules .github/copilot-instructions.md
    .github/contributing.md docs/architecture.md docs/readme.md docs/development.md .cursor/rules/*.mdc
    .cursor/rules/*.md .claude/rules/*.md .kiro/steering/*.md .windsurf/rules/*.md .clinerules/*.md""".split()
_MOST_BYTES = 512 * 1024


def seed(
    workspace: Workspace,
    folder: str,
    actor: Actor,
    *,
    project: str = "",
    overwrite: bool = False,
    dry_run: bool = False,
    limit: int = 12,
    commits: int = 20,
) -> Result:
    """It saves no memory. A page that somebody has edited is replaced only with `overwrite`."""
    root, scope = find_repository(workspace, folder, project)
    screen, parts = scanner(workspace), list[str]()
    report: dict[str, list[Result]] = {"included": [], "blocked_secret": [], "skipped_large": [], "read_errors": []}
    for file in _allowed_files(root):
        item: Result = {"path": file.relative_to(root).as_posix(), "size_bytes": file.stat().st_size}
        try:
            text = tidy(decode_text(read_file(file) or b"")[0]) if item["size_bytes"] <= _MOST_BYTES else ""
        except (LinkError, OSError) as error:
            report["read_errors"].append(item | {"reason": reason_for(error)})
            continue
        if labels := screen.labels(text):
            report["blocked_secret"].append(item | {"labels": labels})
        elif item["size_bytes"] > _MOST_BYTES:
            report["skipped_large"].append(item)
        elif text and len(parts) < limit:
            report["included"].append(item)
            parts.append(f"## {as_heading(item['path'])}\n\n{fenced(text)}")
    if not parts:
        raise LinkError(
            f"Nothing in {root} can be used.", "It needs a README or instructions with no secret.", **report
        )
    if log := screen.redact(_log(root, commits)):
        parts.append(f"## Latest commits\n\n{fenced(log)}")
    name = free_name(scope.name, lambda it: _is_anothers(workspace, f"{SOURCES}project-seed-{it}.md", scope))
    raw_path, path = f"{SEEDS}{name}/project-context.md", f"{SOURCES}project-seed-{name}.md"
    document = Document(f"{scope.name}: project context", "\n\n".join(parts))
    raw = f"{document.markdown}\n".encode(errors="replace")
    fields = {"source_type": "project_seed", "project": scope.name, "project_marks": " ".join(scope.marks_to_record())}
    page = source_page(document._replace(fields=fields), raw_path, raw)
    wrote = False
    if not dry_run:
        with transaction(workspace, actor, create=workspace.is_default()) as tx:
            if (old := tx.read(path)) and not is_untouched(old):
                if not overwrite:
                    raise LinkError(
                        f"Somebody wrote or edited {path}.", "Replace it with --overwrite.", existing=[path]
                    )
                actor.needs_person(f"Replace {path}?", workspace.command("seed", str(root), overwrite=True))
            tx.write(raw_path, raw)
            tx.write(path, page)
            wrote = tx.commit("seed", scope.name, [])
    return {
        "status": "ok",
        "target": str(workspace.root),
        "project_root": str(root),
        "project": scope.name,
        "dry_run": dry_run,
        "wrote": wrote,
        "raw_path": raw_path,
        "source_page": path,
        "git_log_included": bool(log),
        "injection_warnings": injection_labels(document.markdown),
        **report,
        **{f"{key.removesuffix('s')}_count": len(items) for key, items in report.items()},
        "next": workspace.command("query", f"what is {scope.name} about"),
    }


def _is_anothers(workspace: Workspace, path: str, project: Project) -> bool:
    note = read_note(path, read_file(workspace.root / path) or b"").note
    return not project.includes(note.project, note.project_marks)


def _allowed_files(root: Path) -> Iterator[Path]:
    """A link is not followed: it may lead to any file."""
    for pattern in _ALLOWED:
        any_case = "".join(f"[{char}{char.upper()}]" if char.isalpha() else char for char in pattern)
        for file in sorted(root.glob(any_case)):
            if file.is_file() and file.resolve() == file and not looks_like_credentials(file.name):
                yield file


def _log(root: Path, commits: int) -> str:
    with suppress(LinkError):
        if commits > 0 and (root / ".git").exists():
            return Git(root).run("log", f"--max-count={commits:d}", "--no-merges", "--format=%as %s").strip()
    return ""
