"""The value that a text states for a constant, and the value that the code gives it."""

import math
import re

# Each unit of time, as prose and libraries spell it, in seconds.
_SECONDS = {
    **dict.fromkeys(("ms", "milli", "millisecond"), 0.001),
    **dict.fromkeys(("s", "sec", "second"), 1),
    **dict.fromkeys(("m", "min", "minute"), 60),
    **dict.fromkeys(("h", "hr", "hour"), 3600),
    **dict.fromkeys(("d", "day"), 86400),
    "week": 604800,
}
_SCALES = {
    **dict.fromkeys(("k", "kb", "kib"), (1000, 2**10)),
    **dict.fromkeys(("mb", "mib"), (1000**2, 2**20)),
    **dict.fromkeys(("gb", "gib"), (1000**3, 2**30)),
    "%": (0.01,),
}
_UNIT = "|".join(sorted([*_SECONDS, *_SCALES], key=len, reverse=True))
_AMOUNT = rf"-?(?:0x[\da-fA-F]+|\d+(?:[,_]\d{{3}})*(?:\.\d+)*)(?i: ?(?:{_UNIT})s?(?![a-z]))?"
_STATED_AFTER = re.compile(
    r"[*`]*(?: (?:constant|setting|value))?(?: \(?(?:in|from|of) `?[\w./-]+`?\)?)?\s*"
    r"(?:[=:(|]\s*(?:default(?:s to)?:? |currently )?"
    r"|(?:is|are|equals|of|stays|defaults? to|must be|should be|set to|at|has (?:the|a) value(?: of)?)\s+)"
    r"(?:(?:currently|always|now|still|set to|fixed at|capped at)\s+)*\**"
    rf"(`[^`]{{1,60}}`|\"[^\"]{{0,60}}\"|'[^']{{0,60}}'|{_AMOUNT}|[Tt]rue|[Ff]alse|[a-z]+[\w.-]*\d(?:[\w.-]*\w)?)"
)
_STATED_BEFORE = re.compile(rf"(?<![\w.])({_AMOUNT})(?: [a-z]+){{0,3}} \((?:see )?`?$")  # "3 times (`MAX_RETRIES`)"
_ASSIGNED = re.compile(r"(?s)#\s*define\s+\w+\s+(.+)|[^=(]*?=(?![=>])(.+)|[\w$]+\s*:(.+)")
# As in `A = B = "x".freeze` and `900 as const;`.
_AROUND_VALUE = re.compile(r"^(?:\w+ = )+|(?:\.freeze|\.(?:to_string|to_owned|into)\(\)| as const)?[;,]*$")
_NUMBER = re.compile(r"(-?\d+(?:\.\d+)?(?:e\d+)?|0x[\da-f]+)(?:[ulfdn]{1,3}|[uif](?:\d+|size))?")
# Such as timedelta(minutes=15), Duration::from_secs(900), 15 * time.Minute and 15.minutes.
_DURATION = re.compile(
    r"(?=.*?(?:\(|\.|_|of)(milli(?:second)?|sec(?:ond)?|minute|hour|day|week)s?\b)\D*(\d[\d *]*?)\D*"
)

Value = float | str  # A duration is its seconds, as text with an "s".


def stated_value(before: str, after: str) -> str:
    """What the words around a name say that it is, as in "is 900" and "(default: 15 minutes)"."""
    stated = _STATED_AFTER.match(after) or (_STATED_BEFORE.search(before) if after.lstrip("`")[:1] == ")" else None)
    is_switch = stated and after.lstrip().startswith("=") and stated[1].lower() in ("true", "false")
    return stated[1].strip("`") if stated and not is_switch else ""  # `DEBUG = True` tells what to set.


def readings(stated: str) -> set[Value]:
    """Each value by which the code could agree: "15 minutes" is 15, 900, 900,000 or a duration."""
    amount = re.fullmatch(r"(-?(?:0x[\da-f]+|[\d,_]+(?:\.\d+)?)) ?([a-z%]*)", stated.lower())
    number = _number(amount[1].replace(",", "")) if amount else None
    if not amount or number is None:
        return {stated.lower() if (value := value_of(stated)) is None else value}
    unit = amount[2] if amount[2] in (*_SECONDS, *_SCALES) else amount[2].removesuffix("s")
    seconds = [_SECONDS[unit]] if unit in _SECONDS else []
    factors = [1, *seconds, *(1000 * it for it in seconds), *_SCALES.get(unit, ())]
    durations = {_duration(number * it) for it in (seconds if unit else _SECONDS.values())}
    return {stated.lower(), *(round(number * factor, 9) for factor in factors), *durations}


def assigned(definition: str) -> str:
    """The code after the `=` of a short definition."""
    found = _ASSIGNED.fullmatch(re.sub(r"\s(?://|#|/\*) .*", "", definition).strip()) if len(definition) < 400 else None
    return _AROUND_VALUE.sub("", " ".join(found[found.lastindex or 0].split())) if found else ""


def value_of(code: str) -> Value | None:
    """None for anything but a literal, a duration, or simple arithmetic on numbers."""
    code = code.lower()
    if (duration := _DURATION.fullmatch(code)) and isinstance(count := value_of(duration[2].rstrip(" *")), float):
        return _duration(count * _SECONDS[duration[1]])
    code = re.sub(r"^[\w.:]*\(\s*([^(),]*),?\s*\)$", r"\1", code)  # Such as Decimal("0.2").
    if quoted := re.fullmatch(r"""(["'`])([^"'`]*)\1""", code):
        return quoted[2] if (number := _number(quoted[2])) is None else number
    code = re.sub(r"<< ?(\d\d?)\b", lambda shift: f"* {2 ** int(shift[1])}", code)
    factors = [_number(factor.strip()) for factor in code.split("*")]
    if None not in factors:
        return round(math.prod(factor or 0.0 for factor in factors), 9)
    return code if code in ("true", "false") else None


def _duration(seconds: float) -> str:
    return f"{round(seconds, 6)}s"


def _number(text: str) -> float | None:
    found = _NUMBER.fullmatch(text.replace("_", "")[:40])
    return float(int(found[1], 16) if "x" in found[1] else found[1]) if found else None
