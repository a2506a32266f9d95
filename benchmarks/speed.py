"""Time linkgit beside Link 5.0.0 and print the speed table. Needs only Python; it installs both programs itself.

python benchmarks/speed.py [--sizes 100 1000 10000] [--runs 15] [--seed 1]
"""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import corpus

HERE = Path(__file__).resolve().parent
WORK = HERE / ".work"
TARGETS = {
    "recall": {100: 2, 1000: 5, 10_000: 20},
    "query": {100: 2.5, 1000: 8, 10_000: 40},
    "remember": {100: 1, 1000: 2, 10_000: 12},
    "MCP recall": {100: 2, 1000: 10, 10_000: 50},
}


class Program(NamedTuple):
    lnk: Path
    workspace: Path
    server: list[str | Path]


def install(name: str, *requirements: str) -> Path:
    """Each program gets an environment of its own, with bytecode compiled."""
    folder = WORK / name
    if not folder.exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin/pip", "install", "-qq", "--compile", *requirements], check=True)
    return folder / "bin"


def run(*command: str | Path) -> bytes:
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True).stdout


def prepare(link_bin: Path, our_bin: Path, folder: Path, size: int, rng: random.Random) -> tuple[Program, Program]:
    theirs, ours = folder / f"link-{size}", folder / f"linkgit-{size}"
    run(link_bin / "lnk", "init", theirs)
    corpus.write_memories(theirs / "wiki/memories", size, rng)
    run(link_bin / "lnk", "rebuild-index", theirs)
    run(link_bin / "lnk", "rebuild-backlinks", theirs)
    shutil.copytree(theirs / "wiki", ours / "wiki")
    run(our_bin / "lnk", "migrate", ours)
    return (
        Program(link_bin / "lnk", theirs, [link_bin / "link-mcp", "--wiki", theirs / "wiki", "--surface", "slim"]),
        Program(our_bin / "lnk", ours, [our_bin / "lnk", "mcp", ours]),
    )


def medians(actions: list[Callable[[str], None]], inputs: list[str]) -> list[float]:
    """Milliseconds for each action. They take turns on the same inputs, and the first two rounds only warm up."""
    times: list[list[float]] = [[] for _ in actions]
    for text in inputs:
        for action, taken in zip(actions, times, strict=True):
            started = time.perf_counter()
            action(text)
            taken.append(1000 * (time.perf_counter() - started))
    return [statistics.median(taken[2:]) for taken in times]


def command(program: Program, name: str, must_have: str) -> Callable[[str], None]:
    def action(text: str) -> None:
        result = json.loads(run(program.lnk, name, text, program.workspace, "--json"))
        if not result[must_have]:
            raise SystemExit(f"{program.lnk} {name} did not do its job: {result}")

    return action


@contextmanager
def mcp_tools(command: list[str | Path]) -> Iterator[Callable[..., str]]:
    """Speaks JSON-RPC directly, so that no client library's time is counted for either side."""
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True) as server:

        def send(**message: Any) -> None:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        def call(tool: str, **arguments: Any) -> str:
            send(method="tools/call", id=time.time_ns(), params={"name": tool, "arguments": arguments})
            while "result" not in (reply := json.loads(server.stdout.readline())):
                send(id=reply["id"], result={"action": "accept", "content": {"approve": True}})  # The person agrees.
            result = reply["result"]
            if result.get("isError"):
                raise SystemExit(f"{command} failed: {result}")
            return result["content"][0]["text"]

        client = {"name": "benchmark", "version": "1"}
        greeting = {"protocolVersion": "2025-11-25", "capabilities": {"elicitation": {}}, "clientInfo": client}
        send(method="initialize", id=1, params=greeting)
        server.stdout.readline()
        send(method="notifications/initialized")
        yield call


@contextmanager
def mcp_recall(program: Program) -> Iterator[Callable[[str], None]]:
    with mcp_tools(program.server) as call:

        def recall(query: str) -> None:
            if "through" not in call("recall", query=query):
                raise SystemExit(f"{program.server} recalled nothing for {query}")

        yield recall


def peak_megabytes(*arguments: str | Path) -> float:
    measure = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], stdout=s.DEVNULL, check=True); "
    measure += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    return int(run(sys.executable, "-c", measure, *arguments)) / (1024**2 if sys.platform == "darwin" else 1024)


def measure(pair: tuple[Program, Program], size: int, rounds: int, rng: random.Random) -> dict[str, str]:
    questions = [corpus.question(rng) for _ in range(rounds)]
    times = {"recall": medians([command(it, "recall", "memories") for it in pair], questions)}
    times["query"] = medians([command(it, "query", "query" if it is pair[0] else "memories") for it in pair], questions)
    with mcp_recall(pair[0]) as theirs, mcp_recall(pair[1]) as ours:
        times["MCP recall"] = medians([theirs, ours], questions)
    claims = [corpus.new_claim(rng) for _ in range(rounds)]
    times["remember"] = medians([command(it, "remember", "created") for it in pair], claims)
    cells = {row: cell(*times[row], goal=TARGETS[row].get(size)) for row in TARGETS}
    peaks = (peak_megabytes(it.lnk, "recall", questions[0], it.workspace) for it in pair)
    return cells | {"recall, peak memory": "{:.0f} / {:.0f} MB".format(*peaks)}


def cell(theirs: float, ours: float, goal: float | None) -> str:
    verdict = f", goal {goal}×{'' if theirs / ours >= goal else ' MISSED'}" if goal else ""
    return f"{theirs / ours:.1f}× ({theirs:,.0f} / {ours:,.1f} ms{verdict})"


def print_table(
    sizes: list[int], columns: list[dict[str, str]], unit: str = "memories", corner: str = "Link / linkgit"
) -> None:
    print(f"| {corner} | " + " | ".join(f"{size:,} {unit}" for size in sizes) + " |")
    print("|---" * (len(columns) + 1) + "|")
    for row in columns[0]:
        print(f"| {row} | " + " | ".join(column[row] for column in columns) + " |")


def parse_options(description: str, *, sizes: list[int], runs: int = 15) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=sizes)
    parser.add_argument("--runs", type=int, default=runs)
    parser.add_argument("--seed", type=int, default=1)
    return parser.parse_args()


@contextmanager
def installed() -> Iterator[tuple[Path, Path, Path]]:
    """Link's programs, ours, and a scratch folder that is also HOME and the working directory."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    link_bin, our_bin = install("link", "link-mcp==5.0.0"), install("linkgit", str(HERE.parent))
    temporary = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    with temporary as scratch, chdir(scratch), patch.dict(os.environ, HOME=scratch):
        yield link_bin, our_bin, Path(scratch)


Measure = Callable[[tuple[Program, Program], int, int, random.Random], dict[str, str]]


def compare(description: str, measure: Measure) -> None:
    """Print a table with a column for each size of workspace."""
    options = parse_options(description, sizes=[100, 1000, 10_000])
    columns = []
    with installed() as (link_bin, our_bin, folder):
        for size in options.sizes:
            print(f"Timing {size:,} memories...", file=sys.stderr)
            rng = random.Random(f"{options.seed} {size}")
            columns.append(measure(prepare(link_bin, our_bin, folder, size, rng), size, options.runs + 2, rng))
    print_table(options.sizes, columns)


if __name__ == "__main__":
    compare(__doc__, measure)
