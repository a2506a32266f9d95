"""`lnk hook EVENT`: what git runs. It is dispatched before click loads, and a failure of its own stops nothing."""

from linkgit.hooks import git
from linkgit.ops import Workspace

_EVENTS = {
    "pre-commit": git.pre_commit,
    **dict.fromkeys(("post-commit", "post-merge", "post-checkout", "post-rewrite"), git.after_move),
}


def run(arguments: list[str]) -> int:
    """Returns the exit code."""
    event, *targets = [argument for argument in arguments if not argument.startswith("-")] or [""]
    if event not in _EVENTS:
        git.say(f"Usage: lnk hook {'|'.join(_EVENTS)} [WORKSPACE] [--strict]", "To set them up: lnk git-hooks install")
        return 0
    try:
        return _EVENTS[event](Workspace.find(*targets[:1]), strict="--strict" in arguments)
    except Exception as error:
        git.say(f"lnk: the {event} check did not run. {getattr(error, 'cause', repr(error))}")
        return 0
