"""What may go into a static copy of the wiki."""

from linkgit.errors import LinkError
from linkgit.memory import dates, policy
from linkgit.memory.claim import tidy
from linkgit.memory.linking import SHARED
from linkgit.memory.markup import read_markup, without_comments
from linkgit.memory.note import Note
from linkgit.memory.note_reading import open_note
from linkgit.memory.page import readable
from linkgit.ops import Result, Workspace
from linkgit.ops.graph import node
from linkgit.ops.viewing import targets
from linkgit.store.files import read_file
from linkgit.store.graph import ATTACHMENT, MEMORY, Graph
from linkgit.store.index import Filter, reading
from linkgit.store.patterns import scanner

_MAY_NAME_PAGES = (".canvas", ".base")


def publishable(
    workspace: Workspace, *, memories: bool = False, private: bool = False, allow_secret: bool = False
) -> Result:
    """Shared notes, approved memories on request, and the attachments that they link to.

    Private memories, private notes and agents' own namespaces need `private`. A secret in any of it is an error.
    """
    pages: list[Result] = []
    found, screen = {}, scanner(workspace)
    with reading(workspace) as index:
        graph = index.graph("" if private else SHARED)
        served = {it.path: it for it in index.memories(Filter(served_on=dates.today()))} if memories or private else {}
        for note in map(graph.note, workspace.counting("Reading pages", graph.rows(f"kind != '{ATTACHMENT}'"))):
            if note.type == MEMORY:
                memory = served.get(note.path)
                if not memory or not policy.may_export(memory, include_private=private):
                    continue
                text = memory.text
            else:
                page, faults = open_note(read_file(workspace.root / note.path) or b"")
                marks = (it.text.lower() for it in page.entries if it.key == "visibility")
                is_private = bool(faults) or any(policy.PRIVATE in mark for mark in marks)  # Unread, it may be.
                if is_private and not private:
                    continue
                text = tidy(page.body)
            pages.append(_page(graph, note, text))
            found[note.path] = screen.labels("\n".join([note.path, note.title, *note.tags, pages[-1]["text"]]))
        attachments = {graph.note(row).path for row in graph.rows(f"kind = '{ATTACHMENT}'")}
    linked = attachments.intersection(path for page in pages for path in page["targets"].values())
    files = sorted(path for path in linked if not path.lower().endswith(_MAY_NAME_PAGES))
    for path in (path for path in files if path.lower().endswith(".svg")):
        data = read_file(workspace.root / path) or b""
        found[path] = screen.labels(readable(data))
    if (secrets := {path: labels for path, labels in found.items() if labels}) and not allow_secret:
        listed = "".join(
            f"\n  {screen.redact(path)}: {', '.join(labels)}" for path, labels in list(secrets.items())[:10]
        )
        hint = "Take them out, or pass --allow-sensitive."
        raise LinkError(f"Nothing was exported, because of secrets in:{listed}", hint, created=False, secret=True)
    return {"pages": pages, "attachments": files}


def _page(graph: Graph, note: Note, written: str) -> Result:
    """Without its comments, and their tags and links. A link that names a page out of view leads there, unseen."""
    text = without_comments(written)
    markup = read_markup(b"", text.encode())
    with_comments = markup if text == written else read_markup(b"", written.encode())
    hidden = {tag.lower() for tag in with_comments.tags if tag not in markup.tags}
    shown = {f"({it.target})" if it.kind == "markdown" else it.target for it in markup.links}
    leads_to = {
        name: target or next((it.path for it in graph.candidates(name) if it.agent != SHARED), "")
        for name, target in targets(graph, note.path).items()
        if name in shown
    }
    return node(note) | {"text": text, "tags": [it for it in note.tags if it not in hidden], "targets": leads_to}
