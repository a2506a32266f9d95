"""Measuring recall on the person's own workspace. It changes nothing, and leaves no line in the usage ledger."""

import random
import statistics
import time
from collections.abc import Callable
from contextlib import suppress

from linkgit.display import CHARS_PER_TOKEN
from linkgit.memory import dates
from linkgit.memory.words import words
from linkgit.ops import Result, Workspace, packet, semantic
from linkgit.ops.brief import essentials
from linkgit.ops.query import answer
from linkgit.ops.recall import recall, recall_from
from linkgit.store.index import Filter, reading
from linkgit.store.layout import MARKDOWN
from linkgit.store.project import find_project

_RUNS = 5
_SAMPLE = 20


def benchmark(workspace: Workspace, query: str = "", *, budget: str = "small", project: str = "") -> Result:
    """Without a query, it asks for one of the memories."""
    rng, started = random.Random(0), time.perf_counter()
    with reading(workspace) as index:
        opening = 1000 * (time.perf_counter() - started)
        rows = list(index.content_keys(Filter(find_project(workspace, project), served_on=dates.today())))
        sample = index.load(rng.sample(rows, min(len(rows), _SAMPLE)))
        count, paths = index.count(), [path for path in index.blobs() if path.lower().endswith(MARKDOWN)]
        questions = {memory.id: _some_words(memory.text, rng) for memory in sample}
        places = [_place_of(key, recall_from(index, asked, project=project)) for key, asked in questions.items()]
    query = query or next(iter(questions.values()), "agent memory")
    sent = answer(workspace, query, budget=budget, project=project)
    return {
        "target": str(workspace.root),
        "query": query,
        "budget": budget,
        "memory_count": count,
        "tier": semantic.status(workspace)["tier"],
        "timings_ms": {
            "refresh the index": round(opening, 1),
            "recall": _median_ms(lambda: recall(workspace, query, project=project)),
            "query": _median_ms(lambda: answer(workspace, query, budget=budget, project=project)),
            "brief": _median_ms(lambda: essentials(workspace, project=project)),
        },
        "packet": {
            "count": sent["count"],
            "tokens": len(packet.dumps(sent)) // CHARS_PER_TOKEN,
            "workspace_tokens": sum(_size(workspace, path) for path in paths) // CHARS_PER_TOKEN,
        },
        "self_test": {"asked": len(places), "first": places.count(1), "in_ten": len(places) - places.count(0)},
    }


def _place_of(memory_id: str, recalled: Result) -> int:
    """From 1; 0 if it is not there."""
    return next((at for at, hit in enumerate(recalled["memories"], 1) if hit["id"] == memory_id), 0)


def _some_words(text: str, rng: random.Random) -> str:
    found = list(dict.fromkeys(word.written for word in words(text) if not word.is_stop))
    return " ".join(rng.sample(found, min(3, len(found))))


def _median_ms(action: Callable[[], object]) -> float:
    times = []
    for _ in range(_RUNS):
        started = time.perf_counter()
        action()
        times.append(1000 * (time.perf_counter() - started))
    return round(statistics.median(times), 1)


def _size(workspace: Workspace, path: str) -> int:
    with suppress(OSError):
        return (workspace.root / path).stat().st_size
    return 0
