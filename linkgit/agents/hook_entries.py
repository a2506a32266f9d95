"""Our hooks in an agent's settings. The user's keep their order, because Codex ties approval to a hook's position."""

from typing import Any

from linkgit.agents.document import Document, Keys
from linkgit.agents.launch import Launch, is_our_hook
from linkgit.agents.table import Agent, Hook

_HOOKS, _VERSION = ("hooks",), ("version",)


def find(document: Document) -> list[Keys]:
    """Where our hooks and Link's are: a whole group, or a handler in a group that is shared with the user's."""
    triggers = document.get(_HOOKS)
    found: list[Keys] = []
    for trigger in triggers if isinstance(triggers, dict) else ():
        for group in _members(document, ("hooks", trigger)):
            handlers = _members(document, (*group, "hooks")) or [group]
            ours = [handler for handler in handlers if is_our_hook(document.get((*handler, "command")))]
            found += [group] if ours == handlers else ours
    return found


def add(document: Document, agent: Agent, launch: Launch) -> None:
    """An earlier group of ours is replaced where it stands, and a new one goes last."""
    if agent.hooks_are_flat and document.get(_VERSION) is None:
        document.put(_VERSION, 1)
        document.made.add(_VERSION)
    placed = []
    for hook in agent.hooks:
        groups = _members(document, ("hooks", hook.trigger))
        place = next((keys for keys in find(document) if keys in groups), ("hooks", hook.trigger, len(groups)))
        document.put(place, _group(agent, hook, launch))
        placed.append(place)
    _remove(document, [keys for keys in find(document) if keys not in placed])


def remove(document: Document) -> None:
    if found := find(document):
        _remove(document, found)
        is_needed = _HOOKS in document.made and document.get(_HOOKS)  # The user has added hooks to our file.
        if _VERSION in document.made and document.get(_VERSION) and not is_needed:
            document.remove(_VERSION)
            document.prune()


def _group(agent: Agent, hook: Hook, launch: Launch) -> dict[str, Any]:
    handler = {"command": launch.hook(hook.event, agent.name), "timeout": hook.timeout}
    matcher = {"matcher": hook.matcher} if hook.matcher else {}
    return handler | matcher if agent.hooks_are_flat else {**matcher, "hooks": [{"type": "command", **handler}]}


def _members(document: Document, keys: Keys) -> list[Keys]:
    members = document.get(keys)
    return [(*keys, index) for index in range(len(members))] if isinstance(members, list) else []


def _remove(document: Document, places: list[Keys]) -> None:
    for keys in reversed(places):
        document.remove(keys)
    document.prune()
