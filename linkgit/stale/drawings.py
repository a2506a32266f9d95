"""Directory trees drawn in a text, in which a name is relative to the one above it."""

import re

from linkgit.stale.passages import Passage

_ENTRY = re.compile(r"((?:\| *`)?[ \t\u00a0│├└┬┌─┣┗┃━|+`\\-]*)([\w.@\[(][^\s`|]*)")


def drawn_parents(passages: list[Passage]) -> dict[tuple[int, int], str]:
    """The folder of each name that is drawn inside another, by its line and column."""
    parents = {}
    above: list[tuple[int, str]] = []  # The indent and path of each open folder.
    group = -1
    for passage in passages:
        if passage.group != group or passage.language is not None:
            above, group = [], passage.group
        if passage.language is None and not passage.text.startswith("|"):
            continue
        for number, line in enumerate(passage.text.split("\n"), passage.line):
            if entry := _ENTRY.match(line):
                indent = len(entry[1].expandtabs(4))
                above = [folder for folder in above if folder[0] < indent]
                if above and (passage.language is not None or re.search("[├└┣┗]", entry[1])):
                    parents[number, entry.start(2)] = above[-1][1]
                if not above or "." not in entry[2][1:]:
                    above.append((indent, f"{above[-1][1] if above else ''}{entry[2].rstrip('/')}/"))
    return parents
