"""Finding the project around a folder. Git's own files are read directly: loading libgit2 would double a recall."""

import json
import os
import re
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

from linkgit.errors import LinkError
from linkgit.memory.names import slug
from linkgit.memory.project import Project
from linkgit.store.checkout import Checkout
from linkgit.store.files import read_file
from linkgit.store.layout import MARKER
from linkgit.store.workspace import Workspace

RECORD = ".link"  # In a code repository: what was compiled into it.
PROJECT_FILE = f"{RECORD}/project.json"
_MOST_HOPS = 5


def find_project(workspace: Workspace, name: str = "", folder: str | os.PathLike[str] = ".") -> Project:
    """The project called `name`, else that of the code repository around `folder`. A workspace is never a project."""
    if os.path.isabs(name) and os.path.isdir(name):  # A repository's path, given for its name.
        around = find_project(workspace, "", name)
        return (around if around.name else Project(slug(Path(name).name)))._replace(explicit=True)
    found = Project()
    with suppress(OSError, ValueError, RuntimeError):
        if (checkout := Checkout.around(folder)) and _may_hold_code(workspace, checkout.top):
            found = _project_at(workspace, checkout.top)
    if not slug(name):
        return found
    return found._replace(explicit=True) if found.name == slug(name) else Project(slug(name), explicit=True)


def named_project(workspace: Workspace, name: str) -> Project:
    """For what covers every project unless one is named."""
    return find_project(workspace, name) if name else Project()


def find_repository(workspace: Workspace, folder: str, name: str = "") -> tuple[Path, Project]:
    """The root of the code around `folder`, and its project, which always has a name. The code need not be in git."""
    start = Path(os.path.realpath(os.path.expanduser(folder)))
    if not start.is_dir():
        raise LinkError(f"There is no folder {start}.", "Name the code repository with --repo.")
    checkout = Checkout.around(start)
    root = checkout.top if checkout and checkout.top != Path.home() else start
    if not _may_hold_code(workspace, root) and not _recorded_name(root):  # Some CI systems make the checkout HOME.
        raise LinkError(f"{root} is not a code repository.", "Run this inside one, or name it with --repo.")
    project = find_project(workspace, name, root)
    return root, project._replace(name=project.name or _recorded_name(root) or slug(root.name) or "project")


def _may_hold_code(workspace: Workspace, top: Path) -> bool:
    return top not in (workspace.root, Path.home()) and not _is_workspace(top)


def _is_workspace(folder: Path) -> bool:
    return (folder / MARKER).exists() and Workspace(folder).is_adopted()


def _project_at(workspace: Workspace, top: Path) -> Project:
    git_dir = home = Checkout(top).common_dir
    remotes = _remotes(git_dir)
    # A clone of a folder on this machine is the project that the folder is.
    for _ in range(_MOST_HOPS):
        if not remotes or not (source := _local_repository(_main_folder(home), remotes[0])):
            break
        home = source
        remotes = _remotes(home)
    addresses = [_address(url) for url in remotes]
    folder_name = _main_folder(home).name.removesuffix(".git")
    name = _recorded_name(top) or slug(addresses[0].rpartition("/")[2] if addresses else folder_name)
    marks = [_mark("remote", address) for address in addresses] + [_mark("folder", str(home))]
    with suppress(OSError):  # Git writes this file as it makes a repository, and never again.
        marks.append(_mark("clone", f"{home} {(home / 'description').stat().st_ctime_ns}"))
    return Project(name, marks=tuple(marks), root_mark=cache(lambda: _root_mark(workspace, git_dir)))


def _main_folder(git_dir: Path) -> Path:
    return git_dir.parent if git_dir.name.startswith(".") else git_dir


def _remotes(git_dir: Path) -> list[str]:
    """The remotes' URLs, origin first."""
    urls: dict[str, str] = {}
    remote = None
    for line in map(str.strip, _read(git_dir / "config").splitlines()):
        if line.startswith("["):
            remote = re.match(r'(?i)\[remote "([^"]*)"\]', line)
        if remote and (url := re.search(r'(?i)(?:^|\] *)url\s*=\s*(?:"([^"]+)|([^#;]+))', line)):
            urls.setdefault(remote[1], url[1] or url[2])
    return [urls[name].strip() for name in sorted(urls, key=lambda name: name != "origin")]


def _local_repository(base: Path, url: str) -> Path | None:
    path = base / url.removeprefix("file://")
    if (path / ".git").exists():
        return Checkout(path).common_dir
    return path.resolve() if (path / "HEAD").is_file() else None


def _address(url: str) -> str:
    """Host and path, the same for the SSH and HTTPS forms of a URL, and without any credentials."""
    plain = re.sub(r"^(?:\w[\w+]*://)?(?:[^/]*@)?", "", url.lower().replace("\\", "/"))
    return re.sub(r":(?:\d+/|/)?", "/", plain, count=1).rstrip("/").removesuffix(".git").rstrip("/")


def _recorded_name(top: Path) -> str:
    try:
        return slug(str(json.loads(read_file(top / PROJECT_FILE) or b"")["name"]))
    except (OSError, ValueError, TypeError, KeyError, RecursionError):
        return ""


def _root_mark(workspace: Workspace, git_dir: Path) -> str:
    """Empty if the history has no commits or is cut short."""
    try:
        key = _mark("root", f"{git_dir} {(git_dir / 'config').stat().st_mtime_ns}")
    except OSError:
        return ""
    if known := _read(workspace.cache / key):
        return known
    import pygit2

    mark = ""
    with suppress(pygit2.GitError, OSError):
        repo = pygit2.Repository(git_dir)
        if not repo.is_shallow:
            walker = repo.walk(repo.head.target, pygit2.enums.SortMode.REVERSE)
            walker.simplify_first_parent()
            mark = f"root-{next(commit.id for commit in walker if not commit.parent_ids)!s:.12}"
            (workspace.cache / key).write_text(mark, encoding="ascii")
    return mark


def _mark(kind: str, text: str) -> str:
    return f"{kind}-{zlib.crc32(os.fsencode(text)):08x}"


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""
