"""Rules that a memory enforces on an agent's tool calls: `[ask|deny] <command|write|read>: <glob>`."""

import re

MAX_RULES = 6


def read_rule(text: str) -> str:
    """The rule with its action spelled out. Raises ValueError with the reason."""
    match = re.fullmatch(r"(?i)(?:(ask|deny) )?(command|write|read) ?: ?(.+)", " ".join(text.split()))
    if not match:
        raise ValueError(f'"{text}" is not a rule; write it like "ask command: git push --force*"')
    if not match[3].strip("*/ "):
        raise ValueError(f'"{text}" would match everything; name a command or a path')
    return f"{(match[1] or 'ask').lower()} {match[2].lower()}: {match[3]}"


def suggest_rules(text: str) -> list[str]:
    """Rules for the commands that a claim forbids in backticks."""
    commands = re.findall(r"(?i)\b(?:never|do not|don't) (?:run|use|call) `([\w./-]+ [^`\n]{1,100})`", text)
    return [f"ask command: {command}*" for command in commands[:MAX_RULES]]
