"""Why a memory is, or is not, served: its source, review, lineage and history."""

import re

from linkgit.memory.model import Memory
from linkgit.memory.names import slug
from linkgit.ops import Result, Workspace, records
from linkgit.ops.history import log
from linkgit.ops.lookup import find
from linkgit.ops.verdicts import Judge
from linkgit.store.index import Index, reading


def explain(workspace: Workspace, identifier: str) -> Result:
    with reading(workspace) as index:
        [memory] = Judge(workspace)([find(index, identifier)])
        relatives = lineage(index, memory)
    item = records.inbox_item(workspace, memory)
    entries = log(workspace, memory.path, limit=20)["entries"]
    links = list(dict.fromkeys(link.strip() for link in re.findall(r"\[\[([^\[\]|#]+)", memory.text)))
    return {
        "found": True,
        "memory": records.record(memory),
        "lineage": relatives,
        "recall": records.recall_state(memory),
        "review": {
            "status": memory.review_status,
            **{key: item[key] for key in ("reviewed_at", "reviewed_by", "review_note", "review_after")},
            **{key: item[key] for key in ("issues", "issue_count", "actions", "primary_action")},
        },
        "provenance": {key: item[key] for key in ("source", "date_captured", "path")},
        "lifecycle": {
            key: item[key] for key in ("status", "archived_at", "archive_reason", "restored_at", "expires_at")
        },
        "rules_in_force": list(memory.rules_in_force),
        "graph": {"forward": [slug(link) for link in links], "wikilinks": links},
        "log_entries": [f"{entry['timestamp']} {entry['operation']} by {entry['actor']}" for entry in entries],
        "body": memory.text,
    }


def lineage(index: Index, memory: Memory) -> list[Result]:
    """Oldest first; nothing if it replaced no memory, and none replaced it."""
    older, newer = _chain(index, memory, "supersedes"), _chain(index, memory, "superseded_by")
    relations = [*((it, "superseded") for it in older[::-1]), (memory, "current"), *((it, "successor") for it in newer)]
    return [
        {"name": it.name, "path": it.path, "title": it.title, "status": it.status, "relation": relation}
        for it, relation in (relations if older or newer else [])
    ]


def _chain(index: Index, start: Memory, link: str) -> list[Memory]:
    """Follow `supersedes` or `superseded_by` to its end."""
    chain = {start.path: start}
    memory = start
    while (name := getattr(memory, link)) and (found := index.having("name_key", slug(name))):
        memory = found[0]
        if chain.setdefault(memory.path, memory) is not memory:
            break  # Hand edits can make a loop.
    return list(chain.values())[1:]
