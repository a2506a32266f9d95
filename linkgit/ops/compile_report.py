"""A compile as the JSON that it returns."""

from linkgit.compile.plan import Change, Plan
from linkgit.compile.reconcile import Reconciled
from linkgit.compile.render import Output
from linkgit.display import CHARS_PER_TOKEN
from linkgit.memory.model import Memory
from linkgit.memory.names import slug
from linkgit.ops import Result
from linkgit.store.project import RECORD

_UNITS = {"bytes": "bytes", "characters": "chars", "lines": "lines"}


def report(plan: Plan, reconciled: Reconciled, memories: list[Memory], *, with_diff: bool) -> Result:
    own, entries = {memory.id: memory.name for memory in memories}, reconciled.record.entries
    entries = entries | (plan.rendering.entries if plan.rendering else {})

    def name(memory_id: str) -> str:
        return own.get(memory_id) or slug(entries[memory_id].title) or memory_id

    outputs, shed = (plan.rendering.outputs, plan.rendering.shed) if plan.rendering else ({}, [])
    included: dict[str, list[str]] = {}
    for output in outputs.values():
        if output.ids:
            included.setdefault(output.target, []).extend(map(name, output.ids))
    return {
        "in_step": not plan.changes and not plan.problems,
        "changes": [_change(change, with_diff) for change in plan.changes],
        "conflicts": [
            {"path": it.path, "line": it.line, "reason": it.reason, "hint": it.hint, "checked": it.exit_code == 1}
            for it in plan.problems
        ],
        "included": included,
        "dropped": [{"name": name(it.id), "target": it.target, "reason": it.reason} for it in shed],
        "excluded": _reasons(reconciled.excluded),
        "kept": _reasons(reconciled.kept),
        "budgets": [_budget(path, output) for path, output in outputs.items() if output.generated],
    }


def _reasons(memories: list[tuple[str, str]]) -> list[Result]:
    return [{"name": name, "reason": reason} for name, reason in memories]


def _change(change: Change, with_diff: bool) -> Result:
    result = {"path": change.path, "action": change.action, "is_record": change.path.startswith(RECORD + "/")}
    if not with_diff or result["is_record"]:  # The agents' files show the same text, more readably.
        return result
    from difflib import unified_diff

    old, new = ((text or "").splitlines() for text in (change.old, change.new))
    lines = list(unified_diff(old, new, f"a/{change.path}", f"b/{change.path}", lineterm=""))
    first = next((at for at, (one, other) in enumerate(zip(old, new, strict=False)) if one != other), 0)
    return result | {"line": first + 1, "diff": "".join(line + "\n" for line in lines)}


def _budget(path: str, output: Output) -> Result:
    text = output.text or ""
    limits = {
        f"budget_{key}": min((limit.most for limit in output.limits if limit.unit == unit), default=None)
        for unit, key in _UNITS.items()
    }
    sizes = {"bytes": len(text.encode()), "chars": len(text), "lines": len(text.splitlines())}
    tokens = -(-len(output.generated.encode()) // CHARS_PER_TOKEN)
    return {"target": output.target, "path": path, "memories": len(output.ids), "tokens": tokens, **sizes, **limits}
