"""Taking the memories in a code repository's record into the inbox. Nothing that arrives is approved."""

from linkgit.compile.disk import Disk
from linkgit.compile.reconcile import IMPORTED
from linkgit.compile.record import Entry, entry_path, read_record
from linkgit.errors import LinkError
from linkgit.memory import policy
from linkgit.memory.model import Memory
from linkgit.memory.project import Project
from linkgit.memory.reading import read_memory
from linkgit.memory.screening import screened
from linkgit.memory.sharing import shared_page, shared_version
from linkgit.memory.wording import wording_of
from linkgit.ops import Actor, Result, Workspace, team_inbox
from linkgit.ops.clashes import raise_clashes
from linkgit.store.message import summarise
from linkgit.store.patterns import scanner
from linkgit.store.project import find_repository
from linkgit.store.transaction import Transaction, transaction

_COUNTED = ("imported", "updated", "removed")


def import_repo(workspace: Workspace, actor: Actor, *, repo: str = ".", project: str = "") -> Result:
    """In one commit: add what is new, offer what changed, and take back what its author removed."""
    root, here = find_repository(workspace, repo, project)
    record = read_record(Disk(root)).settled()
    if not record.exists():
        raise LinkError(
            f"{root} has no compiled memories.", "Whoever has them runs `lnk compile` and commits `.link/`."
        )
    done: dict[str, dict[str, str]] = {outcome: {} for outcome in _COUNTED}  # Names, by id.
    rejected = {problem.path: problem.reason for problem in record.problems.values()}
    with transaction(workspace, actor, create=workspace.is_default()) as tx:
        for key in sorted({*record.entries, *record.removed} - workspace.forgotten_ids()):
            mine = next(iter(tx.index.having("id", key)), None)
            if mine and (mine.imported_from != IMPORTED or mine.status != "active"):
                continue
            if key in record.removed:
                if mine:
                    team_inbox.take_back(tx, mine)
                    done["removed"][key] = mine.name
                continue
            theirs = _arrival(tx, record.entries[key], here, mine)
            if objection := policy.objection_to_sharing(theirs):
                rejected[entry_path(key)] = scanner(workspace).redact(objection)
            elif mine is None:
                done["imported"][key] = team_inbox.add_pending(tx, theirs, IMPORTED)
            elif record.entries[key].updated_at >= mine.date_captured and _is_news(theirs, mine):
                team_inbox.offer_update(tx, mine, theirs)
                done["updated"][key] = mine.name
        names = {key: name for group in done.values() for key, name in group.items()}
        tx.commit("import", summarise(list(names.values())), list(names))
        clashes = raise_clashes(tx, list(done["imported"]))
    return {
        "source": IMPORTED,
        "repo": str(root),
        "project": here.name,
        **{outcome: list(group.values()) for outcome, group in done.items()},
        "clashes": clashes,
        "rejected": [{"path": path, "reason": reason} for path, reason in rejected.items()],
        "next": workspace.command("review") if done["imported"] or done["updated"] else "",
    }


def _arrival(tx: Transaction, entry: Entry, project: Project, mine: Memory | None) -> Memory:
    """The entry read as a page would be, and kept to this project whatever it claims."""
    # An update is compared with the copy as it was made, which may have been in another clone.
    memory = entry.as_memory()._replace(
        project=mine.project if mine else project.name,
        project_marks=mine.project_marks if mine else project.marks_to_record(),
        date_captured=mine.date_captured if mine else entry.updated_at,
    )
    page = read_memory(f"{memory.name}.md", shared_page(memory).to_bytes())
    return screened(page, scanner(tx.workspace))


def _is_news(theirs: Memory, mine: Memory) -> bool:
    is_offered = mine.team_update and mine.team_update == wording_of(theirs, against=mine)
    return not is_offered and shared_version(theirs) not in (mine.team_version, shared_version(mine))
