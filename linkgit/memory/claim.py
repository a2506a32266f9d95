"""The claim of a page: finding it in the body, and deriving its title, summary and type."""

import re
import unicodedata

from linkgit.memory.overlap import revise

_HEADING = re.compile(r"\A# +(.*)\n*")
_TLDR = re.compile(r"(?im)^> \*\*TLDR:\*\*(.*)\n?")
_LINK_SECTION = re.compile(r"(?im)^## (memory|use this when|source)[ \t]*$")
_LINK_UPDATE = re.compile(r"(?m)^Update \(\d{4}-\d\d-\d\dT[\d:]+Z, .*\):$")
_LINK_BOILERPLATE = re.compile(
    r"- (An agent needs relevant \w+ context|A future answer depends on this|Follow the steps in order;).*"
)
_MOST_UPDATES = 200
_TYPE_CUES = (
    ("procedure", r"(?ms)^\s*(?:step )?1[.):]\s.*\b2[.):]\s"),
    ("decision", r"\b(?:decided|decision|agreed|chose|settled on|switched to|going with)\b"),
    (
        "preference",
        r"\b(?:prefers?|preference|i (?:like|want|hate|dislike))\b|^(?:please )?(?:always|never|do not|don.t)\b",
    ),
)


def tidy(text: str) -> str:
    """Text without the differences that an editor makes on saving."""
    lines = re.split(r"\r\n|\r|\n", unicodedata.normalize("NFC", text).lstrip("\ufeff"))
    return "\n".join(line.rstrip() for line in lines).strip("\n")


def read_body(body: str, *, title: str, source: str, trigger: str) -> tuple[str, str, str]:
    """The title, claim and summary of a body. Link's layout, which repeats the claim, is folded to say it once."""
    text = tidy(body)
    heading = _HEADING.match(text)
    link_layout = "memory" in map(str.lower, _LINK_SECTION.findall(text))
    if heading and (not title or (heading[1] == title and (link_layout or heading.end() < len(text)))):
        title, text = heading[1], text[heading.end() :] or heading[1]
    summary = ""
    if link_layout:
        text, summary = _fold_link_layout(text, repeats={source, f"- {trigger}"})
    return title or title_of(text), text, summary or summary_of(text)


def title_of(text: str) -> str:
    line = re.sub(r"(?i)^(?:#+|[-*>]|(?:step )?1[.):])\s+", "", text.strip().partition("\n")[0])
    sentence = re.split(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)\s|(?<=[。！？])", line[:200])[0].strip()
    return sentence.rstrip(".。") if len(sentence) <= 70 else sentence[:67].rstrip() + "..."


def summary_of(text: str) -> str:
    return shorten(text.strip().partition("\n")[0], 180)


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 3].rstrip() + "..."


def guess_type(text: str) -> str:
    opening = text[:1000].lower()
    return next((kind for kind, cue in _TYPE_CUES if re.search(cue, opening)), "note")


def steps_of(text: str) -> list[str]:
    """The steps of a procedure, whether it numbers them in one line or gives a line to each."""
    parts = re.split(r"(?im)(?:^|\s)(?:step )?\d{1,2}[.):]\s|^[-*] |\n", text)
    return [part.strip() for part in parts if part.strip()]


def _fold_link_layout(text: str, repeats: set[str]) -> tuple[str, str]:
    tldr = _TLDR.search(text)
    summary = tldr[1].strip() if tldr else ""
    lead, *sections = _LINK_SECTION.split(_TLDR.sub("", text, count=1))
    blocks = [lead]
    for section, content in zip(sections[::2], sections[1::2], strict=True):
        if section.lower() == "memory":
            claim, *updates = _LINK_UPDATE.split(content, maxsplit=_MOST_UPDATES)
            for update in updates:
                claim = revise(claim.strip(), update.strip())
            blocks.append(claim)
        else:
            lines = content.split("\n")
            blocks.append("\n".join(line for line in lines if not (line in repeats or _LINK_BOILERPLATE.match(line))))
    if " ".join(summary.removesuffix("...").split()) not in " ".join(" ".join(blocks).split()):
        blocks.insert(0, summary)  # Somebody wrote a summary that says more than the claim.
    return "\n\n".join(block.strip("\n") for block in blocks if block.strip()), summary
