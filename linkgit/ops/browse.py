"""Looking at memories: all of them, or one closely."""

from linkgit.memory import dates
from linkgit.memory.inputs import check_line
from linkgit.memory.names import slug
from linkgit.memory.project import Project
from linkgit.ops import Result, Workspace, records
from linkgit.ops.lookup import find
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
) -> Result:
    """Newest first: what recall could serve here, or with `everything` each page of each project."""
    scope = Project() if everything and not project else find_project(workspace, project)
    where = Filter(scope, memory_type=check_line("memory_type", memory_type), tag=slug(tag))
    if not everything:
        where = where._replace(served_on=dates.today())
    with reading(workspace) as index:
        found = [
            records.served(memory) for memory in Judge(workspace, around=scope)(index.memories(where, limit=limit))
        ]
        total, stored = index.count(where), index.count()
    return {"count": len(found), "total": total, "memory_count": stored, "project": scope.name, "memories": found}


def show(workspace: Workspace, identifier: str) -> Result:
    with reading(workspace) as index:
        [memory] = Judge(workspace)([find(index, identifier)])
    return {**records.served(memory), "context": memory.context, "issues": records.issues(memory)}


def names_starting(workspace: Workspace, start: str) -> list[tuple[str, str]]:
    """Names with their titles, for shell completion."""
    with reading(workspace) as index:
        return [(memory.name, memory.title) for memory in index.having("name_key", start.lower(), as_prefix=True)]
