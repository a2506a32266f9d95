"""Whether a memory lays down a constraint, and whether a request runs into it."""

import re

from linkgit.memory.model import Memory
from linkgit.memory.overlap import kinds_of, sentences, statement_of
from linkgit.memory.words import significant

_BINDING = re.compile(r"(?i)\b(?:never|always|only|must|do not|don['’]t|avoid|forbidden|not allowed|shouldn['’]t)\b")
# The reason for a rule, and what to do instead, are not what it is about.
_ASIDE = re.compile(
    r"(?i)[;(—]| - |\b(?:because|since|so that|as it|otherwise|unless|without|instead)\b|[,:] (?:use|it|we|they)\b"
)
_SAY_NOTHING = frozenset(significant("only must should allowed please directly run code"))
_ENOUGH = 0.6


def is_constraint(memory: Memory) -> bool:
    return memory.approved and bool(memory.enforce or _BINDING.search(memory.text))


def bearing(memory: Memory, asked: frozenset[str]) -> float:
    """How much of a constraint's subject is among the `asked` terms: 0 unless it strongly applies."""
    best = 0.0
    for sentence in sentences(memory.text):
        if not (cue := _BINDING.search(sentence)) and not memory.enforce:
            continue
        aside = _ASIDE.search(sentence, cue.end() if cue else 0)
        statement = statement_of(sentence[: aside.start()] if aside else sentence)
        subject = {*statement.subject, *(statement.values if statement.negated else ())} - _SAY_NOTHING
        # "On Friday" bears on "only on Tuesdays".
        choices = kinds_of(() if statement.negated else statement.values)
        shared = len(subject & asked) + bool(choices & kinds_of(asked - set(statement.values)))
        share = shared / max(1, len(subject) + bool(choices))
        is_all_of_it = share == 1 and (statement.negated or choices)  # Such as "Never use yarn".
        if (shared >= 2 and share >= _ENOUGH) or shared >= 4 or is_all_of_it:
            best = max(best, shared + share)
    return best
