"""Renaming a page, and with it every link that leads there."""

import posixpath
import re
from functools import partial

from linkgit.errors import LinkError, PageError
from linkgit.memory import linking
from linkgit.memory.inputs import check_line
from linkgit.memory.markup import Link
from linkgit.memory.model import LINEAGE
from linkgit.memory.names import free_name, name_of, slug
from linkgit.memory.note import Note
from linkgit.ops import Actor, Result, Workspace, gate
from linkgit.ops.pages import open_page
from linkgit.store.graph import ATTACHMENT, MEMORY, Graph
from linkgit.store.layout import GENERATED, LINK_LOG, LOCAL_INBOX
from linkgit.store.transaction import Transaction, transaction
from linkgit.wiki.neighbourhood import page_named
from linkgit.wiki.relinking import relinked, retitled


def rename(workspace: Workspace, old: str, new: str, actor: Actor, *, agent: str = "") -> Result:
    """One commit. The page stays in its folder. A memory whose text changes is pending again."""
    new = check_line("name", new).removesuffix(".md")
    if not slug(new) or re.search(r"[\\/|#^\[\]]", new) or len(new.encode()) > 200:
        hint = "It needs a letter or a digit, at most 200 bytes, and none of \\ / | # ^ [ and ]."
        raise LinkError(f'"{new}" cannot be the name of a page.', hint)
    gate.check_secrets(workspace, {"name": new})
    with transaction(workspace, actor) as tx:
        row = page_named(tx.index.graph(slug(agent)), old)
        graph = tx.index.graph()
        before = graph.note(row)
        after = _renamed(before, new)
        _check_free(tx, graph, row, before, after)
        rewritten = _relink(tx, graph, row, before, after)
        data = _moved_memory(tx, before, after) if before.type == MEMORY else tx.read(before.path) or b""
        tx.write(before.path, None)
        tx.write(
            after.path,
            data if after.title == before.title or after.type == ATTACHMENT else retitled(data, before.title, new),
        )
        approved = [it.path for path in rewritten for it in tx.index.having("path", path) if it.approved]
        tx.commit("rename", f"{name_of(before.path)}, {name_of(after.path)}", [])
    pending = [name_of(after.path if path == before.path else path) for path in approved]
    return {
        "renamed": True,
        "from": before.path,
        "path": after.path,
        "title": after.title,
        "rewritten": rewritten,
        "pending": pending,
    }


def _renamed(note: Note, new: str) -> Note:
    """A file that was named by its title's slug is so named again."""
    folder, suffix = posixpath.dirname(note.path), posixpath.splitext(note.path)[1]
    stem = name_of(note.path)
    is_slug = (
        note.type == MEMORY
        or (stem == slug(stem) and stem != note.title)
        or free_name(new, lambda it: False) != slug(new)
        or re.search(r'[:*?"<>]|^\.|[. ]$', new)
    )
    name = free_name(new, lambda it: False) if is_slug else new.removesuffix(suffix)
    return note._replace(path=f"{folder}/{name}{suffix}", title=note.title if note.type == MEMORY else new)


def _check_free(tx: Transaction, graph: Graph, row: int, before: Note, after: Note) -> None:
    """Another page's name is not taken over, since links to that page might then lead here."""
    for name in {after.title, posixpath.basename(after.path)} - {before.title}:
        for it in graph.candidates(name):
            if it.row != row and (it.agent == before.agent or linking.SHARED in (it.agent, before.agent)):
                owner = it.path if it.agent in (before.agent, linking.SHARED) else "A note in another namespace"
                raise LinkError(f'{owner} is called "{name}" already.', "Choose another name.")
    is_there = after.path.casefold() != before.path.casefold() and (tx.workspace.root / after.path).exists()
    if is_there or after.path in (*GENERATED, LINK_LOG) or before.path.startswith(LOCAL_INBOX):
        raise LinkError(f"{after.path} is taken.", "Choose another name.")


def _relink(tx: Transaction, graph: Graph, row: int, before: Note, after: Note) -> list[str]:
    renamed = [
        linking.Candidate(row, after.path, after.agent, name, how)
        for name, how in (
            ("", linking.FILE),
            (after.title, linking.TITLE),
            *((it, linking.ALIAS) for it in after.aliases),
        )
    ]

    def new_target(source: Note, link: Link) -> str:
        leads_to = partial(linking.resolve, link.target, link.kind == "markdown", source.path, source.agent)
        known = graph.candidates(link.target)
        is_spelled_anew = before.path != after.path and before.path.casefold() == after.path.casefold()
        stays = leads_to([*(it for it in known if it.row != row), *renamed]) == row and not is_spelled_anew
        if leads_to(known) != row or stays:
            return ""
        folder, slash, written = link.target.rpartition("/")
        if link.target.casefold() == before.title.casefold() and link.kind != "markdown" and after.type != MEMORY:
            return after.title
        has_suffix = written.casefold().endswith(posixpath.splitext(before.path)[1].casefold())
        return folder + slash + (posixpath.basename(after.path) if has_suffix else name_of(after.path))

    rewritten = []
    for source in map(graph.note, graph.sources_of(row)):
        data = tx.read(source.path) or b""
        try:
            changed = relinked(data, partial(new_target, source))
        except PageError as error:
            raise LinkError(f"{source.path} links to it and cannot be rewritten. {error.cause}", error.hint) from None
        if changed != data:
            tx.write(source.path, changed)
            rewritten.append(source.path)
    return rewritten


def _moved_memory(tx: Transaction, before: Note, after: Note) -> bytes:
    """Its id is pinned, and the memories that name it follow."""
    old = name_of(before.path)
    for other in tx.index.mentioning(old):
        if fields := {key: name_of(after.path) for key in LINEAGE if getattr(other, key) == old}:
            open_page(tx, other.path).changed(fields)
    return open_page(tx, before.path).changed({}).page.to_bytes()
