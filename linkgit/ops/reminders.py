"""Memories that speak up during a session, once each: a constraint on a request, and those about a file."""

import os
from contextlib import suppress

from linkgit.enforce.files import Access, accesses
from linkgit.memory import dates, policy
from linkgit.memory.conditions import applicability
from linkgit.memory.constraints import bearing
from linkgit.memory.model import Memory
from linkgit.memory.overlap import alternatives_to
from linkgit.memory.words import significant, words
from linkgit.ops.session import Session, as_item
from linkgit.store.index import BINDING, Filter, reading

_PROMPT_CHARS = 1500  # A longer one is mostly pasted, and would share words with anything.
_CANDIDATES = 12
_MOST_ANCHORED = 5
_MOST_FILES = 20


def constraint_on(session: Session, prompt: str) -> str:
    """The approved constraint that most strongly applies to a request, if any does and was not mentioned yet."""
    prompt = (
        prompt if len(prompt) <= _PROMPT_CHARS else f"{prompt[: _PROMPT_CHARS // 2]} {prompt[-_PROMPT_CHARS // 2 :]}"
    )
    if not (stems := list(dict.fromkeys(significant(prompt)))):
        return ""
    project, asked = session.project(), frozenset(word.stem for word in words(prompt))
    with reading(session.workspace) as index:
        where = Filter(project, served_on=dates.today(), is_constraint=True)
        found = index.load(
            match.row for match in index.search([*stems, *alternatives_to(stems)], where, (1, 1, 0), _CANDIDATES)
        )
    for strength, memory in sorted(((bearing(it, asked), it) for it in found), key=lambda it: -it[0]):
        fit = applicability(memory.applies_when, project=project.name, folder=session.folder, task=prompt)
        if strength and fit != "out_of_context":
            if not session.is_first("guard", memory.id):
                return ""
            from linkgit.ops.verdicts import Judge

            judged = Judge(session.workspace, session.folder, around=project)([memory])
            text = f"A constraint that the person approved may apply to this request:\n{as_item(judged[0], 600)}"
            return session.tell("guard", text, judged, project=project)
    return ""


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
