"""Time the sync of one change beside plain git and Link 5.0.0, through a bare repository on the same disk.

python benchmarks/sync.py [--sizes 100 10000] [--runs 15] [--seed 1]
"""

import random
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path

from speed import installed, medians, parse_options, prepare, run


def touch_one(workspace: Path, text: str) -> None:
    with next((workspace / "wiki/memories").glob("*.md")).open("a", encoding="utf-8") as page:
        page.write(f"{text}\n")


def lnk_sync(lnk: Path, workspace: Path) -> Callable[[str], None]:
    def action(text: str) -> None:
        touch_one(workspace, text)
        if b'"pushed": true' not in run(lnk, "sync", workspace, "--json"):
            raise SystemExit(f"{lnk} pushed nothing")

    return action


def plain_git(workspace: Path) -> Callable[[str], None]:
    def action(text: str) -> None:
        touch_one(workspace, text)
        for step in (["add", "-A"], ["commit", "-m", text], ["pull", "--no-rebase"], ["push"]):
            run("git", "-C", workspace, *step)

    return action


def first_sync(lnk: Path, workspace: Path, remote: Path) -> float:
    """Seconds, from `--init` on."""
    started = time.perf_counter()
    run(lnk, "sync", workspace, "--init", "--remote", remote)
    run(lnk, "sync", workspace)
    return time.perf_counter() - started


def measure(link_bin: Path, our_bin: Path, folder: Path, size: int, rounds: int, seed: int) -> list[str]:
    link, ours = prepare(link_bin, our_bin, folder, size, random.Random(f"{seed} {size}"))
    remotes = {name: folder / f"{name}-{size}.git" for name in ("link", "linkgit", "plain")}
    for name in ("link", "linkgit"):
        run("git", "init", "--bare", "--initial-branch=main", remotes[name])
    first_sync(link.lnk, link.workspace, remotes["link"])
    pushing = first_sync(ours.lnk, ours.workspace, remotes["linkgit"])
    joining = first_sync(ours.lnk, folder / f"joined-{size}", remotes["linkgit"])
    shutil.copytree(remotes["linkgit"], remotes["plain"])
    run("git", "clone", remotes["plain"], folder / f"plain-{size}")

    actions = [lnk_sync(ours.lnk, ours.workspace), plain_git(folder / f"plain-{size}")]
    actions += [lambda text: run(ours.lnk, "version"), lnk_sync(link.lnk, link.workspace)]
    mine, git, start_up, theirs = medians(actions, [f"Change {number}" for number in range(rounds)])
    times = [f"{ms:,.0f} ms" for ms in (mine, git, start_up, theirs)]
    return [f"{size:,}", *times, f"{mine / (git + start_up):.2f}", f"{pushing:.1f} s", f"{joining:.1f} s"]


def main() -> None:
    options = parse_options(__doc__, sizes=[100, 10_000])
    with installed() as (link_bin, our_bin, folder):
        for key, value in (("user.name", "Benchmark"), ("user.email", "benchmark@example.com")):
            run("git", "config", "--global", key, value)
        print("| Memories | linkgit | git | Our start-up | Link | linkgit / (git + start-up) | First push | Joining |")
        print("|---" * 8 + "|")
        for size in options.sizes:
            print(f"Timing {size:,} memories...", file=sys.stderr)
            print("| " + " | ".join(measure(link_bin, our_bin, folder, size, options.runs + 2, options.seed)) + " |")


if __name__ == "__main__":
    main()
