"""`lnk stale --fix`: rewriting the names of what was plainly renamed."""

import re
from collections.abc import Sequence

from linkgit.errors import PageError, reason_for
from linkgit.memory import approval
from linkgit.memory.anchors import read_anchors
from linkgit.memory.page import decode_text
from linkgit.ops import Actor, Result, Workspace
from linkgit.stale.fixing import Rename, renames_in, rewritten
from linkgit.stale.instructions import Located
from linkgit.stale.reference import Report
from linkgit.store.checkout import Checkout
from linkgit.store.files import replace_file
from linkgit.store.message import summarise


def fix_memories(workspace: Workspace, reports: Sequence[Report], actor: Actor) -> list[Result]:
    """In one commit. Each memory that changes is pending again."""
    from linkgit.ops.edit import reworded_fields
    from linkgit.ops.pages import open_page
    from linkgit.store.transaction import transaction

    plans = [
        (report, *rewritten(report.memory.text, renames_in(report)))
        for report in reports
        if report.memory.digest and any(outcome.replacement for _, outcome in report.results)
    ]
    if not plans:
        return []
    fixed, changed = [], []
    with transaction(workspace, actor) as tx:
        for report, text, made in plans:
            page = open_page(tx, report.memory.path)
            if made and page.memory.digest == report.memory.digest:
                fields = {**approval.WITHDRAWN, **reworded_fields(workspace, page.memory, text)}
                fields |= {"anchors": _followed(report) or None, "last_update_source": "lnk stale --fix"}
                if (rules := [_renamed_in(rule, made) for rule in page.memory.enforce]) != list(page.memory.enforce):
                    fields["enforce"] = rules
                page.changed(fields, text=text)
                fixed += [{"name": page.memory.name, **_described(rename)} for rename in made]
                changed.append(page.memory)
        tx.commit("update", summarise([it.name for it in changed]), [it.id for it in changed])
    return fixed


def fix_files(checkout: Checkout, results: Sequence[Located]) -> tuple[list[Result], list[Result]]:
    """Each file keeps its encoding and its line ends. One that is not Unicode is left alone, with the reason."""
    fixed, unfixed = [], []
    for path in sorted({file.path for file, _, outcome in results if outcome.replacement}):
        renames = [
            (it, outcome.replacement) for file, it, outcome in results if file.path == path and outcome.replacement
        ]
        try:
            text, encoding = decode_text((checkout.top / path).read_bytes())
        except PageError as error:
            unfixed.append({"file": path, "reason": reason_for(error)})
            continue
        text, made = rewritten(text, renames)
        if made:
            replace_file(checkout.top / path, text.encode(encoding), scratch=checkout.cache_folder())
            fixed += [{"file": path, "line": rename[0].line, **_described(rename)} for rename in made]
    return fixed, unfixed


def _followed(report: Report) -> list[str]:
    """The anchors at their new places. They keep their fingerprints, so a change to the code still shows."""
    anchors = []
    for written in report.memory.anchors:
        old = next(iter(read_anchors([written])), None)
        new = report.renewed.get(old) if old else None
        anchors.append(str(old._replace(path=new.path, line=new.line, symbol=new.symbol)) if old and new else written)
    return anchors


def _renamed_in(rule: str, renames: list[Rename]) -> str:
    kind, _, pattern = rule.partition(": ")
    for reference, new in renames:
        old = re.escape(reference.name.rstrip("/"))
        pattern = re.sub(rf"(?<![\w.-]){old}(?![\w.:-])", new.rstrip("/"), pattern)
    return f"{kind}: {pattern}"


def _described(rename: Rename) -> Result:
    return {"reference": rename[0].name, "successor": rename[1]}
