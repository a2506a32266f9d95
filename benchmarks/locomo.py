"""LoCoMo's conversations as memories and questions, for `quality.py`."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from linkgit.ops.remember import Draft

Sample = dict[str, Any]
ADVERSARIAL = 5  # The category of questions that have no answer in the conversation.


def sessions(sample: Sample) -> Iterator[tuple[str, str]]:
    for key in sample["conversation"]:
        if re.fullmatch(r"session_\d+", key):
            held = datetime.strptime(sample["conversation"][f"{key}_date_time"], "%I:%M %p on %d %B, %Y")
            yield key, held.isoformat()


def turns(sample: Sample) -> Iterator[tuple[Draft, set[str]]]:
    """A memory for each turn, with the two turns on either side as its context."""
    for key, held in sessions(sample):
        session = sample["conversation"][key]
        texts = [f"{turn['speaker']}: {turn['text']}" for turn in session]
        for at, turn in enumerate(session):
            context = " ".join(texts[max(0, at - 2) : at] + texts[at + 1 : at + 3])
            yield Draft(texts[at], context=context, date_captured=held), {turn["dia_id"]}


def facts(sample: Sample) -> Iterator[tuple[Draft, set[str]]]:
    """A memory for each observation, standing for the turns that it cites."""
    for key, held in sessions(sample):
        for observations in sample["observation"].get(f"{key}_observation", {}).values():
            for text, cited in observations:
                yield Draft(text, date_captured=held), turn_ids(cited)


def turn_ids(evidence: object) -> set[str]:
    return set(re.findall(r"D\d+:\d+", str(evidence)))


def questions(sample: Sample, stored: set[str]) -> list[tuple[str, set[str]]]:
    """Those that a stored memory is evidence for."""
    asked = [
        (it["question"], turn_ids(it["evidence"]) & stored) for it in sample["qa"] if it["category"] != ADVERSARIAL
    ]
    return [(question, evidence) for question, evidence in asked if evidence]
