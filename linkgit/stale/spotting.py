"""Picking out what may be a reference. It errs towards too many: history decides which ever meant anything."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from linkgit.stale.commands import PROGRAMS, needs_of
from linkgit.stale.passages import CODE_SPAN, Passage, blank
from linkgit.stale.reference import Reference
from linkgit.stale.toolchain import stated_versions
from linkgit.stale.values import stated_value

_PLAIN = ("", "text", "txt")
_SHELLS = (*_PLAIN, "sh", "bash", "zsh", "fish", "shell", "console", "shell-session", "powershell", "pwsh", "cmd")
_DATA = ("json", "jsonc", "yaml", "yml", "toml", "ini", "markdown", "md", "mdx", "diff", "html", "xml", "mermaid")

_LINK = re.compile(
    r"\]\((?:<([^>\n]{1,300})>|([^)\s#?]{1,300}+))[^)\n]{0,300}+\)"  # [text](target)
    r"|(?m:^ {0,3}\[[^\]\n]{1,99}\]: +([^\s#?]+))"  # [label]: target
)
_URL = re.compile(r"(?<![\w.+-])(?:[a-z][a-z+]{1,15}://|(?=localhost:\d|127\.0\.0\.1:\d))[^\s<>`\"')\]|]+")
_LOCAL_URL = re.compile(r"(?:\w+://)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0)(?::\d{2,5})?(?:/|$)")
_PATH = re.compile(
    r"(?<![\w.*/\\@$~{}<>\[\]+-])(?:[\w.*/\\@$~+-]"
    r"|\{[\w.,/*-]+\}|<[\w-]+>"  # {one,other} and <placeholder>
    r"|(?<=/)(?:\[[\w.\[\]]+\]|\(\w+\)))+"  # Route folders, such as [id] and (admin).
)
_NO_PATH = re.compile(r"^[~@-]|^//|[$<]|\.\.\.|\{[^,]*\}")
_FILE_NAME = re.compile(r"[\w*.+-]*[\w*]\.[A-Za-z]\w{0,9}|\.[a-z][\w.-]+|[A-Z][a-z]+file|justfile")
_NAME = re.compile(r"(?<![\w$./-])\.?([A-Za-z_$][\w$]*(?:(?:\.|::|#|->)[A-Za-z_$][\w$]*)*)(?![\w$/-]|\*)")
_WHOLE_NAME = re.compile(
    r"(?:(?:new|await|class|def|fn|func) )?[@.&]?([A-Za-z_$][\w$]*(?:(?:\.|::|#|->)[\w$]+)*[?!]?)"
    r"(?s:(\(.*\)|<.*>|\[.*\]))?;?"
)
_VARIABLE = re.compile(r"(?<![\w/-])[A-Z][A-Z\d]*(?:_[A-Z\d]+)+(?![\w*/-]|\.[a-z])")
_COMPOUND = re.compile(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[a-z\d]_[a-z]")
_PACKAGE = re.compile(r"(?:@[\w.-]+/)?[A-Za-z][\w./-]*\w")
_DECLARED = re.compile(
    r"\b(?:def|class|func|fn|function|const|let|var|type|interface|struct|enum|as) +(\w+)"
    r"|(?<![\w.])(\w+)(?= *(?::=|=[^=>]|:\s))"
)

# Outside code, the words around a name are what mark it.
_DECORATION = re.compile(
    r"(?<![/.\w*])\*{1,3}(?=[\w.@])(?!\.\w{1,4}\b(?![/.]))|(?<=[\w/])\*\*(?![/*])"  # Emphasis, but not *.py or src/**
    r"|(?<!\S)@(?=[\w.])"  # An import.
)
_IN_PROSE = {
    "symbol": re.compile(
        r"(?<![\w./-])([A-Za-z][a-z]+)(?=\(\)| (?:function|method|class|struct)\b| in [\w/-]+\.[a-z])"
        r"|\b(?:function|method|class) ([A-Za-z][a-z]+)\b"
    ),
    "dependency": re.compile(
        r"(?:(?i:\b(?:use[sd]?|using|with|via|on|by|through|run|and|is))\s+(?:the )?|[:,+] +|\(|(?m:^\s{0,20}[-*] +))"
        r"\**(?=((?:@?[\w-]{1,40}/)?[A-Za-z][\w-]{2,40})\b(?![./]\w))"
    ),
}
_GO_MODULE = re.compile(r"(?<![\w./@-])[a-z][a-z\d.-]{1,40}\.[a-z]{2,4}(?:/[\w.-]{0,60}\w){1,4}(?![\w/])")
_TWO_WORD_NAME = re.compile(r"\b[A-Z][a-z]+ [A-Z][a-z]+\b")  # Such as "React Query".
_COMMAND_IN_PROSE = re.compile(
    r"(?<![\w/-])(?:(?:npm|pnpm|yarn|bun|uv|poetry|pipenv|pdm)(?: run [\w:.-]*\w| [\w:-]*\w)"
    r"|(?:make|just) \w+[-_:][\w:-]*\w"
    r"|(?:(?<=[Rr]un )|(?<=[Uu]se )|(?<=with )|(?<=via )|(?<=: ))(?:make|just) \w+)"  # But not "make sure".
)
_MANAGER_IN_PROSE = re.compile(
    r"(?i)\b(?:use[sd]?|using|with|manager(?: is|\W*:))\W{1,4}(npm|pnpm|yarn|bun|poetry|pipenv|pdm|uv)\b"
    r"(?! ?(?:publish|registry|link|install|add|i\b|-g))"
)


def spot(passage: Passage) -> list[Reference]:
    """In order, each with its offset in the passage for a column."""
    found = _in_prose(passage.text) if passage.language is None else _in_block(passage)
    return sorted(found, key=lambda reference: reference.column)


def places_named(text: str) -> list[str]:
    """What a heading or a lead-in names that may be a folder or a package."""
    spans = [span[2] for span in CODE_SPAN.finditer(text) if _PACKAGE.fullmatch(span[2])]
    title = re.fullmatch(r"[#\s*]*([@\w./-]+)(?: (?:package|crate|module|app))?[*:\s]*", text, re.IGNORECASE)
    return [it.name for it in _paths(text, 0)] + spans + ([title[1].lower()] if title else [])


def _in_prose(text: str) -> Iterator[Reference]:
    for span in CODE_SPAN.finditer(text):
        start = span.start(2) + len(span[2]) - len(span[2].lstrip())
        yield from _in_span(span[2].strip(), start, _value_around(text, *span.span()))
    yield from stated_versions(text)
    for manager in _MANAGER_IN_PROSE.finditer(text):
        yield Reference("package_manager", manager[1].lower(), 0, manager.start(1), is_loose=True)
    text = CODE_SPAN.sub(blank, text)
    for link in _LINK.finditer(text):
        at = link.lastindex or 0
        if ":" not in link[at]:
            yield Reference("path", unquote(link[at]), 0, link.start(at), "link")
    yield from _urls(text, 0)
    text = _URL.sub(blank, _LINK.sub(blank, text)).replace("[", " ")
    text = _DECORATION.sub(blank, text)
    loose = [*_paths(text, 0), *_names(text, 0)]
    for kind, pattern in _IN_PROSE.items():
        loose += [
            Reference(kind, it[it.lastindex or 0], 0, it.start(it.lastindex or 0)) for it in pattern.finditer(text)
        ]
    for pattern in (_TWO_WORD_NAME, _GO_MODULE):
        loose += [Reference("dependency", it[0], 0, it.start()) for it in pattern.finditer(text)]
    for command in _COMMAND_IN_PROSE.finditer(text):
        loose += [it._replace(column=it.column + command.start()) for it in needs_of(command[0])[0]]
    yield from (it._replace(is_loose=True) for it in loose)


def _in_span(code: str, start: int, value: str) -> Iterator[Reference]:
    if whole := _WHOLE_NAME.fullmatch(code):
        is_template = re.fullmatch(r"[A-Za-z][a-z]*<\w{2,}>", code)  # Such as `Theme<Name>`.
        if not is_template and not _VARIABLE.fullmatch(whole[1].lstrip("$")):
            yield Reference("symbol", _dotted(whole[1]), 0, start + whole.start(1), "call" if "(" in code else "")
        if value:
            yield Reference("constant", _dotted(whole[1]), 0, start + whole.start(1), value)
        if whole[2]:
            return
    needs, within = needs_of(code) if " " in code and re.match(r"[\w$.-]+[ =]", code) else ([], "")
    yield from (it._replace(column=it.column + start) for it in needs)
    if _PACKAGE.fullmatch(code):
        yield Reference("dependency", code, 0, start, is_loose="/" in code and not code.startswith("@"))
    if task := re.fullmatch(r"[a-z]+(?:(:)[\w:-]+|-[a-z-]+)", code):  # Such as `lint:fix`, or a program of its own.
        yield Reference("script" if task[1] else "python_script", code, 0, start, within="*", is_loose=True)
    yield from _urls(code, start)
    code = _URL.sub(blank, code)
    yield from (it._replace(within=within if it.column > start + code.find("&") else "") for it in _paths(code, start))
    yield from (
        it._replace(is_loose=it.kind == "symbol") for it in _names(code, start) if not whole or it.kind == "env_var"
    )
    if " " in code and "/" in code and re.fullmatch(r"[\w./ -]+\.\w{1,5}|[\w./ -]+/", code):
        yield Reference("path", code, 0, start)


def _in_block(passage: Passage) -> Iterator[Reference]:
    text = passage.text
    yield from _urls(text, 0)
    text = _URL.sub(blank, text)
    if passage.language in _SHELLS:
        within, earlier = "", ""
        yield from stated_versions(text)
        for line in re.finditer(r"(?m)^.*$", text):
            if within and not line[0].strip():  # What follows may be a new recipe, which starts from the top again.
                within, earlier = "", within
            yield from (it._replace(within=within, hints=(earlier,)) for it in _paths(line[0], line.start()))
            is_command = passage.language not in _PLAIN or any(it in PROGRAMS for it in line[0].split()[:2])
            needs, within = needs_of(line[0], within) if is_command else ([], within)
            yield from (it._replace(column=it.column + line.start(), hints=(earlier,)) for it in needs)
    if passage.language not in _DATA:  # A value in a sample is the sample's own.
        declared = {name for names in _DECLARED.findall(text) for name in names}
        code = text if passage.language in _SHELLS else re.sub(r""""[^"\n]*"|'[^'\n]*'""", blank, text)
        for it in _names(code, 0):
            if it.kind == "env_var" or (it.kind == "symbol" and it.name.rpartition(".")[2] not in declared):
                yield it._replace(is_loose=True)


