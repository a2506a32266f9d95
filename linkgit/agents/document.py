"""A config file as text and as data. An edit changes no byte that it need not."""

from abc import ABC, abstractmethod
from typing import Any

from linkgit.errors import LinkError

Keys = tuple[str | int, ...]


class Document(ABC):
    """Raises `LinkError` for a text that does not parse."""

    def __init__(self, text: str, made: set[Keys]) -> None:
        self.made = made  # The places that we created, and may take away again.
        self.newline = "\r\n" if "\r\n" in text else "\n"
        self.extras: set[str] = set()  # What it has beyond strict JSON.
        self.text = text
        self.data = self._parse(text)

    def get(self, keys: Keys) -> Any:
        """None if there is nothing."""
        value: Any = self.data
        try:
            for key in keys:
                value = value[key]
        except (LookupError, TypeError):
            return None
        return value

    def put(self, keys: Keys, value: Any) -> None:
        """Set a value, with any parents that it lacks. The index after a list's last appends."""
        *parents, key = keys
        parent, wanted = self.get(tuple(parents)), list if isinstance(key, int) else dict
        if parent is None and parents and not self._has(tuple(parents)):
            self.put(tuple(parents), [value] if wanted is list else {key: value})
            self.made.add(tuple(parents))
        elif not isinstance(parent, wanted):
            kind = "a list" if wanted is list else "a table of settings"
            raise LinkError(f'"{".".join(map(str, parents))}" is not {kind}.', "Fix or remove it, then retry.")
        elif self.get(keys) != value:
            self._put(keys, value)

    @abstractmethod
    def remove(self, keys: Keys) -> None: ...

    def prune(self) -> None:
        """Remove what we created, where it is now empty."""
        for keys in sorted(self.made, key=len, reverse=True):
            if self.get(keys) in ({}, []):
                self.remove(keys)

    def _has(self, keys: Keys) -> bool:
        parent = self.get(keys[:-1])
        return keys[-1] in (
            range(len(parent)) if isinstance(parent, list) else parent if isinstance(parent, dict) else ()
        )

    def _become(self, text: str) -> None:
        self.text, self.data = text, self._parse(text)

    @abstractmethod
    def _parse(self, text: str) -> dict[str, Any]: ...

    @abstractmethod
    def _put(self, keys: Keys, value: Any) -> None:
        """The parent exists."""
