"""Whether a text presents something as current, or as past, forbidden, optional or made up. Rules on words.

The patterns read lower-case text, in which the reference and every other piece of code has become an X.
"""

import re
from typing import NamedTuple

from linkgit.stale.passages import CODE_SPAN, Passage


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


_REACH = 300  # Characters on either side.
_SENTENCE_END = _any(r"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bvs)[.!?][*_)\"]*\s", r"\n\s*[-*+] ")
_CLAUSE_END = _any(
    r"[;|—–()]| -+ |:\s+(?=[a-z])",
    r"\b(?:but|instead(?! of)|because|since|so|now|then|in favou?r of|(?:with|by)(?= X\W*$))\b",
    r"^\W*(?:if|when|unless|to)\b[^,]*,",
    r",\s+(?:and\s+)?(?:use|run|call|prefer|see|go|put|keep|always|it|we|they|the|which|just|only)\b",
)
_NEAR = r"(?=(?:\W+(?:X|or|and|nor))*(?:\W+(?!X)\w+){0,6}(?:\W+(?:X|or|and|nor))*\W*$)"  # Within a few words.
_DENIED = _any(
    rf"\b(?:not|never|no|nor|(?<!to )avoid\w*|\w+n['’]t|dont|cannot|stop(?:ped)? using|unlike|forbid\w*)\b{_NEAR}",
    r"\b(?:instead of|rather than|over(?= X\W*$))\b|\bprefer X to X\W*$|[❌✗🚫⛔]",
)
# These forbid doing something to a thing, or doing without it, and so take it to be there.
_TAKES_FOR_GRANTED = _any(
    r"\b(?:edit|modif[yi]|touch|chang|delet|remov|updat|forget|skip|bypass)",
    r"\b(?:without|unless|outside|except|until|before|other than|only|sure|listed|found|covered)",
)
_PAST_BEFORE = _any(
    r"\b(?:former(?:ly)?|previous(?:ly)?|original(?:ly)?|historical\w*|was|were|had|old(?:er)?"
    r"|removed|deleted|dropped|retired|deprecated|obsolete|replac(?:e[sd]?|ing|ement for)|supersed\w+|renamed"
    r"|(?:migrat|mov|renam|switch|upgrad|port|extract)\w+ (?:\w+ )?(?:from|off)|moved(?= X\W*$))\b"
    r"(?:(?!\b(?:to|into|with|by|for|in|at)\b).){0,60}$",  # In "renamed X to X", the second is current.
    r"(?<!\bis )(?<!\bare )\bused to (?:be|live|have|use|run|call)\b",
    r"\b(?:got rid of|took over from|gave up on)\b|^\W*(?:removing|deleting|dropping) X",
)
# In the whole sentence: it speaks of another time, or of another repository.
_ELSEWHERE = _any(
    r"^\W*(?:formerly|previously|originally|historically|(?:before|until|prior to|up to) (?:v?\d|version))",
    r"\b(?:last (?:spring|summer|autumn|fall|winter|year|month)|(?:years|months) ago)\b",
    r"\bin (?:the|their) (?!(?:main|same|current|root|whole|entire|git|local)\b)[\w-]+ repo(?:sitory)?\b",
)
_SUBJECT = r"^(?:\W+(?:X|and|or))*(?:\W+(?!(?:that|which|when|if)\b)\w+){0,3}?\W+"  # "X and its tests"
_PAST_AFTER = _any(
    rf"{_SUBJECT}(?:was|were|been|is|are|got|now|since) (?:(?:now|all|both|later|fully) )?"
    r"(?:removed|deleted|dropped|gone|retired|renamed|moved|replaced|deprecated|obsolete|superseded|dead)\b",
    rf"{_SUBJECT}(?:no longer|(?:do|does)(?: not|n['’]t) exist|used to (?:be|live|hold)|any ?more)\b",
    rf"{_SUBJECT}(?:not supported|unsupported|end[ -]of[ -]life|eol|too old)\b",
    r"^[^;|.]{0,20}?[(:|—–-]\s*(?:removed|deleted|deprecated|gone|obsolete|retired|old|renamed|replaced)\b",
    r"^\W{0,4}(?:(?:has )?moved|became|is now|are now|(?:was|were) (?:merged|split|folded)) (?:to|into|called|X)\b",
)
_OPTIONAL = _any(
    r"\bif (?:it |one |they )?(?:is |are )?(?:present|exists?|available|any)\b", r"\bif\b[^,.]*\bexists?\b"
)
_TO_BE_MADE = _any(
    r"\b(?:creat|generat|produc|emit|output|writ|sav|scaffold)\w*"
    r"(?: (?:a|an|the|new|file|it|to|as|named|called))* X\W*$"
)
_EXAMPLE = _any(
    r"\b(?:e\.g|eg|i\.e|for (?:example|instance)|such as|like|say|suppose|imagine|users install)\b",
    r"\bexamples?(?: of[^:]*)?\W*:",
)
_NAMING = _any(r"\b(?:camel|pascal|(?:upper_|screaming_)?snake|kebab)[ _-]?case\b", r"\bnaming\b")
# In a heading, the line that introduces a list, or a comment in a sample.
_LEAD_DENIES = _any(
    r"^\W*(?:\w+ ){0,2}(?:(?<!to )avoid|never|don['’]?ts?|do not"
    r"|bad|wrong|incorrect|anti-?patterns?|forbidden|banned|old)\b",
    r"\b(?:removed|deleted|deprecated|obsolete|retired|no longer|migration notes)\b|\bavoid\W*$|[❌🚫]",
    r"\b(?:breaking|recent) changes\b|^\W*(?:before|history)\W*$",
)


