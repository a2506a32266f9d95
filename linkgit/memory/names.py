"""Names that work as file names on every system."""

import unicodedata
from collections.abc import Callable
from itertools import count

MAX_NAME_BYTES = 80
_ASCII_MARKS = {code: " " for code in range(128) if not chr(code).isalnum()}
_WINDOWS_DEVICES = frozenset(
    {"con", "prn", "aux", "nul"} | {f"{port}{n}" for port in ("com", "lpt") for n in range(10)}
)


def fold(text: str) -> str:
    """Lower-case text and drop Latin accents. Other scripts keep their marks, which carry meaning there."""
    if text.isascii():
        return text.lower()
    kept: list[str] = []
    for char in unicodedata.normalize("NFKD", text).casefold():
        if not (kept and kept[-1].isascii() and unicodedata.combining(char)):
            kept.append(char)
    return unicodedata.normalize("NFC", "".join(kept))


def is_letter(char: str) -> bool:
    """Whether a character is part of a word in some script."""
    return char.isalnum() or (unicodedata.category(char)[0] == "M" and not "\ufe00" <= char <= "\ufe0f")


def slug(text: str) -> str:
    folded = fold(text)
    spaced = (
        folded.translate(_ASCII_MARKS) if folded.isascii() else "".join(it if is_letter(it) else " " for it in folded)
    )
    joined = "-".join(spaced.split())
    if len(joined.encode()) <= MAX_NAME_BYTES:
        return joined
    cut = joined.encode()[:MAX_NAME_BYTES].decode(errors="ignore")
    return cut.rpartition("-")[0] or cut


def free_name(title: str, taken: Callable[[str], bool]) -> str:
    base = slug(title) or "memory"
    if base in _WINDOWS_DEVICES:
        base += "-memory"
    numbered = (f"{base}-{number}" if number > 1 else base for number in count(1))
    return next(name for name in numbered if not taken(name))


def name_of(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]
