"""Precision and recall of proposals on model-labelled turns, with Link 5.0.0 beside linkgit.

python benchmarks/capture.py [--misses]

Each turn goes to `propose-memories` alone, after `User:`. A proposal is right if it holds a marked phrase of its turn,
and a marked phrase is recalled if a proposal holds it. Then a 50 MB transcript is captured, for its peak memory.
"""

import argparse
import json
import re
import time
from collections.abc import Callable
from pathlib import Path

import speed

SETS = {"development": "capture-dev.txt", "held out": "capture-held-out.txt"}


def lines_of(name: str) -> list[str]:
    lines = (speed.HERE / "data" / name).read_text(encoding="utf-8").splitlines()
    return [line.replace("⏎", "\n") for line in lines if not line.startswith("# ")]


def score(turns: list[str], propose: Callable[[str], list[str]], *, misses: bool = False) -> tuple[float, float]:
    """Precision and recall."""
    right: list[bool] = []
    recalled: list[bool] = []
    for turn in turns:
        marks = [mark.lower() for mark in re.findall("«(.*?)»", turn)]
        proposals = [text.lower() for text in propose("User: " + re.sub("[«»]", "", turn))]
        are_right = [any(mark in text for mark in marks) for text in proposals]
        are_recalled = [any(mark in text for text in proposals) for mark in marks]
        if misses and not all(are_right + are_recalled):
            print(f"{turn!r} gave {proposals}")
        right += are_right
        recalled += are_recalled
    return sum(right) / max(1, len(right)), sum(recalled) / len(recalled)


def proposer(lnk: Path, workspace: Path) -> Callable[[str], list[str]]:
    speed.run(lnk, "init", workspace)

    def propose(turn: str) -> list[str]:
        (file := workspace.with_suffix(".txt")).write_text(turn, encoding="utf-8")
        result = json.loads(speed.run(lnk, "propose-memories", file, workspace, "--json"))
        return [proposal["memory"] for proposal in result["proposals"]]

    return propose


def write_transcript(path: Path, megabytes: int) -> None:
    """Claude Code's format: each development turn in rotation, followed by 25 kB of tool output."""
    turns = [re.sub("[«»]", "", turn) for turn in lines_of(SETS["development"])]
    output = [{"type": "tool_result", "content": "Always use the factory.\n" * 1000}]
    with path.open("w", encoding="utf-8") as file:
        for number in range(40 * megabytes):
            for content in (turns[number % len(turns)], output):
                print(json.dumps({"type": "user", "message": {"role": "user", "content": content}}), file=file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--misses", action="store_true", help="print the turns that linkgit gets wrong")
    options = parser.parse_args()
    with speed.installed() as (link_bin, our_bin, folder):
        theirs, ours = proposer(link_bin / "lnk", folder / "link"), proposer(our_bin / "lnk", folder / "linkgit")
        print("| Precision / recall | Turns | Link | linkgit |\n|---|---|---|---|")
        for name, file in SETS.items():
            turns = lines_of(file)
            scores = (score(turns, theirs), score(turns, ours, misses=options.misses))
            print(f"| {name} | {len(turns)} | " + " | ".join("{:.2f} / {:.2f}".format(*it) for it in scores) + " |")
        for megabytes in (1, 50):
            write_transcript(transcript := folder / f"{megabytes}.jsonl", megabytes)
            started = time.perf_counter()
            peak = speed.peak_megabytes(our_bin / "lnk", "session-end", transcript, folder / "linkgit")
            print(f"A {megabytes} MB transcript: {time.perf_counter() - started:.1f} s, peak {peak:.0f} MB")


if __name__ == "__main__":
    main()
