"""Changing what a memory says."""

import tempfile
from pathlib import Path

from linkgit.errors import LinkError
from linkgit.memory import approval, dates
from linkgit.memory.claim import tidy, title_of
from linkgit.memory.inputs import MAX_TEXT_CHARS, check_line, check_text
from linkgit.memory.model import Memory
from linkgit.memory.overlap import compare, revise
from linkgit.memory.page import Page, decode_text
from linkgit.memory.reading import read_memory
from linkgit.memory.values import Value
from linkgit.memory.wording import has_derived_title
from linkgit.ops import Actor, Result, Workspace, gate, records
from linkgit.ops.anchoring import anchors_for, renewed_anchors
from linkgit.ops.lookup import find
from linkgit.ops.pages import open_page, put
from linkgit.ops.verdicts import Judge
from linkgit.store.files import read_file
from linkgit.store.index import reading
from linkgit.store.layout import UNSAVED_EDITS
from linkgit.store.patterns import scanner
from linkgit.store.project import find_project
from linkgit.store.transaction import transaction


def update(
    workspace: Workspace,
    identifier: str,
    text: str,
    actor: Actor,
    *,
    source: str = "manual",
    project: str = "",
    replace: bool = False,
    allow_conflict: bool = False,
) -> Result:
    """Work new text into a memory, or with `replace` put it in place of the old. The memory becomes pending."""
    text, source = tidy(check_text(text)), check_line("source", source)
    gate.check_secrets(workspace, {"text": text, "source": source})
    with transaction(workspace, actor) as tx:
        page = open_page(tx, identifier)
        before = page.memory
        _check_updatable(workspace, before, project)
        claim, replaced = (text, before.text) if replace else revise(before.text, text)
        if len(claim) > max(MAX_TEXT_CHARS, len(before.text)):
            raise LinkError(f"The memory would pass {MAX_TEXT_CHARS:,} characters.", "Save a new memory instead.")
        allow = gate.Allow(duplicate=True, conflict=allow_conflict)
        overlap = gate.check_overlaps(tx.index, before._replace(text=text), allow, is_new=False)
        if updated := claim != before.text:
            fields = {**approval.WITHDRAWN, **reworded_fields(workspace, before, claim), "last_update_source": source}
            page = page.changed(fields, text=claim)
            page = page.anchored(anchors_for(Judge(workspace), page.memory, was=before.text))
            page.commit("update")
        after = page.as_served()
    return {
        **_outcome(workspace, before, after, updated),
        "replaced": scanner(workspace).redact(replaced),
        "source": source,
        "backlinks_rebuilt": False,
        **overlap,
    }


def working_copy(workspace: Workspace, identifier: str) -> tuple[str, Path]:
    """A memory's path, and a copy of its file to edit. It lies in the workspace, where a forget can reach it."""
    with reading(workspace) as index:
        path = find(index, identifier).path
    (workspace.root / UNSAVED_EDITS).mkdir(parents=True, exist_ok=True)
    copy = Path(tempfile.mkdtemp(dir=workspace.root / UNSAVED_EDITS), "memory.md")
    copy.write_bytes(read_file(workspace.root / path) or b"")
    return path, copy


def save_edit(
    workspace: Workspace, path: str, original: bytes, edited: bytes, actor: Actor, *, allow: gate.Allow = gate.NOTHING
) -> Result:
    """Replace a whole page. It is approved if a person edited it."""
    before, proposed = read_memory(path, original), read_memory(path, edited)
    if proposed.faults:
        raise LinkError("Not saved: " + " ".join(message for _, message in proposed.faults))
    old_lines = set(original.decode(errors="replace").splitlines())
    added = [line for line in decode_text(edited)[0].splitlines() if line not in old_lines]
    gate.check_secrets(workspace, {"page": "\n".join(added)}, allowed=allow.secret)
    with transaction(workspace, actor) as tx:
        current = read_memory(path, tx.read(path) or b"")
        # Adopting a Link workspace adds an id and a digest, which is no reason to turn the edit away.
        if current._replace(review_status="", edited_since_review=False) != before._replace(
            review_status="", edited_since_review=False
        ):
            raise LinkError(f"Not saved: {before.name} changed while you were editing it.", "Edit it again.")
        fields: dict[str, Value | None] = {"id": before.id}
        if proposed.text != before.text:
            gate.check_overlaps(tx.index, proposed._replace(id=before.id), allow, is_new=False)
            fields |= reworded_fields(workspace, before, proposed.text)
            if proposed.title != before.title:
                fields.pop("title", None)
        page = put(tx, path, Page.parse(edited).with_fields(fields))
        judge = Judge(workspace)
        if proposed.text != before.text:
            page = page.anchored(anchors_for(judge, page.memory, was=before.text))
        if actor.kind == "person":
            page = page.anchored(renewed_anchors(judge, page.memory)).approved()
        elif not (current.approved and page.memory.digest == current.digest):
            page = page.changed(approval.WITHDRAWN)
        updated = page.commit("edit")
        return _outcome(workspace, current, page.as_served(), updated)


def _check_updatable(workspace: Workspace, memory: Memory, project: str) -> None:
    if memory.status == "archived":
        raise LinkError(
            f"{memory.name} is archived.", f"Restore it: {workspace.command('restore-memory', memory.name)}"
        )
    if project and not find_project(workspace, project).includes(memory.project, memory.project_marks):
        raise LinkError(f"{memory.name} belongs to another project ({memory.project}).", "Leave out --project.")


def reworded_fields(workspace: Workspace, before: Memory, claim: str) -> dict[str, Value | None]:
    count = int(before.update_count) if before.update_count.isdecimal() and len(before.update_count) < 10 else 0
    fields: dict[str, Value | None] = {"updated_at": dates.now(), "update_count": str(count + 1)}
    title = title_of(scanner(workspace).redact(claim))
    restated_old_claim = has_derived_title(before) or compare(before.title, claim) not in ("", "duplicate")
    fields["title"] = title if restated_old_claim else before.title
    return fields


def _outcome(workspace: Workspace, before: Memory, after: Memory, updated: bool) -> Result:
    remaining = records.issues(after)
    return {
        "updated": updated,
        **records.heading(after),
        "text": after.text,
        "project": after.project,
        "previous_review_status": before.review_status,
        "review_status": after.review_status,
        "updated_at": after.updated_at,
        "update_count": int(after.update_count) if after.update_count.isdecimal() else 0,
        "injection_warnings": after.injection_warnings,
        "remaining_issue_count": len(remaining),
        "remaining_issues": remaining,
        "next": "" if after.approved else workspace.command("review-memory", after.name),
    }
