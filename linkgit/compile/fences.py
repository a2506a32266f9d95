"""Where in a repository a memory applies. Its fences speak of this machine; the record's paths hold in any clone."""

import posixpath
from fnmatch import fnmatchcase

from linkgit.compile.disk import Disk
from linkgit.compile.tree import steps_to
from linkgit.memory.anchors import read_anchors
from linkgit.memory.conditions import applicability, as_glob
from linkgit.memory.model import Memory
from linkgit.memory.project import Project


def placement(memory: Memory, project: Project, disk: Disk) -> tuple[tuple[str, ...], str]:
    """The globs that the memory is kept to, none meaning everywhere; or why it does not apply here."""
    if memory.anchors and not memory.project and _is_anchored_elsewhere(memory, project):
        return (), "about another repository's code"
    if not memory.applies_when or _holds(memory.applies_when, project, disk.root.as_posix()):
        return (), ""
    conditions = [condition.partition(":") for condition in memory.applies_when.split(", ")]
    globs = [it for kind, _, glob in conditions if kind == "path" for it in _globs(glob, project, disk)]
    if globs:
        return tuple(dict.fromkeys(globs)), ""
    is_for_tasks = any(kind == "task" for kind, _, _ in conditions)
    return (), "only for certain tasks, so it stays in recall" if is_for_tasks else "for another project or folder"


def _holds(applies_when: str, project: Project, folder: str) -> bool:
    return applicability(applies_when, project=project.name, folder=folder, task="") == "matched"


def _globs(fence: str, project: Project, disk: Disk) -> list[str]:
    """The topmost folders in which recall would find the fence to hold; else the fence itself, if files match it."""
    root = disk.root.as_posix()
    parents = {posixpath.dirname(path) for path in disk.files if path.isprintable()} - {""}
    folders = {it for parent in parents for it in steps_to(parent)}
    inside = {it for it in folders if _holds(f"path:{fence}", project, f"{root}/{it}")}
    if inside:
        return [f"{as_glob(folder)}/**" for folder in sorted(inside) if posixpath.dirname(folder) not in inside]
    glob = fence.removeprefix(root + "/").removeprefix("./")
    if not any(fnmatchcase(path, glob) or fnmatchcase(path, glob.replace("**/", "")) for path in disk.files):
        return []
    return [f"**/{glob}" if glob.startswith("*") and not glob.startswith("**/") else glob]


def _is_anchored_elsewhere(memory: Memory, project: Project) -> bool:
    repositories = [anchor.repository[:7] for anchor in read_anchors(memory.anchors)]
    if not repositories or not all(repositories) or not (ours := project.root_mark()):
        return False
    return ours.removeprefix("root-")[:7] not in repositories
