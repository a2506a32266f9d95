"""Checking the values that a text states for constants and settings."""

import re
from collections.abc import Sequence

from linkgit.stale import locating
from linkgit.stale.code import Code, lines_with
from linkgit.stale.definitions import defined_today, definitions_in, own_word
from linkgit.stale.languages import language_of
from linkgit.stale.reference import UNRELATED, Outcome, Reference, fresh
from linkgit.stale.values import assigned, readings, value_of

# A line of YAML, TOML, JSON, INI or .env, or PHP's define().
_SETTING = (
    r"""(?:^\s*(?:export |ENV |ARG )?["']?NAME["']?\s*[:=]|\bdefine\(["']NAME["'],)\s*("[^"]*"|'[^']*'|[^\s#,;)]+)"""
)


def check_constants(code: Code, references: Sequence[Reference]) -> list[Outcome]:
    """A name is looked for in the files named beside it, and else wherever it alone is defined."""
    defined = defined_today(code, {it.name for it in references if re.search(r"[._]|[A-Z]", it.name)})
    outcomes = []
    for reference in references:
        named = [
            path
            for hint in reference.hints
            for path in locating.resolve(code, reference._replace(name=hint, detail=""))[:1]
        ]
        places = [
            (path, reference.name)
            for path in dict.fromkeys(named)
            if len(_values(path, code.read(path), reference.name)) == 1
        ]
        places = places or [(path, it.name) for path, it in defined.get(reference.name, ())]
        outcomes.append(check_value(code, *places[0], reference.detail) if len(places) == 1 else UNRELATED)
    return outcomes


def check_value(code: Code, path: str, name: str, stated: str, *, is_known_to_have_agreed: bool = False) -> Outcome:
    """A stated value is contradicted if the code once agreed with it, and now has another."""
    for prefix, inner in code.submodules.items():
        if path.startswith(f"{prefix}/"):
            return check_value(inner, path.removeprefix(f"{prefix}/"), name, stated)._replace(witnesses=(path,))

    def agrees(path: str, data: bytes) -> bool:
        return any(value_of(it) in readings(stated) for it in _values(path, data, name))

    now = _values(path, data := code.read(path), name)
    if not now or value_of(now[0]) is None or agrees(path, data):
        return fresh(path)
    change = code.loss(code.history.names_of(path), agrees, on_lines_with=own_word(name))
    if not change and not is_known_to_have_agreed:
        return code.never_had(name)._replace(witnesses=(path,))
    message = f"{name} is {now[0]} in {path}, not {stated}"
    return Outcome("contradicted", message, cause=change.commit if change else None, witnesses=(path,))


def _values(path: str, data: bytes, name: str) -> list[str]:
    """As they are written in the file."""
    if definitions := definitions_in(path, data, name):
        return [assigned(definition.text) for definition in definitions]
    pattern = _SETTING.replace("NAME", re.escape(own_word(name)))
    found = (re.search(pattern, line.decode(errors="replace")) for line in lines_with(data, own_word(name)))
    values = [setting[1] for setting in found if setting]
    return [it if value_of(it) is not None or language_of(path) else f'"{it}"' for it in values]
