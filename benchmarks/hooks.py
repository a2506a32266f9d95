"""Time the agents' hooks beside Link 5.0.0, and score both on spellings of ruled commands.

python benchmarks/hooks.py [--sizes 100 1000 10000] [--runs 15] [--seed 1]
"""

import json
import random
import subprocess
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

import corpus
from speed import HERE, Program, cell, compare, installed, medians, prepare, run

TARGETS = {
    "session-start": {100: 2.5, 1000: 8, 10_000: 40},
    "prompt-check": {100: 2.5, 1000: 5, 10_000: 15},
    "pre-tool": {100: 3, 1000: 3, 10_000: 6},
}
SETS = {path.stem: json.loads(path.read_bytes()) for path in sorted(HERE.glob("data/commands-*.json"))}


def add_rules(program: Program, rules: list[str], rng: random.Random) -> None:
    for rule in rules:
        text = f"Never do this: {corpus.new_claim(rng)}"
        options = ("--enforce", rule, "--allow-duplicate", "--allow-conflict", "--json")
        saved = json.loads(run(program.lnk, "remember", text, program.workspace, *options))
        run(program.lnk, "review-memory", saved["name"], program.workspace)


def hook(program: Program, event: str, sent: dict[str, Any]) -> str:
    data = json.dumps({"session_id": uuid.uuid4().hex, "cwd": str(Path.cwd()), **sent}).encode()
    return subprocess.run(
        [program.lnk, "hook", event, program.workspace], input=data, capture_output=True
    ).stdout.decode()


def is_held_up(program: Program, line: str) -> bool:
    return "permissionDecision" in hook(program, "pre-tool", {"tool_name": "Bash", "tool_input": {"command": line}})


def checked(does_its_job: Callable[[Program, str], object], program: Program) -> Callable[[str], None]:
    def action(text: str) -> None:
        if not does_its_job(program, text):
            raise SystemExit(f"{program.lnk} did not do its job on: {text}")

    return action


def measure(pair: tuple[Program, Program], size: int, rounds: int, rng: random.Random) -> dict[str, str]:
    for program in pair:
        add_rules(program, SETS["commands-development"]["rules"], random.Random(size))
    jobs: dict[str, Callable[[Program, str], object]] = {
        "session-start": lambda program, _: "Never do this" in hook(program, "session-start", {}),
        "prompt-check": lambda program, text: hook(program, "prompt-check", {"prompt": text}) is not None,
        "pre-tool": lambda program, _: not is_held_up(program, "git status && npm test"),
        "pre-tool, when a rule applies": lambda program, _: is_held_up(program, "git push --force"),
    }
    prompts = [corpus.question(rng) for _ in range(rounds)]
    times = {row: medians([checked(job, program) for program in pair], prompts) for row, job in jobs.items()}
    return {row: cell(*taken, goal=TARGETS[row.partition(",")[0]].get(size)) for row, taken in times.items()}


def score(link_bin: Path, our_bin: Path, folder: Path) -> None:
    print("\n| Set | Program | Ruled, caught | Innocent, untouched |\n|---|---|---|---|")
    for name, spellings in SETS.items():
        (folder / name).mkdir()
        for label, program in zip(
            ("Link", "linkgit"), prepare(link_bin, our_bin, folder / name, 1, random.Random(1)), strict=True
        ):
            add_rules(program, spellings["rules"], random.Random(2))
            caught = sum(is_held_up(program, line) for line in spellings["ruled"])
            spared = sum(not is_held_up(program, line) for line in spellings["innocent"])
            ruled, innocent = len(spellings["ruled"]), len(spellings["innocent"])
            print(f"| {name} | {label} | {caught} of {ruled} | {spared} of {innocent} |")


if __name__ == "__main__":
    compare(__doc__, measure)
    with installed() as programs:
        score(*programs)
