"""Time `compile --dry-run` beside Link 5.0.0, and `compile --check` as CI runs it. It installs both programs itself.

python benchmarks/compile.py [--sizes 100 1000 10000] [--runs 15] [--seed 1]
"""

import json
import random
import sys
from collections.abc import Callable
from pathlib import Path

import corpus
from speed import Program, cell, installed, medians, parse_options, prepare, print_table, run

GOALS = {100: 1, 1000: 1.5, 10_000: 8}
# Private memories are only listed. Shared ones are all candidates, and most of a large workspace is shed.
VISIBILITIES = {"all private": "private", "all shared": "project"}
MOST_SHARED_FOR_LINK = 1000  # At 10,000, one run of it takes more than seven minutes.


def code_repository(folder: Path) -> Path:
    for path in ("AGENTS.md", "CLAUDE.md", ".cursor/rules/style.mdc", *(f"src/{n // 50}/{n}.py" for n in range(1000))):
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text("# Shop\n\n```\nmake test\n```\n")
    run("git", "init", folder)
    run("git", "-C", folder, "add", ".")
    return folder


def dry_run(program: Program, repo: Path) -> Callable[[str], None]:
    def action(_: str) -> None:
        result = json.loads(run(program.lnk, "compile", program.workspace, "--repo", repo, "--dry-run", "--json"))
        if not result["changes"] and not result["excluded"]:
            raise SystemExit(f"{program.lnk} compile did not do its job: {result}")

    return action


def measure(pair: tuple[Program, Program], repo: Path, size: int, rounds: list[str], label: str) -> dict[str, str]:
    row, ours = f"`compile --dry-run`, {label}", pair[1]
    if label == "all shared" and size > MOST_SHARED_FOR_LINK:
        cells = {row: f"Link not timed / {medians([dry_run(ours, repo)], rounds)[0]:,.1f} ms"}
    else:
        cells = {row: cell(*medians([dry_run(it, repo) for it in pair], rounds), GOALS.get(size))}
    if json.loads(run(ours.lnk, "compile", ours.workspace, "--repo", repo, "--json"))["changes"]:
        check = (ours.lnk, "compile", "--check", "--repo", repo)
        alone, beside = medians([lambda _: run(*check), lambda _: run(*check, ours.workspace)], rounds)
        cells |= {"`--check`, no workspace": f"{alone:.0f} ms", "`--check`, with the workspace": f"{beside:.0f} ms"}
    return cells


def main() -> None:
    options = parse_options(__doc__, sizes=list(GOALS))
    columns: list[dict[str, str]] = [{} for _ in options.sizes]
    page = corpus.PAGE
    with installed() as (link_bin, our_bin, scratch):
        for label, visibility in VISIBILITIES.items():
            corpus.PAGE = page.replace("visibility: private", f"visibility: {visibility}")
            for size, column in zip(options.sizes, columns, strict=True):
                print(f"Timing {size:,} memories, {label}...", file=sys.stderr)
                pair = prepare(link_bin, our_bin, scratch / visibility, size, random.Random(f"{options.seed} {size}"))
                repo = code_repository(scratch / visibility / f"shop-{size}")
                column |= measure(pair, repo, size, [""] * (options.runs + 2), label)
    print_table(options.sizes, columns)


if __name__ == "__main__":
    main()
