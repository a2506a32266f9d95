"""Memories for a model: each claim once, with how far to trust it, inside a budget."""

import json

from linkgit.display import CHARS_PER_TOKEN
from linkgit.errors import LinkError
from linkgit.memory.claim import shorten
from linkgit.ops import Result

BUDGET_TOKENS = {"micro": 300, "small": 700, "medium": 1500, "large": 3500}
ROOM_FOR_OMITTED = 120


def budget_chars(budget: str) -> int:
    if budget.lower() not in BUDGET_TOKENS:
        raise LinkError(f'"{budget}" is not a budget.', f"Choose one of {', '.join(BUDGET_TOKENS)}.")
    return BUDGET_TOKENS[budget.lower()] * CHARS_PER_TOKEN


def pack(header: Result, memories: list[Result], chars: int) -> Result:
    """`header` and as many of the served memories as fit. A long first one is cut rather than left out."""
    room = chars - len(dumps(header)) - ROOM_FOR_OMITTED
    items: list[Result] = []
    for item in map(compact, memories):
        excess = len(dumps(item)) + 1 - room
        if excess > 0:
            if items and len(item["text"]) - excess < 200:
                break
            item |= {"text": shorten(item["text"], max(40, len(item["text"]) - excess - 20)), "truncated": True}
        items.append(item)
        room -= len(dumps(item)) + 1
    left_out = len(memories) - len(items)
    omitted = {"omitted": f"{left_out} more; ask again with a larger budget"} if left_out else {}
    return {**header, "count": len(items), "memories": items, **omitted}


def compact(memory: Result) -> Result:
    state = memory["recall"]
    item = {
        "name": memory["name"],
        "text": memory["text"],
        "memory_type": memory["memory_type"],
        "project": memory["project"],
        "trigger": memory["trigger"],
        "applies_when": memory["applies_when"],
        "rules": memory["enforce"] if memory["review_status"] == "reviewed" else memory["enforce_active"],
        "confidence": memory.get("confidence"),
        "match": memory.get("match") == "semantic" and "semantic",
        "review_status": memory["review_status"],
        "disputed": memory["disputed"] and [shorten(wording, 300) for wording in memory["disputed"][:2]],
        "caution": state["reason"] if state["state"] != "ready" else "",
        "code": " ".join(f"{note}." for note in memory["code_notes"]) or memory["code_verdict"],
    }
    return {key: value for key, value in item.items() if value}


def dumps(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))
