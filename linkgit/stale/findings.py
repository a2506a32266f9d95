"""Outcomes as people and programs read them."""

from collections.abc import Iterable
from typing import Any

from linkgit.stale.reference import Outcome, Reference

_WORST_FIRST = ("removed", "contradicted", "renamed", "unknown", "elsewhere", "changed", "moved", "fresh")


def worst(outcomes: Iterable[Outcome]) -> str:
    reasons = {outcome.reason for outcome in outcomes}
    return next((reason for reason in _WORST_FIRST if reason in reasons), "")


def worth_telling(results: Iterable[tuple[Reference, Outcome]]) -> list[tuple[Reference, Outcome]]:
    """All but the fresh and the irrelevant, each once. A doubt about a word that only may be a name is not told."""
    told = {
        outcome.message: (reference, outcome)
        for reference, outcome in results
        if outcome.message and not (outcome.reason == "unknown" and reference.is_guess)
    }
    return list(told.values())


def sentence(outcome: Outcome) -> str:
    """What happened, and in which commit."""
    if outcome.cause is None:
        return outcome.message
    commit, date, author = outcome.cause
    return f"{outcome.message} ({f'{commit:.8}, {author}, {date}' if commit else 'not committed yet'})"


def details(reference: Reference, outcome: Outcome) -> dict[str, Any]:
    commit, date, author = outcome.cause or ("", "", "")
    return {
        "reference": reference.name,
        "successor": outcome.successor,
        "commit": commit,
        "author": author,
        "date": date,
        "confidence": "moderate" if reference.is_loose else "high",
        **({"diff": outcome.diff} if outcome.diff else {}),
    }
