"""The server named `link` in an agent's config."""

from typing import Any, NamedTuple

from linkgit.agents.document import Document, Keys
from linkgit.agents.launch import is_links_server, is_our_server
from linkgit.agents.table import Agent
from linkgit.errors import LinkError


class Entry(NamedTuple):
    keys: Keys
    settings: dict[str, Any]

    @property
    def words(self) -> list[str]:
        """Its command line, whether that is one list or a command with arguments."""
        found = (self.settings.get("command"), self.settings.get("args"))
        parts = (part if isinstance(part, list) else [part] for part in found)
        return [word for part in parts for word in part if isinstance(word, str)]

    @property
    def environment(self) -> dict[str, str]:
        variables = self.settings.get("env") or self.settings.get("environment")
        return {name: str(value) for name, value in variables.items()} if isinstance(variables, dict) else {}

    @property
    def is_replaceable(self) -> bool:
        """Whether it is ours or Link's."""
        return is_our_server(self.words) or is_links_server(self.words)

    @property
    def is_disabled(self) -> bool:
        return self.settings.get("disabled") is True or self.settings.get("enabled") is False


def find(document: Document, agent: Agent) -> Entry | None:
    for keys in ((*parents, "link") for parents in agent.servers):
        if (settings := document.get(keys)) is not None:
            return Entry(keys, settings if isinstance(settings, dict) else {})
    return None


def add(document: Document, agent: Agent, words: list[str]) -> None:
    """In an entry that is there, only the command changes: its environment, approvals and surface are the user's."""
    old = find(document, agent)
    if old and not old.is_replaceable:
        raise LinkError('It has another server named "link".', "Rename that one, then retry.")
    if old and "--surface full" in " ".join(old.words).replace("=", " "):
        words = [*words, "--surface", "full"]
    command = {"command": words} if agent.command_is_list else {"command": words[0], "args": words[1:]}
    if old is None:
        document.put((*agent.servers[0], "link"), {**agent.entry, **command})
        return
    for key, value in command.items():
        document.put((*old.keys, key), value)


def remove(document: Document, agent: Agent) -> None:
    while (entry := find(document, agent)) and entry.is_replaceable:
        document.remove(entry.keys)
        document.prune()
