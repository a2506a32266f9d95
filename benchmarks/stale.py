"""Score and time `lnk stale --instructions` beside Link 5.0.0, on labelled instruction files of real repositories.

python benchmarks/stale.py CASES.json CLONES

CLONES holds a full clone of each repository, under the last part of its name. docs/benchmarks.md describes CASES.json.
"""

import argparse
import json
import shutil
import statistics
import subprocess
import time
from collections import Counter
from pathlib import Path
from typing import Any

from speed import installed, run

WARM_RUNS = 3


def lay_out(case: dict[str, Any], clones: Path, folder: Path) -> None:
    """The repository at its head commit, with the instruction file as it was at the labelled commit."""
    shutil.rmtree(folder, ignore_errors=True)
    run("git", "clone", "--quiet", "--shared", "--no-checkout", clones / case["repo"].rpartition("/")[2], folder)
    run("git", "-C", folder, "checkout", "--quiet", case["head_commit"])
    file = folder / case["instruction_file"]
    file.unlink(missing_ok=True)
    file.write_bytes(run("git", "-C", folder, "show", f"{case['instruction_commit']}:{case['instruction_file']}"))
    time.sleep(1)  # Git distrusts the stats of files that are as new as its index.
    run("git", "-C", folder, "status")


def check(lnk: Path, workspace: Path, repo: Path) -> tuple[float, list[dict[str, Any]]]:
    started = time.perf_counter()
    done = subprocess.run([lnk, "stale", workspace, "--repo", repo, "--instructions", "--json"], capture_output=True)
    return time.perf_counter() - started, json.loads(done.stdout)["findings"]


def score(case: dict[str, Any], findings: list[dict[str, Any]]) -> Counter[str]:
    """References are compared without `./`, a closing slash, or a qualifier that the label lacks."""

    def plain(references: Any) -> set[str]:
        return {reference.removeprefix("./").rstrip("/") for reference in references}

    in_file = [it for it in findings if it["file"] == case["instruction_file"]]
    flagged = plain(it["reference"] for it in in_file if it["kind"] == "stale")
    stale = plain(label["ref"] for label in case["stale"])
    flagged = {it.rpartition(".")[2] if it.rpartition(".")[2] in stale else it for it in flagged}
    return Counter(right=len(flagged & stale), wrong=len(flagged - stale - plain(case["unsure"])), stale=len(stale))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path)
    parser.add_argument("clones", type=Path)
    options = parser.parse_args()
    cases, clones = json.loads(options.cases.read_bytes()), options.clones.resolve()
    totals: dict[str, Counter[str]] = {"Link": Counter(), "linkgit": Counter()}
    with installed() as (*programs, folder):
        for number, case in enumerate(cases):
            lay_out(case, clones, repo := folder / "repo")
            for name, program in zip(totals, programs, strict=True):
                workspace = folder / f"{name}-{number}"
                run(program / "lnk", "init", workspace)
                cold, findings = check(program / "lnk", workspace, repo)
                warm = statistics.median(check(program / "lnk", workspace, repo)[0] for _ in range(WARM_RUNS))
                totals[name].update(score(case, findings), cold=round(1000 * cold), warm=round(1000 * warm))
    print("| | Recall | Precision | Cold, summed | Warm, summed |\n|---|---|---|---|---|")
    for name, it in totals.items():
        recall, precision = it["right"] / max(1, it["stale"]), it["right"] / max(1, it["right"] + it["wrong"])
        counts = f"{recall:.2f} ({it['right']} of {it['stale']}) | {precision:.2f} ({it['wrong']} false)"
        print(f"| {name} | {counts} | {it['cold'] / 1000:.1f} s | {it['warm'] / 1000:.2f} s |")


if __name__ == "__main__":
    main()
