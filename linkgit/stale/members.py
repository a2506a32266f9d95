"""Checking `Type.member` and `package.Name`, where the last word alone is too common to tell anything."""

import re
from collections.abc import Collection
from functools import partial

from linkgit.stale import roles
from linkgit.stale.code import Code
from linkgit.stale.definitions import defined_today, definitions_in, named_in, types_today
from linkgit.stale.lineage import Place, fate_of
from linkgit.stale.reference import Outcome, fresh, gone
from linkgit.stale.syntax import Definition

_MOST_GENERATIONS = 3
_MOST_FILES = 60
# What follows a type's name, over as many lines as its list of parents takes.
_HEADER = re.compile(r"(?:[^\n{]*[,(]\s*\n|[^\n{]*\n(?=\s*(?:extends|implements|[:,)])))*[^\n{]*")
_MIXED_IN = re.compile(r"(?m)^\s*(?:include|extend|use) .*|^\s*\*?[A-Z]\w+$")


def check_members(code: Code, names: Collection[str]) -> dict[str, Outcome]:
    """An outcome for each name whose type is defined here and has that member, or has lost it."""
    pairs = {name: pair for name in names if (pair := _as_member(name))}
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
            and not _may_still_have(code, [it for _, it in types], member)
        ):
            outcome = fate_of(code, Place(change.path, pair), name)
            outcomes[name] = outcome if name.endswith(pair) else outcome._replace(replacement="")
    return outcomes


def check_exports(code: Code, names: Collection[str]) -> dict[str, Outcome]:
    """An outcome for each `package.Name` that the package once defined, and that the code no longer writes so."""
    pairs = {
        name: found.groups() for name in names if (found := re.fullmatch(r"([a-z][a-z_\d]+)\.([A-Z][a-z]+)", name))
    }
    outcomes = {}
    for name, (package, word) in pairs.items():
        homes = [it for suffix in ("", ".py", ".rs", ".ts") for it in code.history.paths.ending_in(package + suffix)]
        files = [
            file
            for home in homes
            for file in (code.history.paths.under(home) or [home])
            if file.count("/") <= home.count("/") + 1 and roles.is_source(file)
        ]
        change = (
            code.loss(files, partial(definitions_in, symbol=word), on_lines_with=word)
            if len(files) < _MOST_FILES
            else None
        )
        if change and not any(
            name.encode() in data or named_in(path, data, name)
            for path, data, _ in code.files_with({word}, roles.is_source)
        ):
            outcomes[name] = gone(name, change.commit, "", change.path)
    return outcomes


def is_inherited(code: Code, path: str, symbol: str) -> bool:
    """Whether the file's type still has a member that it no longer defines: from a parent, or as an alias."""
    owner, _, member = symbol.rpartition(".")
    types = definitions_in(path, code.read(path), owner) if owner else []
    if any(re.search(rf"(?m)^\s*alias(?:_method)?[ (]+:?{re.escape(member)}(?!\w)", it.text) for it in types):
        return True
    return any(not _is_abstract(it) for it in _in_parents(code, _ancestors(code, types), member))


def _as_member(name: str) -> str:
    """`Cart.total`, also from a variable that is named for its type, such as `shoppingCart.total`."""
    *_, owner, member = f".{name}".split(".")
    if re.fullmatch(r"[a-z]+(?:[A-Z]\w+|(?:_[a-z]+)+)", owner):
        owner = re.sub(r"(?:^|_)(\w)", lambda start: start[1].upper(), owner)
    return f"{owner}.{member}" if re.fullmatch(r"[A-Z]\w+", owner) and member.isidentifier() else ""


def _may_still_have(code: Code, types: list[Definition], member: str) -> bool:
    """As an attribute that it sets, or from a type that it inherits or includes."""
    ancestors = _ancestors(code, types)
    is_set = re.compile(rf"(?:self\.|this\.|@|[ (]:){re.escape(member)}\b(?!\()")
    return any(is_set.search(it.text) for it in (*types, *ancestors)) or bool(_in_parents(code, ancestors, member))


def _ancestors(code: Code, types: list[Definition]) -> list[Definition]:
    """The types of this repository that they inherit or include."""
    ancestors, seen = [], {it.own_name for it in types}
    for _ in range(_MOST_GENERATIONS):
        names = {name for it in types for name in _parents_of(it)} - seen
        seen |= names
        types = [it for found in types_today(code, names).values() for _, it in found]
        ancestors += types
    return ancestors


def _parents_of(owner: Definition) -> list[str]:
    """Neither a type's arguments nor its namespace."""
    header = "".join(_HEADER.findall(owner.text.partition(owner.own_name)[2][:500])[:1])
    header = re.sub(r"(?<=\w)(?:\[[^]]*\]|<[^>]*>)", "", header)
    return re.findall(r"\b[A-Z]\w++(?!::)", " ".join([header, *_MIXED_IN.findall(owner.text)]))


def _in_parents(code: Code, ancestors: list[Definition], member: str) -> list[Definition]:
    found = defined_today(code, {f"{it.own_name}.{member}" for it in ancestors})
    return [it for places in found.values() for _, it in places]


def _is_abstract(member: Definition) -> bool:
    return "signature" in member.node.type or bool(re.search(r"NotImplemented|abstract|^[^{=]*\)[^{]*;$", member.text))
