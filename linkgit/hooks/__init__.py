"""`lnk hook EVENT`: what agents and git run. It is dispatched before click loads, and its own failure stops nothing."""

import json
import os
import sys

from linkgit.hooks import envelopes
from linkgit.hooks.event import Event
from linkgit.store.location import find_root

_AGENT_HOOKS = ("session-start", "session-end", "prompt-check", "pre-tool", "post-tool")
_GIT_HOOKS = ("pre-commit", "post-commit", "post-merge", "post-checkout", "post-rewrite")
_TAKE_A_VALUE = ("--agent", "--emit", "--limit", "--project")
_MOST_INPUT_BYTES = 64 * 1024 * 1024
_USAGE = f"""Usage: lnk hook EVENT [WORKSPACE] [--agent NAME] [--emit text|cursor] [--limit N]
                      [--project NAME] [--explain]

  Agents run {", ".join(_AGENT_HOOKS)},
  with the event's JSON on standard input. `lnk setup` arranges that.
  Git runs {", ".join(_GIT_HOOKS)}. See `lnk git-hooks`.

  Example: echo '{{"tool_name": "Bash", "tool_input": {{"command": "git push -f"}}}}' | lnk hook pre-tool"""


def run(arguments: list[str]) -> int:
    """Returns the exit code. To an agent, any but 0 can mean "block"."""
    (hook, target, *_), options = _parse(arguments)
    if hook not in (*_AGENT_HOOKS, *_GIT_HOOKS) or options.keys() & {"-h", "--help"}:
        print(_USAGE, file=sys.stderr if hook and "--help" not in options else sys.stdout)
        return 0
    event = None
    try:
        root = find_root(None if target == "." else target)
        if hook in _GIT_HOOKS:
            from linkgit.hooks import git

            return git.pre_commit(root, strict="--strict" in options) if hook == "pre-commit" else git.after_move(root)
        event = Event(_sent(), options.get("--agent") or options.get("--emit", "").replace("text", ""))
        output = _answer(hook, root, event, options) if os.path.isdir(os.path.join(root, "wiki")) else ""
    except Exception as error:
        print(ascii(f"lnk: the {hook} hook did not run. {getattr(error, 'cause', repr(error))}")[1:-1], file=sys.stderr)
        output = ""
    if output := output or (envelopes.silence(event, hook) if event else ""):
        sys.stdout.buffer.write(output.encode(errors="replace") + b"\n")
    return 0


def _answer(hook: str, root: str, event: Event, options: dict[str, str]) -> str:
    if hook == "pre-tool":
        from linkgit.hooks.pre_tool import pre_tool

        return pre_tool(root, event, options)
    from linkgit.hooks import session

    return str(getattr(session, hook.replace("-", "_"))(root, event, options))


def _parse(arguments: list[str]) -> tuple[list[str], dict[str, str]]:
    words, options = [], {}
    remaining = iter(arguments)
    for argument in remaining:
        if argument.startswith("-"):
            name, _, value = argument.partition("=")
            options[name] = value or (next(remaining, "") if name in _TAKE_A_VALUE else "")
        else:
            words.append(argument)
    return [*words, "", ""], options


def _sent() -> dict[str, object]:
    """Nothing, if it is not a JSON object or has not come within two seconds."""
    if sys.stdin is None or sys.stdin.isatty():
        return {}
    data = bytearray()
    while len(data) < _MOST_INPUT_BYTES and _has_input() and (chunk := os.read(0, 1 << 24)):
        data += chunk
        if chunk.rstrip().endswith(b"}") and (sent := _as_object(data)):
            return sent
    return _as_object(data)


def _has_input() -> bool:
    import select

    return os.name == "nt" or bool(select.select([0], [], [], 2)[0])


def _as_object(data: bytearray) -> dict[str, object]:
    try:
        return dict(json.loads(data))
    except (ValueError, TypeError, RecursionError):
        return {}
