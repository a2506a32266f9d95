"""Recall quality on LoCoMo (Maharana et al. 2024, snap-research/LoCoMo, CC BY-NC 4.0), which you download yourself.

    python benchmarks/locomo.py path/to/locomo10.json

Each conversation becomes a workspace, filled through `remember` and asked through `recall`.
"""

import json
import re
import sys
import tempfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from linkgit.ops import Actor, Workspace
from linkgit.ops.gate import Allow
from linkgit.ops.recall import recall
from linkgit.ops.remember import Draft, remember
from linkgit.ops.setup import init

Sample = dict[str, Any]
ADVERSARIAL = 5  # The category of questions that have no answer in the conversation.
CUTOFFS = (1, 5, 10)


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


def ranks(workspace: Workspace, sample: Sample, memories: Iterator[tuple[Draft, set[str]]]) -> Iterator[int]:
    """For each question, the place of the first hit that is evidence for it; 0 if there is none."""
    actor, allow = Actor("person", "benchmark"), Allow(duplicate=True, conflict=True)
    init(workspace, actor)
    stands_for = {
        remember(workspace, draft._replace(scope="user"), actor, allow=allow)["id"]: ids for draft, ids in memories
    }
    stored = set().union(*stands_for.values())
    for question in sample["qa"]:
        if question["category"] != ADVERSARIAL and (evidence := turn_ids(question["evidence"]) & stored):
            hits = recall(workspace, question["question"], limit=max(CUTOFFS))["memories"]
            yield next((place for place, hit in enumerate(hits, 1) if stands_for[hit["id"]] & evidence), 0)


def main() -> None:
    if len(sys.argv) != 2 or not Path(sys.argv[1]).is_file():
        raise SystemExit(__doc__)
    samples = json.loads(Path(sys.argv[1]).read_bytes())
    print("| Memories | Questions | " + " | ".join(f"hit@{k}" for k in CUTOFFS) + " |\n" + "|---" * 5 + "|")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for source in (turns, facts):
            found = [
                rank
                for number, sample in enumerate(samples)
                for rank in ranks(Workspace(Path(scratch, f"{source.__name__}-{number}")), sample, source(sample))
            ]
            shares = [sum(0 < rank <= k for rank in found) / len(found) for k in CUTOFFS]
            print(f"| {source.__name__} | {len(found)} | " + " | ".join(f"{share:.3f}" for share in shares) + " |")


if __name__ == "__main__":
    main()
