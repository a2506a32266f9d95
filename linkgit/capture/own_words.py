"""Telling what a person wrote from what they pasted, quoted or had inserted for them."""

import re
from collections.abc import Iterator
from itertools import pairwise

MAX_TURN_CHARS = 20_000  # A longer turn is read by its two ends.
_LONGEST_TYPED = 2_500

_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_OUR_OWN = re.compile(r"(?s)\(link:([0-9a-f]{6})\).*?(?:\(link:\1 end\)|\Z)|\A.*?\(link:[0-9a-f]{6} end\)")
_HARNESS = re.compile(r"\s*(?:<(?:command-|local-command-|bash-|task-notification)|\[Request interrupted|Caveat: The)")
_ENCLOSED = re.compile(
    r"(?ms)(?:^[ \t]*<([a-zA-Z][\w-]*)|<([a-z]+[_-][\w-]+))(?: [^<>\n]*)?>(?:.{0,20000}?</(?:\1|\2)>|(?(2).*|(?!)))"
    r"|(`{3,}|~{3,}|\"{3}|'{3}).*?(?:\3|\Z)|<!--.*?(?:-->|\Z)"
)
_MACHINE_LINE = re.compile(
    r"""(?x) \s*(?: > | \$\ | \# | // | /?\*[*/]\s | \| | @@ | [+-]{3} | \+\s | at\ \S+\ ?\( | File\ " | Traceback
      | \[?\d{4}-\d\d-\d\d[T\ ]\d | \[?\d\d?:\d\d | \[[\w\ :.-]+\] | \S+:\d+[:\ ] | npm\ (?:WARN|ERR|warn|error)
      | (?:E|WARN(?:ING)?|ERROR|INFO|DEBUG|FATAL|FAIL(?:ED)?|TODO|FIXME)\b | [\w.]*(?:Error|Exception|Warning)\b\S*:
      | (?i:error|warning|fatal|hint|help|remote|panic)(?:\[\w+\])?: | =\ \w+: )
    | (?:\ {4}|\t)(?!\s*[-*]\ ) | .*[;{}]\s*$"""
)
_PASTE_FOLLOWS = re.compile(
    r"""(?imx) (?: \b(?: say(?:s|ing)? | said | wrote | writes | sent | reads | replied | posted | told\ me | pasted?
        | pasting | copied | forward(?:ed|ing) | translate | summari[sz]e | proofread | rewrite | reword | rephrase
        | (?:review|read|check|at|got|get|getting|see|seeing|found|of|explain|shorten|improve)\ (?:this|these)
        | the\ following(?!\ (?:rules?|conventions?)) | below
        | here(?:'s|\ is|\ are)(?![^:]{0,20}\b(?:how|rules?|thing|deal)\b)
        | from\ (?:the|their|his|her|an?|slack) | output | logs? | e-?mail | ticket | comments? | feedback | message
        | readme | article | post | docs | draft | transcript | excerpt | snippet | error | fwd )\b [^:\n]{0,50} )
    :(?:\s|$) | ^(?:from|subject): | ^(?:dear\ \w+|hi\ (?:team|all|everyone))\b
    | ^[-=_]{3,}\s*$
    | \A[^\n.]{0,30}\b(?:ticket|e-?mail|readme|docs|spec|pasted?|pasting|below)\b[^\n.]{0,30}\.?\n(?=\n)"""
)
_IS_OWN_LEAD = re.compile(
    r"(?i)\b(?:rules?|conventions?|from now on|going forward|remember|future|(?:i|like i) said)\b"
)
_PERSON = ("user", "human", "me", "you")
_OTHERS = (
    "assistant|ai(?: assistant)?|agent|bot|model|llm|system|tool(?: result| output)?|claude(?: code)?|codex|cursor"
    "|gemini(?: cli)?|chatgpt|gpt[\\w.-]{0,12}|(?:github )?copilot|cascade|windsurf|cline|kiro|aider|devin"
)
_SPEAKER = re.compile(
    r"(?im)^(?:#+ *{icon}(?P<heading>{who}){aside}[ \t]*:?$"
    r"|[-*> ]*+{icon}\**+\[?(?P<label>{who}){aside}(?: said)?(?:\**:|\]:?)\**)".format(
        who="|".join((*_PERSON, _OTHERS)), icon=r"(?:[^\w\x00-\x7f]{1,4} ?)?", aside=r"(?: \([^()\n]{1,40}\))?"
    )
)
_FROM_A_TERMINAL = r"(?m)^[⏺✦] |^ *⎿|\A\s*[>❯] .*\s+● "  # An agent's replies have a mark, and what was typed a >.
_SURELY_A_REPLY = re.compile(r"(?i).*assistant|github copilot|chatgpt|claude.*|codex|gemini.*")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\betc\.)(?<! \.)\s+")
QUOTED = re.compile(r"`[^`]*`|\"[^\"]*\"|“[^”]*”|(?<!\w)'[^']{2,}'(?!\w)")
_BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s+")
_WRAPPED = re.compile(r"(?m)\n(?<=[^\n]{59}[\w,]\n)(?=[a-z])")


