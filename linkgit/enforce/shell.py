"""The simple commands in a shell line, wherever they stand: in chains, pipes, loops, subshells and substitutions.

It tells commands from text, and no more. A grammar would take longer to load than the whole hook may.
"""

import re

MOST_NESTING = 24

_TOKEN = re.compile(
    r"(?P<space>[ \t\r]+|\\\r?\n)|(?P<comment>#[^\n]*)|(?P<opening>[<>]\(|\()"
    r"|(?P<redirect>\d*(?:<<<|<<-?|&>>?|>[>|&]?|<[&>]?))|(?P<end>[\n;&|)]|\Z)"
)
_PLAIN = re.compile(r"[^\s;&|()<>'\"`$\\]+")
_QUOTED = re.compile(r"[^\"`$\\]+")
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)\})")
_KEYWORDS = frozenset("if then else elif fi do done while until esac ! { }".split())


class TooMuch(Exception):
    """The line is too long, or nests too deep, to be checked."""


class Command:
    def __init__(self, words: list[str] | None = None) -> None:
        self.words = words or []
        self.reads: list[str] = []  # The targets of its redirections.
        self.writes: list[str] = []
        self.input = ""  # A here-document's text.
        self.fed_by: Command | None = None  # The one before it in a pipe.


def commands_in(line: str, depth: int = 0) -> list[Command]:
    scanner = _Scanner(line, depth)
    scanner.scan()
    return scanner.commands


class _Scanner:
    def __init__(self, text: str, depth: int) -> None:
        self.commands: list[Command] = []
        self._text, self._at, self._depth = text, 0, depth
        self._variables: dict[str, str] = {}
        self._documents: list[tuple[Command, str, bool]] = []  # Each waits for the next line, with its closing word.

    def scan(self, *, is_nested: bool = False, fed_by: Command | None = None) -> None:
        """To the end, or if nested to the closing bracket."""
        self._depth += 1
        if self._depth > MOST_NESTING:
            raise TooMuch
        command, redirect = Command(), ""
        command.fed_by = fed_by
        while True:
            token = _TOKEN.match(self._text, self._at)
            if not token:
                start = self._at
                self._add(
                    command, self._word(), redirect, is_quoted=bool(re.search(r"['\"\\]", self._text[start : self._at]))
                )
                redirect = ""
                continue
            self._at = token.end()
            if token["redirect"]:
                redirect = token["redirect"].lstrip("0123456789")
            elif token["opening"]:
                self.scan(is_nested=True, fed_by=command.fed_by)
            elif token["end"] is not None:
                command, redirect = self._finish(command, token["end"]), ""
                if not token["end"] or (token["end"] == ")" and is_nested):
                    self._depth -= 1
                    return

    def _add(self, command: Command, words: list[str], redirect: str, *, is_quoted: bool) -> None:
        word = " ".join(words)
        if redirect in ("<<", "<<-"):
            self._documents.append((command, word, is_quoted))
        elif redirect == "<<<":
            command.input = word
        elif redirect:
            (command.reads if redirect in ("<", "<&") else command.writes).append(word)
        elif command.words in ([], ["export"], ["local"]) and (given := re.fullmatch(r"(\w+)=(.*)", word, re.DOTALL)):
            self._variables[given[1]] = given[2][:1000]
        elif command.words[:1] == ["function"] and word == "{":
            command.words = []
        elif command.words or word not in _KEYWORDS:
            command.words += words

    def _finish(self, command: Command, end: str) -> Command:
        if command.words or command.writes or command.reads:
            self.commands.append(command)
        if end == "\n":
            self._read_documents()
        following = Command()
        is_pipe = end == "|" and self._text[self._at : self._at + 1] != "|"
        following.fed_by = command if is_pipe and command.words else None
        if not command.words and end in ("\n", "&"):  # A pipe goes on past these.
            following.fed_by = command.fed_by
        return following

    def _read_documents(self) -> None:
        for command, closing, is_quoted in self._documents:
            end = re.compile(rf"(?m)^[ \t]*{re.escape(closing)}(?:\r?$|(?=\)))|\Z").search(self._text, self._at)
            assert end
            command.input, self._at = self._text[self._at : end.start()], end.end()
            if not is_quoted:  # Substitutions in it are run.
                inner = _Scanner(command.input.replace('"', " "), self._depth)
                inner._quoted()
                self.commands += inner.commands
        self._documents = []

    def _word(self) -> list[str]:
        """One word, or several if it is just a variable that holds several."""
        text, parts = self._text, []
        if (variable := _VARIABLE.match(text, self._at)) and _TOKEN.match(text, variable.end()):
            return self._expansion().split()
        while self._at < len(text):
            if plain := _PLAIN.match(text, self._at):
                parts.append(plain[0])
                self._at = plain.end()
            elif text.startswith(("'", "$'"), self._at):
                start = text.index("'", self._at) + 1
                end = len(text) if (found := text.find("'", start)) < 0 else found
                parts.append(text[start:end])
                self._at = end + 1
            elif text[self._at] == '"':
                self._at += 1
                parts.append(self._quoted())
            elif text[self._at] in "`$\\":
                parts.append(self._expansion())
            elif parts:
                break
            else:
                self._at += 1  # A kind of space that the shell does not know.
                break
        self._at = min(self._at, len(text))
        return ["".join(parts)]

    def _quoted(self) -> str:
        parts = []
        while self._at < len(self._text) and self._text[self._at] != '"':
            if plain := _QUOTED.match(self._text, self._at):
                parts.append(plain[0])
                self._at = plain.end()
            else:
                parts.append(self._expansion(is_quoted=True))
        self._at += 1
        return "".join(parts)

    def _expansion(self, *, is_quoted: bool = False) -> str:
        """Reads what opens with a backslash, a backtick or a dollar."""
        text, start = self._text, self._at
        if text[start] == "\\":
            self._at, char = start + 2, text[start + 1 : start + 2]
            return "" if char == "\n" else f"\\{char}" if is_quoted and char not in '"`$\\' else char
        if variable := _VARIABLE.match(text, start):
            self._at, name = variable.end(), variable[1] or variable[2]
            return self._variables.get(name, {"HOME": "~", "PWD": "."}.get(name, variable[0]))
        known = len(self.commands)
        if text[start] == "`":
            end = len(text) if (found := text.find("`", start + 1)) < 0 else found
            self.commands += commands_in(text[start + 1 : end], self._depth)
            self._at = end + 1
        elif text.startswith("$(", start):
            self._at += 2
            self.scan(is_nested=True)
        else:
            self._at += 1
            return "$"
        inner = self.commands[-1].words if self.commands[known:] else []
        return inner[-1] if inner[:1] in (["which"], ["command"], ["echo"]) else "$()"
