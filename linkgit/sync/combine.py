"""Merging two trees in memory. Memories are paired by id, never by likeness, and nothing is written."""

import json
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from pygit2 import Repository, Tree

from linkgit.errors import LinkError, PageError
from linkgit.memory.merge import merge_pages
from linkgit.memory.merge_text import merge_text
from linkgit.memory.names import name_of, slug
from linkgit.memory.page import Page
from linkgit.memory.reading import id_of, read_memory
from linkgit.store import git
from linkgit.store.files import blob_id
from linkgit.store.git import Change
from linkgit.store.layout import APPROVED_RULES, GENERATED, MARKDOWN, MARKER, ROOT_FILES, TEAM, TOMBSTONES, is_memory
from linkgit.store.spelling import as_other
from linkgit.sync.moves import moves


class File(NamedTuple):
    path: str
    data: bytes


class Combined(NamedTuple):
    edits: dict[str, bytes | None]  # What turns our tree into the merged one.
    ours: set[str]  # The ids of the pages that we changed.
    theirs: set[str]
    disputed: list[str]  # The names of pages that now hold a conflict.
    kept_twice: list[str]  # The paths of second copies, made where one file could not hold both versions.


def combine(repo: Repository, base: Tree | None, ours: Tree, theirs: Tree) -> Combined:
    mine, yours = ({change.path: change for change in git.changes(base, tree)} for tree in (ours, theirs))
    (my_old, my_new), (your_old, your_new) = _pages(repo, mine.values()), _pages(repo, yours.values())
    _set_copies_apart(my_new, my_old, your_old)
    _set_copies_apart(your_new, your_old, my_old)
    result = Combined({}, set(my_new), set(your_new), [], [])

    placed = dict(my_new)
    for key in your_old.keys() | your_new.keys():
        old, one, other = your_old.get(key), my_new.get(key), your_new.get(key)
        if here := one or (None if key in my_old else old):
            result.edits[here.path] = None
        if one and other:
            placed |= _merge_page(key, old, one, other, result)
        elif other:
            placed[key] = other  # Also if we deleted it: an edit outweighs a deletion.
    result.edits.update(dict.fromkeys(file.path for file in my_new.values()))
    result.edits.update(_with_distinct_names(placed, my_new, your_new))

    followed = _merge_moved_notes(repo, mine, yours, result)
    for path, (_, before, after) in yours.items():
        if not is_memory(path) and path not in followed:
            _merge_file(repo, path, before, mine[path].after if path in mine else before, after, result)
    _check_nothing_lost([*my_new.values(), *your_new.values()], result.edits)
    edits = {path: data for path, data in result.edits.items() if blob_id(data) != git.blob_at(ours, path)}
    return result._replace(edits=edits)


def _pages(repo: Repository, changes: Iterable[Change]) -> tuple[dict[str, File], dict[str, File]]:
    """The changed pages by id, as they were and as they are."""
    old: dict[str, File] = {}
    new: dict[str, File] = {}
    for path, before, after in sorted(changes, key=lambda change: (not change.before, change.path)):
        for pages, blob in ((old, before), (new, after)):
            if blob and is_memory(path):
                file = File(path, git.read_blob(repo, blob))
                memory_id = id_of(*file)
                pages[f"{memory_id} {path}" if memory_id in pages else memory_id] = file
    return old, new


def _set_copies_apart(new: dict[str, File], old: dict[str, File], changed_opposite: dict[str, File]) -> None:
    """A side that added a page with the id of one it left alone made a copy, not an edit."""
    for key in (new.keys() & changed_opposite.keys()) - old.keys():
        file = new.pop(key)
        new[f"{key} {file.path}"] = file


def _merge_page(key: str, old: File | None, one: File, other: File, result: Combined) -> dict[str, File]:
    renamed = [file.path for file in (one, other) if not old or file.path != old.path]
    path = min(renamed, default=one.path)
    changed = {file.data for file in (one, other) if not old or file.data != old.data} or {one.data}
    if len(changed) == 1:
        return {key: File(path, changed.pop())}
    merged = merge_pages(path, key[:16], old.data if old else None, one.data, other.data)
    if merged is None:
        first, second = sorted(changed)
        copy = File(as_other(path, second), _with_id(second, (blob_id(second) or "")[:16]))
        result.kept_twice.append(copy.path)
        return {key: File(path, first), f"{key} {copy.path}": copy}
    if read_memory(path, merged).disputed:
        result.disputed.append(name_of(path))
    return {key: File(path, merged)}


