"""Secrets that have no vendor's prefix, and are known by the words around them or by looking random."""

import re
from collections.abc import Iterator

_CUES = ("pass", "pwd", "secret", "token", "key", "credential")
_NAME = (
    r"(?P<password>pass(?:word|wd|phrase)|(?<![a-z])(?:pwd|pass))|"
    r"secret(?:_key_base)?|token|(?:api|access|secret|private|auth|signing|encryption|license)[_ -]?key|_key"
)
_ASSIGNMENT = (
    rf"(?i)(?:{_NAME})[\"'`*]{{0,2}}(?: (?:for|of|to|on)(?: [\w.@-]{{1,40}}){{1,8}}?)?"
    r"(?P<verb> (?:is|was)(?: now| set to)?:? | {0,8}(?:=>|:=|=|:)\*{0,2} {0,8})"
    r"(?:(?P<quote>[\"'`])(?P<quoted>[^\"'`\n]{4,256})(?P=quote)|[\"'`]?(?P<bare>[^\s\"'`]{4,256}))"
)
_NEARBY = rf"(?i)(?:{_NAME}|credentials?)(?![a-z])(?=((?:[^.\n]|\.\S){{1,100}}))"
# Where the place alone says that a value is a secret: words of which one must be present, and the pattern.
_PLACES = (
    (("bearer", "basic", "authorization"), r"(?:\b[Bb]earer|\bBasic|(?i:authorization): \w{1,20}) ([\w.~+/=-]{20,})"),
    (("://:",), r"://:([^\s@/]{4,256})@"),
    (("-u",), r"(?:(?<!\S)-u|--user)[ =][\"']?[\w.@-]{1,64}:([^\s\"']{4,256})"),
    (("mysql",), r"\bmysql\w* [^\n]{0,100}?(?<= )-p([^\s\"']{4,256})"),
    (
        ("sshpass", "redis-cli", "login ", "mongo", "sqlcmd", "--pass", "--token"),
        r"(?:\bsshpass -p ?|\b(?:redis-cli [^\n]{0,100}?-a|(?:login|mongo\w*) [^\n]{0,100}?-p|sqlcmd [^\n]{0,100}?-P) "
        r"|--(?:pass(?:word)?|token) )[\"']?([^\s\"'`]{4,256})",
    ),
    (  # "The login is admin / ..."
        ("login", "creds", "credentials", "log in", "sign in"),
        r"(?i:\b(?:log ?in|sign in|creds|credentials)\b)[^.\n/]{0,40}?(?:\b(?:is|are|with|as)|:) "
        r"`?[\w.@-]{1,64}`?(?: / |:(?!/))`?([^\s\"'`]{5,255}[^\s\"'`.,;)])",
    ),
    (
        ("passw",),
        r"(?<![^\s\"'`])([^\s\"'`]{6,256})[\"'`]? (?:as|is) (?:the|my|our|your|its) (?:[\w-]{1,30} ){0,3}password"
        r"(?=[.,;!]|$| (?:for|of|to|on)\b)",
    ),
)
_ANY_CUE = re.compile("|".join([*_CUES, *(cue for cues, _ in _PLACES for cue in cues)]))
_AWS_SECRET = r"(?<![\w/+.-])[A-Za-z0-9/+]{40}(?![\w/+=-])"
_PLACEHOLDER = (
    r"\$(?:[{(]|\w+$)|[<{%\[(~/]|\./|.*(?:\w\(|\w\[|\{\w+\}|://|\.\.\.|(?i:xxx)|\*\*\*)|"
    r"(?i:your|my|example|dummy|redacted)[_-]|"
    r"(?:os|process|settings|config|env|self|secrets)\.|(?i:pass|password|secret|token|none|null|true|false)$|"
    r"[A-Z]+(?:_[A-Z0-9]+)+$|(?:[a-z]+_)+(?:password|pass|pwd|secret|token|key)$"
)
_WORD = (
    r"[a-z]{1,15}(?:[A-Z][a-z]{2,15}){0,5}|(?:[A-Z][a-z]{1,15}){1,5}|[A-Z]{1,12}|\d{1,4}|[a-z]\d{1,2}[a-z]?|1Password|"
    r"(?i:webauthn|duo|okta|sms|t?otp|yubikey|authy)?(?:2FA|U2F|FIDO2)|"
    r"(?i:sha|base|utf|aes|md|[herp]s|ed|rsa|oauth|auth|argon|pbkdf|ec|ipv|http|pkcs|tls|x)\d+[a-z]{0,3}"
)


