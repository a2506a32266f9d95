"""Cutting an English sentence into clauses of tokens, with common phrases in one spelling."""

import re
from typing import NamedTuple

from linkgit.memory.words import significant

_TOKEN = re.compile(
    r"`[^`]+`|[!=]==?|\b[\w.]{1,80}\([^()]{0,60}\)|"
    r"\d{1,3}(?:,\d{3})+|(?<![\w-])--?\w[\w.-]*|[\w#@$€£~/](?:[\w#@./:+-]*[\w#+])?%?|[<>≤≥,]"
)
_BREAK = re.compile(r"(?i)[;—–]| - |, (?:so|but|and|then)\b")
_REASON = re.compile(
    r"(?i)(?:(?<!\w)\(|\b(?:because|since|so that|now that|given that|otherwise)\b"
    r"|, (?:as|which|it|they|we|not|at|after|to|with|including)\b"
    r"| to (?:save|keep|avoid|make|reduce|cut|pick|take|free|speed|stop|prevent|catch|match|meet|give|get|help)\b).*"
)
_LEAD_IN = re.compile(
    r"(?i)(?:(?:after|following|since|now that|because|due to|as of|to) [^,]{3,60},|for \w+ reasons,?"
    r"|[^:]{1,30}:(?=(?: \S+){4})) "
)
_LATELY = re.compile(
    r"(?i)\b(?:(?:as of |over )?(?:last|this) (?:week|month|quarter|year|sprint)|over the weekend|these days"
    r"|from now on|going forward|any ?more|in the (?:spring|summer|autumn|fall)|(?:instead of|rather than) \S+)"
)
_CHANGE = frozenset(
    """now switched moved migrated upgraded downgraded raised lowered reduced increased bumped changed replaced
    extended shortened doubled halved pushed rewrote rewritten become became instead longer stopped dropped removed
    retired turned renamed took stretched""".split()
)
_RESPELLED = {
    r"\b(?:ca|wo)n['’]t\b|\bcannot\b|n['’]t\b": " not",
    r"['’]s\b": "",
    r"\b(?:(?:turn|switch)\w* off|(?:is|are|stays?) off|no longer|off limits|leaves? out|left out)\b": "not",
    r"\btim(?:e|es|ed) out\b": "timeout",
    r"\b(?:log|sign)s?[ -]in\b": "login",
    r"\bsign(?:s|ed)?[ -]off\b": "approval",
    r"\bat most\b|\bup to\b|\b(?:no|not) more than\b": "maximum",
    r"\b(drop|giv|gave)\w* (off|up|in|by)\b": r"\1\2",
    r"\bat least\b": "minimum",
    r"\bbelongs? to\b": "owned by",
    r"\b(squash|rebase)[ -]merg\w+": r"\1 merge",
    r"\b(squash|rebase) commits?\b": r"\1",
    r"\b(?:at the )?end of (?:each|every|the) month": "last day every month",
    r"\bPRs?\b": "pull request",
    r"\b(\d{4})-(\d\d)-(\d\d)\b": r"on\1\2\3",  # A date names an event; it is not a value to be corrected.
    r"(?<=\d)(?:\+(?!\w)| (?:and|or) (?:newer|later|above|higher|up)\b)": " minimum",
    r": | = ": " is ",
}
_MOST_CLAUSES, _MOST_CHARS = 6, 600


class Sentence(NamedTuple):
    clauses: list[list[str]]
    lead_in: str  # Such as "After the outage,".
    is_plain: bool  # It is one clause and nothing else.
    stems: frozenset[str]  # With those of the reasons that were left out.
    is_news: bool  # It tells of a change, so it may be worded quite unlike what it replaces.


def cut(sentence: str) -> Sentence:
    sentence = sentence[:_MOST_CHARS]
    is_news = bool(
        _CHANGE.intersection(re.findall(r"[a-z]+", sentence.lower().replace("we cut", "reduced")))
        or _LATELY.search(sentence)
    )
    lead_in = found[0] if (found := _LEAD_IN.match(sentence)) else ""
    text = _LATELY.sub("", sentence.removeprefix(lead_in))
    if is_news:
        text = re.sub(
            r"(?i) (?:after (?:the|a|an|last|we)|so|in the reorg\w*)\b[^,;]*", "", text
        )  # What led to the change.
    for pattern, spelling in _RESPELLED.items():
        text = re.sub(pattern, spelling, text, flags=re.IGNORECASE)
    clauses = [_TOKEN.findall(_REASON.sub("", clause)) for clause in _BREAK.split(text)]
    is_plain = len(clauses) == 1 and not lead_in and not _REASON.search(text)
    kept = [it for it in clauses[:_MOST_CLAUSES] if len(it) > (len(clauses) > 1)]
    return Sentence(kept, lead_in, is_plain, frozenset(significant(sentence)), is_news)
