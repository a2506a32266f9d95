"""A clause taken apart into what it is about and what it says of that."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from linkgit.memory.amounts import Amount, amounts_at
from linkgit.memory.clauses import Sentence, cut
from linkgit.memory.rivals import rivals
from linkgit.memory.words import STOP_WORDS, significant


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_NEGATIONS = _set(
    """not no never nobody none avoid stop stopped without forbidden prohibited banned disallowed disable disabled
    dislike hate dropped optional excluded exclude skip removed retired discontinued unsupported unnecessary
    unsafe unavailable"""
)
# With one of these, a second value stands beside the first rather than against it.
_BESIDE = _set("also too additionally another well except exception exempt unless evaluating might fallback other")
_NOT_NOW = _set("normally usually plan planned considering was were previously formerly had happened occurred broke")
_NUMBERED = _set("migration request issue ticket bug incident adr rfc story phase chapter")
_ONE_OF_MANY = re.compile(
    r"\b(?:supports?|supported|accepts?|can|may|available|tested|deprecated|closed|blocked|integrates?|works|there"
    r"|tests? (?:on|against)|compatible|includes?|depends|like|(?:has|have|needs?|requires?|takes) an?)\b"
)
_BOUNDS = {"minimum": "least", "min": "least", "default": "usual", "maximum": "most", "max": "most"}
_BOUNDS |= dict.fromkeys(("limit", "limited", "cap", "capped"), "most")
# Words that any wording of a claim may have or lack.
_LIGHT = """always ever now currently enable allow use prefer like want user every directly only just go get run take
    keep store live sit do done make happen need require must mandatory fine ok okay handle manage write build set
    put last stay hold give send receive host place team part still new maximum minimum max min limit cap include
    exactly per time via default job cadence schedule back down switch move migrate upgrade downgrade raise lower cut
    reduce increase bump change replace extend shorten double halve push rewrite become instead longer turn rename
    permit able day land define whole full
    enough basis decide agree choose settle opt pick stick"""
_SAME = """
    owned=owner=ownership=responsible retain=retention expire=expiry=lifetime=ttl approve=approval deploy=deployment
    pay=payout sync=synchronise delete=purge authenticate=authentication=auth=login database=db production=prod
    repository=repo configuration=config application=app reconcile=reconciliation dependency=dep format=formatter
    lint=linter indent=indentation bill=charge"""
_SCOPING = _set("for in on to at from with when during under that if inside outside before after while of")
_ARTICLES = _set("the a an our all now")
_AUXILIARIES = _set("is are be do does must should may can always ever")
_COMMON_CAPITALS = _set("I API APIs CI UI ID IDs URL URLs PDF PDFs SQL QA SSH VPN ETA SDK CLI DB CPU GPU SMS AI")
# What follows one of these to the end of the clause is a choice, whatever its words.
_CHOOSING = re.compile(
    r"(?:(?:built|based|hosted) on|(?:stored|kept|written|defined|tracked) (?:in|as)|(?:encoded|formatted) as"
    r"|(?:handled|managed|owned) (?:by|with)|(?:defaults?|set|switched) to"
    r"|(?:router|framework|library|database|broker|provider|formatter|linter|runner|manager|branch|bucket|region"
    r"|engine|tool|orm|editor|shell|language|cluster|channel|driver|client)"
    r" (?:(?:in|for|of) [\w ]+ )?is) (?:the |a |an |our )?$"
)
_DESCRIBES = re.compile(
    r"(?:ed|ing|ly|ble|ful|ive|ous|al|ic|ant|ent)$|^(?:slow|fast|flaky|big|small|old|new|down|read)"
)


class Term(NamedTuple):
    stem: str
    before: str  # The word before it, in lower case, articles apart.
    scope: str  # The word such as "for" that opens its phrase, if any.
    describes: str = ""  # The term that follows it at once.


class Name(NamedTuple):
    spelling: str
    kind: int | None  # Among the rivals, if it is one.
    before: str
    after: str

    @property
    def stems(self) -> set[str]:
        return {stem for word in self.spelling.split() for stem in _stems(word)} or {self.spelling}


class Assertion(NamedTuple):
    terms: list[Term]
    amounts: set[Amount]
    names: list[Name]
    plain: list[str]  # The words that are neither an amount nor a name.
    sentence: Sentence
    tokens: list[str]

    @property
    def in_order(self) -> list[str]:
        """Its words, for telling who does what to whom."""
        said = (word for word in self.tokens if word not in _NEGATIONS | _ARTICLES | _AUXILIARIES)
        return [word.removesuffix("s") for word in said]

    @property
    def stems(self) -> set[str]:
        return {term.stem for term in self.terms}.union(*(name.stems for name in self.names))

    @property
    def is_negated(self) -> bool:
        return sum(word in _NEGATIONS for word in self.plain) % 2 == 1

    @property
    def is_aside(self) -> bool:
        return not _BESIDE.isdisjoint(self.plain) or not (self.sentence.is_news or _NOT_NOW.isdisjoint(self.plain))

    @property
    def bound(self) -> str:
        """Whether its amount is the least, the most or the usual one."""
        return next((_BOUNDS[word] for word in self.plain if word in _BOUNDS), "")

    @property
    def is_one_of_many(self) -> bool:
        return not self.bound and bool(_ONE_OF_MANY.search(" ".join(self.plain)))


@lru_cache(maxsize=2000)
def assertions(text: str) -> list[Assertion]:
    """One for each clause of a sentence."""
    sentence = cut(text)
    return [_read(tokens, sentence) for tokens in sentence.clauses]


def _read(tokens: list[str], sentence: Sentence) -> Assertion:
    lowered = [token.lower().strip("`") for token in tokens]
    found = Assertion([], set(), [], [], sentence, lowered)
    at, before, scope, is_compound = 0, "", "", False
    while at < len(tokens):
        word = lowered[at]
        amounts, length = ([], 0) if _is_label(lowered, at) else amounts_at(lowered, at)
        if sentence.is_news and before == "from" and "to" in lowered[at + 1 :]:  # What it used to be.
            length = lowered.index("to", at + 1) - at
        elif length:
            found.amounts.update(amounts)
        elif length := _name_length(tokens, lowered, at):
            spelling, after = " ".join(lowered[at : at + length]), "".join(lowered[at + length : at + length + 1])
            kind, spelling = rivals().get(spelling, (None, spelling))
            if before != "replaced":
                found.names.append(Name(spelling, kind, before, after))
        else:
            found.plain.append(word)
        stems = [] if length or word in _NEGATIONS else _stems(word)
        for place, stem in enumerate(stems):
            if is_compound or place:
                found.terms[-1] = found.terms[-1]._replace(describes=stem)
            found.terms.append(Term(stem, before, scope))
        is_compound = bool(stems)
        scope = word if word in _SCOPING else "" if word in (",", "is", "are") else scope
        before = before if word in _ARTICLES else word
        at += length or 1
    return found


def _is_label(lowered: list[str], at: int) -> bool:
    """Tell what names the subject ("on Fridays, ...", "worker 3 is", "retry on 429") from an amount."""
    word, before, after = lowered[at], "".join(lowered[at - 1 : at]), "".join(lowered[at + 1 : at + 2])
    amounts, length = amounts_at(lowered, at)
    if word.isalpha():
        is_opening = at == 0 or (at == 1 and before in ("on", "the", "in"))
        is_occasion = any(it.kind in ("day", "month") or it.value.startswith("each") for it in amounts)
        return (is_opening and is_occasion) or (word == "one" and after in ("", "of", "if"))
    if at == 0 and length == 1 and after in ("is", "are", "has", "uses") and word[-1].isalpha():
        return True
    if length != 1 or not word.lstrip("v").replace(".", "").isdecimal():
        return False
    is_numbered = at == 1 and before not in {*rivals(), *STOP_WORDS, "use", "run", "keep", "wait"}
    return (
        (is_numbered and (after.endswith("s") or after == "are"))
        or before in _NUMBERED
        or (at == 1 and before in rivals() and after in ("needs", "requires", "has", "lacks", "supports", "does"))
        or (before == "on" and not after)
        or (word[0] == "v" and 0 < at < len(lowered) - 2)
    )


def _name_length(tokens: list[str], lowered: list[str], at: int) -> int:
    token, rest = tokens[at], lowered[at:]
    if len(rest) > 1 and " ".join(rest[:2]) in rivals():
        return 2
    is_coined = token[0] in "`#@" or re.search(r"[/_(]|[a-z]-?\d|[a-z]\.[a-z]|[a-z][A-Z]", token)
    is_place = "-" in token[1:] and not {"in", "into", "to", "on", "at"}.isdisjoint(lowered[max(0, at - 2) : at])
    if rest[0] in rivals() or is_coined or (is_place and token != "on-call"):
        return 1
    if at == 0 and "".join(rest[1:2]) not in ("owns", "replaced"):
        return 0
    capitals = [it[0].isupper() and it not in _COMMON_CAPITALS for it in tokens[at:]]
    is_short = len(rest) <= 3 and STOP_WORDS.isdisjoint(rest) and not _DESCRIBES.search(rest[0])
    is_choice = is_short and _CHOOSING.search(" ".join([*lowered[:at], ""]))
    return [*capitals, False].index(False) or (len(rest) if is_choice and not any(capitals) else 0)


def _stems(word: str) -> list[str]:
    same, light = _vocabulary()
    if word in ("<", ">", "≤", "≥", "before", "after") or word.startswith(("-", "==", "!=")):
        return [word]
    return [same.get(stem, stem) for stem in significant(word) if stem not in light]


@cache
def _vocabulary() -> tuple[dict[str, str], frozenset[str]]:
    groups = [significant(group) or [group] for group in _SAME.split()]
    return {stem: group[0] for group in groups for stem in group}, frozenset(significant(_LIGHT))
