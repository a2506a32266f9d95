"""Rules that a memory enforces on an agent's tool calls: `[ask|deny] <command|write|read>: <glob>`."""

import re
from collections.abc import Sequence

from linkgit.errors import LinkError
from linkgit.memory.inputs import check_line

MAX_RULES = 6

_BAN = re.compile(
    r"(?i)\b(?:never|do not|don['’]t|must not|avoid|no|(?:ask|confirm|check)[\w ]{0,15} before)"
    r"(?: ever)?(?: (?P<verb>run|use|edit|modify|change|touch|delete|read|open|[a-z]+))?[a-z ]{0,25}"
    r"(?P<objects>(?:`[^`\n]+`(?:,? (?:or|and|nor) |, )?)+)"
)
_FILE_VERBS = {
    **dict.fromkeys(("edit", "modify", "change", "touch", "delete"), "write"),
    "read": "read",
    "open": "read",
}


def read_rule(text: str) -> str:
    """The rule with its action spelled out. Raises ValueError with the reason."""
    match = re.fullmatch(r"(?i)(?:(ask|deny) )?(command|write|read) ?: ?(.+)", " ".join(text.split()))
    if not match:
        raise ValueError(f'"{text}" is not a rule; write it like "ask command: git push --force*"')
    if not match[3].strip("*/ "):
        raise ValueError(f'"{text}" would match everything; name a command or a path')
    return f"{(match[1] or 'ask').lower()} {match[2].lower()}: {match[3]}"


def check_rules(texts: Sequence[str]) -> list[str]:
    """As a caller typed them. Each is kept once."""
    try:
        rules = list(dict.fromkeys(read_rule(check_line("enforce", text)) for text in texts))
    except ValueError as error:
        raise LinkError(f"enforce: {error}.") from None
    if len(rules) > MAX_RULES:
        raise LinkError(f"A memory can carry {MAX_RULES} rules at most.", "Spread them over several memories.")
    return rules


def suggest_rules(text: str) -> list[str]:
    """Rules for the commands and files that a claim forbids in backticks."""
    rules = []
    for ban in (
        it for it in _BAN.finditer(text) if not re.search(r"(?i)\b(?:without|forget|skip)\b", it[0].partition("`")[0])
    ):
        said = (ban["verb"] or "").lower()
        for code in re.findall(r"`([^`\n]{2,100})`", ban["objects"]):
            if re.fullmatch(r"[a-z][\w./-]* .+", code) or (
                said in ("run", "use") and re.fullmatch(r"[a-z][a-z-]+", code)
            ):
                rules.append(f"ask command: {code.rstrip('*')}{'*' if ' ' in code else ' *'}")
            elif said in _FILE_VERBS and re.fullmatch(r"[\w.*/-]*[./][\w.*/-]*", code) and code.strip("*/."):
                rules.append(f"ask {_FILE_VERBS[said]}: {code}{'**' if code.endswith('/') else ''}")
    return list(dict.fromkeys(rules))[:MAX_RULES]
