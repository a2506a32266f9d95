"""`lnk stale --instructions`: a repository's instruction files. It needs no workspace.

While nothing has changed, the last answer is given again, and none of the checks is loaded.
"""

import json
import zlib
from contextlib import suppress
from pathlib import Path

from linkgit import __version__
from linkgit.memory import dates
from linkgit.ops import Result, Workspace
from linkgit.stale.tree import Tree
from linkgit.store.checkout import Checkout
from linkgit.store.code_git import Git
from linkgit.store.scan import scan


def stale_instructions(workspace: Workspace, repo: str = ".", *, project: str = "", fix: bool = False) -> Result:
    checkout = Checkout.required(repo)
    tree = Tree(Git(checkout.top))
    memories = f"{dates.today()} {project} {sum(scan(workspace.root).values())}" if workspace.exists() else ""
    code = f"{checkout.top} {checkout.is_shallow} {tree.status} {checkout.stamp(tree.uncommitted)}"
    key = f"{__version__} {code} {memories}"
    with suppress(OSError, ValueError, KeyError, TypeError):
        last = json.loads(_answer_file(workspace, checkout).read_bytes())
        if not fix and (last["key"], last["stamp"]) == (key, checkout.stamp(last["witnesses"])):
            return dict(last["result"])
    from linkgit.ops.instruction_check import check_instructions

    with workspace.caching():
        result, witnesses = check_instructions(workspace, checkout, project=project, fix=fix)
        if not result["unchecked"] and not fix and witnesses is not None:
            answer = {"key": key, "witnesses": witnesses, "stamp": checkout.stamp(witnesses), "result": result}
            with suppress(OSError):
                _answer_file(workspace, checkout).write_text(json.dumps(answer), encoding="ascii")
    return result


def _answer_file(workspace: Workspace, checkout: Checkout) -> Path:
    """An answer may quote memories, so with a workspace it is kept there, where a forget reaches it."""
    if not workspace.exists():
        return checkout.cache_folder() / "instructions.json"
    workspace.cache.mkdir(exist_ok=True)
    return workspace.cache / f"instructions-{zlib.crc32(bytes(checkout.top)):08x}.json"
