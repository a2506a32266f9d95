"""Finding the claim in the body of a page."""

import re

from linkgit.memory.claim import summary_of, tidy, title_of
from linkgit.memory.overlap import revise

_HEADING = re.compile(r"\A# +(.*)\n*")
_TLDR = re.compile(r"(?im)^> \*\*TLDR:\*\*(.*)\n?")
_LINK_SECTION = re.compile(r"(?im)^## (memory|use this when|source)[ \t]*$")
_LINK_UPDATE = re.compile(r"(?m)^Update \(\d{4}-\d\d-\d\dT[\d:]+Z, .*\):$")
_LINK_BOILERPLATE = re.compile(
    r"- (An agent needs relevant \w+ context|A future answer depends on this|Follow the steps in order;).*"
)
_LONGEST_REVISED = 20_000


def read_body(body: str, *, title: str, source: str, trigger: str) -> tuple[str, str, str]:
    """The title, claim and summary of a body. Link's layout, which repeats the claim, is folded to say it once."""
    text = tidy(body)
    heading = _HEADING.match(text)
    sections = {section.lower() for section in _LINK_SECTION.findall(text)}
    link_layout = "memory" in sections and ("use this when" in sections or bool(_TLDR.search(text)))
    if heading and (not title or (heading[1] == title and (link_layout or heading.end() < len(text)))):
        title, text = heading[1], text[heading.end() :] or heading[1]
    summary = ""
    if link_layout:
        text, summary = _fold_link_layout(text, repeats={source, f"- {trigger}"})
    return title or title_of(text), text, summary or summary_of(text)


def _fold_link_layout(text: str, repeats: set[str]) -> tuple[str, str]:
    tldr = _TLDR.search(text)
    summary = tldr[1].strip() if tldr else ""
    lead, *sections = _LINK_SECTION.split(_TLDR.sub("", text, count=1))
    blocks = [lead]
    for section, content in zip(sections[::2], sections[1::2], strict=True):
        if section.lower() == "memory":
            blocks.append(_fold_updates(content, summary))
        else:
            lines = content.split("\n")
            blocks.append("\n".join(line for line in lines if not (line in repeats or _LINK_BOILERPLATE.match(line))))
    if " ".join(summary.removesuffix("...").split()) not in " ".join(" ".join(blocks).split()):
        blocks.insert(0, summary)  # Somebody wrote a summary that says more than the claim.
    return "\n\n".join(block.strip("\n") for block in blocks if block.strip()), summary


def _fold_updates(content: str, summary: str) -> str:
    """Link keeps old text above an update. It is dropped only if Link changed the summary to match the update."""
    *earlier, last = (part.strip("\n") for part in _LINK_UPDATE.split(content))
    claim = "\n\n".join(filter(None, earlier))
    if claim and summary and last.startswith(summary.removesuffix("...")) and len(claim) < _LONGEST_REVISED:
        return revise(claim, last.strip())[0]
    return f"{claim}\n\n{last}"
