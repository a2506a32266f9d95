"""Whether a command rule covers a shell line.

A rule is read as a command itself. It covers each command of the same program that has its flags, in any order and
spelling, and its other words, in their order. More arguments change nothing.
"""

import re
from fnmatch import fnmatchcase

from linkgit.enforce import equivalents
from linkgit.enforce.shell import Command, commands_in
from linkgit.enforce.wrappers import PRINTERS, program_of

_TAKES_TEXT = re.compile(r"-[a-z]{0,2}m|--(?:message|grep|title|body|notes|comment|description)")
_NEVER_TAKES_A_VALUE = ("-h", "--help", "--no-pager", "--version")


class Call:
    """A command's arguments, sorted into flags and other words."""

    def __init__(self, words: list[str]) -> None:
        self.program = words[0]
        self.flags: set[str] = set()
        self.words: list[str] = []
        self.plain: list[int] = []  # The places of those that follow no flag, and so are no flag's value.
        self.values: list[tuple[str, str]] = []  # Each flag with the word that follows it.
        self.said = [self.program]  # All but the messages.
        flag, has_flags = "", True
        for word in words[1:]:
            if self.program in ("git", "gh", "hg", "jj") and _TAKES_TEXT.fullmatch(flag):
                flag = ""
                continue
            self.said.append(word)
            if word == "--" and has_flags:
                flag, has_flags = "", self.program in ("npm", "pnpm", "yarn")
                continue
            if has_flags and re.match(r"--?\w", word):
                flag, _, word = word.partition("=")
                self.flags.add(flag)
                if not word:
                    continue
            if not flag or flag in _NEVER_TAKES_A_VALUE:
                self.plain.append(len(self.words))
            if flag:
                self.values.append((flag, word))
            self.words.append(word)
            flag = ""

    def table_keys(self) -> list[str]:
        """Under which its equivalents may be listed."""
        return [
            self.program,
            *(f"{self.program} {word}" for word in self.words[: self.plain[0] + 1 if self.plain else None]),
        ]

    def spellings(self) -> set[str]:
        """Its flags in every form that means the same."""
        flags = set(self.flags)
        for flag in self.flags:
            flags.update(_letters(self.program, flag))
        for key in self.table_keys():
            for pattern, implied in equivalents.IMPLIED_FLAGS.get(key, ()):
                if any(re.fullmatch(pattern, it) for it in (*self.words, *self.flags)):
                    flags.update(implied.split())
            for group in map(str.split, equivalents.SAME_FLAGS.get(key, ())):
                flags.update(() if flags.isdisjoint(group) else group)
        return flags


def covers(pattern: str, commands: list[Command]) -> bool:
    """A rule of several commands, such as `curl * | sh`, needs each of them, joined by pipes where it has pipes."""
    ruled = [command for command in commands_in(pattern) if command.words]
    if pattern.startswith("*"):
        return any(_has_text(command, pattern) for command in commands if command.words)
    return bool(ruled) and all(any(_with_its_source(part, command) for command in commands) for part in ruled)


def _with_its_source(ruled: Command, command: Command | None) -> bool:
    if not command or not command.words or not _is_instance(ruled.words, command.words):
        return False
    source = command.fed_by
    while ruled.fed_by and source and not _with_its_source(ruled.fed_by, source):
        source = source.fed_by
    return not ruled.fed_by or source is not None


def _is_instance(rule: list[str], words: list[str]) -> bool:
    program = program_of(rule[0]) or "*"
    if program == "docker-compose":
        program, rule = "docker", ["docker", "compose", *rule[1:]]
    if not fnmatchcase(words[0], program):
        return False
    ruled, call = Call([words[0], *rule[1:]]), Call(words)
    if "--help" in call.flags - ruled.flags:
        return False
    spellings = call.spellings()
    if all(_has_flag(ruled, flag, spellings) for flag in ruled.flags) and _has_words(ruled, call):
        return True
    is_free_form = any(word.startswith("*") and word != "*" for word in rule[1:])  # Such as `psql *DROP TABLE*`.
    return is_free_form and fnmatchcase(" ".join(call.said).lower(), " ".join(ruled.said).lower())


