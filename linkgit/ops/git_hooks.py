"""`lnk git-hooks`: putting our checks into a code repository's git hooks, and taking them out."""

import os
import re
import shlex
import shutil

from linkgit import templates
from linkgit.errors import LinkError, reason_for
from linkgit.ops import Result, Workspace
from linkgit.stale.hook_files import EVENTS, Hooks
from linkgit.store.checkout import Checkout
from linkgit.store.code_git import Git


def install(workspace: Workspace, repo: str = ".", *, python: str, strict: bool = False) -> Result:
    """For all the repository's worktrees. Installing again only changes the settings."""
    checkout = Checkout.required(repo)
    hooks = Hooks.of(checkout)
    settings = {"PYTHON": python, "WORKSPACE": str(workspace.root), "OPTIONS": "--strict" if strict else ""}
    script = re.sub(r"@([A-Z]+)@", lambda name: shlex.quote(settings[name[1]]), templates.read("git-hook.sh"))
    failures = []
    for event in EVENTS:
        try:
            hooks.add(event, Git(checkout.top), options=settings["OPTIONS"] if event == "pre-commit" else "")
        except LinkError as error:
            failures.append(reason_for(error))
        except OSError as error:
            failures.append(f"{hooks.folder / event} could not be changed: {error.strerror}.")
    hooks.script.parent.mkdir(exist_ok=True)
    hooks.script.write_bytes(os.fsencode(script))
    result: Result = status(repo) | {"notes": list(failures), "failed": bool(failures)}
    if hooks.folder.is_relative_to(checkout.top) and not hooks.folder.is_relative_to(checkout.common_dir):
        result["notes"].append(
            "The hooks are in your working tree. Our lines are safe to commit: elsewhere they do nothing."
        )
    if any(checkout.top.glob("*lefthook*.*")):
        cure = f"add a pre-commit job to its configuration that runs: lnk hook pre-commit {settings['OPTIONS']}".strip()
        result["notes"].append(f"Lefthook rewrites the hooks when its configuration changes. To be safe, {cure}")
    if not workspace.exists():
        result["notes"].append(f"There is no workspace at {workspace.root} yet, so only instruction files are checked.")
    return result


def uninstall(repo: str = ".") -> Result:
    hooks = Hooks.of(Checkout.required(repo))
    for event in EVENTS:
        hooks.remove(event)
    shutil.rmtree(hooks.script.parent, ignore_errors=True)
    return status(repo)


def status(repo: str = ".") -> Result:
    checkout = Checkout.required(repo)
    hooks = Hooks.of(checkout)
    script = hooks.script.read_text(encoding="utf-8", errors="replace") if hooks.script.exists() else ""
    present = {event: bool(script) and hooks.has(event) for event in EVENTS}
    strict = "\noptions=--strict\n" in script
    missing = [event for event in EVENTS if script and not present[event]]
    return {
        "repo": str(checkout.top),
        "folder": str(hooks.folder),
        "installed": all(present.values()),
        "strict": strict,
        "hooks": present,
        "notes": [f"Our lines are missing from {', '.join(missing)}. Run: lnk git-hooks install"] if missing else [],
    }
