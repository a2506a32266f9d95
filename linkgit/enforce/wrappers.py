"""Commands that run other commands."""

import re
from collections.abc import Iterator

from linkgit.display import SHORT_NAMES
from linkgit.enforce.equivalents import ALSO_IS
from linkgit.enforce.shell import MOST_NESTING, Command, TooMuch, commands_in

MOST_CHARS, MOST_COMMANDS = 200_000, 2000
_MOST_WORDS = 150_000  # A word counts again for each wrapper around it.
PRINTERS = frozenset("echo printf grep egrep rg ag man which type cat tee sed awk".split())  # Their words are text.

_SHELLS = frozenset("sh bash zsh dash ksh fish su script pwsh powershell cmd flock nix-shell".split())
_TAKE_A_LINE = frozenset("eval watch ssh parallel iex invoke-expression".split())
_PREFIXES = frozenset(
    "sudo doas env command builtin exec time nice ionice nohup timeout gtimeout stdbuf setsid xargs caffeinate "
    "chronic unbuffer strace busybox coproc noglob npx bunx pnpx uvx corepack "
    "xvfb-run dotenv cross-env wsl flock".split()
)
# Programs that run another after one of these words.
_RUNNERS = {
    **dict.fromkeys(("uv", "poetry", "pipenv", "pdm", "pipx", "hatch", "conda", "op", "doppler"), ("run",)),
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), ("exec", "dlx", "x")),
    **dict.fromkeys(("bundle", "mise", "direnv", "asdf", "rbenv", "pyenv", "kubectl"), ("exec",)),
    **dict.fromkeys(("docker", "podman", "docker-compose"), ("exec", "run")),
    **dict.fromkeys(("python", "py"), ("-m",)),
    "find": ("-exec", "-execdir", "-ok"),
    "git": ("foreach", "--exec"),
}
_NAME_A_PLACE = frozenset("ssh flock direnv docker podman docker-compose kubectl".split())  # Before the command.
_SPELLINGS = {"docker-compose": ["docker", "compose"], "linkgit": ["lnk"], "hub": ["git"]}


def program_of(word: str) -> str:
    """Without its folder, extension or version: /usr/bin/python3.11 is python."""
    name = re.split(r"[/\\]", word)[-1].lower().removesuffix(".exe").removesuffix(".cmd")
    return re.sub(r"(?<=python)[\d.]+$|(?<=^pip)[\d.]+$|(?<=\w)@[\w.]+$", "", name)


def all_commands(line: str) -> list[Command]:
    """Each command of a line, followed by those that it runs. Every program has its plain name."""
    if len(line) > MOST_CHARS:
        raise TooMuch
    found, words = [], 0
    for command in _in_line(line, 0):
        found.append(command)
        words += len(command.words)
        if len(found) > MOST_COMMANDS or words > _MOST_WORDS:
            raise TooMuch
    return found


def _in_line(line: str, depth: int) -> Iterator[Command]:
    for command in commands_in(line, depth):
        yield from _with_inner(command, depth)


def _with_inner(command: Command, depth: int) -> Iterator[Command]:
    if depth > MOST_NESTING:
        raise TooMuch
    if not command.words:
        yield command
        return
    program, arguments = program_of(command.words[0]), command.words[1:]
    command.words = [*_SPELLINGS.get(program, [program]), *arguments]
    if command.words[0] == "lnk":
        command.words[1:] = [SHORT_NAMES.get(word, word) if at < 2 else word for at, word in enumerate(arguments)]
    yield command
    yield from (_like(command, words) for words in _other_names(command.words))
    for line in _lines_run_by(program, arguments, command):
        yield from _in_line(line, depth + 1)
    for words in _commands_run_by(program, arguments):
        if " " in words[0]:
            yield from _in_line(" ".join(words), depth + 1)
        else:
            yield from _with_inner(_like(command, words), depth + 1)


def _other_names(words: list[str]) -> Iterator[list[str]]:
    for known, other in ALSO_IS.items():
        program, *needed = known.split()
        if program == words[0] and all(word in words for word in needed) and "run" not in set(words) - set(needed):
            yield [*other.split(), *(word for word in words[1:] if word not in needed)]


def _lines_run_by(program: str, arguments: list[str], command: Command) -> Iterator[str]:
    if program in _TAKE_A_LINE:
        yield from (" ".join(words) for words in _after_options(arguments, program in _NAME_A_PLACE))
    if program not in _SHELLS and program != "ssh":
        return
    for at, word in enumerate(arguments):
        if re.fullmatch(r"(?i)-[a-z]{0,4}c[a-z]{0,2}|--?command|--run|/c", word):
            rest = [it for it in arguments[at + 1 :] if it != "--"]
            yield " ".join(rest if program in ("cmd", "pwsh", "powershell") else rest[:1])
            return
    source = command.fed_by
    if source and source.words[0] in ("echo", "printf"):
        yield " ".join(word for word in source.words[1:] if word not in ("-e", "-n")).replace("\\n", "\n")
    yield from filter(None, [command.input, source and source.input])


def _commands_run_by(program: str, arguments: list[str]) -> Iterator[list[str]]:
    if program in _PREFIXES and not (program == "command" and arguments[:1] in (["-v"], ["-V"])):
        yield from _after_options(arguments, program in _NAME_A_PLACE)
    if program in _SHELLS and arguments and not arguments[0].startswith("-"):  # A script.
        yield arguments
    starts = [at for at, word in enumerate(arguments) if word in _RUNNERS.get(program, ())]
    for at in starts[:5]:
        yield from _after_options(arguments[at + 1 :], program in _NAME_A_PLACE)
    if "--" in arguments[:-1] and {"exec", "run", "x"} & set(arguments[: arguments.index("--")]) and program != "git":
        yield arguments[arguments.index("--") + 1 :]
    if program in ("pnpm", "yarn", "bun") and not starts:  # They run a dependency's program by its name.
        yield from (words for words in _after_options(arguments, False) if words[1:])


def _after_options(arguments: list[str], names_a_place: bool) -> Iterator[list[str]]:
    """Where the inner command may start. A word after an option may be that, or the option's value, so both count."""
    guesses = 0
    for at, word in enumerate(arguments):
        if word.startswith("-") or re.fullmatch(r"\w+=.*|[\d.]+[smhd]?|\{\}", word, re.DOTALL):
            continue
        is_certain = at == 0 or not re.fullmatch(r"--?\w[\w-]*", arguments[at - 1])
        if names_a_place and is_certain and not guesses:
            names_a_place = False
            continue
        yield arguments[at:]
        guesses += 1
        if (is_certain and not names_a_place) or guesses > 8 or program_of(word) in _PREFIXES | PRINTERS:
            return
        names_a_place = names_a_place and not is_certain


def _like(outer: Command, words: list[str]) -> Command:
    inner = Command(words)
    inner.input, inner.fed_by = outer.input, outer.fed_by
    return inner
