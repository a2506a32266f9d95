"""Text for the terminal. A memory's own words pass through `inert`, so they cannot move the cursor or hide."""

import json
import os
import sys
from collections.abc import Sequence

import click

from linkgit.cli.progress import progress
from linkgit.display import counted as counted
from linkgit.display import inert as inert
from linkgit.ops import Result


def emit(text: str) -> None:
    progress.stop()
    if text:
        setting = os.environ.get
        plain = setting("NO_COLOR") or setting("LINK_PLAIN") or setting("TERM") == "dumb" or setting("CLICOLOR") == "0"
        click.echo(text, color=False if plain else None)


def as_json(result: Result) -> str:
    """Indented only for a person: Python's fast encoder does not indent."""
    return json.dumps(result, indent=2 if sys.stdout.isatty() else None)


def warn(text: str) -> None:
    progress.stop()
    print(inert(text), file=sys.stderr)


def bold(text: str) -> str:
    return click.style(inert(text), bold=True)


def dim(text: str) -> str:
    return click.style(inert(text), dim=True)


def caution(text: str) -> str:
    return click.style(inert(text), fg="yellow")


def indented(text: str) -> str:
    return "\n".join(f"  {line}".rstrip() for line in inert(text).split("\n"))


def lines(*parts: str | None) -> str:
    return "\n".join(filter(None, parts))


def paragraphs(*parts: str | None) -> str:
    return "\n\n".join(filter(None, parts))


def table(rows: list[list[str]]) -> str:
    """Columns padded to line up; the last runs free."""
    cells = [[inert(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def patch(diff: str, *, indent: str = "") -> str:
    colours = {"+": "green", "-": "red", "@": "cyan"}
    return "\n".join(click.style(indent + line, fg=colours.get(line[:1])) for line in inert(diff).splitlines())


def injection_warning(labels: Sequence[str], *, indent: str = "") -> str | None:
    return caution(f"{indent}Reads like an injected instruction: {', '.join(labels)}.") if labels else None


def memory(found: Result) -> str:
    """A served memory: its name and labels, its claim, and anything that should give the reader pause."""
    labels = [found["memory_type"], found["project"], found.get("confidence") and f"{found['confidence']} match"]
    if found.get("match") == "semantic":
        labels.append("by meaning")
    rules = found["enforce"] if found["review_status"] == "reviewed" else found["enforce_active"]
    is_fenced_out = found.get("applicability") == "out_of_context"
    return lines(
        f"{bold(found['name'])}  {dim(', '.join(filter(None, labels)))}",
        found["trigger"] and dim(f"  when {found['trigger']}:"),
        indented(found["text"]),
        *(caution("  The other version:") + "\n" + indented(other) for other in found["disputed"]),
        found["team_update"]
        and caution("  The team now has:") + "\n" + indented(found["team_update"].replace("---\n", "", 2)),
        *(dim(f"  rule: {rule}") for rule in rules),
        caution(f"  Applies only when: {found['applies_when']}") if is_fenced_out else None,
        caution(f"  {found['recall']['reason']}") if found["recall"]["state"] != "ready" else None,
        *(dim(f"  {note}") for note in found["code_notes"]),
    )


def packet(sent: Result) -> str:
    """No longer than its JSON, so that the budget holds."""
    items = (
        lines(
            f"{bold(it['name'])}  {dim(', '.join((it['confidence'], it['review_status'])))}",
            inert(it["text"]),
            *(dim(f"{key}: {it[key]}") for key in ("match", "trigger", "applies_when", "caution", "code") if key in it),
            *(dim(f"{key}: {'; '.join(it[key])}") for key in ("rules", "disputed") if key in it),
        )
        for it in sent["memories"]
    )
    return paragraphs(
        dim(f"As of {sent['as_of']}.") if "as_of" in sent else None,
        None if sent["found"] else caution(f"No answer: {sent['abstention']['reason']}."),
        *items,
        material(sent["wiki"]) if "wiki" in sent else None,
        *(dim(sent[key]) for key in ("omitted", "warning") if key in sent),
    )


def passage(found: Result, words: str) -> str:
    place = " > ".join(filter(None, (found["title"], found["heading"])))
    return lines(
        f"{bold(place)}  {dim(found['path'] + ':' + str(found['line']))}",
        words,
        injection_warning(found.get("injection_warnings", ())),
    )


def material(found: Result) -> str:
    related = (dim(f"Linked: {it['title']} ({it['path']}) {it['summary']}") for it in found["related"])
    return paragraphs(
        dim(found["note"]), *(passage(it, inert(it["text"])) for it in found["sections"]), lines(*related)
    )


def handoff(found: Result) -> str:
    return lines(
        f"{bold('Handoff')}  {dim(', '.join(filter(None, (found['project'], found['path'].rpartition('/')[2]))))}",
        indented(found["summary"]),
        injection_warning(found["injection_warnings"], indent="  "),
    )


def finding(found: Result) -> str:
    """In the form that editors and terminals turn into a link."""
    others = [str(line) for line in found.get("lines", ())[1:]]
    said = found["reason"] + (f"; also {'lines' if others[1:] else 'line'} {', '.join(others)}" if others else "")
    place = bold(f"{found['file']}:{found['line']}:")
    return f"{place} {inert('warning: ' + said) if found['severity'] == 'guidance' else caution(said)}"


def versions(card: Result) -> str:
    found = enumerate(zip(card["versions"], card["origins"], strict=True), 1)
    return paragraphs(*(lines(f"{bold(f'Version {n}')}  {dim(origin)}", indented(it)) for n, (it, origin) in found))


def review_outcome(result: Result) -> str:
    """What follows every write: its warnings, and how to approve it if it is pending."""
    return lines(
        injection_warning(result.get("injection_warnings", ())),
        f"It is pending until you approve it: {inert(result['next'])}" if result["next"] else None,
    )


def some(names: list[str], most: int = 8) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