def _with_distinct_names(placed: dict[str, File], mine: dict[str, File], yours: dict[str, File]) -> dict[str, bytes]:
    """Where each side gave one name to a different memory, the lower id keeps it."""
    by_name = defaultdict(list)
    for key in sorted(placed):
        by_name[slug(name_of(placed[key].path))].append(key)
    files = {}
    for keys in by_name.values():
        paths = {placed[key].path for key in keys}
        stood_together = any(all(side.get(key) == placed[key] for key in keys) for side in (mine, yours))
        for place, key in enumerate(keys):
            path, data = placed[key]
            if place and (len(paths) < len(keys) or not stood_together):
                stem, _, suffix = path.rpartition(".")
                path, data = f"{stem}-{key[:6]}.{suffix}", _with_id(data, key[:16])
            files[path] = data
    return files


def _merge_moved_notes(
    repo: Repository, mine: dict[str, Change], yours: dict[str, Change], result: Combined
) -> set[str]:
    """An edit follows a note to its new name. Returns the paths that are dealt with."""
    my_moves, your_moves, done = moves(repo, mine, yours), moves(repo, yours, mine), set[str]()
    for old in sorted(my_moves | your_moves):
        one, other = mine[my_moves.get(old, old)], yours[your_moves.get(old, old)]
        new = {one.path, other.path} - {old}
        is_taken = one.path != other.path and any(path in mine and path in yours for path in new)
        if one.after and other.after and not is_taken:
            result.edits.update(dict.fromkeys({old, *new}) | {min(new): git.read_blob(repo, one.after)})
            _merge_file(repo, min(new), mine[old].before, one.after, other.after, result)
            done |= {old, *new}
    return done


def _merge_file(
    repo: Repository, path: str, base: str | None, ours: str | None, theirs: str | None, result: Combined
) -> None:
    old, one, other = (git.read_blob(repo, blob) if blob else None for blob in (base, ours, theirs))
    if one == old:
        result.edits[path] = other
    elif one is None or other is None:
        result.edits[path] = None if path in GENERATED else one if other is None else other
    elif one != other:
        first, second = sorted((one, other), key=lambda data: (-len(data), data))
        merged = _merge_content(path, old, first, second)
        result.edits[path] = first if merged is None else merged
        if merged is None:
            result.edits[as_other(path, second)] = second
            result.kept_twice.append(as_other(path, second))


def _merge_content(path: str, old: bytes | None, first: bytes, second: bytes) -> bytes | None:
    with suppress(ValueError, TypeError, KeyError):
        if path.startswith(APPROVED_RULES):  # Each side's rules were approved, so all stay in force.
            record = json.loads(first)
            record["enforce"] = list(dict.fromkeys(record["enforce"] + json.loads(second)["enforce"]))
            return (json.dumps(record, indent=2, ensure_ascii=False) + "\n").encode()
        if path.startswith(TEAM):
            return min(first, second)  # "author" sorts before "reader".
        if path.lower().endswith(MARKDOWN) or path in ROOT_FILES:
            merged = merge_text((old or b"").decode(), first.decode(), second.decode())
            if merged is not None:
                return merged.encode()
    if path in ROOT_FILES:
        return first if second in first else first + b"\n" + second
    return first if path.startswith((TOMBSTONES, APPROVED_RULES, MARKER, *GENERATED)) else None


def _with_id(data: bytes, memory_id: str) -> bytes:
    with suppress(PageError):
        return Page.parse(data).with_fields({"id": memory_id}).to_bytes()
    return data


def _check_nothing_lost(changed: list[File], edits: dict[str, bytes | None]) -> None:
    """Every page that either side changed must be in the result. The others were left alone, or deleted untouched."""
    kept = [File(path, data) for path, data in edits.items() if data is not None and is_memory(path)]
    contents = {file.data for file in kept}
    reworked = [file for file in changed if file.data not in contents]
    ids = {id_of(*file) for file in kept} if reworked else set()
    if lost := [file.path for file in reworked if id_of(*file) not in ids]:
        raise LinkError(f"Merging would lose {lost[0]}, so nothing was changed.", "Please report this.", synced=False)