def without_controls(text: str) -> str:
    """With plain line ends, and none of the colour codes and other characters that a memory cannot hold."""
    return _CONTROLS.sub("", re.sub(r"\r\n?|[\x0b\x0c\x85\u2028\u2029]", "\n", text)).replace("\u00a0", " ")


def turns_of(notes: str) -> list[str]:
    """The person's turns in text that names its speakers. Notes that name none are all theirs."""
    notes = _OUR_OWN.sub("", notes)
    if re.search(_FROM_A_TERMINAL, notes):
        notes = re.sub(r"(?m)^[>❯] ", "User: ", re.sub(r"(?m)^[⏺✦●] ", "Assistant: ", notes))
    labels = list(_SPEAKER.finditer(notes))
    speakers = [(label["heading"] or label["label"]).lower() for label in labels]
    if not any(speaker in _PERSON for speaker in speakers):  # "Model: gpt-4" alone makes no conversation.
        replies = (label for label, who in zip(labels, speakers, strict=True) if _SURELY_A_REPLY.fullmatch(who))
        return _sections(notes[: next((reply.start() for reply in replies), None)])
    ends = [label.start() for label in labels[1:]] + [len(notes)]
    turns = zip(labels, speakers, ends, strict=True)
    return [notes[label.end() : end].strip() for label, speaker, end in turns if speaker in _PERSON]


def own_lines(turn: str) -> Iterator[list[str]]:
    """The sentences of each line that the person typed."""
    if _HARNESS.match(turn):
        return
    text = _OUR_OWN.sub("\n", turn.replace("’", "'"))
    if len(text) > MAX_TURN_CHARS:
        text = text[: MAX_TURN_CHARS // 2] + "\n\n" + text[-MAX_TURN_CHARS // 2 :]
    in_output = False
    for line in _WRAPPED.sub(" ", _without_document(_ENCLOSED.sub("\n\0\n", text).strip())).split("\n"):
        in_output = bool(_MACHINE_LINE.match(line) or (in_output and re.match(r"\s+\S|\w+: ", line)))
        if line.strip("\0 ") and not in_output:
            yield _sentences(_BULLET.sub("", line).strip())


def _sentences(line: str) -> list[str]:
    """A quotation is never split, so it stays known as one."""
    masked = QUOTED.sub(lambda quoted: "x" * len(quoted[0]), line)
    cuts = [0, *(gap.end() for gap in _SENTENCE_END.finditer(masked)), len(line)]
    return [line[start:end].strip() for start, end in pairwise(cuts)]


def _without_document(text: str) -> str:
    """Cut where a pasted text begins. Its end cannot be told, unless it is fenced or quoted."""
    for lead in _PASTE_FOLLOWS.finditer(text):
        start = max(text.rfind("\n", 0, lead.start()), text.rfind(". ", 0, lead.start())) + 1
        following = text[lead.end() :].lstrip(" \n")
        is_delimited = following.startswith("\0") or _MACHINE_LINE.match(following.partition("\n")[0])
        if not is_delimited and not _IS_OWN_LEAD.search(text, start, lead.end()):
            text = text[:start]
            break
    if heading := re.search(r"(?m)^#{1,6} \S", text):
        text = text[: heading.start()]
    if len(text) > _LONGEST_TYPED:
        first, *others = text.split("\n\n")
        return "\n".join(part for part in (first, *others[-1:]) if len(part) < _LONGEST_TYPED // 5)
    return text


def _sections(notes: str) -> list[str]:
    """Notes may be long and have headings without being pasted, so they are read a few lines at a time."""
    turns = []
    for section in re.split(r"(?m)^#{1,6} .*$", _ENCLOSED.sub("\n\0\n", notes)):
        turns += [section] if len(section) <= _LONGEST_TYPED else re.split(r"(?<=[^:\s])\s*?\n", section)
    return turns
