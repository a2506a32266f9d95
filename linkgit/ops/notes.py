"""Writing and reading a note."""

from linkgit.errors import LinkError
from linkgit.memory.claim import tidy
from linkgit.memory.injection import injection_labels
from linkgit.memory.inputs import check_line, printable
from linkgit.memory.linking import SHARED, TITLE
from linkgit.memory.names import free_name, slug
from linkgit.memory.note_reading import MAX_NOTE_BYTES, body_of, open_note
from linkgit.memory.page import Page
from linkgit.ops import Actor, Result, Workspace, gate
from linkgit.ops.graph import node, opened
from linkgit.ops.search import SOURCE_MATERIAL
from linkgit.store.files import read_file
from linkgit.store.graph import BROKEN, MEMORY
from linkgit.store.layout import MARKDOWN, is_conflict_copy
from linkgit.store.patterns import scanner
from linkgit.store.transaction import Transaction, transaction
from linkgit.wiki.adapters import as_heading
from linkgit.wiki.neighbourhood import page_named

PIECE_CHARS = 6000
_MOST_CHARS = 5_000_000  # In any script, they fit in a note.


def add_note(
    workspace: Workspace,
    title: str,
    content: str,
    actor: Actor,
    *,
    agent: str = "",
    replace: bool = False,
    append: bool = False,
    allow_secret: bool = False,
    create: bool = False,
) -> Result:
    """Save a note in a namespace, in one commit. One of that title is changed only with `replace` or `append`."""
    title, agent = check_line("title", title), namespace(agent)
    if len(content) > _MOST_CHARS:
        raise LinkError(f"The note is longer than {_MOST_CHARS:,} characters.", "Split it.")
    if not title or not (content := tidy(printable("content", content))).strip():
        raise LinkError("A note needs a title and some content.", 'Pass --content "TEXT" or --content-file FILE.')
    gate.check_secrets(workspace, {"title": title, "agent": agent})
    gate.check_secrets(workspace, {"content": content}, allowed=allow_secret)
    with transaction(workspace, actor, create=create or workspace.is_default()) as tx:
        path = _place(tx, title, agent, anywhere=append or replace)
        old = tx.read(path)
        new = _page(title, agent, content, open_note(old or b"")[0])
        if old is not None and append:
            page = Page.parse(old, most_bytes=MAX_NOTE_BYTES)
            new = page.with_body(f"{tidy(page.body)}\n\n{content}").to_bytes()
        elif old is not None and old != new:
            if not replace:
                hint = "Add to it with --append, or replace it with --replace."
                raise LinkError(f'{path} holds "{title}" already.', hint, created=False, path=path)
            given = {"content": content} if len(content) <= 500 else {"content_file": "FILE"}
            command = workspace.command("add", title, agent=agent, replace=True, **given)
            actor.needs_person(f"Replace {path} with this?\n\n{content[:2000]}", command)
        tx.write(path, new)
        changed = tx.commit("add", path.removeprefix("wiki/"), [])
        unresolved = tx.index.graph().links(f"a.path = :path AND {BROKEN}", path=path)
    return {
        "created": old is None,
        "updated": changed and old is not None,
        "path": path,
        "title": title,
        "agent": agent,
        "broken_links": list(dict.fromkeys(link["target"] for link in unresolved)),
        "injection_warnings": injection_labels(content),
    }


def namespace(agent: str) -> str:
    """The folder's name for an agent's own notes; without an agent, for the shared ones."""
    if not slug(name := check_line("agent", agent) or SHARED):
        raise LinkError(f'"{agent}" is not the name of a namespace.', "Use letters or digits.")
    return free_name(name, lambda it: False)


def read_page(workspace: Workspace, name: str, *, agent: str = "", offset: int = 0, chars: int = PIECE_CHARS) -> Result:
    """A piece of a note's text, without secrets."""
    with opened(workspace, agent) as graph:
        note = graph.note(page_named(graph, name))
    if note.type == MEMORY or not note.path.lower().endswith(MARKDOWN):
        raise LinkError(f"{note.path} is not a note.", "A memory is read with recall or show.")
    body = body_of(read_file(workspace.root / note.path))
    return node(note) | {"note": SOURCE_MATERIAL} | piece_of(scanner(workspace).redact(body), offset, chars)


def piece_of(text: str, offset: int, chars: int) -> Result:
    piece, end = text[max(0, offset) :][:chars], max(0, offset) + chars
    warnings = {"injection_warnings": labels} if (labels := injection_labels(piece)) else {}
    return {"text": piece, **warnings, "total_chars": len(text), **({"next_offset": end} if end < len(text) else {})}


def _place(tx: Transaction, title: str, agent: str, *, anywhere: bool) -> str:
    """That of the namespace's note with this title, else a free one. "C#" and "C++" share a slug, and are two."""
    graph, folder = tx.index.graph(agent), f"wiki/agents/{agent}/"
    titled = (it for it in graph.candidates(title) if it.how == TITLE and it.name.casefold() == title.casefold())
    for it in sorted(titled, key=lambda it: (not it.path.startswith(folder), it.path)):
        is_its = it.path.startswith(folder) or (anywhere and it.agent == agent and graph.note(it.row).type == "note")
        if is_its and not is_conflict_copy(it.path):
            return it.path
    taken = {file.stem.casefold() for file in (tx.workspace.root / folder).glob("*")}
    return f"{folder}{free_name(slug(title) or 'note', taken.__contains__)}.md"


def _page(title: str, agent: str, content: str, old: Page) -> bytes:
    """It keeps the old page's frontmatter, but for the keys that the content comes with."""
    given = open_note(content.encode())[0]
    body, keys = tidy(given.body), {entry.key for entry in given.entries}
    kept = tuple(entry for entry in old.entries if entry.key not in keys)
    page = old._replace(entries=kept + given.entries) if old.opening else given
    body = body if body.startswith("# ") else f"# {as_heading(title)}\n\n{body}"
    return page.with_fields({"title": title, "agent": agent}).with_body(body).to_bytes()
