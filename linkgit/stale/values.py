"""The value that a text states for a constant, and the value that the code gives it."""

import math
import re

_STATED = re.compile(
    r"[*`]*(?: (?:constant|setting|value))?(?: \(?(?:in|from|of) `?[\w./-]+`?\)?)?\s*"
    r"(?:[=:(|]\s*(?:default(?:s to)?:? |currently )?"
    r"|(?:is|are|equals|of|stays|defaults? to|must be|should be|set to|at)\s+)"
    r"(?:(?:currently|always|now|still|set to|fixed at|capped at)\s+)*\**"
    r"(`[^`]{1,60}`|\"[^\"]{0,60}\"|'[^']{0,60}'|-?\d[\d,_]*(?:\.\d+)*(?: ?[A-Za-z]+)?|[Tt]rue|[Ff]alse)"
)
_ASSIGNED = re.compile(r"(?s)#\s*define\s+\w+\s+(.+)|[^=(]*?=(?![=>])(.+)|[\w$]+\s*:(.+)")
_NUMBER = re.compile(r"(-?\d+(?:\.\d+)?(?:e\d+)?|0x[\da-f]+)(?:[ulfdn]{1,3}|[uif](?:\d+|size))?")
_SECONDS = {"ms": 0.001, "millisecond": 0.001, "s": 1, "sec": 1, "second": 1, "m": 60, "min": 60, "minute": 60}
_SECONDS |= {"h": 3600, "hr": 3600, "hour": 3600, "d": 86400, "day": 86400, "week": 604800}
_POWERS = {"k": 1, "kb": 1, "kib": 1, "mb": 2, "mib": 2, "gb": 3, "gib": 3}

Value = float | str


def stated_value(following: str) -> str:
    """What the words after a name say that it is, as in "is 900" and "(default: 15 minutes)"."""
    stated = _STATED.match(following)
    is_switch = stated and following.lstrip().startswith("=") and stated[1].lower() in ("true", "false")
    return stated[1].strip("`").rstrip(",") if stated and not is_switch else ""  # `DEBUG = True` tells what to set.


def readings(stated: str) -> set[Value]:
    """Each value by which the code could agree: "15 minutes" is 15, 900 or 900,000."""
    amount = re.fullmatch(r"(-?[\d,_]+(?:\.\d+)?) ?([A-Za-z]*)", stated)
    number = _number(amount[1].replace(",", "")) if amount else None
    if not amount or number is None:
        return {value_of(stated) or stated.lower()}
    unit = amount[2].lower()
    factors: list[float] = [1]
    if seconds := _SECONDS.get(unit) or _SECONDS.get(unit.removesuffix("s")):
        factors += [seconds, seconds * 1000]
    factors += [base ** _POWERS[unit] for base in (1000, 1024) if unit in _POWERS]
    return {amount[1], *(number * factor for factor in factors)}


def assigned(definition: str) -> str:
    """The code after the `=` of a short definition."""
    found = _ASSIGNED.fullmatch(re.sub(r"\s(?://|#|/\*) .*", "", definition).strip()) if len(definition) < 400 else None
    return " ".join(found[found.lastindex or 0].split()).rstrip(";,").removesuffix(" as const") if found else ""


def value_of(code: str) -> Value | None:
    """None for anything but a literal, or a product of numbers."""
    code = re.sub(r"^[\w.:]*\(\s*(?:\w+=)?([^(),]*),?\s*\)$", r"\1", code.lower())  # Such as timedelta(seconds=900).
    code = re.sub(r" ?\* ?time\.\w+$", "", code)
    if quoted := re.fullmatch(r"""(["'`])([^"'`]*)\1""", code):
        return quoted[2] if (number := _number(quoted[2])) is None else number
    factors = [_number(factor.strip()) for factor in code.split("*")]
    if None not in factors:
        return math.prod(factor or 0.0 for factor in factors)
    return code if code in ("true", "false") else None


def _number(text: str) -> float | None:
    found = _NUMBER.fullmatch(text.replace("_", "")[:40])
    return float(int(found[1], 16) if "x" in found[1] else found[1]) if found else None
