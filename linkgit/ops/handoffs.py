"""Handoffs: a note for the next session, on any agent, that expires by itself and never becomes a memory."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from linkgit.errors import LinkError, NotFound, reason_for
from linkgit.memory import dates
from linkgit.memory.claim import shorten, title_of
from linkgit.memory.project import Project
from linkgit.ops import Result, Workspace
from linkgit.store.checkout import Checkout
from linkgit.store.layout import HANDOFFS
from linkgit.store.project import find_project

_LIFETIME = timedelta(hours=48)
_MOST_FILES, _MOST_STEPS = 20, 20
_SUMMARY_CHARS = 1500


def hand_off(
    workspace: Workspace,
    note: str,
    *,
    task: str = "",
    next_steps: Sequence[str] = (),
    source: str = "cli",
    project: str = "",
    folder: str = ".",
) -> Result:
    """Secrets are blanked out before anything is written."""
    from linkgit.memory.inputs import MAX_TEXT_CHARS, check_line, check_text
    from linkgit.memory.page import Page
    from linkgit.store.files import write_flushed
    from linkgit.store.patterns import scanner

    workspace.require()
    if not 0 < len(note.strip()) <= MAX_TEXT_CHARS:
        raise LinkError(f"A handoff needs a note of 1 to {MAX_TEXT_CHARS:,} characters.", "Say where you left off.")
    if len(next_steps) > _MOST_STEPS:
        raise LinkError(f"A handoff can have {_MOST_STEPS} next steps at most.", "Put the rest in the note.")
    redact, around, now = scanner(workspace).redact, find_project(workspace, project, folder), datetime.now(UTC)
    note, (branch, changed) = redact(check_text(note)), _work_in_progress(folder) if around.marks else ("", [])
    steps = [f"- {redact(check_line('next', step))}" for step in next_steps if step.strip()]
    fields = {
        "title": redact(check_line("task", task)),
        "source_type": "handoff",
        "source": redact(check_line("from", source)) or "cli",
        "created_at": dates.timestamp(now),
        "expires_at": dates.timestamp(now + _LIFETIME),
        "project": around.name,
        "project_marks": around.marks_to_record(),
        "branch": redact(branch),
        "changed_files": list(map(redact, changed)),
    }
    body = "\n\n".join(["## Where I Left Off", note, *(["## Next Steps", "\n".join(steps)] if steps else [])])
    (workspace.root / HANDOFFS).mkdir(parents=True, exist_ok=True)
    file = workspace.root / HANDOFFS / f"{now:%Y%m%dT%H%M%SZ}-{now:%f}-handoff.md"
    write_flushed(
        file, Page().with_fields({key: value for key, value in fields.items() if value}).with_body(body).to_bytes()
    )
    return next(it for it in _pending(workspace, tidying=True)[0] if it["absolute_path"] == str(file))


def handoffs(workspace: Workspace, *, clear: str = "") -> Result:
    """Every project's, newest first. `clear` is the file name of one to delete, or the start of it."""
    workspace.require()
    pending, unreadable = _pending(workspace, tidying=True)
    cleared = [it for it in pending if clear and Path(it["path"]).name.startswith(Path(clear).name or "/")]
    if clear and len(cleared) != 1:
        cause = f"{'More than one' if cleared else 'No'} handoff is called {clear}."
        raise NotFound(cause, f"List them: {workspace.command('handoffs')}")
    for handoff in cleared:
        Path(handoff["absolute_path"]).unlink()
        pending.remove(handoff)
    return {
        "count": len(pending),
        "handoffs": pending,
        "cleared": [it["path"] for it in cleared],
        "unreadable": unreadable,
    }


def handoff_for(workspace: Workspace, project: Project, folder: str = ".") -> Result | None:
    """The newest of this branch, else of this project, else of those left outside any. It counts the `others`."""
    pending = [
        it
        for it in _pending(workspace)[0]
        if not it["project"] or (project.name and project.includes(it["project"], it["project_marks"]))
    ]
    if not pending:
        return None
    branch = checkout.branch if (checkout := Checkout.around(folder)) else None
    return min(pending, key=lambda it: (not it["project"], it["branch"] != branch)) | {"others": len(pending) - 1}


def _pending(workspace: Workspace, *, tidying: bool = False) -> tuple[list[Result], list[Result]]:
    """Those that have not expired, and those that cannot be read, which are kept."""
    pending, unreadable = [], []
    for file in sorted((workspace.root / HANDOFFS).glob("*.[mM][dD]"), reverse=True):
        try:
            if (handoff := _read(workspace, file))["expires_at"] > dates.now():
                pending.append(handoff)
            elif tidying:
                file.unlink()
        except (LinkError, OSError, ValueError) as error:
            reason = "Its dates cannot be read." if isinstance(error, ValueError) else reason_for(error)
            unreadable.append({"path": HANDOFFS + file.name, "reason": reason})
    return pending, unreadable


def _read(workspace: Workspace, file: Path) -> Result:
    """A hand edit or another program may have added anything, so it is screened again."""
    from linkgit.memory.injection import injection_labels
    from linkgit.memory.page import Page
    from linkgit.memory.values import as_text
    from linkgit.store.files import read_file
    from linkgit.store.patterns import scanner

    page, redact = Page.parse(read_file(file) or b""), scanner(workspace).redact
    fields = page.fields()
    said = {key: redact(as_text(fields.get(key, ""))) for key in ("title", "source", "project", "branch")}
    lists = {
        key: [it] if isinstance(it := fields.get(key, []), str) else list(it)
        for key in ("project_marks", "changed_files")
    }
    body = redact(page.body.replace("\r\n", "\n").split("## Where I Left Off", 1)[-1].strip())
    note, _, steps = body.partition("\n## Next Steps\n")
    facts = {"Branch": said["branch"], "Changed": ", ".join(lists["changed_files"])}
    state = [f"{label}: {fact}" for label, fact in facts.items() if fact]
    ending = [shorten(part, 400) for part in (steps.strip() and f"Next:\n{steps.strip()}", *state) if part]
    opening = [said["title"]] if not note.startswith(said["title"].removesuffix("...")) else []
    said["title"] = said["title"] or title_of(note)  # Not stored: a forget could not find words that were cut short.
    room = _SUMMARY_CHARS - sum(map(len, [*opening, *ending]))
    return {
        "path": f"{HANDOFFS}{file.name}",
        "absolute_path": str(file),
        **said,
        **lists,
        **{key: dates.read_timestamp(as_text(fields.get(key, ""))) for key in ("created_at", "expires_at")},
        "injection_warnings": injection_labels("\n".join([*opening, said["source"], body, *state])),
        "body": body,
        "summary": "\n".join([*opening, shorten(note.strip(), max(200, room)), *ending]),
        "clear": workspace.command("handoffs", clear=file.name),
    }


def _work_in_progress(folder: str) -> tuple[str, list[str]]:
    """The branch, and the files that are changed and not committed."""
    from linkgit.stale.tree import Tree
    from linkgit.store.code_git import Git

    with suppress(LinkError):
        tree = Tree(Git((checkout := Checkout.required(folder)).top))
        changed = [it.encode(errors="replace").decode() for it in sorted(tree.uncommitted) if it.isprintable()]
        more = [f"and {len(changed) - _MOST_FILES} more"] if len(changed) > _MOST_FILES else []
        return checkout.branch, changed[:_MOST_FILES] + more
    return "", []
