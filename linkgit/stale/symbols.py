"""Checking the names of classes, functions and constants, and the values stated for them."""

import re
from collections.abc import Collection, Sequence

from linkgit.stale import roles
from linkgit.stale.code import Code
from linkgit.stale.lineage import Place, definitions_in, follow
from linkgit.stale.reference import UNRELATED, Outcome, Reference, fresh, gone
from linkgit.stale.syntax import Definition, parse, text_of
from linkgit.stale.values import assigned, readings, value_of

_DEFINES = r"(?m)^[ \t]*(?:(?:export|default|pub|public|async|abstract) )*(?:def|class|function|fn|func|interface|struct|enum) +%s\b"
_MOST_PLACES = 20


def check_symbols(code: Code, references: Sequence[Reference]) -> list[Outcome]:
    telling = [it for it in references if is_telling(it)]
    words = {_word(it) for it in telling}
    living = _living(code, words, called={_word(it) for it in telling if it.detail == "call"})
    members = _members(code, {it.name for it in references if re.fullmatch(r"(?:\w+\.)*[A-Z]\w+\.\w+", it.name)})
    lost = _once_defined(code, words - living.keys())
    outcomes = []
    for reference in references:
        word = _word(reference)
        if reference.name in members:
            outcomes.append(members[reference.name])
        elif reference not in telling:
            outcomes.append(UNRELATED)
        elif word in living:
            outcomes.append(fresh(living[word]))
        elif word in lost and _could_mean(reference, lost[word]):
            outcomes.append(fate_of(code, lost[word], reference.name))
        else:
            outcomes.append(UNRELATED if word in lost else code.never_had(reference.name))
    return outcomes


def check_constants(code: Code, references: Sequence[Reference]) -> list[Outcome]:
    found = defined_today(code, {reference.name for reference in references})
    outcomes = []
    for reference in references:
        places = found[reference.name]
        if len(places) > 1:
            places = [it for it in places if any(it[0].endswith(hint) for hint in reference.hints)]
        outcomes.append(check_value(code, *places[0], reference.detail) if len(places) == 1 else UNRELATED)
    return outcomes


def check_value(code: Code, path: str, definition: Definition, stated: str) -> Outcome:
    """A stated value is contradicted if the code once agreed with it, and now has another."""
    now, agreeing = assigned(definition.text), readings(stated)
    if value_of(now) is None or value_of(now) in agreeing:
        return fresh(path)

    def agrees(path: str, data: bytes) -> bool:
        return any(value_of(assigned(it.text)) in agreeing for it in definitions_in(path, data, definition.name))

    change = code.loss(code.history.names_of(path), agrees)
    if not change:
        return code.never_had(definition.name)._replace(witnesses=(path,))
    return contradicted(definition, path, stated)._replace(cause=change.commit)


def contradicted(definition: Definition, path: str, stated: str) -> Outcome:
    said = stated.partition(" ")[0] if re.fullmatch(r"[\d,_.]+ (?:in|and|for|so|by|on|at|as|when)", stated) else stated
    message = f"{definition.name} is {assigned(definition.text)} in {path}, not {said}"
    return Outcome("contradicted", message, witnesses=(path,))


def defined_today(code: Code, names: Collection[str]) -> dict[str, list[tuple[str, Definition]]]:
    """Where each name is defined, once for each file and qualified name. The product's own code outranks its tests."""
    found: dict[str, list[tuple[str, Definition]]] = {name: [] for name in names}
    by_word: dict[str, list[str]] = {}
    for name in names:
        by_word.setdefault(name.rpartition(".")[2].rstrip("?!"), []).append(name)
    for path, data, words in code.files_with(by_word, roles.is_source):
        for name in (name for word in words for name in by_word[word] if len(found[name]) < _MOST_PLACES):
            found[name] += {it.name: (path, it) for it in reversed(named_in(path, data, name))}.values()
    return {name: [it for it in all if not roles.is_beside_product(it[0])] or all for name, all in found.items()}


def fate_of(code: Code, place: Place, written: str) -> Outcome:
    fate = follow(code, place)
    new_name = fate.place.symbol if fate and fate.place else ""
    successor = ".".join(new_name.split(".")[-1 - written.count(".") :])
    if successor == written:
        return UNRELATED
    return gone(written, fate.cause.commit if fate else None, successor, place.path)


def named_in(path: str, data: bytes, name: str) -> list[Definition]:
    """A name may also be qualified by its module or package."""
    qualifier, _, rest = name.partition(".")
    is_in_module = rest and qualifier in re.split(r"[/.]", path)
    return definitions_in(path, data, name) or (named_in(path, data, rest) if is_in_module else [])


def _living(code: Code, words: set[str], *, called: set[str]) -> dict[str, str]:
    """The words that today's code defines or uses, each with a file that does. A comment or a message is no use."""
    missing, found = set(words), {}
    for path, data, present in code.files_with(missing, roles.is_working):
        for word in present:
            if _is_used(path, data, word, word in called):
                found[word] = path
                missing.discard(word)
    return found


