"""Compiling memories into the instruction files of a code repository."""

from typing import Literal

from linkgit.compile import advice, ledger
from linkgit.compile.disk import Disk
from linkgit.compile.fences import placement
from linkgit.compile.plan import Plan, plan
from linkgit.compile.reconcile import IMPORTED, Reconciled, version_of
from linkgit.compile.record import Entry, Record, Settings, read_record
from linkgit.compile.targets import TARGETS, named
from linkgit.errors import LinkError
from linkgit.memory import dates, policy
from linkgit.memory.model import VISIBILITIES, Memory
from linkgit.memory.names import name_of
from linkgit.memory.policy import PRIVATE, objection_to_compiling
from linkgit.memory.project import Project
from linkgit.ops import Actor, Result, Workspace
from linkgit.ops.compile_report import report
from linkgit.ops.verdicts import Judge
from linkgit.store.index import Filter, reading
from linkgit.store.project import find_repository

Mode = Literal["write", "dry-run", "check"]


def compile_memories(
    workspace: Workspace,
    actor: Actor,
    *,
    repo: str = ".",
    targets: str = "",
    project: str = "",
    include_private: bool = False,
    mode: Mode = "write",
) -> Result:
    """Update a repository's record from the workspace, if there is one, and its agents' files from the record."""
    try:
        root, here = find_repository(workspace, repo, project)
        disk = Disk(root)
        found = read_record(disk)
        has_workspace = workspace.exists() or not workspace.is_default()  # One that was named has to be there.
        memories, private_names = _load(workspace, here, found, include_private) if has_workspace else ([], [])
    except LinkError as error:
        error.exit_code = 2 if mode == "check" else 1
        raise
    reconciled, today = Reconciled(found, workspace), dates.today()
    reconciled.excluded += [(name, PRIVATE) for name in private_names]
    judge = Judge(workspace, str(root))
    for memory in judge(memories):
        objection = objection_to_compiling(memory, today, include_private=include_private)
        if objection == policy.EDITED and (recorded := found.entries.get(memory.id)):
            objection = _objection_to_keeping(judge, memory, recorded) or objection
        reconciled.take(memory, *(((), objection) if objection else _place(memory, found, here, disk)))
    reconciled.drop_absent(found.ids() - {memory.id for memory in memories})

    # --project chooses memories. It does not rename the repository, which would hide its own from recall.
    name = found.settings.name or (find_repository(workspace, repo)[1] if project else here).name
    settings = _settings(found.settings._replace(name=name), disk, targets, may_detect=has_workspace)
    planned = plan(disk, found, reconciled.record._replace(settings=settings))
    warnings = list(advice.warnings(disk, planned, is_first=not found.exists()))
    if reconciled.record.entries != found.entries or planned.changes:
        warnings += advice.clashes(reconciled.record)
    mended = [problem for key, problem in found.problems.items() if key in reconciled.record.entries]
    warnings += [f"{it.cause} Compiling in this workspace writes it again." for it in mended]
    named_repo = "" if repo == "." else str(root)
    command = workspace.command(
        "compile", repo=named_repo, targets=targets, project=project, include_private=include_private
    )
    if mode == "write":
        ours = _ours(planned, memories)
        news = [it for it in ours if reconciled.record.entries.get(it.id) != found.entries.get(it.id)]
        if private := [memory.text for memory in news if memory.visibility == "private"]:
            actor.needs_person("\n\n".join([f"Write these private memories into {root}?", *private]), command)
        disk.apply(planned.changes)
        ledger.note_compiled(workspace, root, [memory.id for memory in ours])
    return {
        "repo": str(root),
        "project": here.name,
        "mode": mode,
        "workspace": str(workspace.root) if has_workspace else "",
        "targets": list(settings.targets),
        **report(planned, reconciled, memories, with_diff=mode != "write"),
        "warnings": warnings,
        "next": command if planned.changes and mode != "write" else "",
    }


def _load(workspace: Workspace, project: Project, record: Record, private: bool) -> tuple[list[Memory], list[str]]:
    """The pages that could be compiled here or have been, and only the names of the other, private ones."""
    wanted = [Filter(project, visibility=it) for it in VISIBILITIES if private or it != "private"]
    with reading(workspace) as index:
        found = (sorted(index.memories(it), key=lambda it: it.path) for it in (*wanted, Filter(status="unreadable")))
        pages = [page for group in found for page in group]
        pages += [it for key in sorted(record.ids() - {it.id for it in pages}) for it in index.having("id", key)]
        others = set(index.paths(Filter(project, visibility="private"))) - {it.path for it in pages}
    by_id = {it.id: it for it in sorted(pages, key=lambda it: it.approved)}  # Of a page and its copy, an approved one.
    return list(by_id.values()), sorted(map(name_of, others))


def _objection_to_keeping(judge: Judge, edited: Memory, recorded: Entry) -> str:
    """While an edit waits for review the approved text stays, unless the code has outgrown it."""
    [approved] = judge([edited._replace(text=recorded.text, anchors=recorded.anchors, digest=recorded.digest())])
    return "the approved text is stale, and its correction waits for review" if approved.code_findings else ""


def _place(memory: Memory, record: Record, project: Project, disk: Disk) -> tuple[tuple[str, ...], str]:
    """Once recorded, a memory belongs here, whatever this clone's remote, folder or --project is."""
    recorded = record.entries.get(memory.id)
    has_moved = recorded is not None and recorded.project != memory.project
    if has_moved and not project.includes(policy.fence(memory), memory.project_marks):
        return (), "for another project"
    paths, objection = placement(memory, project, disk)
    if objection and recorded and recorded.version == version_of(memory):
        return tuple(recorded.paths), ""
    return paths, objection


def _settings(stored: Settings, disk: Disk, targets: str, *, may_detect: bool) -> Settings:
    """Targets that were named replace the stored ones for good. Until then, and after `auto`, they are detected."""
    if targets and targets.strip().lower() != "auto":
        return Settings(stored.name, tuple(sorted(named(targets.split(",")))), detect=False)
    keys = {"agents-md", *(() if targets else stored.targets)}
    detect = stored.detect or bool(targets)
    if detect and (may_detect or targets or not stored.targets):
        seen = {it.path("x"): key for key, it in TARGETS.items() if key not in keys and any(map(disk.exists, it.signs))}
        # A clone would lack the files that git ignores.
        keys |= {seen[path] for path in seen.keys() - disk.ignored(list(seen))}
    return Settings(stored.name, tuple(sorted(keys)), detect)


def _ours(planned: Plan, memories: list[Memory]) -> list[Memory]:
    placed = planned.rendering.placed() if planned.rendering else set()
    return [memory for memory in memories if memory.id in placed and memory.imported_from != IMPORTED]
