"""Files that git left with conflict markers."""

import re

HUNK = re.compile(
    r"^<{7} .*\n(?P<ours>(?:(?!<{7} |\|{7}|={7}\r?\n).*\n)*+)"
    r"(?:\|{7}.*\n(?:(?!<{7} |={7}\r?\n).*\n)*+)?"
    r"={7}\r?\n(?P<theirs>(?:(?![<>]{7} ).*\n)*+)>{7} .*\n?",
    re.MULTILINE,
)


def sides(text: str) -> list[str]:
    """The file as each branch has it; just the file if it has no conflict."""
    if "\n>>>>>>> " not in text:
        return [text]
    return [HUNK.sub(r"\g<ours>", text), HUNK.sub(r"\g<theirs>", text)]
