"""The section that Link put in a user's own instruction file. The server's instructions and the skills replace it."""

import re

_HEADING = r"(?m)^## Link — (?:Local Agent Memory|Personal Knowledge Wiki)[ \t]*\r?\n"
# It has no end marker, so it is cut only where its closing line shows that what follows is the user's.
_WHOLE = rf"{_HEADING}(?:(?!#).*\n)*?Otherwise, keep working normally.*\n?(?:\r?\n)*"


def is_in(text: str) -> bool:
    return bool(re.search(_HEADING, text))


def cut(text: str) -> str:
    return re.sub(_WHOLE, "", text)
