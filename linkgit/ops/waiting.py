"""How many proposals wait. The session-start hook asks, so this loads next to nothing."""

from linkgit.memory.project import Project
from linkgit.ops import Workspace
from linkgit.store.captures import count_waiting


def waiting_proposals(workspace: Workspace, project: Project | str) -> int:
    """This project's, and those of no project. Outside any project, all of them."""
    return count_waiting(workspace, Project(project) if isinstance(project, str) else project)
