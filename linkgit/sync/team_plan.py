"""Deciding, for each memory, what a team sync does. Nothing here reads or writes."""

from collections.abc import Container, Mapping
from typing import Literal, NamedTuple

from linkgit.memory import dates, policy
from linkgit.memory.model import Memory
from linkgit.memory.sharing import shared_version
from linkgit.sync.team_ledger import AUTHOR, TAKEN_BACK, Entry
from linkgit.sync.team_repository import TeamPages

Action = Literal["export", "retract", "withhold", "import", "update", "remove", "agree", "declined"]


class Step(NamedTuple):
    action: Action
    id: str
    local: Memory | None
    shared: Memory | None
    reason: str = ""


def plan(
    local: Mapping[str, Memory], team: TeamPages, ledger: Mapping[str, Entry], forgotten: Container[str]
) -> list[Step]:
    steps = []
    for key in sorted({*local, *team.memories, *ledger} - (team.held - team.memories.keys())):
        mine, shared, entry = local.get(key), team.memories.get(key), ledger.get(key)
        is_author = entry.role == AUTHOR if entry else mine is not None and not mine.imported_from
        if is_author:
            action, reason = _as_author(mine, shared, entry.version if entry else "", key in team.retracted)
        else:
            action, reason = _as_reader(mine, shared, entry, key in forgotten), ""
        if action:
            steps.append(Step(action, key, mine, shared, reason))
    return steps


def _as_author(mine: Memory | None, shared: Memory | None, seen: str, was_retracted: bool) -> tuple[Action | None, str]:
    theirs = shared_version(shared) if shared else ""
    if mine is not None and mine.status == "unreadable":
        return None, ""
    if mine is None or not policy.is_meant_for_team(mine, dates.today()):
        return "retract" if shared else "agree" if (seen or was_retracted) and seen != TAKEN_BACK else None, ""
    ours = shared_version(mine)
    if shared and ours == theirs:
        if seen != theirs or mine.team_update:
            return "agree", ""
        if shared.tags == list(mine.tags):
            return None, ""
    if shared and seen not in ("", TAKEN_BACK, theirs):
        return "update", ""  # A teammate, or another of this person's machines, changed it there.
    if not shared and was_retracted and seen != TAKEN_BACK:
        return "withhold", "another of your machines took it back; run `lnk sync`"
    if not shared and seen == ours:
        return "withhold", "it was removed from the team's repository, and goes out again once it changes"
    reason = policy.objection_to_sharing(mine) or ("" if mine.approved else "it is not approved")
    reason = reason or ("an update from the team waits for you" if mine.team_update else "")
    return "withhold" if reason else "export", reason


def _as_reader(mine: Memory | None, shared: Memory | None, entry: Entry | None, is_forgotten: bool) -> Action | None:
    if is_forgotten or (mine.status == "archived" if mine else entry is not None):
        return "declined" if shared else None
    if shared is None:
        return "remove" if mine and entry else None
    if mine is None:
        return "import"
    if entry and entry.version == shared_version(shared):
        return None
    return "agree" if shared_version(mine) == shared_version(shared) else "update"
