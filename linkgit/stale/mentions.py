"""The references in a text. It errs on the side of too many: history decides which of them ever meant anything."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from urllib.parse import unquote

from linkgit.stale.commands import PROGRAMS, needs_of
from linkgit.stale.drawings import drawn_parents
from linkgit.stale.passages import Passage, blank, read_passages
from linkgit.stale.reference import Reference
from linkgit.stale.tense import CODE_SPAN, stance_at
from linkgit.stale.toolchain import stated_versions
from linkgit.stale.values import stated_value

_SHELLS = (
    "",
    "sh",
    "bash",
    "zsh",
    "fish",
    "shell",
    "console",
    "shell-session",
    "powershell",
    "pwsh",
    "cmd",
    "text",
    "txt",
)
_DATA = ("json", "jsonc", "yaml", "yml", "toml", "ini", "markdown", "md", "mdx", "diff", "html", "xml", "mermaid")
_MOST_HINTS = 12

_LINK = re.compile(
    r"\]\((?:<([^>\n]{1,300})>|([^)\s#?]{1,300}))[^)\n]{0,300}\)|(?m:^ {0,3}\[[^\]\n]{1,99}\]: +([^\s#?]+))"
)
_URL = re.compile(r"(?<![\w.+-])(?:[a-z][a-z+]{1,15}://|(?=localhost:\d|127\.0\.0\.1:\d))[^\s<>`\"')\]|]+")
_LOCAL_URL = re.compile(r"(?:\w+://)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0)(?::\d{2,5})?(?:/|$)")
_PATH = re.compile(
    r"(?<![\w.*/\\@$~{}<>\[\]+-])(?:[\w.*/\\@$~+-]|\{[\w.,/*-]+\}|<[\w-]+>|(?<=/)(?:\[[\w.\[\]]+\]|\(\w+\)))+"
)
_FILE_NAME = re.compile(r"[\w*.+-]*[\w*]\.[A-Za-z][\w]{0,9}|\.[a-z][\w.-]+|[A-Z][a-z]+file|justfile")
_NAME = re.compile(r"(?<![\w$./-])\.?([A-Za-z_$][\w$]*(?:(?:\.|::|#|->)[A-Za-z_$][\w$]*)*)(?![\w$/-]|\*)")
_WHOLE_NAME = re.compile(
    r"(?:(?:new|await|class|def|fn|func) )?[@.&]?([A-Za-z_$][\w$]*(?:(?:\.|::|#|->)[\w$]+)*[?!]?)(\(.*\)|<.*>|\[.*\])?;?",
    re.DOTALL,
)
_VARIABLE = re.compile(r"(?<![\w/-])[A-Z][A-Z\d]*(?:_[A-Z\d]+)+(?![\w*/-]|\.[a-z])")
_COMPOUND = re.compile(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[a-z\d]_[a-z]")
_PACKAGE = re.compile(r"(?:@[\w.-]+/)?[A-Za-z][\w./-]*\w")
_PACKAGE_IN_PROSE = re.compile(
    r"(?i)\b(?:use[sd]?|using|with|via|on|by|through|run|and|is)\s+\**((?:@[\w-]+/)?[a-z][\w-]{2,40})\b(?![./]\w)"
)
_COMMAND_IN_PROSE = re.compile(
    r"(?<![\w/-])(?:(?:npm|pnpm|yarn|bun|uv|poetry|pipenv|pdm)(?: run [\w:.-]*\w| [\w:-]*\w)"
    r"|(?:make|just) \w+[-_:][\w:-]*\w|(?:(?<=[Rr]un )|(?<=[Uu]se )|(?<=with )|(?<=via )|(?<=: ))(?:make|just) \w+)"
)
_MANAGER_IN_PROSE = re.compile(
    r"(?i)\b(?:use[sd]?|using|with|manager(?: is|\W*:))\W{1,4}(npm|pnpm|yarn|bun|poetry|pipenv|pdm|uv)\b(?! ?[\w-]*(?:publish|registry|link|-g))"
)
_DECLARED = re.compile(
    r"\b(?:def|class|func|fn|function|const|let|var|type|interface|struct|enum|as) +(\w+)|(\w+)(?= *(?::=|=[^=>]|:\s))"
)


def references_in(
    text: str,
    *,
    folder: str = "",
    home: str = "",
    skipped: Collection[int] = (),
    is_wanted: Callable[[str], object] = lambda text: True,
) -> list[Reference]:
    """All that the text presents as current, with where it says so."""
    found: list[Reference] = []
    listed: dict[int, list[str]] = defaultdict(list)
    groups = []
    passages = read_passages(text, skipped=skipped)
    parents = drawn_parents(passages)
    for passage in (it for it in passages if is_wanted(it.text if it.language is None else f"`{it.text}`")):
        around = [name for said in reversed((*passage.headings, *passage.leads)) for name in _paths_named(said[-500:])]
        candidates = sorted(
            _in_prose(passage.text) if passage.language is None else _in_block(passage), key=lambda it: it.column
        )
        line, line_start, stances = passage.line, 0, {}
        for at, reference in enumerate(candidates):
            offset = reference.column
            line += passage.text.count("\n", line_start, offset)
            line_start = passage.text.rfind("\n", line_start, offset) + 1 or line_start
            span = _span_around(passage.text, line_start, offset, len(reference.name))
            stance = stances[span] = stances.get(span) or stance_at(passage, *span)
            near = [it.name for it in candidates[max(0, at - _MOST_HINTS) : at + _MOST_HINTS] if it.kind == "path"]
            parent = parents.get((line, offset - line_start), "") if reference.kind == "path" else ""
            if reference.kind == "path":
                listed[passage.group].append(reference.name)
            if stance.is_current and is_wanted(f"`{reference.name}`"):
                groups.append(passage.group)
                found.append(
                    reference._replace(
                        line=line,
                        column=offset - line_start,
                        folder=folder,
                        home=home,
                        within=parent or reference.within,
                        hints=tuple(
                            dict.fromkeys([*(it for it in near if it != reference.name), *around[:_MOST_HINTS]])
                        ),
                        is_example=stance.is_example,
                    )
                )
    siblings = {group: tuple(dict.fromkeys(names))[:40] for group, names in listed.items()}
    return [
        it._replace(siblings=siblings[group]) if it.kind == "path" else it
        for it, group in zip(found, groups, strict=True)
    ]


def _span_around(text: str, line_start: int, offset: int, length: int) -> tuple[int, int]:
    """The code span that holds a reference, else the reference itself."""
    start = max(line_start, offset - 1000)
    if text.count("`", start, offset) % 2:
        return text.rfind("`", start, offset), text.find("`", offset) + 1 or offset + length
    return offset, offset + length


def _paths_named(text: str) -> list[str]:
    spans = [span[2] for span in CODE_SPAN.finditer(text) if _PACKAGE.fullmatch(span[2])]
    title = re.fullmatch(r"[#\s*]*([@\w./-]+)(?: (?:package|crate|module|app))?[*:\s]*", text, re.IGNORECASE)
    return [it.name for it in _paths(text, 0)] + spans + ([title[1].lower()] if title else [])


def _in_prose(text: str) -> Iterator[Reference]:
    for span in CODE_SPAN.finditer(text):
        yield from _in_span(
            span[2].strip(), span.start(2) + len(span[2]) - len(span[2].lstrip()), text[span.end() : span.end() + 80]
        )
    yield from stated_versions(text)
    for manager in _MANAGER_IN_PROSE.finditer(text):
        yield Reference("package_manager", manager[1].lower(), 0, manager.start(1), is_loose=True)
    text = CODE_SPAN.sub(blank, text)
    for link in _LINK.finditer(text):
        at = link.lastindex or 0
        if ":" not in link[at]:
            yield Reference("path", unquote(link[at]), 0, link.start(at), "link")
    yield from _urls(text, 0)
    text = _URL.sub(blank, _LINK.sub(blank, text))
    text = re.sub(
        r"(?<![/.\w*])\*{1,3}(?=[\w.@])(?!\.\w{1,4}\b(?![/.]))|(?<=[\w/])\*\*(?![/*])|(?<!\S)@(?=[\w.])", blank, text
    )
    loose = [*_paths(text, 0), *_names(text, 0)]
    loose += [Reference("dependency", it[1], 0, it.start(1)) for it in _PACKAGE_IN_PROSE.finditer(text)]
    for command in _COMMAND_IN_PROSE.finditer(text):
        loose += [it._replace(column=it.column + command.start()) for it in needs_of(command[0])[0]]
    yield from (it._replace(is_loose=True) for it in loose)


def _in_span(code: str, start: int, following: str) -> Iterator[Reference]:
    if whole := _WHOLE_NAME.fullmatch(code):
        if not _VARIABLE.fullmatch(whole[1].lstrip("$")):
            yield Reference("symbol", _dotted(whole[1]), 0, start + whole.start(1), "call" if whole[2] else "")
        if value := stated_value(following):
            yield Reference("constant", _dotted(whole[1]), 0, start + whole.start(1), value)
        if whole[2]:
            return
    if _PACKAGE.fullmatch(code):
        yield Reference("dependency", code, 0, start)
    elif " " in code and re.match(r"[\w$.-]+[ =]", code):
        yield from (it._replace(column=it.column + start) for it in needs_of(code)[0])
    yield from _urls(code, start)
    code = _URL.sub(blank, code)
    yield from _paths(code, start)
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
        within = ""
        yield from stated_versions(text)
        for line in re.finditer(r"(?m)^.*$", text):
            yield from (it._replace(within=within) for it in _paths(line[0], line.start()))
            is_command = passage.language not in ("", "text", "txt") or any(
                it in PROGRAMS for it in line[0].split()[:2]
            )
            needs, within = needs_of(line[0], within) if is_command else ([], within)
            yield from (it._replace(column=it.column + line.start()) for it in needs)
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
        if is_path and len(name) < 300 and not re.search(r"^[~@-]|^//|[$<]|\.\.\.|\{[^,]*\}", name):
            yield Reference("path", name, 0, start + match.start())


def _names(text: str, start: int) -> Iterator[Reference]:
    """Names that no ordinary word looks like."""
    for match in _VARIABLE.finditer(text):
        yield Reference("env_var", match[0], 0, start + match.start())
    for match in _NAME.finditer(text):
        name, following = _dotted(match[1]), text[match.end() : match.end() + 80]
        if _COMPOUND.search(name.rpartition(".")[2]):
            yield Reference("symbol", name, 0, start + match.start(1), "call" if following[:1] == "(" else "")
        if (_COMPOUND.search(name) or _VARIABLE.search(name)) and (value := stated_value(following)):
            yield Reference("constant", name, 0, start + match.start(1), value)


def _urls(text: str, start: int) -> Iterator[Reference]:
    for match in _URL.finditer(text):
        if _LOCAL_URL.match(url := match[0].rstrip(".,;:*")):
            yield Reference("url", url, 0, start + match.start())


def _dotted(name: str) -> str:
    return re.sub(r"::|#|->", ".", name).lstrip("$")
