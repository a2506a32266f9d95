"""The answer to a question as a packet for a model."""

from typing import Any

from linkgit.memory.claim import shorten
from linkgit.memory.linking import SHARED
from linkgit.memory.names import slug
from linkgit.memory.project import Project
from linkgit.ops import Actor, Result, Workspace, packet
from linkgit.ops.recall import recall_from
from linkgit.ops.served import note_served
from linkgit.recall.meaning import Meaning
from linkgit.settings import configured
from linkgit.store.index import Index, reading
from linkgit.store.project import find_project

_MEMORY_SHARE = 0.6
_MOST_SECTIONS = 8


def query(workspace: Workspace, question: str, actor: Actor, **options: Any) -> Result:
    """The `answer`, noted in the usage ledger."""
    sent = answer(workspace, question, **options)
    size = len(packet.dumps(sent))
    note_served(workspace, "recall", sent["memories"], actor, project=sent.get("project", ""), chars=size)
    return sent


def answer(
    workspace: Workspace, question: str, *, budget: str = "medium", agent: str = "", pages: bool = True, **options: Any
) -> Result:
    """Memories, then sections of the shared pages and the `agent`'s own. `options` are those of `recall`."""
    chars = packet.budget_chars(budget)
    with reading(workspace) as index:
        result = recall_from(index, question, **{"limit": 20, **options})
        header: Result = {"found": not result["abstention"]["recommended"]}
        header |= {key: result[key] for key in ("project", "as_of") if result[key]}
        if result["warnings"]:
            header["warning"] = shorten(result["warnings"][-1], 200)
        material = {}
        if pages and not result["as_of"] and not options.get("memory_type") and index.has_sections():
            # Approved memory comes first, but leaves pages their share.
            sure = [it for it in result["memories"] if it["confidence"] != "weak"]
            taken = len(packet.dumps(packet.pack(header, sure, int(chars * _MEMORY_SHARE))))
            project = find_project(workspace, options.get("project", ""), options.get("folder", "."))
            material = _source_material(index, question, chars - taken - packet.ROOM_FOR_OMITTED, agent, project)
    if material:
        header["found"], result["memories"] = True, sure
    elif result["abstention"]["recommended"]:
        header["abstention"] = result["abstention"]
    return packet.pack(header, result["memories"], chars - len(packet.dumps(material))) | material


def _source_material(index: Index, question: str, chars: int, agent: str, project: Project) -> Result:
    from linkgit.ops.search import SOURCE_MATERIAL, gather

    note = {"note": SOURCE_MATERIAL}
    graph = index.graph(slug(agent or configured("agent", SHARED)), project.name).within(project)
    room = chars - len(packet.dumps({"wiki": note})) - 1
    found = gather(index, graph, question, Meaning(), room, limit=_MOST_SECTIONS, weak_too=False)
    return {"wiki": note | found} if found["sections"] else {}
