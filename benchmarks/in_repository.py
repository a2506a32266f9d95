"""Time what happens inside a code repository: recall and remember beside Link 5.0.0, `stale`, and the pre-commit hook.

python benchmarks/in_repository.py [--sizes 100 1000 10000] [--runs 15] [--seed 1]
"""

import json
import os
import random
import subprocess
from collections.abc import Callable
from pathlib import Path

import corpus
from speed import (
    TARGETS,
    Program,
    cell,
    command,
    compare,
    mcp_recall,
    medians,
    run,
)

FILES, FUNCTIONS, COMMITS = 400, 12, 60
GIT = ("git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com")


def module(number: int, revision: int = 0) -> str:
    functions = (
        f"def step_{number}_{n}(order):\n    total = sum(line.price for line in order.lines)\n"
        f"    return round(total * {n + (revision if n == 0 else 0)}, 2)\n"
        for n in range(FUNCTIONS)
    )
    return f"LIMIT_{number} = 100\n\n\n" + "\n\n".join(functions)


def path_of(number: int) -> Path:
    return Path(f"src/part{number % 20}/module{number}.py")


def about_code(rng: random.Random) -> str:
    number = rng.randrange(FILES)
    return f" See `step_{number}_{rng.randrange(FUNCTIONS)}` in {path_of(number)}."


def create_repository(top: Path, rng: random.Random) -> None:
    run("git", "init", "--quiet", top)
    os.chdir(top)
    for number in range(FILES):
        path_of(number).parent.mkdir(parents=True, exist_ok=True)
        path_of(number).write_text(module(number))
    Path("AGENTS.md").write_text("".join(f"- {corpus.new_claim(rng)}{about_code(rng)}\n" for _ in range(100)))
    for revision in range(COMMITS):
        stage_edit(rng.randrange(FILES), revision)
        run("git", "add", "--all")
        run(*GIT, "commit", "--quiet", "--message", "Change")


def stage_edit(number: int, revision: int) -> None:
    path_of(number).write_text(module(number, revision))
    run("git", "add", path_of(number))


def name_code(pair: tuple[Program, Program], rng: random.Random) -> None:
    """Every third memory gains a sentence about a function, the same in both workspaces."""
    for page in sorted((pair[0].workspace / "wiki/memories").glob("*.md"))[::3]:
        sentence = about_code(rng)
        for program in pair:
            file = program.workspace / "wiki/memories" / page.name
            file.write_text(file.read_text().replace("\n\n## Use This When", f"{sentence}\n\n## Use This When"))


def stale(program: Program) -> Callable[[str], None]:
    def action(_: str) -> None:
        done = subprocess.run([program.lnk, "stale", program.workspace, "--json"], capture_output=True)
        if not json.loads(done.stdout)["checked"]:
            raise SystemExit(f"{program.lnk} stale checked nothing")

    return action


def added_by_pre_commit(ours: Program, rounds: int, rng: random.Random) -> float:
    """Each commit changes a function in each of three files."""

    def commit(*options: str) -> Callable[[str], None]:
        def action(_: str) -> None:
            for number in rng.sample(range(FILES), 3):
                stage_edit(number, rng.randrange(10**9))
            run(*GIT, "commit", "--quiet", "--message", "Change", *options)

        return action

    run(ours.lnk, "git-hooks", "install", ours.workspace)
    Path(".git/hooks/post-commit").unlink()  # It runs in the background, and would slow the next round.
    hooked, plain = medians([commit(), commit("--no-verify")], [""] * rounds)
    run(ours.lnk, "git-hooks", "uninstall")
    return hooked - plain


def measure(pair: tuple[Program, Program], size: int, rounds: int, rng: random.Random) -> dict[str, str]:
    create_repository(Path.home() / f"repo-{size}", rng)
    name_code(pair, rng)
    claims = [corpus.new_claim(rng) + about_code(rng) for _ in range(rounds)]
    times = {"remember, with an anchor": medians([command(it, "remember", "created") for it in pair], claims)}
    recalls = [command(it, "recall", "memories") for it in pair]
    times["recall, before any verdict"] = medians(recalls, [corpus.question(rng) for _ in range(rounds)])
    times["stale"] = medians([stale(it) for it in pair], [""] * 3)
    questions = [corpus.question(rng) for _ in range(rounds)]
    times["recall"] = medians(recalls, questions)
    with mcp_recall(pair[0]) as theirs, mcp_recall(pair[1]) as ours:
        times["MCP recall"] = medians([theirs, ours], questions)
    cells = {row: cell(*taken, goal=TARGETS.get(row, {}).get(size)) for row, taken in times.items()}
    return cells | {"pre-commit adds": f"{added_by_pre_commit(pair[1], rounds, rng):.0f} ms"}


if __name__ == "__main__":
    compare(__doc__, measure)
