"""The verdict on an anchor: what has happened to its code since it was seen."""

import difflib
from collections.abc import Sequence
from typing import NamedTuple

from linkgit.memory.anchors import Anchor
from linkgit.stale import constants, locating, moves
from linkgit.stale.anchoring import anchor_on
from linkgit.stale.branches import is_on_a_branch
from linkgit.stale.code import Code
from linkgit.stale.definitions import definitions_in, own_word
from linkgit.stale.fingerprint import fingerprint
from linkgit.stale.history import Change, Commit
from linkgit.stale.lineage import Fate, Place, follow
from linkgit.stale.members import is_inherited
from linkgit.stale.reference import Outcome, Reference, fresh, unknown
from linkgit.stale.syntax import Definition, parse

_MOST_DIFF_LINES = 80


class Verdict(NamedTuple):
    outcomes: list[Outcome]
    renewed: Anchor | None  # The anchor as an approval today would record it. None if its code is gone.


def check_anchor(code: Code, anchor: Anchor, references: Sequence[Reference], *, is_own: bool) -> Verdict:
    """`references` are those of the memory's text, which tell whether a move or a new value makes it wrong.

    `is_own` is false for somebody else's memory, whose code may be on their machine alone.
    """
    if not anchor.symbol:
        return _check_path(code, anchor, references, is_own)
    data = code.tree.read(anchor.path)
    if data is None and anchor.path in code.tree.paths.files:
        return Verdict([unknown(anchor.label, "this clone lacks the file")], anchor)
    if found := definitions_in(anchor.path, data or b"", anchor.symbol):
        outcome = _check_body(code, anchor, anchor.path, found, references)
        is_outdated = outcome.reason in ("changed", "contradicted")
        return Verdict([outcome], _renewed(code, anchor, anchor.path, found[0]) if is_outdated else anchor)

    fate = follow(code, Place(anchor.path, anchor.symbol))
    if not fate or _predates(code, fate.cause.commit, anchor):
        return _absent(code, anchor, is_own)
    if not fate.place:
        if own_word(anchor.symbol).encode() in (data or b"") and _is_half_typed(code, fate.cause):
            return Verdict([unknown(anchor.label, "the file has a syntax error")], anchor)
        if is_inherited(code, anchor.path, anchor.symbol):
            message = f"{anchor.symbol} is now inherited, or an alias"
            return Verdict([Outcome("moved", message, "", fate.cause.commit, (anchor.path,))], None)
        message = f"{anchor.symbol} was removed from {anchor.path}"
        return Verdict([Outcome("removed", message, "", fate.cause.commit, (anchor.path,))], None)
    path, symbol = fate.place
    found = definitions_in(path, code.tree.read(path) or b"", symbol)
    body = _check_body(code, anchor, path, found, references)
    outcomes = [
        _moved(code, anchor, fate.place, fate, references),
        *([body] if body.diff or body.is_stale else []),
    ]
    return Verdict(outcomes, _renewed(code, anchor, path, found[0]))


def is_about(reference: Reference, anchor: Anchor) -> bool:
    """Whether the anchor's verdict answers for the reference too."""
    if reference.kind == "path":
        return f"/{anchor.path}".endswith("/" + reference.name.removeprefix("./").strip("/"))
    is_name = reference.kind in ("symbol", "constant", "env_var")
    return is_name and reference.name.rpartition(".")[2] == anchor.symbol.rpartition(".")[2]


def _check_path(code: Code, anchor: Anchor, references: Sequence[Reference], is_own: bool) -> Verdict:
    if anchor.path in code.tree.paths or code.tree.is_ignored(anchor.path):
        return Verdict([fresh(anchor.path)], anchor)
    outcome = moves.fate_of(code, anchor.path, anchor.path) if anchor.path in code.history.paths else None
    if not outcome or (outcome.cause and _predates(code, outcome.cause, anchor)):
        return _absent(code, anchor, is_own)
    if not outcome.successor:
        return Verdict([outcome], None)
    is_named = any(is_about(it, anchor) and not locating.resolve(code, it) for it in references)
    renewed = anchor._replace(path=outcome.successor, commit=code.tree.head[:12])
    return Verdict([outcome if is_named else outcome._replace(reason="moved")], renewed)