def _has_flag(ruled: Call, flag: str, spellings: set[str]) -> bool:
    stem = flag.rstrip("*")
    letters = _letters(ruled.program, stem)
    implied = [
        it
        for key in ruled.table_keys()
        for pattern, it in equivalents.IMPLIED_FLAGS.get(key, ())
        if flag[1] != "-" and re.fullmatch(pattern, stem)
    ]
    return (
        any(fnmatchcase(it, flag) or _abbreviates(it, stem) for it in spellings)
        or (bool(letters) and spellings.issuperset(letters))
        or any(spellings.issuperset(it.split()) for it in implied)
    )


def _abbreviates(short: str, flag: str) -> bool:
    """As `--no-verif` does `--no-verify`. But `--force` is a flag of its own, and no short `--force-with-lease`."""
    return len(short) > 5 and short.startswith("--") and flag.startswith(short) and flag[len(short) :][:1].isalpha()


def _has_words(ruled: Call, call: Call) -> bool:
    wanted = [word for word in ruled.words if word != "*"]
    # What follows one of the rule's flags may be its value, which can stand anywhere.
    for _, value in ruled.values:
        if value in wanted and any(fnmatchcase(given, value) for _, given in call.values):
            wanted.remove(value)
    levels = 0 if call.program in equivalents.TAKE_FILES else 2 if call.program in equivalents.NEST_SUBCOMMANDS else 1
    start = 0
    for number, pattern in enumerate(wanted):
        at = next((at for at in range(start, len(call.words)) if _fits(call, call.words[at], pattern)), None)
        # Only options and their values may come before a subcommand.
        is_subcommand = number < levels and re.fullmatch(r"[a-z][\w:-]*\*?", pattern) and ruled.words[number] == pattern
        if at is None or (is_subcommand and any(start <= place < at for place in call.plain)):
            return False
        start = at + 1
    return True


def _fits(call: Call, word: str, pattern: str) -> bool:
    """`build/*` also fits the folder itself."""
    return any(fnmatchcase(form, pattern) or f"{form}/*" == pattern for form in _forms(call, word))


def _forms(call: Call, word: str) -> set[str]:
    forms = {word, word.removeprefix("./").rstrip("/") or word, re.sub(r"/\*$", "/", word)}
    if word.isdigit():  # A mode, such as 0777.
        forms.add(word.lstrip("0"))
    for group in map(str.split, equivalents.SAME_SUBCOMMANDS.get(call.program, ())):
        if word in group:
            forms.update(group)
    if call.program == "redis-cli":
        forms |= {word.lower(), word.upper()}
    if "git push" in call.table_keys():
        forms.add(word.lstrip("+").rpartition(":")[2].removeprefix("refs/heads/"))
    return forms


def _letters(program: str, flag: str) -> list[str]:
    """`-uf` is `-u` and `-f`. To git, all after an `m` is the message."""
    run = re.fullmatch(r"-([A-Za-z]{1,6})\d*", re.sub(r"(?s)(?<=m).*", "", flag) if program == "git" else flag)
    return [f"-{letter}" for letter in run[1]] if run and program not in equivalents.TAKE_WORD_OPTIONS else []


def _has_text(command: Command, pattern: str) -> bool:
    """For a rule that names no program. What is only printed, searched for or said in a message does not count."""
    if command.words[0] in PRINTERS:
        return False
    said = list(Call(command.words).said)
    if command.words[0] not in ("git", "gh"):
        said.append(command.input)
        if source := command.fed_by:
            said += [*source.words[1:], source.input]
    return fnmatchcase(" ".join(said).strip().lower(), pattern.lower())
