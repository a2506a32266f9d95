"""Following a symbol through the commits that moved, renamed or removed it."""

from difflib import SequenceMatcher
from functools import partial
from typing import NamedTuple

from linkgit.stale import roles
from linkgit.stale.code import Code
from linkgit.stale.definitions import definitions_in, own_word
from linkgit.stale.fingerprint import likeness, plain_tokens
from linkgit.stale.history import Change
from linkgit.stale.reference import UNRELATED, Outcome, gone
from linkgit.stale.syntax import Definition, parse
from linkgit.stale.values import assigned

_MOST_HOPS = 20
_MOST_FILES = 60  # Of one commit, to look for a symbol under a new name.
_TELLING_TOKENS = 12  # A shorter body could be any symbol's.
_ALIKE = 0.75


class Place(NamedTuple):
    path: str
    symbol: str


class Fate(NamedTuple):
    cause: Change  # The one that took the symbol from where it was, or at last removed it.
    place: Place | None  # Where it is today.
    is_certain: bool = False  # That it is the same symbol: whenever its name changed, its body did not.


def fate_of(code: Code, place: Place, written: str) -> Outcome:
    """What became of a symbol that a text names without a file. One that only moved is as the text says."""
    fate = follow(code, place)
    new_name = fate.place.symbol if fate and fate.place else ""
    successor = ".".join(new_name.split(".")[-1 - written.count(".") :])
    if "." not in new_name and "." in written and new_name:
        successor = f"{written.rpartition('.')[0]}.{new_name}" if "." not in place.symbol else new_name
    if successor == written:
        return UNRELATED
    outcome = gone(written, fate.cause.commit if fate else None, successor, place.path)
    return outcome if fate and fate.is_certain else outcome._replace(replacement="")


def follow(code: Code, place: Place) -> Fate | None:
    """For a symbol that is not at `place` today. None if this branch never had it there."""
    first, is_certain = None, True
    for _ in range(_MOST_HOPS):
        symbol = place.symbol
        holds = partial(definitions_in, symbol=symbol)
        change = code.loss([place.path], holds, on_lines_with=own_word(symbol)) or code.loss([place.path], holds)
        if not change:
            return Fate(first, None) if first else None
        first = first or change
        if not (successor := _successor(code, change, symbol)):
            return Fate(change, None)
        place, is_same = successor
        is_certain &= is_same
        if definitions_in(place.path, code.tree.read(place.path) or b"", place.symbol):
            return Fate(first, place, is_certain)
    return Fate(change, None) if change else None


def _successor(code: Code, change: Change, symbol: str) -> tuple[Place, bool] | None:
    """The definition that the same commit added in the symbol's stead, and whether its name or its body is the same."""
    history = code.history
    old = definitions_in(change.path, history.before(change), symbol)[0]
    others = [it for it in history.beside(change) if it.new and it != change and roles.is_source(it.path)]
    others.sort(key=lambda it: (roles.is_beside_product(it.path), bool(it.old)))
    namesakes = [
        (other.path, new)
        for other in (change, *others)
        if definitions_in(other.path, history.after(other), old.own_name)
        for new in _added(code, other)
        if new.own_name == old.own_name
        and (likeness(old, new) >= _ALIKE or (new.name == old.name and ("." in old.name or likeness(old, new) > 0.3)))
    ]
    if namesakes:
        path, new = max(namesakes, key=lambda it: likeness(old, it[1]))
        return Place(path, new.name), True
    is_telling = len(plain_tokens(old)) >= _TELLING_TOKENS
    for other in (change, *(others[:_MOST_FILES] if is_telling else ())):
        alike = [(likeness(old, new), new) for new in _added(code, other) if _could_be(old, new, is_telling)]
        scores = sorted((score for score, _ in alike), reverse=True)
        if scores and scores[0] >= (_ALIKE if is_telling else 1) and scores[0] not in scores[1:]:
            return Place(other.path, max(alike, key=lambda it: it[0])[1].name), scores[0] == 1
    return None


def _could_be(old: Definition, new: Definition, is_telling: bool) -> bool:
    if old.node.type != new.node.type or not 0.5 < len(new.text) / len(old.text) < 2 + 40 / len(old.text):
        return False
    is_in_its_place = old.line == new.line and not assigned(old.text)  # Two constants may share a value by chance.
    return is_telling or is_in_its_place or SequenceMatcher(None, old.own_name, new.own_name).ratio() > 0.5


def _added(code: Code, change: Change) -> list[Definition]:
    known = {definition.name for definition in parse(change.path, code.history.before(change)).definitions}
    return [it for it in parse(change.path, code.history.after(change)).definitions if it.name not in known]
