"""Recall quality at every tier, and contradictions caught, beside Link 5.0.0, which it installs itself.

    python benchmarks/quality.py [--locomo FILE] [--models FOLDER] [--tiers lexical fast ...] [--no-link]

LoCoMo (Maharana et al. 2024, snap-research/LoCoMo, CC BY-NC 4.0) is yours to download. FOLDER holds the models made by
`stand_ins.py`, for where the hub lacks the usual ones.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import locomo
import speed

from linkgit.errors import LinkError
from linkgit.ops import Actor, Workspace, semantic
from linkgit.ops.gate import Allow
from linkgit.ops.lifecycle import archive
from linkgit.ops.recall import recall
from linkgit.ops.remember import Draft, remember
from linkgit.ops.setup import init

DATA = Path(__file__).resolve().parent / "data"
PERSON = Actor("person", "benchmark")
SWITCHES = {
    "lexical": {"LINK_SEMANTIC": "off", "LINK_RERANK": "off"},
    "fast": {"LINK_SEMANTIC_PROVIDER": "fast", "LINK_RERANK": "off"},
    "quality": {"LINK_RERANK": "off"},
    "reranked": {},
}
Ask = Callable[[str], dict[str, Any]]


class Exam(NamedTuple):
    workspace: Workspace
    stands_for: dict[str, set[str]]  # For each memory's name, the evidence that it is.
    questions: list[tuple[str, set[str]]]  # With no evidence, the right answer is to abstain.


def filled(folder: Path, memories: list[tuple[Draft, set[str]]], questions: list[tuple[str, set[str]]]) -> Exam:
    workspace, allow = Workspace(folder), Allow(duplicate=True, conflict=True)
    init(workspace, PERSON)
    saved = {remember(workspace, it._replace(scope="user"), PERSON, allow=allow)["name"]: ids for it, ids in memories}
    return Exam(workspace, saved, questions)


def exams(scratch: Path, conversations: Path | None) -> Iterator[tuple[str, list[Exam]]]:
    for file in sorted(DATA.glob("memories-*.json")):
        data = json.loads(file.read_bytes())
        memories = [(Draft(it["text"], memory_type=it["type"]), {it["id"]}) for it in data["memories"]]
        questions = [(it["question"], set(it["answers"])) for it in data["questions"]]
        yield file.stem, [filled(scratch / file.stem, memories, questions)]
    for source in (locomo.turns, locomo.facts) if conversations else ():
        found = []
        for number, sample in enumerate(json.loads(conversations.read_bytes())):
            memories = list(source(sample))
            questions = locomo.questions(sample, stored=set().union(*(ids for _, ids in memories)))
            found.append(filled(scratch / f"{source.__name__}-{number}", memories, questions))
        yield f"LoCoMo {source.__name__}", found


def marks(sittings: Iterator[tuple[Exam, Ask]]) -> str:
    places, answered, abstained = [], 0, []
    for exam, ask in sittings:
        for question, evidence in exam.questions:
            result = ask(question)
            if not evidence:
                abstained.append(result["abstention"]["recommended"])
                continue
            hits = enumerate(result["memories"][:10], 1)
            places.append(next((place for place, hit in hits if exam.stands_for[hit["name"]] & evidence), 0))
            answered += bool(places[-1]) and not result["abstention"]["recommended"]
    shares = (places.count(1), len(places) - places.count(0), answered)
    cells = [str(len(places)), *(f"{share / len(places):.3f}" for share in shares)]
    return " | ".join([*cells, f"{sum(abstained)}/{len(abstained)}" if abstained else ""])


def ours(found: list[Exam], tier: str) -> Iterator[tuple[Exam, Ask]]:
    with patch.dict(os.environ, SWITCHES[tier]):
        for exam in found:
            semantic.embed_all(exam.workspace)
            yield exam, lambda question, workspace=exam.workspace: recall(workspace, question)


def links(found: list[Exam], link: Path, variables: dict[str, str]) -> Iterator[tuple[Exam, Ask]]:
    """Link is given the same memories in its own layout, and is asked through its MCP server."""
    for exam in found:
        folder = exam.workspace.root.with_name(f"link-{exam.workspace.root.name}")
        if not folder.exists():
            speed.run(link, "init", folder)
            for page in exam.workspace.root.glob("wiki/memories/*/*.md"):
                _, header, text = page.read_text(encoding="utf-8").split("---\n", 2)
                body = f"\n> **TLDR:** {text.strip()[:180]}\n\n## Memory\n{text}\n## Source\n\nmanual\n"
                (folder / "wiki/memories" / page.name).write_text(f"---\n{header}---\n{body}", encoding="utf-8")
        with patch.dict(os.environ, variables):
            subprocess.run([link, "semantic", folder, "--rebuild"], capture_output=True)
            with speed.mcp_tools([link.with_name("link-mcp"), "--wiki", folder / "wiki"]) as call:
                yield exam, lambda asked, call=call: json.loads(call("recall", query=asked, mode="memory", limit=10))


def refuser(scratch: Path, link: Path | None) -> Callable[[str, str], bool]:
    """Whether a new memory is refused as a conflict, in a workspace where only the old one is active."""
    workspace = Workspace(scratch / "pairs")
    speed.run(link, "init", workspace.root) if link else init(workspace, PERSON)

    def by_link(old: str, new: str) -> bool:
        for page in workspace.root.glob("wiki/memories/*.md"):
            page.unlink()
        commands = ([link, "remember", text, workspace.root, "--json"] for text in (old, new))
        return [json.loads(subprocess.run(it, capture_output=True).stdout) for it in commands][1].get("conflict", False)

    def by_us(old: str, new: str) -> bool:
        saved, is_refused = [remember(workspace, Draft(old), PERSON)], False
        try:
            saved.append(remember(workspace, Draft(new), PERSON))
        except LinkError as error:
            is_refused = error.details.get("conflict", False)
        for memory in saved:
            archive(workspace, memory["name"], PERSON)
        return is_refused

    return by_link if link else by_us


def print_contradictions(scratch: Path, link: Path | None) -> None:
    print("\n| Pairs | Program | Caught | False alarms |\n|---|---|---|---|")
    for file in sorted(DATA.glob("contradictions-*.json")):
        for name, program in [("linkgit", None), *[("Link", link)] * bool(link)]:
            is_refused = refuser(Path(tempfile.mkdtemp(dir=scratch)), program)
            groups = json.loads(file.read_bytes()).values()
            cells = [f"{sum(is_refused(it['old'], it['new']) for it in pairs)}/{len(pairs)}" for pairs in groups]
            print(f"| {file.stem} | {name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--locomo", type=lambda path: Path(path).resolve())
    parser.add_argument("--models", type=lambda path: Path(path).resolve())
    parser.add_argument("--tiers", nargs="*", choices=SWITCHES, default=list(SWITCHES))
    parser.add_argument("--no-link", action="store_true")
    options = parser.parse_args()
    sources = {role: str(options.models / role) if options.models else "" for role in ("fast", "rerank")}
    link = None if options.no_link else speed.install("link-semantic", "link-mcp[semantic]==5.0.0") / "lnk"
    link_tiers = {"lexical": SWITCHES["lexical"], "fast": {"LINK_SEMANTIC_MODEL": sources["fast"]}}
    temporary = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    with temporary as scratch, chdir(scratch), patch.dict(os.environ, HOME=scratch, XDG_DATA_HOME=scratch):
        if set(options.tiers) - {"lexical"} and (errors := semantic.set_up(Workspace.find(), sources)["errors"]):
            sys.exit("\n".join(errors))
        print("| Memories | Tier | Questions | hit@1 | hit@10 | Answered | Abstained |\n" + "|---" * 7 + "|")
        for name, found in exams(Path(scratch), options.locomo) if options.tiers else ():
            for tier in options.tiers:
                print(f"| {name} | {tier} | {marks(ours(found, tier))} |", flush=True)
            for tier in (it for it in options.tiers if link and it in link_tiers):
                print(f"| {name} | Link, {tier} | {marks(links(found, link, link_tiers[tier]))} |", flush=True)
        print_contradictions(Path(scratch), link)


if __name__ == "__main__":
    main()
