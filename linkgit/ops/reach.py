"""What an agent may have linkgit read: the sources in the workspace, and the project that it is working in."""

import os
from pathlib import Path

from linkgit.errors import LinkError
from linkgit.ops import Workspace
from linkgit.store.checkout import Checkout
from linkgit.store.project import find_project
from linkgit.wiki.adapters import BY_SUFFIX
from linkgit.wiki.raw_files import looks_like_credentials


def file_for_agent(workspace: Workspace, path: str) -> Path:
    """Links are followed first. The answer is the same whether or not a file outside is there."""
    raw, project = workspace.root / "raw", _project_folder(workspace, ".")
    given = workspace.root / path if path.split("/")[0] == "raw" else Path(path)
    file = given.resolve() if "\0" not in path else Path("/")
    top = next((it for it in (raw, project) if it and file.is_relative_to(it)), None)
    hint = f"The person can run: {workspace.command('ingest', path)}"
    if not top:
        raise LinkError("That is neither in the workspace's raw/ nor in this project's repository.", hint)
    if looks_like_credentials(file.relative_to(top).as_posix()) or looks_like_credentials(given.name):
        raise LinkError("That looks like a file of credentials, so it was not read.")
    if file.suffix.lower() not in BY_SUFFIX and not (top == raw and file.is_dir()):
        raise LinkError(f"Only documents are read: {' '.join(BY_SUFFIX)}.", hint)
    return file


def repository_for_agent(workspace: Workspace, folder: str) -> str:
    """A server that was started inside a repository keeps to it. Another serves whichever one it is told of."""
    ours, theirs = _project_folder(workspace, "."), _project_folder(workspace, folder)
    if not theirs or (ours and Checkout(ours).common_dir != Checkout(theirs).common_dir):
        raise LinkError("That folder is not in this project's repository.", "The person can run the command there.")
    return folder


def working_folder(context_path: str) -> str:
    """Where the agent says that it works, unless there is no such place: then where the server was started."""
    is_a_place = context_path and (Checkout.around(context_path) or os.path.exists(os.path.expanduser(context_path)))
    return context_path if is_a_place else "."


def _project_folder(workspace: Workspace, folder: str) -> Path | None:
    checkout = Checkout.around(folder)
    return checkout.top if checkout and find_project(workspace, "", folder).name else None
