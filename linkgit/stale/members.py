"""Checking `Type.member`, where the member's name alone is too common to tell anything."""

import re
from collections.abc import Collection
from functools import partial

from linkgit.stale.code import Code
from linkgit.stale.definitions import defined_today, definitions_in, types_today
from linkgit.stale.lineage import Place, fate_of
from linkgit.stale.reference import Outcome, fresh
from linkgit.stale.syntax import Definition

_MOST_GENERATIONS = 3
_MIXED_IN = re.compile(r"(?m)^\s*(?:include|extend|use) .*|^\s*\*?[A-Z]\w+$")


def check_members(code: Code, names: Collection[str]) -> dict[str, Outcome]:
    """An outcome for each name whose type is defined here and has that member, or has lost it."""
    pairs = {name: found[1] for name in names if (found := re.fullmatch(r"(?:\w+\.)*?([A-Z]\w+\.\w+)", name))}
    owners = types_today(code, {pair.partition(".")[0] for pair in pairs.values()})
    outcomes = {}
    for name, pair in pairs.items():
        owner, _, member = pair.partition(".")
        types = owners[owner]
        if home := next((path for path, _ in types if definitions_in(path, code.read(path), pair)), ""):
            outcomes[name] = fresh(home)
            continue
        files = [old for path, _ in types for old in code.history.names_of(path)]
        change = code.loss(files, partial(definitions_in, symbol=pair), on_lines_with=member) if types else None
        if (
            change
            and not defined_today(code, [pair])[pair]
            and not any(_may_still_have(code, it, member) for _, it in types)
        ):
            outcomes[name] = fate_of(code, Place(change.path, pair), name)
    return outcomes


def _may_still_have(code: Code, owner: Definition, member: str, generations: int = _MOST_GENERATIONS) -> bool:
    """As an attribute that it sets, or from a type that it inherits or includes."""
    if re.search(rf"(?:self\.|this\.|@|[ (]:){member}\b(?!\()", owner.text):
        return True
    header = re.split(r"\{|:\s*\n|\n(?=\s*def )", owner.text.partition(owner.own_name)[2])[0][:500]
    parents = set(re.findall(r"\b[A-Z]\w+", " ".join([header, *_MIXED_IN.findall(owner.text)]))) - {owner.own_name}
    if not generations or not parents:
        return False
    found = defined_today(code, {f"{parent}.{member}" for parent in parents}) | types_today(code, parents)
    return any(found[f"{parent}.{member}"] for parent in parents) or any(
        _may_still_have(code, it, member, generations - 1) for parent in parents for _, it in found[parent]
    )
