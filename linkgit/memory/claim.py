"""What follows from a claim: its title, summary, type and steps."""

import re
import unicodedata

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
    lines = re.split(r"\r\n|\r|\n", unicodedata.normalize("NFC", text).lstrip("\ufeff").replace("\u00a0", " "))
    return "\n".join(line.rstrip() for line in lines).strip("\n")


def title_of(text: str) -> str:
    line = re.sub(r"(?i)^(?:#+|[-*>]|(?:step )?1[.):])\s+", "", text.strip().partition("\n")[0])
    sentence = re.split(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)\s|(?<=[。！？])", line[:200])[0].strip()
    return sentence.rstrip(".。") if len(sentence) <= 70 else sentence[:67].rstrip() + "..."


def summary_of(text: str) -> str:
    return shorten(text.strip().partition("\n")[0], 180)


def sentences_of(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"\n|(?<=[.!?])\s|(?<=[。！？])", text) if part.strip()]


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 3].rstrip() + "..."


def guess_type(text: str) -> str:
    opening = text[:1000].lower()
    return next((kind for kind, cue in _TYPE_CUES if re.search(cue, opening)), "note")


def steps_of(text: str) -> list[str]:
    """The steps of a procedure, whether it numbers them in one line or gives a line to each."""
    parts = re.split(r"(?im)(?:^|\s)(?:step )?\d{1,2}[.):]\s|^[-*] |\n", text)
    return [part.strip() for part in parts if part.strip()]
