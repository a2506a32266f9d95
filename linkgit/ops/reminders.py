"""Memories that speak up during a session, once each: a constraint on a request, and those about a file."""

import os
import sqlite3
from contextlib import suppress

from linkgit.enforce import book
from linkgit.enforce.files import Access, accesses
from linkgit.memory import dates, policy
from linkgit.memory.conditions import applicability
from linkgit.memory.constraints import bearing
from linkgit.memory.model import Memory
from linkgit.memory.overlap import alternatives_to
from linkgit.memory.words import significant, words
from linkgit.ops import Workspace
from linkgit.ops.session import Session, as_item
from linkgit.store.index import BINDING, Filter, Index, reading, reading_as_it_is

_PROMPT_CHARS = 1500  # A longer one is mostly pasted, and would share words with anything.
_CANDIDATES = 12
_MOST_ANCHORED = 5
_MOST_FILES = 20


def constraint_on(session: Session, prompt: str) -> str:
    """The approved constraint that most strongly applies to a request, if any does and was not mentioned yet."""
    prompt = (
        prompt if len(prompt) <= _PROMPT_CHARS else f"{prompt[: _PROMPT_CHARS // 2]} {prompt[-_PROMPT_CHARS // 2 :]}"
    )
    project = session.project()
    where = Filter(project, served_on=dates.today(), is_constraint=True)
    if not significant(prompt) or _surely_meets_none(session.workspace, where, prompt):
        return ""
    with reading(session.workspace) as index:
        met = _constraints_met(index, where, prompt)
    for memory in met:
        fit = applicability(memory.applies_when, project=project.name, folder=session.folder, task=prompt)
        if fit != "out_of_context":
            if not session.is_first("guard", memory.id):
                return ""
            from linkgit.ops.verdicts import Judge

            judged = Judge(session.workspace, session.folder, around=project)([memory])
            text = f"A constraint that the person approved may apply to this request:\n{as_item(judged[0], 600)}"
            return session.tell("guard", text, judged, project=project)
    return ""


def _constraints_met(index: Index, where: Filter, prompt: str) -> list[Memory]:
    """Those that bear on the request, the most first."""
    stems, asked = list(dict.fromkeys(significant(prompt))), frozenset(word.stem for word in words(prompt))
    matches = index.search([*stems, *alternatives_to(stems)], where, (1, 1, 0), _CANDIDATES)
    weighed = [(bearing(memory, asked), memory) for memory in index.load(match.row for match in matches)]
    return [memory for strength, memory in sorted(weighed, key=lambda it: -it[0]) if strength]


def _surely_meets_none(workspace: Workspace, where: Filter, prompt: str) -> bool:
    """Spares most requests the scan of every file. A new constraint comes with a commit or a new file, and either
    outdates the copy of the rules. An archived one may have been brought back by an edit in place, so those count."""
    if book.read(str(workspace.root)) is None:
        from linkgit.ops.enforcement import rules_in_force

        rules_in_force(str(workspace.root))
    dormant = where._replace(served_on="", not_status="active")
    with suppress(sqlite3.Error), reading_as_it_is(workspace) as index:
        return index is not None and not any(_constraints_met(index, it, prompt) for it in (where, dormant))
    return False


def anchored_to(session: Session, *, line: str, touched: list[Access]) -> str:
    """The memories anchored to the files that a tool or a shell line has just read or written."""
    from linkgit.enforce.shell import TooMuch
    from linkgit.enforce.wrappers import all_commands
    from linkgit.ops.verdicts import Judge

    with suppress(TooMuch):
        touched = [*touched, *accesses(all_commands(line), session.folder)]
    files = [os.path.realpath(path) for _, path in touched[:_MOST_FILES] if os.path.isfile(path)]
    if not files or not (judge := Judge(session.workspace, os.path.dirname(files[0]))).checkout:
        return ""
    top = judge.checkout.top
    paths = [os.path.relpath(file, top).replace(os.sep, "/") for file in dict.fromkeys(files)]
    with reading(session.workspace) as index:
        where = Filter(judge.project, served_on=dates.today())
        found = {
            it.id: it
            for path in paths
            for it in index.memories(where._replace(anchored_at=path), order=BINDING, limit=20)
        }
    here = [
        it
        for it in judge(list(found.values()))
        if it.code_verdict not in ("", "removed", "elsewhere") and policy.may_volunteer(it)
    ]
    news: list[Memory] = []
    for memory in here:
        if len(news) < _MOST_ANCHORED and session.is_first("touch", f"{memory.id} {bool(memory.code_findings)}"):
            news.append(memory)
    text = "\n".join(["From the person's memory, about this code:", *(as_item(memory, 400) for memory in news)])
    return session.tell("touch", text, news, project=judge.project) if news else ""
