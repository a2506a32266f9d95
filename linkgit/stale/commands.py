"""What a shell command needs from the repository: a script, a target, a tool, a package manager, a runtime."""

import re
from collections.abc import Iterator

from linkgit.stale.reference import Reference

_WORD = re.compile(r"""&&|\|\||[;|]|"[^"\n]*"|'[^'\n]*'|[^\s;|&"']+""")
_NODE_MANAGERS = ("npm", "pnpm", "yarn", "bun")
_PYTHON_MANAGERS = ("poetry", "pipenv", "pdm", "uv")
PROGRAMS = (*_NODE_MANAGERS, *_PYTHON_MANAGERS, *"npx bunx pnpx uvx make just task mise poe bundle cd".split())

_MOST_WORDS = 30
_WRAPPERS = ("$", ">", "sudo", "time", "env", "exec")
_PLACE_OPTIONS = "-C --directory --dir --cwd --prefix --filter -F --workspace workspace -d --working-directory".split()
_VALUE_OPTIONS = (
    "--with --python -p --package --group --extra --project --env-file --only-group -f --file -j --justfile".split()
)
_EVERYWHERE = ("-r", "--recursive", "--workspaces", "-ws")
_INSTALLS = "install i ci add remove sync lock update".split()
_BUILT_IN = frozenset(
    "audit bin cache config create dedupe dlx exec fetch global help import info init licenses link list login ls "
    "outdated pack patch pm prune publish rebuild rm root setup store uninstall unlink up upgrade version view why "
    "workspaces x".split()
)
_NPM_SHORTHANDS = {"test": "test", "t": "test", "start": "start", "stop": "stop", "restart": "restart"}

Word = tuple[str, int]  # With its offset.


def needs_of(line: str, within: str = "") -> tuple[list[Reference], str]:
    """The references of a line of commands, their columns being offsets, and the folder that it ends in."""
    found: list[Reference] = []
    for words in _commands(line):
        if words[0][0] == "cd":
            target = words[1][0] if words[1:] else ""
            within = f"{within}/{target}" if within and target.startswith(".") else target
        else:
            found += [it._replace(within=it.within or within) for it in _needs(words)]
    return found, within


def _commands(line: str) -> Iterator[list[Word]]:
    words: list[Word] = []
    for match in _WORD.finditer(re.split(r"(?:^|\s)#", line)[0] + " ;"):
        word = match[0].strip("()")
        if word in ("&&", "||", ";", "|"):
            yield from filter(None, [words])
            words = []
        elif word and (words or not (word in _WRAPPERS or re.match(r"\w+=|[\"']", word))):
            words.append((word.strip("\"'"), match.start() + (match[0][0] in "\"'(")))


def _needs(words: list[Word]) -> Iterator[Reference]:
    (program, start), rest = words[0], words[1:]
    options = {word for word, _ in rest}
    plain, place = _without_options(rest, program)
    first = plain[0][0] if plain else ""
    if program in ("make", "just") and not options & {"-f", "--file", "--justfile"}:
        targets = [it for it in plain if "=" not in it[0]][: 1 if program == "just" else None]
        yield from (Reference(f"{program}_target", name, 0, at, program, within=place) for name, at in targets)
    elif program == "task" and plain and not options & {"-t", "--taskfile", "-g"}:
        yield Reference("task", first, 0, plain[0][1], within=place)
    elif program == "mise" and first in ("run", "r") and plain[1:]:
        yield Reference("mise_task", plain[1][0], 0, plain[1][1], within=place)
    elif program == "poe" and plain:
        yield Reference("python_script", first, 0, plain[0][1])
    elif program in _NODE_MANAGERS and not options & {"-g", "--global"}:
        place = "*" if options & set(_EVERYWHERE) else "/" if program == "pnpm" and "-w" in options else place
        script = _script_of(program, plain)
        if script and "--if-present" not in options:
            yield Reference("script", script[0], 0, script[1], program if first != "run" else "", within=place)
        if script or first in _INSTALLS:
            yield Reference("package_manager", program, 0, start, within=place)
    elif program in _PYTHON_MANAGERS and first in ("run", "shell", *_INSTALLS):
        yield Reference("package_manager", program, 0, start)
    if program in (*_NODE_MANAGERS, *_PYTHON_MANAGERS, "bundle") and plain[1:]:
        if first == ("run" if program in _PYTHON_MANAGERS else "exec") and "--with" not in options:
            yield Reference("dependency", plain[1][0], 0, plain[1][1], program)
            if program in _PYTHON_MANAGERS:
                yield Reference("python_script", plain[1][0], 0, plain[1][1], program)
            yield from _needs(plain[1:_MOST_WORDS])
    elif program in ("npx", "bunx", "pnpx") and plain:
        yield Reference("dependency", first, 0, plain[0][1])
    elif program.startswith("python") and "-m" in options and plain:
        yield Reference("dependency", first, 0, plain[0][1], is_loose=True)
    elif program != "uvx":
        yield Reference("dependency", program, 0, start, is_loose=True)


def _without_options(words: list[Word], program: str) -> tuple[list[Word], str]:
    """The plain words, and the folder or package that an option names."""
    plain: list[Word] = []
    place = ""
    remaining = iter(words)
    for word, at in remaining:
        option, _, value = word.partition("=")
        if word == "--":
            break
        if option in _PLACE_OPTIONS or (option == "-w" and program == "npm"):
            place = value or next(remaining, ("", 0))[0]
        elif option in _VALUE_OPTIONS and not value:
            next(remaining, None)
        elif not word.startswith("-"):
            plain.append((word, at))
    return plain, place


def _script_of(manager: str, words: list[Word]) -> Word | None:
    if not words:
        return None
    first, at = words[0]
    if first in ("run", "run-script"):
        return words[1] if words[1:] else None
    if manager == "npm":
        return (_NPM_SHORTHANDS[first], at) if first in _NPM_SHORTHANDS else None
    is_built_in = first in _BUILT_IN or first in _INSTALLS or (manager == "bun" and first in ("test", "build"))
    return None if is_built_in else words[0]
