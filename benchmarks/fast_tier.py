"""Time what the fast tier adds to a cold `recall`. LINK_SEMANTIC_MODEL may name another model than the default.

python benchmarks/fast_tier.py [--sizes 100 10000] [--runs 15] [--seed 1]
"""

import random
from pathlib import Path

import corpus
import speed


def measure(lnk: Path, workspace: Path, size: int, rounds: int, rng: random.Random) -> dict[str, str]:
    corpus.write_memories(workspace / "wiki/memories", size, rng)
    speed.run(lnk, "migrate", workspace)
    speed.run(lnk, "semantic", workspace, "--setup")
    actions = [
        lambda question, it=it: speed.run("env", f"LINK_SEMANTIC={it}", lnk, "recall", question, workspace)
        for it in ("off", "on")
    ]
    lexical, fast = speed.medians(actions, [corpus.question(rng) for _ in range(rounds)])
    return {"lexical": f"{lexical:.0f} ms", "fast": f"{fast:.0f} ms", "added": f"{fast - lexical:.0f} ms"}


if __name__ == "__main__":
    options = speed.parse_options(__doc__, sizes=[100, 10_000])
    with speed.installed() as (_, our_bin, folder):
        columns = [
            measure(our_bin / "lnk", folder / str(size), size, options.runs + 2, random.Random(options.seed))
            for size in options.sizes
        ]
    speed.print_table(options.sizes, columns, corner="`recall`")
