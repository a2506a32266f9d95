"""Whether a memory lays down a constraint, and whether a request runs into it."""

import re

from linkgit.memory.model import Memory
from linkgit.memory.overlap import kinds_of, sentences, statement_of
from linkgit.memory.words import significant

_BINDING = re.compile(r"(?i)\b(?:never|always|only|must|do not|don['’]t|avoid|forbidden|not allowed|shouldn['’]t)\b")
_ANOTHER_RULE = re.compile(r"(?i)(?:,| and| but) (?=never\b|always\b|don.t\b|do not\b)")
# The reason for a rule, and what to do instead, are not what it is about.
_ASIDE = re.compile(
    r"(?i)[;(—]| - |\b(?:because|since|so that|as it|otherwise|unless|without|instead)\b|[,:] (?:use|it|we|they)\b"
)
_SAY_NOTHING = frozenset(significant("only must should allowed please directly run code git"))
_ENOUGH = 0.6


def is_constraint(memory: Memory) -> bool:
    return memory.approved and bool(memory.enforce or _BINDING.search(memory.text))


def bearing(memory: Memory, asked: frozenset[str]) -> float:
    """How much of a constraint's subject is among the `asked` stems: 0 unless it strongly applies."""
    clauses = (clause for sentence in sentences(memory.text) for clause in _ANOTHER_RULE.split(sentence))
    return max((_bearing(it, asked) for it in clauses if memory.enforce or _BINDING.search(it)), default=0)


def _bearing(clause: str, asked: frozenset[str]) -> float:
    start = cue.end() if (cue := _BINDING.search(clause)) else 0
    end = aside.start() if (aside := _ASIDE.search(clause, start)) else len(clause)
    statement = statement_of(clause[:end])
    subject = {*statement.subject, *(statement.values if statement.negated else ())} - _SAY_NOTHING
    # The act is what is ruled on: a request about production on Friday does not touch "never deploy" there and then.
    act = next((stem for stem in significant(clause[start:end]) if stem in subject), "")
    if act and act not in asked:
        return 0
    # "On Friday" bears on "only on Tuesdays".
    choices = kinds_of(() if statement.negated else statement.values)
    shared = len(subject & asked) + bool(choices & kinds_of(asked - set(statement.values)))
    share = shared / max(1, len(subject) + bool(choices))
    is_all_of_it = share == 1 and (statement.negated or choices)  # Such as "Never use yarn".
    return shared + share if (shared >= 2 and share >= _ENOUGH) or shared >= 4 or is_all_of_it else 0