class Stance(NamedTuple):
    is_current: bool
    is_example: bool


def stance_at(passage: Passage, start: int, end: int) -> Stance:
    """How a passage presents what it says between two offsets."""
    before = passage.text[max(0, start - _REACH) : start].rpartition("\n\n")[2]
    after = passage.text[end : end + _REACH]
    is_example = bool(_EXAMPLE.search(_lead_of(passage)))
    if passage.language is not None:
        comments = re.findall(r"(?m)^\s*(?:#|//) ?(.*)\n", before)[-1:] + re.findall(r"^.*?\s(?:#|//) (.*)", after)
        return Stance(not (is_led_to_deny(passage) or any(_denies(it.lower()) for it in comments)), is_example)

    before, after = _SENTENCE_END.split(before)[-1], _SENTENCE_END.split(after)[0]
    left, right = _plain(before) + "X", _plain(after)
    clause = _CLAUSE_END.split(left)[-1]
    is_over = (
        _denies(clause, _DENIED)
        or _PAST_BEFORE.search(clause)
        or _PAST_AFTER.search(right)
        or _ELSEWHERE.search(left + right)
        or _OPTIONAL.search(left + right)
        or _TO_BE_MADE.search(clause)
        or ("/" not in passage.text[start:end] and _NAMING.search(f"{before} {after}".lower()))
        or (is_led_to_deny(passage) and not re.search(r"\b(?:use|instead|now|see)\b|→|->", left))
    )
    return Stance(not is_over, is_example or bool(_EXAMPLE.search(left[-80:])))


def is_led_to_deny(passage: Passage) -> bool:
    leads = (_lead_of(passage), *(_plain(heading[:_REACH]) for heading in passage.headings[-1:]))
    return any(len(lead) < 100 and _denies(lead) for lead in leads)


def _denies(text: str, cues: re.Pattern[str] = _LEAD_DENIES) -> bool:
    denial = cues.search(text)
    return denial is not None and not _TAKES_FOR_GRANTED.search(text, denial.end())


def _lead_of(passage: Passage) -> str:
    """The words that introduce a list or a block, if they do: they end in a colon, or are a bold label."""
    lead = passage.leads[-1][-_REACH:].rstrip() if passage.leads else ""
    return _plain(_SENTENCE_END.split(lead)[-1]) if lead.endswith((":", "**")) else ""


def _plain(text: str) -> str:
    """Only the author's own words count, and not those inside code, links or names."""
    text = re.sub(r"\b\w+(?:[/_]\w+)+[\w./]*", "X", CODE_SPAN.sub("X", text.lower()))
    return re.sub(r"\s+", " ", re.sub(r"[*`]|\[|\]\([^)]*\)", "", text))
