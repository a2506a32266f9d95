"""When two proposals are one. Only hashes come out of here, so a record of them holds no text."""

import hashlib
import re
from itertools import dropwhile

from linkgit.memory.words import significant, words
from linkgit.store.captures import Proposal

_REASON = re.compile(r"(?i)(?:\bbecause\b|\bsince\b|, (?:it|they)(?:'s|'re| is| are)\b|[.!] (?:it|they|because)\b).*")
_REJECTED = re.compile(
    r"(?i)(?:(?:,| and| but) (?:not|never)|\binstead of|\brather than|\bover(?! \d))(?: use)? \S+(?: \S+)?\W*$"
    r"|^(?:don'?t|do not|never|stop) us(?:e|ing) \S+[,;.] (?=(?:always )?use)"
)
_NEGATIONS = {word.stem for word in words("not no never avoid stop quit hate dislike")}
_ORDERING = {word.stem for word in words("before after then from to into than above below")}
_FILLER = set(
    significant(
        "always ever use prefer like want make sure remember need instead really now anymore going forward future "
        "time every repo repository project codebase decided agreed rule user"
    )
)


def gist(proposal: Proposal) -> str:
    """The same for restatements: "use pnpm, not npm", "we always use pnpm" and "don't use npm, use pnpm"."""
    text = re.sub(r"(?i)\b(?:make sure|remember|need|have|decided|agreed|want you) to\b", "", proposal.text)
    if proposal.memory_type != "fact":
        text = _REASON.sub("", text).strip(" ,") or text
    found = words(_REJECTED.sub("", text))
    stems = [it.stem for it in found if not it.is_stop and it.stem not in _FILLER | _NEGATIONS]
    ordering = [it.stem for it in found if it.stem in _ORDERING]
    is_ordered = ordering or proposal.memory_type == "fact"
    negated = [it.stem for it in dropwhile(lambda word: word.stem not in _NEGATIONS, found)]
    denied = next((stem for stem in negated if stem in stems), str(bool(negated)))
    subject = stems if is_ordered else sorted(set(stems))
    return fingerprint(proposal.applies_when, denied, *ordering, *subject) if stems else wording(proposal)


def wording(proposal: Proposal) -> str:
    """The same only for the same words. Imports compare this way, so that no deliberate line is lost."""
    return fingerprint(proposal.applies_when, *proposal.text.casefold().rstrip(".").split())


def link_fingerprint(text: str) -> str:
    """As Link records a dismissal."""
    return fingerprint(*re.findall(r"[a-z0-9]+", text.lower()))


def fingerprint(*parts: str) -> str:
    return hashlib.sha256(" ".join(parts).encode(errors="replace")).hexdigest()[:16]
