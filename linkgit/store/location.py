"""Where the workspace is. The hook before each tool call asks this, so it imports nothing slow."""

import os

from linkgit.settings import configured
from linkgit.store.layout import MARKER


def find_root(target: "str | os.PathLike[str] | None" = None) -> str:
    """`target`, else the working directory if it is a workspace, else `LINK_WORKSPACE`, the config file or `~/link`."""
    if not target:
        if os.path.exists(MARKER):
            return os.getcwd()
        target = os.environ.get("LINK_WORKSPACE") or os.path.join(
            os.path.expanduser("~"), os.path.expanduser(configured("workspace", "link"))
        )
    root = os.path.realpath(os.path.expanduser(target))
    parent, name = os.path.split(root)
    return parent if name == "wiki" and os.path.exists(os.path.join(parent, MARKER)) else root