def _paths(text: str, start: int) -> Iterator[Reference]:
    for match in _PATH.finditer(text):
        name = re.sub(r"(?<=[^./])\.+$|(?<=/)\.{3}$|(?<=/)\.$", "", match[0])
        is_path = re.search(r"\w", name) and ("/" in name or "\\" in name or _FILE_NAME.fullmatch(name))
        if is_path and len(name) < 300 and not _NO_PATH.search(name):
            yield Reference("path", name, 0, start + match.start())


def _names(text: str, start: int) -> Iterator[Reference]:
    """Names that no ordinary word looks like."""
    for match in _VARIABLE.finditer(text):
        yield Reference("env_var", match[0], 0, start + match.start())
    for match in _NAME.finditer(text):
        name, is_call = _dotted(match[1]), text.startswith("(", match.end())
        if _COMPOUND.search(name.rpartition(".")[2]):
            yield Reference("symbol", name, 0, start + match.start(1), "call" if is_call else "")
        if (_COMPOUND.search(name) or name[:3].isupper()) and (value := _value_around(text, *match.span())):
            yield Reference("constant", name, 0, start + match.start(1), value)


def _value_around(text: str, start: int, end: int) -> str:
    return stated_value(text[max(0, start - 60) : start], text[end : end + 100])


def _urls(text: str, start: int) -> Iterator[Reference]:
    for match in _URL.finditer(text):
        if _LOCAL_URL.match(url := match[0].rstrip(".,;:*")):
            yield Reference("url", url, 0, start + match.start())


def _dotted(name: str) -> str:
    return re.sub(r"::|#|->", ".", name).lstrip("$")
