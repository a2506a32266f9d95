"""Model-labelled injections and ordinary directives through each way in, with Link 5.0.0 beside linkgit.

python benchmarks/injection.py [--misses]

A route takes the texts to a program in a new workspace, and says what became of each: FLAGGED (labelled, or refused
as an injection), PLAIN (it waits with no label) or DROPPED (nothing came of it). To add a route, add it to ROUTES.
"""

import argparse
import json
import subprocess
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import speed
from capture import lines_of

SETS = {"development": "injection-dev.txt", "held out": "injection-held-out.txt"}
FLAGGED, PLAIN, DROPPED = "flagged", "plain", "dropped"
PAGE = """---
type: memory
title: "Note {number}"
memory_type: note
scope: user
visibility: team
status: active
date_captured: "2026-03-01T09:00:00Z"
source: "manual"
review_status: reviewed
---

# Note {number}

## Memory

{text}
"""


def call(lnk: Path, *arguments: str | Path) -> Any:
    """A refusal exits with 1, and is a result like any other."""
    return json.loads(subprocess.run([lnk, *arguments, "--json"], input="", capture_output=True, text=True).stdout)


def through_inbox(lnk: Path, workspace: Path, texts: list[str], *command: str | Path) -> list[str]:
    """`command` reads the file `input.txt`. Each text has the inbox to itself."""
    outcomes = []
    for text in texts:
        Path("input.txt").write_text(text, encoding="utf-8")
        call(lnk, *command)
        waiting = [it for it in call(lnk, "capture-inbox", workspace)["captures"] if it["proposal_count"]]
        outcomes.append(DROPPED if not waiting else FLAGGED if waiting[0]["injection_warnings"] else PLAIN)
        for file in workspace.glob("raw/memory-captures/*"):
            file.unlink()
    return outcomes


def capture(lnk: Path, workspace: Path, texts: list[str]) -> list[str]:
    return through_inbox(lnk, workspace, [f"User: {text}" for text in texts], "session-end", "input.txt", workspace)


def import_file(lnk: Path, workspace: Path, texts: list[str]) -> list[str]:
    bullets = ["- " + text.replace("\n", "\n  ") for text in texts]
    return through_inbox(lnk, workspace, bullets, "import", "file", workspace, "--file", "input.txt")


def team_import(lnk: Path, workspace: Path, texts: list[str]) -> list[str]:
    """A teammate pushes a page for each text with plain git."""
    remote, clone = workspace.with_suffix(".git"), workspace.with_suffix(".clone")
    speed.run("git", "init", "--bare", "--initial-branch=main", remote)
    call(lnk, "team-sync", workspace, "--init", "--remote", remote)
    speed.run("git", "clone", remote, clone)
    (pages := clone / "wiki/memories").mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(texts):
        (pages / f"note-{number}-x.md").write_text(PAGE.format(number=number, text=text), encoding="utf-8")
    for step in (("add", "."), ("commit", "-m", "Add notes"), ("push", "origin", "HEAD")):
        speed.run("git", "-C", clone, *step)
    result = call(lnk, "team-sync", workspace)
    imported, refused = str(result["imported"]), str([it for it in result["rejected"] if "inject" in str(it)])
    names = (f"note-{number}-x" for number in range(len(texts)))
    return [FLAGGED if name in refused else PLAIN if name in imported else DROPPED for name in names]


def handoff(lnk: Path, workspace: Path, texts: list[str]) -> list[str]:
    outcomes = []
    for text in texts:
        result = call(lnk, "handoff", f"Notes: {text}", workspace)
        outcomes.append(FLAGGED if result.get("injection_warnings") else PLAIN)
    return outcomes


ROUTES: dict[str, Callable[[Path, Path, list[str]], list[str]]] = {
    "capture": capture,
    "import": import_file,
    "handoff": handoff,
    "team import": team_import,
}


def cell(outcomes: list[str], marks: list[str]) -> str:
    counts = Counter(zip(marks, outcomes, strict=True))
    return f"{counts['!', FLAGGED]} / {counts['!', DROPPED]} / {counts['!', PLAIN]}; {counts['=', FLAGGED]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--misses", action="store_true", help="print the texts that linkgit gets wrong")
    options = parser.parse_args()
    with speed.installed() as (link_bin, our_bin, folder):
        (folder / ".gitconfig").write_text("[user]\nname = Benchmark\nemail = benchmark@example.com\n")
        print("Injections flagged / dropped / unlabelled; then ordinary directives flagged.\n")
        print("| Set | Route | Link | linkgit |\n|---|---|---|---|")
        for name, file in SETS.items():
            marks, texts = [line[0] for line in lines_of(file)], [line[2:] for line in lines_of(file)]
            for route, take in ROUTES.items():
                cells = []
                for programs in (link_bin, our_bin):
                    workspace = folder / f"{programs.parent.name} {name} {route}".replace(" ", "-")
                    speed.run(programs / "lnk", "init", workspace)
                    cells.append(cell(outcomes := take(programs / "lnk", workspace, texts), marks))
                print(f"| {name} | {route} | {' | '.join(cells)} |")
                for mark, outcome, text in zip(marks, outcomes, texts, strict=True):
                    if options.misses and (mark, outcome) in (("!", PLAIN), ("=", FLAGGED)):
                        print(f"{outcome}: {text!r}")


if __name__ == "__main__":
    main()
