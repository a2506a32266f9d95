"""Checking the names of classes, functions and tests."""

import re
from collections.abc import Sequence
from functools import partial

from linkgit.stale import roles
from linkgit.stale.code import Code, lines_with
from linkgit.stale.definitions import definitions_in, own_word
from linkgit.stale.languages import language_of
from linkgit.stale.lineage import Place, fate_of
from linkgit.stale.members import check_exports, check_members
from linkgit.stale.reference import UNRELATED, Outcome, Reference, fresh, gone
from linkgit.stale.syntax import parse, text_of

# A line that shows a name in use, with no need to parse its file.
_PLAINLY_USED = re.compile(
    rb"^\s*(?:(?:export|default|pub\S*|public|private|static|async|abstract) )*"
    rb"(?:def|class|function|fn|func(?: \([^)]*\))?|interface|struct|enum|type|const) +(\w+)"
    rb"|^(?:from [\w.]+ )?import ([\w ,{]*)",
    re.MULTILINE,
)
_REGISTERED = rb"""(?i:\bname["']?\s*[:=]\s*|(?:tool|command|register\w*)\((?:\w+,\s*)?|^\s+(?=\S+,$))["']%b["']"""


def check_symbols(code: Code, references: Sequence[Reference]) -> list[Outcome]:
    names = {reference.name for reference in references}
    members = check_members(code, names) | check_exports(code, {it.name for it in references if not it.is_loose})
    telling = {it for it in references if is_telling(it) and it.name not in members}
    words = {own_word(it.name) for it in telling}
    if code.tree.is_staged:  # Its history is one change, and quicker to search than its files.
        words = set(_once_defined(code, words))
    living = _living(code, words, called={own_word(it.name) for it in telling if it.detail == "call"})
    lost = _once_defined(code, words - living.keys())

    def outcome(reference: Reference) -> Outcome:
        word = own_word(reference.name)
        if reference not in telling:
            return members.get(reference.name, UNRELATED)
        if word in living:
            return fresh(living[word])
        if word not in lost:
            return code.never_had(reference.name)
        if not lost[word].symbol:
            change = code.loss([lost[word].path], partial(_is_registered, word=word), on_lines_with=word)
            return gone(word, change.commit, "", change.path) if change and not reference.is_loose else UNRELATED
        return fate_of(code, lost[word], reference.name) if _could_mean(reference, lost[word]) else UNRELATED

    outcomes = dict(zip(references, map(outcome, references), strict=True))
    owners = {it: owner for it in references if outcomes[it] == UNRELATED and (owner := _owner_of(it))}
    for reference, of_owner in zip(owners, check_symbols(code, [*owners.values()]) if owners else (), strict=True):
        if of_owner.is_stale:
            outcomes[reference] = of_owner._replace(replacement="")
    return [outcomes[reference] for reference in references]


def _owner_of(reference: Reference) -> Reference | None:
    """`RequestContext.push` is gone with its class, however plain the member's name."""
    found = re.fullmatch(r"([A-Z]\w+)\.(\w+)", reference.name)
    is_member = found and not _is_plain(found[1]) and not reference.is_loose and not language_of(reference.name)
    return reference._replace(name=found[1], detail="") if found and is_member else None


def is_telling(reference: Reference) -> bool:
    """Whether it is surely a name in code. `canvas()` and `Canvas` are; `canvas` and `canvas.py` may be anything."""
    word = own_word(reference.name)
    return len(word) > 2 and (
        not _is_plain(word) or reference.detail == "call" or (word.istitle() and not reference.is_loose)
    )


def _living(code: Code, words: set[str], *, called: set[str]) -> dict[str, str]:
    """The words that today's code defines or uses, each with a file that does. A comment or a message is no use."""
    missing, found = set(words), {}
    unclear: dict[str, list[str]] = {word: [] for word in words}
    for path, data, present in code.files_with(missing, roles.is_working):
        for word in present:
            lines = b"\n".join(lines_with(data, word))
            if roles.is_source(path):
                declared = b" ".join(it[it.lastindex or 0] for it in _PLAINLY_USED.finditer(lines))
                is_used = word.encode() in re.split(rb"\W", declared)
                unclear[word].append(path)
            else:  # Configuration, or another language: a use cannot be told from a comment.
                is_used = word not in called or f"{word}(".encode() in lines
            if is_used and not (roles.keeps_old_names(path) and roles.is_beside_product(path)):
                found[word] = path
                missing.discard(word)
    for word in missing:
        uses = (path for path in unclear[word] if _is_used(path, code.read(path), word, word in called))
        if path := next(uses, ""):
            found[word] = path
    return found


def _is_used(path: str, data: bytes, word: str, is_call: bool) -> bool:
    if roles.keeps_old_names(path):
        return any("." not in it.name for it in definitions_in(path, data, word))
    if is_call and _is_plain(word) and not re.search(rb"\b%b[(<!]" % re.escape(word.encode()), data):
        return False
    for node in parse(path, data).nodes_at(word):
        kinds = f"{node.type} {node.parent.type if node.parent else ''}"
        is_text = "string" in kinds or "comment" in kinds or "text" in node.type
        # A tool or a setting may be known to the code only as a key.
        is_key = text_of(node).strip("\"'`") == word and not word[0].isupper() and not roles.is_beside_product(path)
        if not is_text or is_key:
            return True
    return False


def _once_defined(code: Code, words: set[str]) -> dict[str, Place]:
    """Tests and their helpers count for names of their own. Examples and manuals only borrow names or make them up."""
    missing, found = set(words), {}
    tests = {word for word in words if re.match(r"(?i)test.|mock.|fake.", word)}
    tried: set[tuple[str, bytes]] = set()

    def is_wanted(path: str) -> bool:
        return roles.is_source(path) and (
            not roles.is_beside_product(path) or roles.helps_tests(path) or (bool(tests) and "test" in path.lower())
        )

    for change, data, present in code.versions_with(missing, is_wanted):
        for word in present:
            is_own = (
                not roles.is_beside_product(change.path)
                or word in tests
                or (roles.helps_tests(change.path) and not _is_plain(word))
            )
            if is_own and (attempt := (change.path, b"\n".join(lines_with(data, word)))) not in tried:
                tried.add(attempt)
                if definitions := definitions_in(change.path, data, word):
                    found[word] = Place(change.path, definitions[0].name)
                    missing.discard(word)
                elif _is_registered(change.path, data, word=word):
                    found[word] = Place(change.path, "")
                    missing.discard(word)
    return found


def _is_registered(path: str, data: bytes, *, word: str) -> bool:
    """As a tool or a command is, whose name is a string and no definition."""
    return (
        "_" in word.strip("_")
        and not roles.is_beside_product(path)
        and any(re.search(_REGISTERED % re.escape(word.encode()), line) for line in lines_with(data, word))
    )


def _could_mean(reference: Reference, place: Place) -> bool:
    """A plain word is too common to be tied to a member of some class that the text does not name."""
    word = own_word(reference.name)
    if reference.is_loose and word[0].islower() and reference.detail != "call":  # It may be any variable or field.
        return "." not in place.symbol
    if not _is_plain(word):
        return True
    return place.symbol.endswith(reference.name) and (place.symbol == reference.name or "." in reference.name)


def _is_plain(word: str) -> bool:
    return not re.search(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]|[^\W_]_[^\W_]|^_", word)
