"""Time every command, hook, MCP tool and route, in seconds, to see what grows faster than its job.

python benchmarks/sweep.py [--sizes 100 10000 100000] [--runs 1] [--seed 1]

The last 10,000 memories each came in a commit of their own. What changes the workspace is run once. Left out are the
commands that wait for a person, those that make a sample, and second names.
"""

import os
import random
import shlex
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path
from urllib.parse import quote

import corpus
import speed
import viewer

MOST_COMMITS, MONTHS = 10_000, 36
# {q} is a question, and {m} the name of the oldest memory.
READS = """recall {q}; recall {q} --as-of 2025-06-30; query {q}; brief; start; list; show {m}; explain-memory {m}
    recipes; profile; memory-inbox; review; log; log {m}; memory-log; diff; blame {m}; status; health; doctor; validate
    stale; stale --instructions; why src/auth.py; compile --dry-run; git-hooks status; search {q}; context {q}; agents
    links; backlinks topic-0; broken-links; orphans; graph; graph-summary; stats; ingest-status; share {m}; bar
    semantic; benchmark; capture-inbox; consolidate; propose-memories notes.md; handoffs; receipt; wins; digest
    memory-audit; compliance-export; operations; sync --status; sync --dry-run; team-sync; setup --preview
    connect codex; disconnect codex; prompts; welcome; version; help; hook session-start; hook prompt-check
    hook pre-tool; hook post-tool; hook session-end; hook pre-commit; hook post-commit"""
WRITES = """remember 'Lunch is at noon' --title lunch; review-memory lunch; update-memory lunch 'Bring a fork'
    set-memory-visibility lunch team; enforce lunch --rule 'ask command: eat*'; archive-memory lunch
    restore-memory lunch; undo; add Plan --content Words; rename Plan Scheme; ingest notes.md --apply; seed .
    session-end notes.md; dedup-captures; handoff Halfway; import file --file notes.md; compile; sync
    rebuild-backlinks; snapshot; backup; forget-memory lunch --confirm; forget-memory {m} --confirm"""
TOOLS = """status; recall query={q}; recall; review; review action=profile; review action=log; review action=audit
    review action=wins; review action=receipt; review action=consolidate; review action=explain identifier={m}; ingest
    ingest action=validate; admin action=pages; admin action=graph_summary; admin action=orphans
    admin action=compile"""
# Of the full surface, which has a tool for each action of the slim one.
MORE_TOOLS = """query_link query={q}; recall_memory query={q}; memory_brief; search_wiki query={q}
    get_context topic={q}
    read_page page_name=topic-0; get_backlinks page_name=topic-0; get_links; broken_links; get_graph; graph_stats
    link_operations; starter_prompts; list_conversations; capture_inbox; propose_memories 'text=Always run lint.'"""
WRITING_TOOLS = """remember_memory 'memory=Tea is at four' title=tea; review_memory identifier=tea
    update_memory identifier=tea 'memory=Bring a cup'; set_memory_visibility identifier=tea visibility=team
    set_memory_enforce identifier=tea 'rules=ask command: brew*'; archive_memory identifier=tea
    restore_memory identifier=tea; add_note title=Menu content=Words; rename_page page_name=Menu new_name=Card
    add_file path=README.md; seed_project; capture_session 'text=Never commit on Sundays.'
    handoff note=Halfway; migrate_wiki; rebuild_backlinks; backup_wiki; forget_memory identifier=tea confirm=true"""
EVENT = b'{"session_id": "%d", "prompt": "deploy billing", "tool_name": "Bash", "tool_input": {"command": "ls"}}'


def items(listed: str) -> list[str]:
    return [item.strip() for item in listed.replace("\n", ";").split(";")]


def git(folder: Path, *arguments: str | Path, sent: bytes = b"") -> None:
    command = ["git", "-C", folder, "-c", "user.name=Bench", "-c", "user.email=bench@example.com", *arguments]
    subprocess.run(command, input=sent, capture_output=True, check=True)


