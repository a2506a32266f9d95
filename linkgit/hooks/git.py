"""`lnk hook pre-commit [WORKSPACE] [--strict]`, and the hooks that follow a commit, merge, checkout or rewrite."""

import os
import sys

from linkgit.display import inert
from linkgit.ops import Workspace

BLOCKED = 3  # No crash exits with this, so the hook script can tell a finding from a failure.
_MOST_LINES = 20
_SECTIONS = {
    "changed": ("this commit changes code that is remembered", "`lnk stale` shows how."),
    "broken": ("this commit breaks", "`lnk stale --fix`, with `--instructions` for those files, follows renames."),
    "drifted": ("compiled files have drifted", "Run `lnk compile`, and stage what it writes."),
}


def pre_commit(root: str, *, strict: bool) -> int:
    from linkgit.ops.commit_check import broken_by_commit

    # `git commit -a` and `git commit PATH` stage into a file of their own.
    index_file = os.environ.get("GIT_INDEX_FILE")
    result = broken_by_commit(Workspace.find(root), index_file=os.path.abspath(index_file) if index_file else "")
    for key, (heading, advice) in _SECTIONS.items():
        if lines := [f"  {it['place']}: {it['reason']}" for it in result[key]]:
            more = [f"  and {len(lines) - _MOST_LINES} more"] if lines[_MOST_LINES:] else []
            _say(f"lnk: {heading}:", *lines[:_MOST_LINES], *more, advice)
    if strict and (result["broken"] or result["drifted"]):
        _say("To commit anyway: git commit --no-verify")
        return BLOCKED
    return 0


def after_move(root: str) -> int:
    from linkgit.ops.commit_check import refresh_verdicts

    refresh_verdicts(Workspace.find(root))
    return 0


def _say(*lines: str) -> None:
    for line in lines:
        print(inert(line, kept=""), file=sys.stderr)
