"""The files that a shell line reads and writes, and whether a path rule covers a file."""

import os
import re
from collections.abc import Iterator
from itertools import islice

from linkgit.enforce.shell import Command

_READERS = frozenset(
    "cat tac less more head tail bat nl cut sort uniq wc strings xxd od hexdump base64 diff cmp source . vi vim nano "
    "open code tar zip gzip curl openssl get-content gc type python node ruby perl".split()
)
_SEARCHERS = frozenset("grep egrep fgrep rg ag sed awk jq yq".split())  # Their first word is a pattern or a program.
_WRITERS = frozenset(
    "rm rmdir unlink mv tee touch truncate shred chmod chown mkdir patch set-content remove-item".split()
)
_COPIERS = frozenset("cp rsync scp install ln".split())
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_MOST_MATCHES, _MOST_DEPTH = 200, 40

Access = tuple[str, str]  # "read", "write" or "remove", and an absolute path. What is removed is written too.


def accesses(commands: list[Command], folder: str) -> Iterator[Access]:
    for command in commands:
        if command.words[:1] in (["cd"], ["pushd"]):
            folder = absolute(command.words[-1] if command.words[1:] else "~", folder)
        place, words = folder, command.words
        if words[:2] == ["git", "-C"] and words[2:]:
            place, words = absolute(words[2], folder), ["git", *words[3:]]
        yield from ((kind, path) for kind, name in _redirections(command) for path in expanded(name, folder))
        yield from ((kind, path) for kind, name in _named_by(words) for path in expanded(name, place))


def expanded(name: str, folder: str) -> Iterator[str]:
    """The path, and if it is a glob the files that it matches."""
    yield (path := absolute(name, folder))
    if "*" in name or "?" in name:
        from glob import iglob

        yield path.replace("*", "")
        yield from islice(iglob(path), _MOST_MATCHES)


def absolute(name: str, folder: str) -> str:
    name = name[:4096].encode(errors="replace").decode().replace("\0", "").replace("\\", "/")
    return os.path.normpath(os.path.join(folder, os.path.expanduser(name)))


def covers(pattern: str, path: str) -> bool:
    """As in .gitignore, but in any letter case, and from any folder of the repository unless it opens with a slash."""
    pattern = os.path.expanduser(pattern).replace("\\", "/").removeprefix("./").removesuffix("/**").rstrip("/")
    expression = "".join(map(_as_expression, re.findall(r"\{[^{}]*\}|\*\*/?|.", pattern)))
    covering = re.compile(f"(?is){'' if pattern.startswith('/') else '(?:.*/)?'}(?:{expression})(?:/.*)?")
    places = {path, os.path.realpath(path)}
    forms = {_within_repository(place) for place in places} | (places if pattern.startswith("/") else set())
    return any(covering.fullmatch("/".join(form.replace("\\", "/").split("/")[-_MOST_DEPTH:])) for form in forms)


def covers_inside(pattern: str, folder: str) -> bool:
    """Whether a folder is or holds the place that a pattern names before its wildcards: `db` for `db/migrate/*.rb`."""
    place = re.sub(r"/?[^/]*[*?{].*", "", os.path.expanduser(pattern).replace("\\", "/"))
    parts = list(filter(None, place.split("/")))
    inner = (os.path.join(folder, *parts[start:]) for start in range(len(parts) + 1 if parts else 0))
    return os.path.isdir(folder) and any(os.path.lexists(path) and _is_place(place, path) for path in inner)


def _is_place(place: str, path: str) -> bool:
    return covers(place, path) and not covers(place, os.path.dirname(path))


def _as_expression(token: str) -> str:
    if len(token) > 1 and token.startswith("{"):
        choices = ("".join(map(_as_expression, re.findall(r"\*\*/?|.", it))) for it in token[1:-1].split(","))
        return f"(?:{'|'.join(choices)})"
    return _WILDCARDS.get(token) or re.escape(token)


def _within_repository(path: str) -> str:
    """From the root, with a leading slash, so that the folders above a repository match nothing."""
    folder = path
    while (parent := os.path.dirname(folder)) != folder:
        if os.path.exists(os.path.join(folder := parent, ".git")):
            return path[len(folder.rstrip(os.sep)) :]
    return path


def _redirections(command: Command) -> Iterator[Access]:
    yield from (("read", name) for name in command.reads)
    yield from (("write", name) for name in command.writes if not name.isdigit())


def _named_by(words: list[str]) -> Iterator[Access]:
    program, *arguments = words or [""]
    names = [word.removeprefix("@") for word in arguments if word and not word.startswith("-")]
    if program in ("mv", "cp") and "-t" in arguments[:-1]:
        target = arguments[arguments.index("-t") + 1]
        names = [*(name for name in names if name != target), target]
    yield from (("remove", name) for name in _removed_by(program, names))
    if program == "git" and names[:1] in (["rm"], ["mv"], ["restore"], ["checkout"]):
        yield from (("write", name) for name in names[1:])
    elif program == "git" and names[:1] in (["show"], ["diff"], ["blame"]):
        yield from (("read", name.rpartition(":")[2]) for name in names[1:])
    elif program in ("sed", "perl") and any(re.match(r"-\w*i|--in-place", word) for word in arguments):
        yield from (("write", name) for name in names[1:])
    elif program in _COPIERS or program == "mv":
        yield from (("write" if program == "mv" else "read", name) for name in names[:-1])
        yield from (("write", name) for name in names[-1:])
    elif program == "dd":
        yield from (("read" if name[0] == "i" else "write", name[3:]) for name in names if name[:3] in ("if=", "of="))
    elif program == "find" and "-delete" in arguments:
        yield from (("write", name) for name in names[:1])
    elif program in _WRITERS or not {"--write", "--fix", "--in-place"}.isdisjoint(arguments):
        yield from (("write", name) for name in names)
    elif program in _READERS or program in _SEARCHERS:
        yield from (("read", name) for name in names[program in _SEARCHERS :])


def _removed_by(program: str, names: list[str]) -> list[str]:
    if program == "git" and names:
        program, *names = names
    return names[:-1] if program == "mv" else names if program in ("rm", "remove-item") else []
