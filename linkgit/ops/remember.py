"""Saving a new memory."""

from collections.abc import Sequence

from linkgit.errors import LinkError
from linkgit.memory import dates, policy
from linkgit.memory.claim import title_of
from linkgit.memory.draft import Draft
from linkgit.memory.inputs import check_line
from linkgit.memory.model import Memory
from linkgit.memory.names import slug
from linkgit.memory.reading import read_memory
from linkgit.memory.rules import suggest_rules
from linkgit.memory.values import Value, as_text
from linkgit.ops import Actor, Result, Workspace, gate, records
from linkgit.ops.anchoring import anchors_for
from linkgit.ops.clashes import settle_clashes
from linkgit.ops.lifecycle import archived_fields
from linkgit.ops.pages import OpenPage, add, open_page
from linkgit.ops.statement import statement
from linkgit.ops.verdicts import Judge
from linkgit.recall.neighbours import neighbours
from linkgit.semantic.shelf import in_use
from linkgit.store.index import reading
from linkgit.store.patterns import scanner
from linkgit.store.project import find_project
from linkgit.store.transaction import Transaction, transaction

__all__ = ["Draft", "remember"]


def remember(
    workspace: Workspace,
    draft: Draft,
    actor: Actor,
    *,
    project: str = "",
    folder: str = ".",
    anchors: Sequence[str] = (),
    allow: gate.Allow = gate.NOTHING,
) -> Result:
    """Save a memory in one commit. It is approved if a person typed it, and pending otherwise.

    It is anchored to the code around `folder` that its text names, and to `anchors`, each `PATH[:SYMBOL]`.
    """
    draft = draft.checked()
    fields = {key: value if isinstance(value, str) else "\n".join(value) for key, value in draft._asdict().items()}
    secrets = gate.check_secrets(workspace, fields | {"project": project}, allowed=allow.secret)
    check_line("project", project)
    around = find_project(workspace, project, folder)
    page, judge = draft.to_page(around), Judge(workspace, folder, around=around)
    if judge.checkout or anchors:
        asked = [check_line("anchor", anchor) for anchor in anchors]
        page = page.with_fields({"anchors": anchors_for(judge, read_memory("", page.to_bytes()), asked=asked) or None})
    if secrets:  # The title becomes the name, which goes into commit messages.
        redact = scanner(workspace).redact
        page = page.with_fields({"title": redact(draft.title) or title_of(redact(draft.text))})
    title = as_text(page.fields().get("title", ""))

    # The usual place is created on first use. A folder that was named, and is not there, is more likely a typo.
    with transaction(workspace, actor, create=workspace.is_default()) as tx:
        old = _to_replace(tx, draft.supersedes) if draft.supersedes else None
        new = add(tx, page.with_fields(_inherited(old.memory, draft, project) if old else {}), title)
        overlap = gate.check_overlaps(tx.index, new.memory, allow, replacing=old.memory.id if old else "")
        if concerns := _concerns(old, secrets):
            question = "\n\n".join(["Save this memory?", statement(new.as_served()), *concerns])
            actor.needs_person(question, _command(workspace, draft, project, anchors, allow))
        if actor.kind == "person":
            new = new.approved()
        replaced = [_superseded(old, by=new.memory.name)] if old else []
        replaced += settle_clashes(tx, old.memory.name) if old else []
        new.commit("remember", *replaced)
        saved = new.as_served()

    return {
        "created": True,
        **records.record(saved),
        **overlap,
        "recall": records.recall_state(saved),
        "enforce_suggestions": [] if saved.enforce else suggest_rules(saved.text),
        "scope_inferred_from_project": saved.scope == "project" and not draft.scope,
        "backlinks_rebuilt": False,
        **_second_opinion(workspace, saved),
        "next": "" if saved.approved else workspace.command("review-memory", saved.name),
    }


def _second_opinion(workspace: Workspace, saved: Memory) -> Result:
    """From the contradiction model, if one is set up. It is asked once the write is over."""
    if not (model := in_use("nli")):
        return {"possible_contradictions": [], "warnings": []}
    from linkgit.recall.second_opinion import likely_contradictions

    try:
        with reading(workspace) as index:
            found = likely_contradictions(model, saved, neighbours(index, saved))
    except LinkError as error:
        return {"possible_contradictions": [], "warnings": [f"{error.cause} {error.hint}"]}
    flagged = [records.heading(old) | {"tldr": old.tldr, "score": round(chance, 2)} for old, chance in found]
    return {"possible_contradictions": flagged, "warnings": []}


def _to_replace(tx: Transaction, identifier: str) -> OpenPage:
    old = open_page(tx, identifier)
    name, successor = old.memory.name, old.memory.superseded_by
    if old.memory.status == "archived" and successor and tx.index.having("name_key", slug(successor)):
        raise LinkError(f"Not saved: {name} was replaced by {successor} already.", "Supersede that one instead.")
    return old


def _inherited(old: Memory, draft: Draft, project: str) -> dict[str, Value | None]:
    """A successor serves whom its predecessor did, unless it says otherwise. A teammate's audience is not taken on."""
    fields: dict[str, Value | None] = {"supersedes": old.name}
    if not (draft.scope or project or old.imported_from):
        fields |= {"scope": old.scope, "project": old.project or None, "project_marks": old.project_marks or None}
    if not (draft.visibility or old.imported_from) and draft.scope in ("", old.scope):
        fields["visibility"] = old.visibility
    return fields


def _superseded(old: OpenPage, *, by: str) -> OpenPage:
    archiving = {} if old.memory.status == "archived" else archived_fields(f"superseded by {by}")
    return old.changed({**archiving, "superseded_by": by})


def _concerns(old: OpenPage | None, secrets: list[str]) -> list[str]:
    """What an agent may not do unasked."""
    concerns = [f"It seems to hold a secret ({', '.join(secrets)})."] if secrets else []
    if old and (effect := policy.effect_of_ending(old.as_served(), dates.today())):
        concerns.append(f"It replaces {old.memory.name}. {effect}")
    return concerns


def _command(workspace: Workspace, draft: Draft, project: str, anchors: Sequence[str], allow: gate.Allow) -> str:
    """For the person to save the same memory. Every field counts: without its visibility, it would inherit another."""
    redact = scanner(workspace).redact
    fields = {key: redact(it) if isinstance(it, str) else list(map(redact, it)) for key, it in draft._asdict().items()}
    options: Result = {key: it for key, it in fields.items() if key not in ("text", "memory_type", "date_captured")}
    options |= {"type": draft.memory_type, "project": project, "anchor": anchors}
    options |= {f"allow_{check}": is_allowed for check, is_allowed in allow._asdict().items()}
    return workspace.command("remember", draft.text if fields["text"] == draft.text else "TEXT", **options)