def secrets_in_prose(text: str) -> Iterator[tuple[int, int, str]]:
    """Start, end and label. Most lines have no cue, and most texts compile none of the patterns."""
    at = 0
    for line in text.split("\n"):
        if _ANY_CUE.search(lowered := line.lower()):
            yield from ((at + start, at + end, label) for start, end, label in _in_line(line, lowered))
        at += len(line) + 1
    for match in re.finditer(_AWS_SECRET, text):
        if looks_random(match[0], runs=12) and len(re.findall(r"[A-Z]", match[0])) >= 9:
            yield *match.span(), "AWS secret key"


def _in_line(text: str, lowered: str) -> Iterator[tuple[int, int, str]]:
    if "private key" in lowered:
        yield from ((*it.span(), "Private Key") for it in re.finditer(r"-*BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY", text))
    if any(cue in lowered for cue in _CUES):
        for match in filter(_assigns_secret, re.finditer(_ASSIGNMENT, text)):
            yield *match.span("quoted" if match["quoted"] else "bare"), _label(match)
        for match in re.finditer(_NEARBY, text):
            for word in re.finditer(r"[^\s\"'`<>|,;=()]{8,}", match[2]):
                if looks_random(word[0].strip("*:."), runs=6) and not is_placeholder(word[0]):
                    yield match.start(2) + word.start(), match.start(2) + word.end(), _label(match)
    for cues, pattern in _PLACES:
        for match in re.finditer(pattern, text) if any(cue in lowered for cue in cues) else ():
            if not is_placeholder(match[1]) and not is_wording(match[1]):
                yield *match.span(1), "Credential"


def is_placeholder(value: str) -> bool:
    """Whether a value says where a secret comes from: a variable, a call, a path or a blank to fill in."""
    return bool(re.match(_PLACEHOLDER, value))


def is_wording(value: str) -> bool:
    """Whether a value is made of words, small numbers and technical terms, as names, paths and prose are."""
    return all(not part or re.fullmatch(_WORD, part) for part in re.split(r"[-_./:]", value))


def _label(match: re.Match[str]) -> str:
    return "Password" if match["password"] else "Secret value"


def _assigns_secret(match: re.Match[str]) -> bool:
    """Tell "the password is hunter2" from "the password is required" and "TOKEN=$CI_TOKEN"."""
    value = match["quoted"] or match["bare"].rstrip(".,;:!?)").strip("*")
    if is_placeholder(value):
        return False
    is_literal = match["verb"] == "=" or bool(match["quote"])
    if match["password"] and match["password"].lower() == "pass" and not is_literal:
        return looks_random(value, runs=4)  # "Tests pass: 120ms" is no password.
    if match["password"]:
        is_word_and_year = re.fullmatch(r"[A-Z][a-z]+[_.-]\d{2,4}", value)
        return len(value) >= 4 if is_literal else len(value) >= 6 and (bool(is_word_and_year) or not is_wording(value))
    shortest = 16 if match[0].lower().startswith("_key") else 8 if is_literal else 12
    return len(value) >= shortest and " " not in value and not is_wording(value)


def looks_random(value: str, *, runs: int) -> bool:
    """Random text changes between capitals, small letters and digits far more often than a path or a name."""
    changes = len(re.findall(r"[A-Z][a-z]{2,}|[A-Z]+|[a-z]+|\d+", value))
    is_mixed = value != value.lower() and value != value.upper()
    return is_mixed and changes >= max(runs, len(value) * 0.3) and not is_wording(value)
