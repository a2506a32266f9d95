"""Small things that every front end says alike."""

_HARMLESS = "\n\t\u200c\u200d\u00a0\u3000"


def inert(text: str, *, kept: str = _HARMLESS) -> str:
    """Characters that could move the cursor, or hide or reorder what a person approves, are spelled out."""
    if text.replace("\n", "" if "\n" in kept else "\0").isprintable():
        return text
    return "".join(char if char.isprintable() or char in kept else ascii(char)[1:-1] for char in text)


def counted(count: int, thing: str = "memory") -> str:
    return f"{count:,} {thing if count == 1 else thing.replace('memory', 'memorie') + 's'}"