def _is_used(path: str, data: bytes, word: str, is_call: bool) -> bool:
    if not roles.is_source(path):  # Another language, or configuration: it cannot be told from a comment.
        return not is_call or bool(re.search(rf"\b{word} ?[(<]".encode(), data))
    if re.search((_DEFINES % re.escape(word)).encode(), data):
        return True
    source = parse(path, data)
    for node in source.nodes_at(word):
        kinds = f"{node.type} {node.parent.type if node.parent else ''}"
        if "comment" in kinds:
            continue
        if "string" in kinds or "text" in node.type:
            is_key = text_of(node).strip("\"'`") == word and not word[0].isupper()
            if is_key and not roles.is_beside_product(path) and not roles.keeps_old_names(path) and not _is_plain(word):
                return True
        elif not (is_call and _is_plain(word)) or re.search(rf"\b{word}[(<!]".encode(), data):
            return not (roles.keeps_old_names(path) and "property" in node.type)
    return False


def _once_defined(code: Code, words: set[str]) -> dict[str, Place]:
    missing, found = set(words), {}
    tried: set[tuple[str, str]] = set()
    for change, data, present in code.versions_with(missing, roles.is_source):
        for word in present:
            if (roles.is_beside_product(change.path) and not _is_of_tests(change.path, word)) or not _may_define(
                data, word, change.path, tried
            ):
                continue
            if definitions := definitions_in(change.path, data, word):
                found[word] = Place(change.path, definitions[0].name)
                missing.discard(word)
    return found


def _may_define(data: bytes, word: str, path: str, tried: set[tuple[str, str]]) -> bool:
    """Spares parsing a file again when the lines that hold the word are as they were."""
    lines = b"\n".join(line for line in data.split(b"\n") if word.encode() in line).decode(errors="replace")
    is_new = (path, lines) not in tried
    tried.add((path, lines))
    return is_new


def _is_of_tests(path: str, word: str) -> bool:
    """Tests have names of their own, such as fixtures. Examples and manuals only borrow or make them up."""
    return "test" in path.lower() and not _is_plain(word) and "fixtures/" not in path


def _members(code: Code, names: set[str]) -> dict[str, Outcome]:
    """For each `Type.member` whose type is defined here: whether the type still has it, or lost it."""
    pairs = {name: ".".join(name.split(".")[-2:]) for name in names}
    found = defined_today(code, {*pairs.values(), *(pair.partition(".")[0] for pair in pairs.values())})
    outcomes = {}
    for name, pair in pairs.items():
        owner, _, member = pair.partition(".")
        types = [(path, definition) for path, definition in found[owner] if definition.is_scope]
        if found[pair]:
            outcomes[name] = fresh(found[pair][0][0])
        elif types and not any(_may_still_have(code, *it, member) for it in types):
            files = [old for path, _ in types for old in code.history.names_of(path)]
            if change := code.loss(files, lambda path, data, pair=pair: definitions_in(path, data, pair)):  # type: ignore[misc]
                outcomes[name] = fate_of(code, Place(change.path, pair), name)
    return outcomes


def _may_still_have(code: Code, path: str, owner: Definition, member: str, depth: int = 3) -> bool:
    """As an attribute that it sets, or from a type that it inherits or includes."""
    if re.search(rf"(?:self\.|this\.|@|:){member}\b(?!\()", owner.text):
        return True
    header = re.split(r"[{\n]", owner.text[owner.text.find(owner.own_name) :])[0] + " ".join(
        re.findall(r"(?m)^\s*(?:include|extend|use) .*|^\s*\*?[A-Z]\w+$", owner.text)
    )
    parents = set(re.findall(r"\b[A-Z]\w+", header)) - {owner.own_name}
    found = defined_today(code, {*parents, *(f"{parent}.{member}" for parent in parents)}) if depth else {}
    return any(
        found[f"{parent}.{member}"]
        or any(_may_still_have(code, *it, member, depth - 1) for it in found[parent] if it[1].is_scope)
        for parent in parents & found.keys()
    )


def _could_mean(reference: Reference, place: Place) -> bool:
    """A plain word is too common to be tied to a member of some class that the text does not name."""
    if not _is_plain(_word(reference)):
        return True
    return place.symbol.endswith(reference.name) and (place.symbol == reference.name or "." in reference.name)


def is_telling(reference: Reference) -> bool:
    """Whether it is surely a name in code. `canvas()` and `Canvas` are; `canvas` and `canvas.py` may be anything."""
    word = _word(reference)
    return len(word) > 2 and (not _is_plain(word) or reference.detail == "call" or word.istitle())


def _is_plain(word: str) -> bool:
    return not re.search(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]|[^\W_]_[^\W_]|^_", word)


def _word(reference: Reference) -> str:
    return reference.name.rpartition(".")[2].rstrip("?!")