def history(source: Path) -> Iterator[bytes]:
    """The files of `source` as a stream for `git fast-import`, with a folder for each month."""
    memories = sorted(source.glob("wiki/memories/*.md"), key=lambda file: int(file.stem.rpartition("-")[2]))
    others = [source / ".gitignore", source / ".gitattributes", *source.glob("wiki/*.json"), *source.glob("wiki/c*/*")]
    commits = [others + memories[:-MOST_COMMITS], *([file] for file in memories[-MOST_COMMITS:])]
    month = {file: f"{at * MONTHS // len(memories):02}/" for at, file in enumerate(memories)}
    for number, files in enumerate(commits):
        moment = int(time.time() - (len(commits) - number) * MONTHS * 30 * 86_400 / len(commits))
        message = f"remember: {files[-1].stem}\n\nLink-Operation: remember\nLink-Actor: person via cli\n".encode()
        yield b"commit refs/heads/main\ncommitter Bench <bench@example.com> %d +0000\n" % moment
        yield b"data %d\n%b" % (len(message), message)
        for file in files:
            path = str(file.parent.relative_to(source) / f"{month.get(file, '')}{file.name}").encode()
            yield b"M 100644 inline %b\ndata %d\n%b\n" % (path, file.stat().st_size, file.read_bytes())


def cloned_workspace(lnk: Path, folder: Path, size: int, rng: random.Random) -> Path:
    corpus.write_memories(folder / "source/wiki/memories", size, rng)
    corpus.write_notes(folder / "source/wiki/concepts", 100, rng)
    speed.run(lnk, "migrate", folder / "source")
    git(folder, "init", "--bare", "--initial-branch=main", "remote.git")
    git(folder / "remote.git", "fast-import", sent=b"".join(history(folder / "source")))
    git(folder, "clone", "remote.git", "clone")
    return folder / "clone"


def code_repository(folder: Path) -> Path:
    (folder / "src").mkdir(parents=True)
    for name, text in {"src/auth.py": "TTL = 900\n", "README.md": "A shop.\n", "notes.md": "Always lint.\n"}.items():
        (folder / name).write_text(text, encoding="utf-8")
    for arguments in (("init",), ("add", "."), ("commit", "-m", "Start")):
        git(folder, *arguments)
    return folder


def seconds(action: Callable[[], object], runs: int) -> str:
    """The median. A first run that is much slower than the rest is given too."""
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
    usual = statistics.median(times[1:] or times)
    return f"{usual:.2f}" + f" (first {times[0]:.1f})" * (times[0] > 2 * usual + 0.5)


def measure(lnk: Path, folder: Path, size: int, runs: int, rng: random.Random) -> Iterator[tuple[str, str]]:
    workspace = cloned_workspace(lnk, folder, size, rng)
    os.environ["LINK_WORKSPACE"] = str(workspace)
    question, oldest = corpus.question(rng), next(workspace.glob("wiki/memories/00/*-0.md")).stem

    def words(line: str) -> list[str]:
        return shlex.split(line.format(q=shlex.quote(question), m=oldest))

    def run(line: str) -> None:
        done = subprocess.run([lnk, *words(line)], input=EVENT % time.time_ns(), capture_output=True)
        if done.returncode or b"did not run" in done.stderr:
            print(f"lnk {line} failed: {done.stderr[-300:] or done.stdout[-300:]}", file=sys.stderr)

    def tools(surface: str, listed: str, runs: int) -> Iterator[tuple[str, str]]:
        with speed.mcp_tools([lnk, "mcp", "--surface", surface]) as call:
            for line in items(listed):
                tool, *pairs = words(line)
                arguments = dict(pair.split("=") for pair in pairs)
                yield f"MCP `{line}`", seconds(partial(call, tool, **arguments), runs)

    with chdir(code_repository(folder / "shop")):
        yield "first `recall` after a clone", seconds(lambda: run("recall {q}"), 1)
        yield from ((f"`{line}`", seconds(partial(run, line), runs)) for line in items(READS))
        yield from tools("slim", TOOLS, runs)
        yield from tools("full", MORE_TOOLS, runs)
        with viewer.serving(lnk, workspace) as get:
            for route in viewer.ROUTES:
                address = route.format(q=quote(question), n="topic-0")
                yield f"GET `{route}`", seconds(partial(get, address), runs)
        yield from tools("full", WRITING_TOOLS, 1)
        yield "`sync` after a forget", seconds(partial(run, "sync"), 1)
        yield from ((f"`{line}`", seconds(partial(run, line), 1)) for line in items(WRITES))


if __name__ == "__main__":
    options = speed.parse_options(__doc__, sizes=[100, 10_000, 100_000], runs=1)
    columns: list[dict[str, str]] = []
    with speed.installed() as (_, our_bin, scratch):
        for size in options.sizes:
            columns.append({})
            timed = measure(our_bin / "lnk", scratch / str(size), size, options.runs + 1, random.Random(options.seed))
            for row, cell in timed:
                columns[-1][row] = cell
                print(f"{size:,}: {row} {cell}", file=sys.stderr)
    speed.print_table(options.sizes, columns, corner="Seconds")
