"""Opening a model once for each process, and turning whatever goes wrong with it into a warning."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from linkgit.errors import LinkError
from linkgit.semantic.shelf import Model

if TYPE_CHECKING:
    from linkgit.semantic.transformer import CrossEncoder

INSTALL_EXTRA = "Install it from linkgit's folder: pipx install --force '.[quality]'"


class Encoder(Protocol):
    def encode(self, text: str) -> list[float]:
        """Empty if the model knows nothing in the text."""

    def encode_question(self, question: str, weights: dict[str, float]) -> list[float]: ...


class ModelError(LinkError):
    """A model is missing, damaged, or lacks the extra that runs it."""


@contextmanager
def using(model: Model) -> Iterator[None]:
    try:
        model.check()
        yield
    except ImportError:
        raise ModelError(f"The {model.role} model needs the `quality` extra.", INSTALL_EXTRA) from None
    except Exception as error:  # The runtimes raise plain Exception.
        reason = str(error).partition("\n")[0][:200].rstrip(".")
        cause = f"The {model.role} model is missing or damaged, and was not used ({reason})."
        raise ModelError(cause, "Fetch it again with: lnk semantic --setup") from None


@cache
def encoder(role: str, folder: Path) -> Encoder:
    if role == "fast":
        from linkgit.semantic.static import StaticEncoder

        return StaticEncoder(folder)
    from linkgit.semantic.transformer import SentenceEncoder

    return SentenceEncoder(folder)


@cache
def cross_encoder(folder: Path) -> "CrossEncoder":
    from linkgit.semantic.transformer import CrossEncoder

    return CrossEncoder(folder)


def fingerprint(role: str, folder: Path) -> str:
    import hashlib

    digests = (hashlib.sha256(file.read_bytes()).digest() for file in sorted(folder.iterdir()))
    return f"{role}-{hashlib.sha256(b''.join(digests)).hexdigest()[:16]}"
