"""Frontmatter values: text, or a list of text. Nothing is typed, so `0123456` and `no` stay as written."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress

from linkgit.errors import PageError

Value = str | Sequence[str]

MAX_DEPTH = 16
_YAML_MARKS = tuple("\"'[{&*!|>")
_WORD = r"[A-Za-z][A-Za-z0-9_-]*"
_WORD_LIST = re.compile(rf"\[\s*{_WORD}(?:\s*,\s*{_WORD})*\s*\]")
_PLAINLY_QUOTED = re.compile(r'"[^"\\]*"')
_COMMENT = re.compile(r"(?:^|(?<!\s)\s+)#.*")
_YAML_KEYWORDS = frozenset({"y", "n", "yes", "no", "on", "off", "true", "false", "null"})


def decode(source: str) -> Value:
    """Read what follows a key's colon. The plain forms skip YAML, which costs more to import than a recall takes."""
    first, *rest = source.split("\n")
    lines = [line.strip() for line in rest if line.strip() and not line.lstrip().startswith("#")]
    if not lines:
        return _decode_line(first.strip())
    if not _COMMENT.sub("", first).strip() and all(line == "-" or line.startswith(("- ", "-\t")) for line in lines):
        return [text for line in lines if (text := as_text(_decode_line(line[1:].strip())))]
    value = _decode_yaml(source.replace("\n\t", "\n  "))
    if value is None:
        raise PageError("is not valid YAML", "Check its quotes and indentation.")
    return value


def encode(value: Value, *, bare: bool = False) -> str:
    """Write a value so that any YAML reader gets the same text back."""
    if not isinstance(value, str):
        return "[" + ", ".join(encode(item, bare=True) for item in value) + "]"
    if bare and re.fullmatch(_WORD, value) and value.lower() not in _YAML_KEYWORDS:
        return value
    return re.sub("[\x7f-\x9f]", lambda it: f"\\u{ord(it[0]):04x}", json.dumps(value, ensure_ascii=False))


def as_text(value: Value) -> str:
    return " ".join((value if isinstance(value, str) else ", ".join(value)).split())


def trailing_comment(line: str) -> str:
    """The comment after a one-line value, with the spaces before it."""
    unquoted = re.sub(r"(?<!\\)\"(?:[^\"\\]|\\.)*+\"|'[^']*+'", lambda quoted: "x" * len(quoted[0]), line)
    match = _COMMENT.search(unquoted)
    return line[match.start() :] if match else ""


def _decode_line(line: str) -> Value:
    if not line.startswith(_YAML_MARKS):
        text = _COMMENT.sub("", line)
        return "" if text in ("~", "null") else text
    if _PLAINLY_QUOTED.fullmatch(line):
        return line[1:-1]
    if _WORD_LIST.fullmatch(line):
        return [word.strip() for word in line[1:-1].split(",")]
    with suppress(ValueError):
        if line[0] == '"' or (line.startswith('["') and line.count("[") == 1):
            return _flatten(json.loads(line, parse_int=str, parse_float=str))
    value = _decode_yaml(line)
    if value is not None:
        return value
    # Link's dialect allows lines that YAML does not, such as "C:\plans".
    if line[0] + line[-1] == "[]":
        return [item.strip(" \"'") for item in line[1:-1].split(",") if item.strip()]
    return line[1:-1] if line[0] + line[-1] in ('""', "''") else line


def _decode_yaml(source: str) -> Value | None:
    import yaml
    from frontmatter.default_handlers import YAMLHandler

    document = f"value: {source}"
    loader = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
    depth = 0
    try:
        for event in yaml.parse(document, Loader=loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if isinstance(event, yaml.AliasEvent):
                raise PageError("uses a YAML alias", "Write the value out, or quote it if it starts with `*`.")
            if depth > MAX_DEPTH:
                raise PageError(f"is nested more than {MAX_DEPTH} deep", "Flatten it.")
        return _flatten(YAMLHandler().load(document, Loader=loader)["value"])
    except yaml.YAMLError:
        return None


def _flatten(data: object) -> Value:
    """YAML reads the rule `deny write: x` as a mapping; give it back as the text that was typed."""
    if isinstance(data, dict):
        return ", ".join(f"{key}: {as_text(_flatten(value))}" for key, value in data.items())
    if isinstance(data, list):
        return [flat if isinstance(flat := _flatten(item), str) else as_text(flat) for item in data]
    return str(data).encode(errors="replace").decode()  # An escape can spell half a surrogate pair.
