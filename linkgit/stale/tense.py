"""Whether a text presents something as current, or as past, forbidden, optional or made up. Rules on words."""

import re
from typing import NamedTuple

from linkgit.stale.passages import Passage

CODE_SPAN = re.compile(r"(?<!`)(`{1,3})(?!`)([^`]{1,1000}?)\1(?!`)")

_REACH = 300  # Characters on either side.
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bvs)[.!?][*_)\"]*\s|\n\s*[-*+] ")
_CLAUSE_END = re.compile(
    r"[;|—–]| -+ |\b(?:but|instead(?! of)|because|since|so|now|then|with(?= X\W*$)|in favou?r of|by(?= X\W*$))\b|[()]"
    r"|,\s+(?:and\s+)?(?:use|run|call|prefer|see|go|put|keep|always|it|we|they|the|which|just|only)\b|:\s+(?=[a-z])"
)
_DENIED = re.compile(
    r"\b(?:not|never|no|nor|avoid\w*|\w+n['’]t|dont|cannot|instead of|rather than|stop\w*|unlike|over(?= X\W*$)|forbid\w*)\b|[❌✗🚫⛔]"
)
# These forbid doing something to a thing, or doing without it, and so take it to be there.
_TAKES_FOR_GRANTED = re.compile(
    r"\b(?:edit|modif[yi]|touch|chang|delet|remov|updat|forget|skip|bypass|without|unless|outside|except|until|before"
    r"|other than|only|sure|listed|found|covered)\w*"
)
_PAST_BEFORE = re.compile(
    r"\b(?:former(?:ly)?|previous(?:ly)?|originally|used to(?<!is used to)(?<!are used to)|was|were|had|old(?:er)?"
    r"|removed|deleted|dropped|retired|deprecated|obsolete|replac(?:e[sd]?|ing|ement for)|supersed\w+|historical\w*"
    r"|(?:migrat|mov|renam|switch|upgrad|port|extract)\w+ (?:\w+ )?(?:from|off)|renamed|moved(?= X\W*$))\b"
    r"(?:(?!\b(?:to|into|with|by|for|in|at)\b).){0,60}$|\bused to (?:be|live|have|use|run)\b|^\W*(?:formerly|previously|originally|historically)\b"
)
_PAST_AFTER = re.compile(
    r"^[^;|]{0,80}?\b(?:(?:was|were|been|is|are|got|now|since) (?:now |all |both |later |fully )?"
    r"(?:removed|deleted|dropped|gone|retired|renamed|moved|replaced|deprecated|obsolete|superseded|merged|split|folded|dead)"
    r"|no longer|(?:do|does)(?: not|n['’]t) exist|used to (?:be|live|hold)|any ?more)\b"
    r"|^[^;|.]{0,20}?[(:|—–-]\s*\**(?:removed|deleted|deprecated|gone|obsolete|retired|old|renamed|replaced)\b"
    r"|^\W{0,4}(?:moved|became|is now|are now|has moved)\b(?! [\d\"'])(?= (?:to|into|in|called|named|X))"
)
_OPTIONAL = re.compile(
    r"\bif (?:it |one |they )?(?:is |are )?(?:present|exists?|available|any)\b|\bif\b[^,.]*X[^,.]*\bexists?\b"
)
_MADE = re.compile(
    r"\b(?:creat|generat|produc|emit|output|writ|sav|scaffold)\w*(?: (?:a|an|the|new|file|it|to|as|named|called))* X\W*$"
)
_EXAMPLE = re.compile(
    r"\b(?:e\.g\b|eg\b|i\.e\b|for (?:example|instance)|examples?(?: of[^:]*)?\W*:|such as|like|say|suppose|imagine)"
)
_LEAD_DENIES = re.compile(
    r"^\W*(?:\w+ ){0,2}(?:avoid|never|don['’]?ts?|do not|bad|wrong|incorrect|anti-?patterns?|forbidden|banned|before(?=\W*$)|old(?=\W))\b"
    r"|\b(?:removed|deleted|deprecated|obsolete|retired|no longer|changelog|history(?=\W*$)|migration notes|breaking changes|recent changes)\b|[❌🚫]"
)


class Stance(NamedTuple):
    is_current: bool = True
    is_example: bool = False
    sentence: str = ""


def stance_at(passage: Passage, start: int, end: int) -> Stance:
    """How a passage presents what it says between two offsets."""
    text = passage.text
    if passage.language is None:
        before, after = text[max(0, start - _REACH) : start], text[end : end + _REACH]
        before = before[before.rfind("\n\n") + 1 :]
    else:  # The comment on its line, or the nearest above it.
        above = text[max(0, start - _REACH) : start].rpartition("\n\n")[2]
        before = "".join(re.findall(r"(?m)^\s*(?:#|//) ?(.*)\n", above)[-1:])
        after = "".join(re.findall(r"\s(?:#|//) (.*)", text[end : end + _REACH].partition("\n")[0]))
        is_denied = _LEAD_DENIES.search(before.lower()) or _LEAD_DENIES.search(after.lower())
        return Stance(not (is_denied or is_led_to_deny(passage)), bool(_EXAMPLE.search(_lead_of(passage))), before)
    before, after = _SENTENCE_END.split(before)[-1], _SENTENCE_END.split(after)[0]
    left, right = _plain(before) + "X", _plain(after)
    clause = _CLAUSE_END.split(left)[-1]
    denial = _DENIED.search(clause)
    is_over = (
        (denial and not _TAKES_FOR_GRANTED.search(clause, denial.end()))
        or _PAST_BEFORE.search(clause)
        or _PAST_AFTER.search(right)
        or _OPTIONAL.search(left + right)
        or _MADE.search(clause)
        or (is_led_to_deny(passage) and not re.search(r"\b(?:use|instead|now|see)\b|→|->", left))
    )
    return Stance(not is_over, bool(_EXAMPLE.search(left[-80:])), before + text[start:end] + after)


def is_led_to_deny(passage: Passage) -> bool:
    said = (_lead_of(passage), *map(_plain, passage.headings[-1:]))
    return any(
        len(it) < 100 and (denial := _LEAD_DENIES.search(it)) and not _TAKES_FOR_GRANTED.search(it, denial.end())
        for it in said
    )


def _lead_of(passage: Passage) -> str:
    """The words that introduce a list or a block, if they do: they end in a colon, or are a bold label."""
    lead = passage.leads[-1].rstrip() if passage.leads else ""
    return _plain(_SENTENCE_END.split(lead[-_REACH:])[-1]) if lead.endswith((":", "**")) else ""


def _plain(text: str) -> str:
    """Lower case, with each piece of code as an X, so that only the author's own words count."""
    text = CODE_SPAN.sub("X", text.lower())
    return re.sub(r"\s+", " ", re.sub(r"[*`]|\[|\]\([^)]*\)", "", re.sub(r"\b\w+(?:[/_]\w+)+[\w./]*", "X", text)))
