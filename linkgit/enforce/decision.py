"""Which rules a tool call runs into."""

import os
import re

from linkgit.enforce import book, files
from linkgit.enforce import commands as command_rules
from linkgit.enforce.book import Rule
from linkgit.enforce.shell import Command, TooMuch
from linkgit.enforce.wrappers import all_commands

# What only the person should do. The second group matters only while there are rules to lose.
_APPROVES = (
    *("review-memory", "resolve", "restore-memory", "set-memory-visibility", "forget-memory --confirm"),
    *("compile --include-private", "--allow-secret", "sync --remote", "team-sync --remote"),
    *("--allow-sensitive", "snapshot --include-private-memories", "bar --approve", "serve", "server"),
)
_ENDS_RULES = (
    *("enforce --clear", "enforce --rule", "archive-memory", "remember --supersedes", "undo"),
    *("restore-backup --confirm", "setup", "connect --write", "onboard --write", "disconnect --write"),
)
_FAKE_A_TERMINAL = ("script", "expect", "unbuffer", "tmux", "screen")


def rules_met(rules: list[Rule], root: str, *, line: str, touched: list[files.Access], folder: str) -> list[Rule]:
    """Denials first. `line` is a shell command, and `touched` are the files that another tool names."""
    try:
        commands = all_commands(line)
        touched = list(dict.fromkeys([*touched, *files.accesses(commands, folder)]))
    except TooMuch:
        return [_own("is too long or too deeply nested to be checked against the rules")] if rules else []
    met = []
    for rule in rules:
        kind, _, pattern = rule["rule"].partition(" ")[2].partition(": ")
        if kind == "command":
            is_met = _may_cover(pattern, commands) and command_rules.covers(pattern, commands)
        else:
            is_met = any(files.covers(pattern, path) for access, path in touched if access == kind)
            if kind == "write" and not is_met:
                is_met = any(files.covers_inside(pattern, path) for access, path in touched if access == "remove")
        if is_met:
            met.append(rule)
    if _acts_as_the_person(line, commands, has_rules=bool(rules)):
        met.append(_own("approves, shares or erases memory, or can end a rule, which is the person's to decide"))
    elif any(access == "write" and _holds_rules(path, root, rules) for access, path in touched):
        met.append(_own("changes the files that hold the person's rules"))
    return sorted(met, key=lambda rule: not rule["rule"].startswith("deny"))


def _may_cover(pattern: str, commands: list[Command]) -> bool:
    """Spares reading a rule about another program."""
    program = re.match(r"[a-z]{2,}(?= )", pattern)
    return not program or any(command.words[:1] == [program[0]] for command in commands)


def _acts_as_the_person(line: str, commands: list[Command], *, has_rules: bool) -> bool:
    programs = {command.words[0] for command in commands if command.words}
    if not programs.isdisjoint(_FAKE_A_TERMINAL) and re.search(r"\b(?:lnk|linkgit) +(?:re|edit|accept|enforce)", line):
        return True
    guarded = (*_APPROVES, *(_ENDS_RULES if has_rules else ()))
    return "lnk" in programs and any(command_rules.covers(f"lnk {pattern}", commands) for pattern in guarded)


def _holds_rules(path: str, root: str, rules: list[Rule]) -> bool:
    path = os.path.realpath(path) + os.sep
    places = ("wiki/_rules", book.FILE, *(rule["path"] for rule in rules)) if rules else ()
    held = (os.path.normpath(os.path.join(root, place)) + os.sep for place in places)
    return path.startswith(root + os.sep) and any(path.startswith(it) or it.startswith(path) for it in held)


def _own(what: str) -> Rule:
    """A rule of linkgit's own."""
    return {"rule": "ask", "name": "", "text": what}
