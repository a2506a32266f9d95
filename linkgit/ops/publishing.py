"""What may go into a static copy of the wiki."""

import json
import re

from linkgit.errors import LinkError
from linkgit.memory import dates, policy
from linkgit.memory.claim import tidy
from linkgit.memory.linking import SHARED
from linkgit.memory.markup import read_markup
from linkgit.memory.note_reading import open_note
from linkgit.ops import Result, Workspace
from linkgit.ops.graph import node
from linkgit.ops.viewing import targets
from linkgit.store.files import read_file
from linkgit.store.graph import ATTACHMENT, MEMORY, Graph
from linkgit.store.index import Filter, reading
from linkgit.store.patterns import scanner

_MAY_NAME_PAGES = (".canvas", ".base")
_CODE_OR_COMMENT = re.compile(
    r"(?s)(?P<code>(?P<fence>```|~~~).*?(?:(?P=fence)|\Z)|`[^`\n]*`)|<!--.*?(?:-->|\Z)|(?<!\d)%%.*?(?:%%|\Z)"
)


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
        for note in map(graph.note, graph.rows(f"kind != '{ATTACHMENT}'")):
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
            text = _CODE_OR_COMMENT.sub(lambda it: it["code"] or "", text)
            pages.append(node(note) | {"text": text, "targets": _targets(graph, note.path, text)})
            found[note.path] = screen.labels("\n".join([note.path, note.title, *note.tags, text]))
            workspace.report(f"Reading: {len(pages):,} pages")
        attachments = {graph.note(row).path for row in graph.rows(f"kind = '{ATTACHMENT}'")}
    workspace.report("")
    linked = attachments.intersection(path for page in pages for path in page["targets"].values())
    files = sorted(path for path in linked if not path.lower().endswith(_MAY_NAME_PAGES))
    for path in (path for path in files if path.lower().endswith(".svg")):
        data = read_file(workspace.root / path) or b""
        found[path] = screen.labels(data.decode(json.detect_encoding(data), "replace"))
    if (secrets := {path: labels for path, labels in found.items() if labels}) and not allow_secret:
        listed = "".join(
            f"\n  {screen.redact(path)}: {', '.join(labels)}" for path, labels in list(secrets.items())[:10]
        )
        hint = "Take them out, or pass --allow-sensitive."
        raise LinkError(f"Nothing was exported, because of secrets in:{listed}", hint, created=False, secret=True)
    return {"pages": pages, "attachments": files}


def _targets(graph: Graph, path: str, text: str) -> dict[str, str]:
    """Of the links that `text` still has. One that names a page out of view leads there, so its name is not shown."""
    links = read_markup(b"", text.encode()).links
    shown = {f"({it.target})" if it.kind == "markdown" else it.target for it in links}
    return {
        name: target or next((it.path for it in graph.candidates(name) if it.agent != SHARED), "")
        for name, target in targets(graph, path).items()
        if name in shown
    }
