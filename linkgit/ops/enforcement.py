"""The rules in force, for the hook that applies them."""

import os
import time
from itertools import pairwise

from linkgit.enforce import book
from linkgit.enforce.files import Access, absolute
from linkgit.memory import dates
from linkgit.memory.claim import shorten
from linkgit.memory.conditions import applicability
from linkgit.ops import Workspace
from linkgit.store.project import find_project


def rules_in_force(root: str) -> list[book.Rule]:
    """From the index. A page that was edited since its approval keeps the rules, and their fences, as approved."""
    from linkgit.store.approved_rules import ApprovedRules
    from linkgit.store.index import Filter, reading

    workspace, started = Workspace.find(root), time.time_ns()
    with reading(workspace) as index:
        approved = ApprovedRules(workspace)
        memories = list(map(approved.with_approved_fences, index.memories(Filter(has_rules=True))))
        pages = {it.path for it in memories} | {it.path for key in approved.ids() for it in index.having("id", key)}
    rules = [
        {
            **{key: getattr(memory, key) for key in ("name", "path", "applies_when", "expires_at")},
            "rule": rule,
            "text": shorten(" ".join(memory.text.split()), 300) if memory.approved else "(its text awaits review)",
            "project": memory.project if memory.scope == "project" else "",
            "marks": " ".join(memory.project_marks),
        }
        for memory in memories
        for rule in memory.rules_in_force
    ]
    if workspace.is_adopted():  # Link's own workspace changes without a commit to show it.
        book.write(root, rules, pages=sorted(pages), read_at_ns=started)
    return rules


def applying_at(
    root: str, rules: list[book.Rule], *, line: str, touched: list[Access], folder: str, project: str = ""
) -> list[book.Rule]:
    """Those whose fences let them apply where the call is made, or in a folder that it names. A task is no fence
    here, as a tool call does not say what it is for."""
    words = line.replace(";", " ").split()
    named = [
        absolute(word.strip("\"'"), folder)
        for before, word in pairwise(words)
        if before.lstrip("(") in ("cd", "-C", "pushd")
    ]
    folders = dict.fromkeys([folder, *named, *(os.path.dirname(path) for _, path in touched)])
    places = [(place, find_project(Workspace.find(root), project, place)) for place in list(folders)[:10]]

    def applies(rule: book.Rule) -> bool:
        name, conditions = rule.get("project", ""), rule.get("applies_when", "")
        return not "" < rule.get("expires_at", "") <= dates.today() and any(
            (not name or (here.name and here.includes(name, rule["marks"].split())))
            and (
                "task:" in conditions
                or applicability(conditions, project=here.name, folder=place, task="") != "out_of_context"
            )
            for place, here in places
        )

    return list(filter(applies, rules))
