"""Searching pages by section."""

import math
import re
from collections import Counter
from typing import NamedTuple

from linkgit.memory.note import Note, Section
from linkgit.memory.words import terms
from linkgit.recall.evidence import Evidence, Question
from linkgit.recall.meaning import Meaning, Texts
from linkgit.store.graph import Graph
from linkgit.store.workspace import Workspace

_CANDIDATES = 40
_MOST_FROM_A_PAGE = 2


class Passage(NamedTuple):
    row: int  # Of its page.
    note: Note
    section: Section
    evidence: Evidence
    score: float


def find_passages(
    graph: Graph,
    workspace: Workspace,
    question: Question,
    meaning: Meaning | None,
    *,
    limit: int,
    by_words: bool = True,
) -> list[Passage]:
    count = max(_CANDIDATES, 3 * limit)
    near = question.nearness(meaning, lambda: sections(graph, workspace)) if meaning else None
    matches = graph.search(question.terms if by_words or not near else (), count, near.nearest(count) if near else ())
    scored = [
        (math.prod(it.factors.values()) if by_words or not near else it.nearness, section, it)
        for section, it in question.weigh(matches, near).items()
    ]
    found: list[Passage] = []
    taken: Counter[int] = Counter()
    for score, section, evidence in sorted(scored, key=lambda it: -it[0]):
        for row, text in graph.section(section) if len(found) < limit else ():
            if taken[row] < _MOST_FROM_A_PAGE:
                taken[row] += 1
                found.append(Passage(row, graph.note(row), text, evidence, score))
    return found


def ask(graph: Graph, query: str) -> Question:
    return Question.of(query, graph.text.frequency, graph.count_sections())


def sections(graph: Graph, workspace: Workspace) -> Texts:
    def read(section: int) -> list[tuple[str, str]]:
        return [(it.text, f"{graph.note(row).title} {it.heading}") for row, it in graph.section(section)]

    return Texts(workspace, "sections", graph.content_keys(), read)


def excerpt(text: str, question: Question, chars: int) -> str:
    """The part of a text that starts with the sentence which best matches the question."""
    if len(text) <= chars:
        return text
    weights = {word.stem: weight for word, weight in question.weights.items()}
    sentences = re.finditer(r"(?:[^\n.!?。]|[.!?](?=\S))+", text)
    best = max(sentences, key=lambda it: sum(weights.get(term, 0) for term in set(terms(it[0]))), default=None)
    start = best.start() if best else 0
    if best and len(best[0]) > chars:
        start += next((it.start() for it in re.finditer(r"\S+", best[0]) if weights.keys() & terms(it[0])), 0)
    shown = text[start : start + chars - 2].strip()
    is_cut = start + chars - 2 < len(text)
    return ("…" if start else "") + ((shown.rpartition(" ")[0] or shown) + "…" if is_cut else shown)
