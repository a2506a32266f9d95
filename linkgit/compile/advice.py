"""What the person should know about a compile, though it stops nothing."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from linkgit.agents.instructions import FIRST_FOUND
from linkgit.agents.markers import compiled_lines, split_lines
from linkgit.compile.disk import Disk
from linkgit.compile.plan import Plan
from linkgit.compile.record import Record
from linkgit.compile.targets import AGENTS
from linkgit.compile.tree import Problem, read_text

_ONE_SENTENCE, _MOST_COMPARED, _MOST_CLASHES = 200, 500, 5


def warnings(disk: Disk, plan: Plan, *, is_first: bool) -> Iterator[str]:
    outputs = plan.rendering.outputs if plan.rendering else {}
    if not any(output.generated for output in outputs.values()):
        return
    for agent, groups in FIRST_FOUND.items():
        loaded = next(filter(None, ([it for it in group if (disk.root / it).is_file()] for group in groups)), [])
        if loaded and not any(_leads_to_agents_md(disk, plan, path) for path in loaded):
            yield f"{agent} loads {loaded[0]} in place of {AGENTS}, so it misses the memories."
    for change in plan.changes:
        if change.new and not change.encoding.startswith("utf-8"):
            yield f"{change.path} is {change.encoding.upper()}, which agents misread. Save it as UTF-8."
    if is_first:
        yield from _takeover(plan)
    if ignored := disk.ignored([change.path for change in plan.changes if change.action == "create"]):
        yield f"git ignores {ignored[0]}{' and more' if ignored[1:] else ''}, so the check will fail in a clone."


def clashes(record: Record) -> Iterator[str]:
    """Two people can each approve a memory that the other's contradicts."""
    from linkgit.memory.overlap import clashing_pairs

    texts = [it.text for it in record.entries.values() if not it.paths and len(it.text) < _ONE_SENTENCE]
    for first, second, why in islice(clashing_pairs(texts[:_MOST_COMPARED]), _MOST_CLASHES):
        yield f'"{texts[first]}" and "{texts[second]}" are both compiled, and {why}.'


def _leads_to_agents_md(disk: Disk, plan: Plan, path: str) -> bool:
    if path in (AGENTS, f".claude/{AGENTS}") or disk.link(path):
        return True
    with suppress(Problem):
        planned = next((change.new for change in plan.changes if change.path == path), None)
        text = planned or read_text(disk, path)[0] or ""
        return AGENTS in text or bool(compiled_lines(text))
    return False


def _takeover(plan: Plan) -> Iterator[str]:
    """Link keeps no record, so what it compiled from a teammate's workspace cannot be carried over."""
    written = " ".join(" ".join(change.new or "" for change in plan.changes).replace("`", "").split())
    for change in (change for change in plan.changes if change.path == AGENTS and change.old):
        lines = split_lines(change.old or "")
        items = [lines[number] for number in sorted(compiled_lines(change.old or "")) if lines[number].startswith("- ")]
        for item in items:
            if " ".join(item[2:].rpartition("`: ")[2].replace("`", "").split()) not in written:
                yield f'Leaves {AGENTS} until a workspace that has it compiles it: "{item[2:].strip()}"'
