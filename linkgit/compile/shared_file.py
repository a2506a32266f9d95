"""A file that people write in, with our block in it. Every byte outside the block stays as it is."""

import re
from typing import NamedTuple

from linkgit.agents.markers import BEGIN, END, MARKER, find_blocks, split_frontmatter, split_lines
from linkgit.compile.conflicts import HUNK, sides
from linkgit.compile.tree import Problem
from linkgit.compile.wording import reads_the_same


class SharedFile(NamedTuple):
    before: str
    block: str
    after: str

    @classmethod
    def parse(cls, path: str, text: str) -> "SharedFile":
        """Of several blocks the first is kept. A merge conflict that is only about the block is settled."""
        hunk = next((it for it in HUNK.finditer(text) if any(map(MARKER.match, split_lines(it[0])))), None)
        if hunk is None or not any(find_blocks(split_lines(text))):
            return _split(path, text)
        ours, theirs = (_split(path, side) for side in sides(text))
        if ours.own_text.split() != theirs.own_text.split():
            hint = "Settle it, keeping either side of the block, and run `lnk compile`."
            raise Problem(path, "A merge conflict covers your own text too.", hint, line=_line_at(text, hunk.start()))
        return ours

    @property
    def own_text(self) -> str:
        return self.before + self.after

    def with_block(self, block: str) -> str:
        """The file's text, with `block` in its own line ends. An empty one takes the block out."""
        if not block:
            # A block that ends the file without a line end was added to a last line that had none.
            is_last = self.block and not self.block.endswith(("\r", "\n"))
            return re.sub(r"(?:\r\n|\r|\n)\Z", "", self.before, count=1) if is_last else self.own_text
        if reads_the_same(self.block, block):
            return "".join(self)
        newline = found[0] if (found := re.search(r"\r\n|\r|\n", self.block or self.before)) else "\n"
        block = block.replace("\n", newline)
        if self.block:
            return self.before + (block if self.block.endswith(("\r", "\n")) else block.rstrip()) + self.after
        ends_a_line = not self.before.strip("\ufeff") or self.before.endswith(("\r", "\n"))
        appended = self.before + (block if ends_a_line else newline + block.rstrip())
        if find_blocks(split_lines(appended)).whole:
            return appended
        header, rest = split_frontmatter(self.before)  # The file ends inside a code fence.
        return header + block + rest


def _split(path: str, text: str) -> SharedFile:
    bom = "\ufeff" if text.startswith("\ufeff") else ""
    lines = split_lines(text.removeprefix(bom))
    whole, damaged = find_blocks(lines)
    if damaged:
        hint = f"Delete the generated block, or put it between these lines, then run `lnk compile`:\n{BEGIN}\n{END}"
        raise Problem(path, "A LINK MEMORY marker is damaged or has no partner.", hint, line=damaged[0] + 1)
    if not whole:
        return SharedFile(text, "", "")
    first, generated = whole[0], {number for block in whole for number in block}
    after = (lines[number] for number in range(first.stop, len(lines)) if number not in generated)
    return SharedFile(bom + "".join(lines[: first.start]), "".join(lines[first.start : first.stop]), "".join(after))


def _line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1
