"""The models on this machine. All workspaces share them."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from linkgit.settings import is_switched_off


class Role(NamedTuple):
    default: str
    switch: str  # The environment variable that turns it off.


ROLES = {
    "fast": Role("minishlab/potion-base-8M", "LINK_SEMANTIC"),
    "quality": Role("Xenova/all-MiniLM-L6-v2", "LINK_SEMANTIC"),
    "rerank": Role("Xenova/ms-marco-MiniLM-L-6-v2", "LINK_RERANK"),
    "nli": Role("Xenova/nli-deberta-v3-xsmall", "LINK_NLI"),
}


class Model(NamedTuple):
    role: str
    name: str
    fingerprint: str  # Of its files, which lie in a folder of this name.
    sizes: dict[str, int]
    unrelated: float = 0.0  # The cosine that an encoder gives to texts with nothing in common.

    @property
    def folder(self) -> Path:
        return shelf() / self.fingerprint

    def check(self) -> None:
        """Raises OSError if a file is missing or was cut short."""
        for name, size in self.sizes.items():
            if (self.folder / name).stat().st_size != size:
                raise OSError(f"{self.folder / name} has changed")


def shelf() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "linkgit/models")


def label_of(role: str) -> Path:
    return shelf() / f"{role}.json"


def installed(role: str) -> Model | None:
    """A label that cannot be read gives a model that fails its check."""
    if not label_of(role).exists():
        return None
    with suppress(OSError, ValueError, TypeError):
        return Model(**json.loads(label_of(role).read_bytes()))
    return Model(role, "", ".", {label_of(role).name: -1})


def in_use(role: str) -> Model | None:
    is_passed_over = role == "quality" and os.environ.get("LINK_SEMANTIC_PROVIDER", "").lower() in ("fast", "model2vec")
    return None if is_passed_over or is_switched_off(ROLES[role].switch) else installed(role)
