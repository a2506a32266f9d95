"""Proposals and captures as the terminal shows them."""

from linkgit.cli import text
from linkgit.ops import Result

_UNTRUSTED = {"web": "web pages", "mcp": "another MCP server's output"}


def proposal(found: Result) -> str:
    where = f"project {found['project']}" if found["project"] else "every project"
    labels = [found["memory_type"], f"for {where}", found["applies_when"]]
    labels += [f"said in {found['conversations']} conversations"] if found["conversations"] > 1 else []
    return text.lines(
        text.dim(f"{found['index']}. {', '.join(filter(None, labels))}"),
        text.indented(found["memory"]),
        found["context"] and text.dim(f"  context: {found['context']}"),
        *(text.caution(f"  Repeats {it['name']}: {it['tldr']}") for it in found["duplicate_candidates"]),
        *(text.caution(f"  Conflicts with {it['name']}: {it['tldr']}") for it in found["conflict_candidates"]),
        *(
            text.caution(f"  If you replace that: {it['if_replaced']}")
            for it in found["conflict_candidates"][:1]
            if it["if_replaced"]
        ),
        text.injection_warning(found["injection_warnings"], indent="  "),
        _warning(
            "  The conversation read {}; check that these words are yours.",
            [_UNTRUSTED.get(it, it) for it in found["untrusted_inputs"]],
        ),
    )


def proposed(result: Result) -> str:
    more = result["total_count"] - result["count"]
    return (
        text.lines(*map(proposal, result["proposals"]), f"and {more:,} more" if more else None) or "Nothing to propose."
    )


def captured(result: Result) -> str:
    listed = result["proposals"]
    if not result["captured"]:
        return f"{'Nothing new' if listed['skipped_count'] else 'Nothing'} to propose, so nothing was stored."
    return text.paragraphs(
        proposed(listed),
        _warning("Redacted before storing: {}.", result["secret_warnings"]),
        text.inert(f"Stored in {result['path']}. No memory is saved until you accept it: {result['next']}"),
    )


def inbox(result: Result) -> str:
    count = result["proposal_count"]
    return text.paragraphs(
        *map(_capture, result["captures"]),
        text.lines(*(text.caution(it["error"]) for it in result["read_warnings"])),
        text.inert(f"{text.counted(count, 'proposal')} to review: {result['next']}") if count else "No proposals wait.",
    )


def _capture(found: Result) -> str:
    more = found["proposal_count"] - len(found["proposals"])
    commands = found["commands"]
    return text.lines(
        f"{text.bold(found['path'])}  {text.dim(found['title'])}",
        *map(proposal, found["proposals"]),
        f"and {more:,} more; --proposals {found['proposal_count']} shows them" if more else None,
        _warning(
            "Among them, some read like an injected instruction: {}.", found["injection_warnings"] if more else []
        ),
        text.caution(f"It holds a secret. Blank it out: {commands['redact']}") if found["secret_warnings"] else None,
        text.dim(f"Accept: {commands['accept']}") if found["proposal_count"] else "Nothing in it waits.",
        text.dim(f"Delete: {commands['delete']}"),
    )


def accepted(result: Result) -> str:
    if "result" in result:
        saved = result["result"]
        return text.lines(
            f"Remembered {text.bold(saved['name'])}.", text.indented(saved["text"]), text.review_outcome(saved)
        )
    return text.lines(
        f"Remembered {text.counted(len(result['accepted']))}.",
        *(text.indented(it["name"]) for it in result["accepted"]),
        *(text.caution(f"Skipped {it['index']}. {it['message']}") for it in result["skipped"]),
        result["next"] and text.inert(f"For what still waits: {result['next']}"),
    )


def redacted(result: Result) -> str:
    if not result["redacted"]:
        return "It holds no secret."
    return f"Redacted {text.counted(result['replacement_count'], 'secret')} ({', '.join(result['labels'])})."


def deleted(result: Result) -> str:
    if result["confirmation_required"]:
        return text.inert(f"Nothing was deleted. Dismissed proposals do not come back. To go ahead: {result['next']}")
    return f"Dismissed {text.counted(result['dismissed_count'], 'proposal')}."


def deduplicated(result: Result) -> str:
    if not result["removable"]:
        return "Every capture offers something new."
    verb = "Deleted" if result["applied"] else "This would delete"
    return text.lines(
        f"{verb} {text.counted(result['removable_count'], 'capture')} with nothing new:",
        *(text.indented(it["path"]) for it in result["removable"]),
        result["next"] and text.inert(f"To go ahead: {result['next']}"),
    )


def plan(result: Result) -> str:
    sections = {
        "Said again and again": [(it["memory"], it["accept_command"]) for it in result["recurring_themes"]],
        "Captures": [(it["snippet"], it["accept_command"]) for it in result["captures"] if it["proposal_count"]],
        "Memories that say the same": [
            (f"{it['duplicate']} repeats {it['keep']}", it["command"]) for it in result["merge_candidates"]
        ],
        "Memories to review": [(it["title"], it["command"]) for it in result["review_queue"]],
    }
    waits = (
        f"{text.counted(result['pending_proposals'], 'proposal')} and {text.counted(result['needs_review_memories'])}"
    )
    return text.paragraphs(
        *(
            text.lines(text.bold(title), *(f"{text.indented(what)}\n    {text.dim(how)}" for what, how in rows))
            for title, rows in sections.items()
            if rows
        ),
        result["dedup_command"] and text.inert(f"Some captures offer nothing new: {result['dedup_command']}"),
        text.inert(f"{waits} wait. Nothing was changed. To go through them: {result['backlog']['command']}"),
    )


def imported(result: Result) -> str:
    rejected = [text.caution(f"Rejected {it['path']}: {it['reason']}") for it in result["rejected"]]
    next_step = result["next"] and text.inert(f"They count once you approve them: {result['next']}")
    if "units" in result:
        return text.lines(*map(_unit, result["units"]), *rejected, next_step) or "Found no files to import."
    labels = {
        "imported": "Imported",
        "updated": "Changed in the repository",
        "removed": "Taken back by their authors",
        "clashes": "Repeat or contradict a memory of yours",
    }
    changes = (text.inert(f"{label}: {text.some(result[key])}") for key, label in labels.items() if result[key])
    return text.lines(*changes, *rejected, next_step) or "Nothing new to import."


def _unit(unit: Result) -> str:
    news = f"{text.counted(unit['proposals'], 'proposal')} in {unit['capture']}" if unit["proposals"] else "nothing new"
    return text.lines(
        text.inert(f"{unit['origin']}: {news}"),
        _warning("  Redacted before storing: {}.", unit["secret_warnings"] if unit["proposals"] else []),
        _warning("  Some read like an injected instruction: {}.", unit["injection_warnings"]),
    )


def _warning(form: str, labels: list[str]) -> str | None:
    return text.caution(form.format(", ".join(labels))) if labels else None
