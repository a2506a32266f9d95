"""Making pages that were written outside linkgit fit to merge, before they leave this machine."""

import re
from contextlib import suppress

from pygit2 import Commit

from linkgit.errors import PageError
from linkgit.memory.merge import merge_pages
from linkgit.memory.names import name_of
from linkgit.memory.page import Page
from linkgit.memory.reading import id_of, own_id
from linkgit.store import git
from linkgit.store.layout import is_memory
from linkgit.store.message import summarise
from linkgit.store.transaction import Transaction

_CONFLICT = re.compile(rb"(?ms)^<{7} [^\n]*\n(.*?)(?:^\|{7} .*?)?^={7}\r?\n(.*?)^>{7} [^\n]*\n?")


def tidy_pages(tx: Transaction, synced: Commit | None) -> None:
    """A page without an id gets one, so that it can be followed through edits and renames. Conflict markers that
    plain git left become a dispute."""
    names = []
    for path, before, after in git.changes(synced.tree if synced else None, git.head_tree(tx.repo)):
        if after and is_memory(path):
            data = git.read_blob(tx.repo, after)
            tidied = _without_markers(path, data)
            if not own_id(tidied):
                with suppress(PageError):  # A page that was rewritten from scratch is still the same memory.
                    memory_id = (before and own_id(git.read_blob(tx.repo, before))) or id_of(path, tidied)
                    tidied = Page.parse(tidied).with_fields({"id": memory_id}).to_bytes()
            if tidied != data and tx.read(path) == data:
                tx.write(path, tidied)
                names.append(name_of(path))
    if names:
        tx.commit("tidy", summarise(names), [])


def _without_markers(path: str, data: bytes) -> bytes:
    if data.count(b"\n>>>>>>> ") not in range(1, 100) or data.partition(b"<<<<<<< ")[0].count(b"```") % 2:
        return data
    one, other = (_CONFLICT.sub(side, data) for side in (rb"\1", rb"\2"))
    return (merge_pages(path, id_of(path, one), None, one, other) if one != data else None) or data
