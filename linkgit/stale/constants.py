"""Checking the values that a text states for constants."""

import re
from collections.abc import Sequence

from linkgit.stale.code import Code
from linkgit.stale.definitions import defined_today, definitions_in
from linkgit.stale.reference import UNRELATED, Outcome, Reference, fresh
from linkgit.stale.syntax import Definition
from linkgit.stale.values import assigned, readings, value_of


def check_constants(code: Code, references: Sequence[Reference]) -> list[Outcome]:
    found = defined_today(code, {it.name for it in references if re.search(r"[._]|[A-Z]", it.name)})
    outcomes = []
    for reference in references:
        places = found.get(reference.name, [])
        if len(places) > 1:
            places = [it for it in places if any(it[0].endswith(hint) for hint in reference.hints)]
        outcomes.append(check_value(code, *places[0], reference.detail) if len(places) == 1 else UNRELATED)
    return outcomes


def check_value(code: Code, path: str, definition: Definition, stated: str) -> Outcome:
    """A stated value is contradicted if the code once agreed with it, and now has another."""
    if not differs(definition, stated):
        return fresh(path)

    def agrees(path: str, data: bytes) -> bool:
        return any(
            value_of(assigned(it.text)) in readings(stated) for it in definitions_in(path, data, definition.name)
        )

    change = code.loss(code.history.names_of(path), agrees, on_lines_with=definition.own_name)
    if not change:
        return code.never_had(definition.name)._replace(witnesses=(path,))
    return contradicted(definition, path, stated)._replace(cause=change.commit)


def differs(definition: Definition, stated: str) -> bool:
    value = value_of(assigned(definition.text))
    return value is not None and value not in readings(stated)


def contradicted(definition: Definition, path: str, stated: str) -> Outcome:
    said = re.sub(r"(?<=\d) (?:in|and|for|so|by|on|at|as|when|but|because)$", "", stated)
    message = f"{definition.name} is {assigned(definition.text)} in {path}, not {said}"
    return Outcome("contradicted", message, witnesses=(path,))
