"""Small things that every front end says alike."""

CHARS_PER_TOKEN = 4
DEFAULT_PORT = 3000
SHORT_NAMES = {name: f"{name}-memory" for name in ("archive", "explain", "forget", "restore", "update")}
SHORT_NAMES |= {"approve": "review-memory", "inbox": "memory-inbox"}
_HARMLESS = "\n\t\u200c\u200d\u00a0\u3000"


def inert(text: str, *, kept: str = _HARMLESS) -> str:
    """Characters that could move the cursor, or hide or reorder what a person approves, are spelled out."""
    if text.replace("\n", "" if "\n" in kept else "\0").isprintable():
        return text
    return "".join(char if char.isprintable() or char in kept else ascii(char)[1:-1] for char in text)


def plural(thing: str) -> str:
    return f"{thing[:-1]}ies" if thing.endswith("ry") else f"{thing}s"


def counted(count: int, thing: str = "memory") -> str:
    return f"{count:,} {thing if count == 1 else plural(thing)}"