def _check_body(
    code: Code, anchor: Anchor, path: str, found: list[Definition], references: Sequence[Reference]
) -> Outcome:
    outcome, was_committed = fresh(path), True
    if anchor.fingerprint and fingerprint(found) != anchor.fingerprint:
        outcome, was_committed = _changed(code, anchor, path, found)
    stated = next((it.detail for it in references if it.kind == "constant" and is_about(it, anchor)), "")
    if not stated or outcome.reason not in ("fresh", "changed"):
        return outcome
    value = constants.check_value(code, path, found[0].name, stated, is_known_to_have_agreed=not was_committed)
    if value.is_stale or (value.reason == "unknown" and not anchor.fingerprint):
        return value._replace(cause=value.cause or outcome.cause, diff=outcome.diff)
    return outcome


def _changed(code: Code, anchor: Anchor, path: str, found: list[Definition]) -> tuple[Outcome, bool]:
    """The code differs from what was seen: this branch has changed it since, or has yet to catch up. Also tells
    whether what was seen is in this branch's history."""

    def version(path: str, data: bytes) -> list[Definition]:
        return definitions_in(path, data, anchor.symbol) or definitions_in(path, data, found[0].name)

    now, names = fingerprint(found), [*code.history.names_of(path), anchor.path]
    seen = change = code.loss(names, lambda path, data: fingerprint(version(path, data)) == anchor.fingerprint)
    if not seen and code.git.has_commit(anchor.commit):
        change = code.loss(names, lambda path, data: fingerprint(version(path, data)) != now)
    if not change or _predates(code, change.commit, anchor):
        return _not_here(code, anchor), True
    if _is_half_typed(code, change):
        return unknown(anchor.label, "the file has a syntax error"), True
    old, new = (
        "\n".join(it.text for it in side).splitlines()
        for side in (version(change.path, code.history.before(change)), found)
    )
    diff = list(difflib.unified_diff(old, new, "as anchored" if seen else "earlier", "now", lineterm="", n=2))
    message, shown = f"{found[0].name} has changed in {path}", "\n".join(it[:300] for it in diff[:_MOST_DIFF_LINES])
    return Outcome("changed", message, "", change.commit, (path,), shown), bool(seen)


def _is_half_typed(code: Code, change: Change) -> bool:
    """Whether an uncommitted edit has left a file with a syntax error."""
    before, after = (parse(change.path, read(change)) for read in (code.history.before, code.history.after))
    return not change.commit.id and after.has_errors and not before.has_errors


def _moved(code: Code, anchor: Anchor, place: Place, fate: Fate, references: Sequence[Reference]) -> Outcome:
    """It is a finding only if the text gives the old name, or the old file."""
    old_name, new_name = (name.rpartition(".")[2] for name in (anchor.symbol, place.symbol))

    def is_outdated(reference: Reference) -> bool:
        if reference.kind == "path":
            return place.path != anchor.path and place.path not in locating.resolve(code, reference)
        fitted, fits = (f".{name}".endswith(f".{reference.name}") for name in (anchor.symbol, place.symbol))
        return not fits and (fitted or old_name != new_name) and not is_inherited(code, anchor.path, anchor.symbol)

    is_wrong = any(is_outdated(reference) for reference in references if is_about(reference, anchor))
    successor = f"{place.path}:{place.symbol}"
    message = f"{anchor.label} {'moved' if old_name == new_name else 'was renamed'} to {successor}"
    outcome = Outcome(
        "renamed" if is_wrong else "moved", message, successor, fate.cause.commit, (anchor.path, place.path)
    )
    return outcome._replace(replacement=successor if fate.is_certain else "")


def _absent(code: Code, anchor: Anchor, is_own: bool) -> Verdict:
    """This branch never had the code. If it was seen in this clone and no branch holds it now, it will never come."""
    outcome = _not_here(code, anchor)
    was_seen_here = outcome.reason == "elsewhere" and is_own and code.git.has_commit(anchor.commit)
    if was_seen_here and not is_on_a_branch(code, anchor):
        return Verdict([outcome._replace(reason="removed", message=f"{anchor.label} is on no branch any more")], None)
    return Verdict([outcome], anchor)


def _not_here(code: Code, anchor: Anchor) -> Outcome:
    doubt = code.never_had(anchor.label)
    if doubt.reason == "unknown":
        return doubt
    return Outcome("elsewhere", f"{anchor.label}, as described, is not on this branch yet", witnesses=(anchor.path,))


def _predates(code: Code, cause: Commit, anchor: Anchor) -> bool:
    """Whether a change had happened already when the code was seen, and so is not what outdated the memory."""
    return bool(cause.id and anchor.commit) and code.git.is_ancestor(cause.id, of=anchor.commit)


def _renewed(code: Code, anchor: Anchor, path: str, definition: Definition) -> Anchor:
    return anchor_on(code, path, definition)._replace(repository=anchor.repository)
