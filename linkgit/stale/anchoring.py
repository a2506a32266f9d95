"""Choosing the anchors for a text, from the code that it names."""

import posixpath
import re
from difflib import get_close_matches

from linkgit.errors import LinkError
from linkgit.memory.anchors import Anchor
from linkgit.stale import locating, symbols
from linkgit.stale.code import Code
from linkgit.stale.definitions import defined_today, named_in
from linkgit.stale.fingerprint import fingerprint
from linkgit.stale.languages import language_of
from linkgit.stale.mentions import references_in
from linkgit.stale.syntax import Definition, parse
from linkgit.stale.tree import folder_at, with_parents


def anchors_named(code: Code, text: str, *, folder: str = "", is_general: bool = False) -> list[Anchor]:
    """The symbols that a text names, then the files. A general text means this repository only by a full path."""
    references = [it for it in references_in(text, folder=folder) if not it.is_example]
    files = []
    for reference in references:
        if reference.kind == "path" and "*" not in reference.name and ("/" in reference.name or not is_general):
            found = locating.resolve(code, reference)
            is_local = reference.name.startswith(".") and found[:1] != [reference.name]  # Such as a fixture's `.env`.
            is_ours = "/" in reference.name or (len(found) == 1 and not is_local)
            files += [it for it in found[:1] if is_ours and code.tree.is_own(it)]
    named = [it for it in references if it.kind in ("symbol", "constant", "env_var")]
    anchors, elsewhere = [], []
    for reference in named:
        places = [(path, it) for path in files for it in named_in(path, code.tree.read(path) or b"", reference.name)]
        if len({definition.name for _, definition in places}) == 1:
            anchors.append(anchor_on(code, *places[0]))
        elif not places and not is_general and symbols.is_telling(reference):
            elsewhere.append(reference.name)
    for places in defined_today(code, elsewhere).values():
        if len(places) == 1 and code.tree.is_own(places[0][0]):
            anchors.append(anchor_on(code, *places[0]))
    anchors += [Anchor(path, commit=code.tree.head[:12]) for path in files if all(it.path != path for it in anchors)]
    return list(dict.fromkeys(anchors))


def anchor_asked_for(code: Code, written: str, *, folder: str = "") -> Anchor:
    """From `PATH`, `PATH:SYMBOL` or `PATH:LINE`."""
    name, symbol = split_target(written)
    path = locate(code, name, folder)
    if not code.tree.is_own(path):
        raise LinkError(f"{name} is in a submodule, which is a repository of its own.", "Run this inside it.")
    if path not in code.tree.paths or not path:
        raise LinkError(f"This repository has no {name}.", "Give --anchor a path that git tracks or could track.")
    if not symbol:
        return Anchor(path, commit=code.tree.head[:12])
    if not language_of(path):
        raise LinkError(f"Symbols cannot be found in {path}.", f"Anchor the whole file: --anchor {path}")
    source = parse(path, code.tree.read(path) or b"")
    if symbol.isdecimal():
        found = [it for it in source.definitions if it.line <= int(symbol) <= it.node.end_point.row + 1][-1:]
    else:
        found = source.defining(symbol)
    choices = list(dict.fromkeys(definition.name for definition in found))
    if len(choices) == 1:
        return anchor_on(code, path, found[0])
    problem = "more than one" if choices else "no"
    choices = choices or get_close_matches(symbol, [it.name for it in source.definitions], cutoff=0.4)
    hint = f"Did you mean {' or '.join(choices)}?" if choices else f"Anchor the whole file: --anchor {path}"
    raise LinkError(f"{path} has {problem} definition {'at line' if symbol.isdecimal() else 'of'} {symbol}.", hint)


def anchor_on(code: Code, path: str, definition: Definition) -> Anchor:
    overloads = parse(path, code.tree.read(path) or b"").defining(definition.name)
    return Anchor(path, definition.line, definition.name, "", code.tree.head[:12], fingerprint(overloads))


def split_target(written: str) -> tuple[str, str]:
    """The path and the symbol of `PATH[:SYMBOL]`."""
    found = re.fullmatch(r"((?:[A-Za-z]:[\\/])?[^:]*):*(.*)", written.strip(), re.DOTALL)
    return (found[1].replace("\\", "/"), found[2].replace("::", ".").removesuffix("()")) if found else (written, "")


def locate(code: Code, name: str, folder: str) -> str:
    """A typed path, from the root. It may be absolute, or relative to the working folder or any above it."""
    if posixpath.isabs(name) or ":" in name:
        name, folder = name.removeprefix(code.checkout.top.as_posix()).lstrip("/"), ""
    places = [path for base in with_parents(folder) if (path := folder_at(base, name)) is not None]
    return next((path for path in places if path in code.tree.paths), places[-1] if places else name)
