"""Time the wiki's commands beside Link 5.0.0, and beside our own `recall` on as many memories.

python benchmarks/wiki.py [--sizes 1000 10000] [--runs 15] [--seed 1]
"""

import random
import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import corpus
import speed


def prepare(link_bin: Path, our_bin: Path, folder: Path, size: int, rng: random.Random) -> tuple[Path, Path]:
    """A workspace of pages for each program."""
    theirs, ours = folder / f"link-pages-{size}", folder / f"linkgit-pages-{size}"
    speed.run(link_bin / "lnk", "init", theirs)
    corpus.write_notes(theirs / "wiki/concepts", size, rng)
    speed.run(link_bin / "lnk", "rebuild-backlinks", theirs)
    shutil.copytree(theirs / "wiki", ours / "wiki")
    speed.run(our_bin / "lnk", "migrate", ours)
    return theirs, ours


def seconds(*command: str | Path) -> str:
    started = time.perf_counter()
    speed.run(*command)
    return f"{time.perf_counter() - started:.2f} s"


def measure(link_bin: Path, our_bin: Path, folder: Path, size: int, rounds: int, rng: random.Random) -> dict[str, str]:
    lnk, memories = our_bin / "lnk", folder / f"memories-{size}"
    theirs, ours = prepare(link_bin, our_bin, folder, size, rng)
    corpus.write_memories(memories / "wiki/memories", size, rng)
    speed.run(lnk, "migrate", memories)
    questions = [corpus.question(rng) for _ in range(rounds)]

    def asking(program: Path, name: str, workspace: Path) -> Callable[[str], object]:
        return lambda question: speed.run(program, name, question, workspace, "--json")

    def after_edit(question: str) -> None:
        with (ours / f"wiki/concepts/topic-{rng.randrange(size)}.md").open("a", encoding="utf-8") as page:
            print(question, file=page)
        speed.run(lnk, "search", question, ours, "--json")

    shutil.rmtree(ours / ".link-cache")
    cells = {"first index": seconds(lnk, "search", "cache", ours), "first `validate`": seconds(lnk, "validate", ours)}
    actions = {
        "`recall`": asking(lnk, "recall", memories),
        **{f"`{name}`": asking(lnk, name, ours) for name in ("search", "context", "query")},
        "`backlinks`": lambda _: speed.run(lnk, "backlinks", f"topic-{int(size * rng.random() ** 3)}", ours, "--json"),
        "`search` after an edit": after_edit,
    }
    times = dict(zip(actions, speed.medians(list(actions.values()), questions), strict=True))
    cells |= {name: f"{ms:.0f} ms ({ms / times['`recall`']:.1f}× recall)" for name, ms in times.items()}
    pair = ((link_bin / "lnk", theirs), (lnk, ours))
    validating = [
        lambda _, it=it: subprocess.run([it[0], "validate", it[1]], capture_output=True, check=True) for it in pair
    ]
    cells["`validate`, Link / linkgit"] = speed.cell(*speed.medians(validating, questions), goal=5)
    summaries = [asking(program, "graph-summary", workspace) for program, workspace in pair]
    return cells | {"`graph-summary`, Link / linkgit": speed.cell(*speed.medians(summaries, questions), goal=5)}


if __name__ == "__main__":
    options = speed.parse_options(__doc__, sizes=[1000, 10_000])
    with speed.installed() as places:
        columns = [
            measure(*places, size, options.runs + 2, random.Random(f"{options.seed} {size}")) for size in options.sizes
        ]
    speed.print_table(options.sizes, columns, unit="pages")
