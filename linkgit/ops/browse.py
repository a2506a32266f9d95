"""Looking at memories: all of them, or one closely."""

from linkgit.errors import LinkError
from linkgit.memory import dates
from linkgit.memory.inputs import check_line
from linkgit.memory.names import slug
from linkgit.memory.project import Project
from linkgit.ops import Result, Workspace, back_then, records
from linkgit.ops.lookup import find
from linkgit.ops.paging import paged
from linkgit.ops.verdicts import Judge
from linkgit.store.index import Filter, reading
from linkgit.store.project import find_project


def list_memories(
    workspace: Workspace,
    *,
    limit: int = -1,
    project: str = "",
    memory_type: str = "",
    tag: str = "",
    everything: bool = False,
    state: str = "",
    as_of: str = "",
    offset: int = 0,
) -> Result:
    """Newest first: what recall could serve here, or with `everything` each page of each project.

    `state` is active, waiting, archived or all. With `as_of`, they are those that held on that day, as they read then.
    """
    scope, today = Project() if everything and not project else find_project(workspace, project), dates.today()
    states: dict[str, Result] = {"active": {"served_on": today}, "archived": {"status": "archived"}, "all": {}}
    states["waiting"] = {"due_on": today, "not_status": "archived"}
    if (narrowed := states.get(state or ("all" if everything else "active"))) is None:
        raise LinkError(f'"{state}" is not a state.', f"Choose one of {', '.join(states)}.")
    if day := (then.moment[:10] if (then := back_then.asked_for(as_of, "", ".")) else ""):
        narrowed = {"begun_by": day, "lasting_past": day, "admitted": True}
    where = Filter(scope, memory_type=check_line("memory_type", memory_type), tag=slug(tag), **narrowed)
    with reading(workspace) as index:
        reworded = back_then.rewind(index, then.moment) if then else set()
        memories = index.memories(where, limit=limit, offset=offset)
        judged = memories if then else Judge(workspace, around=scope)(memories)
        found = [records.served(it) | ({"has_changed_since": it.id in reworded} if then else {}) for it in judged]
        total, stored = index.count(where), index.count()
    return {"memory_count": stored, "project": scope.name, "as_of": day, **paged("memories", found, total, offset)}


def projects(workspace: Workspace) -> list[str]:
    with reading(workspace) as index:
        return sorted(index.tally("project", Filter()))


def show(workspace: Workspace, identifier: str) -> Result:
    with reading(workspace) as index:
        [memory] = Judge(workspace)([find(index, identifier)])
    return {**records.served(memory), "context": memory.context, "issues": records.issues(memory)}


def names_starting(workspace: Workspace, start: str) -> list[tuple[str, str]]:
    """Names with their titles, for shell completion."""
    with reading(workspace) as index:
        return [(memory.name, memory.title) for memory in index.having("name_key", start.lower(), as_prefix=True)]
