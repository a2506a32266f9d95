"""Where the workspace is. The hook before each tool call asks this, so it imports nothing slow."""

import os

from linkgit.settings import configured
from linkgit.store.layout import MARKER


def find_root(target: "str | os.PathLike[str] | None" = None) -> str:
    """`target`, else the working directory if it is a workspace, else `LINK_WORKSPACE`, the config file or `~/link`."""
    if not target:
        if os.path.exists(MARKER):
            return os.getcwd()
        if target := os.environ.get("LINK_WORKSPACE"):
            target = os.path.expandvars(target)  # Agents' JSON settings pass it on as written.
        else:
            written = os.path.expandvars(configured("workspace").strip() or "link")
            target = os.path.join(os.path.expanduser("~"), os.path.expanduser(written))
    root = os.path.realpath(os.path.expanduser(target))
    parent, name = os.path.split(root)
    return parent if name == "wiki" and os.path.exists(os.path.join(parent, MARKER)) else root
