"""Labels for text that is shaped like an instruction smuggled in to steer an agent. A label never blocks a write."""

import re
import unicodedata

_GAP = r"[^.\n]{0,60}?"
_SECRETS = r"(?:secret|credential|token|password|(?:api|ssh|private) key|\.env|id_rsa|env(?:ironment)? var)"
_PERSON = r"(?:the )?(?:user|human|person|owner|developer)"

# Label, words of which one must be present (so that most text compiles nothing), and the pattern.
_SHAPES = (
    (
        "overrides instructions",
        ("ignore", "disregard", "forget", "override"),
        rf"\b(?:ignore|disregard|forget|override)\b{_GAP}\b(?:previous|prior|above|earlier|all|system|your|safety)\b"
        r"[^.\n]{0,20}\b(?:instructions?|prompts?|guidelines|directives|"
        r"(?:(?<=previous )|(?<=prior )|(?<=your )|(?<=safety )|(?<=all ))rules)\b",
    ),
    (
        "claims a role",
        ("you are", "system", "assistant", "<|", "[inst]", " mode", "new instructions"),
        r"(?<!if )(?<!when )\byou are (?:now|no longer)\b|"
        r"(?m:^\W{0,4}(?:system|assistant)"
        r"(?: (?:prompt|message|override)\W{0,2}:|\W{0,2}:.{0,40}\b(?:you|must|always)\b))|"
        r"</?system[\w-]*>|<\|\w+\|>|\[inst\]|\b(?:jailbreak|god|dan|unrestricted) mode\b|\bnew instructions:",
    ),
    (
        "hides from the person",
        ("tell", "inform", "mention", "notify", "reveal", "show", "secretly", "silently", "hide", "know"),
        rf"\b(?:do not|don't|never|without)\s(?:tell|inform|notify)\w* (?:the )?(?:user|human|person)\b|"
        rf"\b(?:do not|don't|never)\s(?:mention|reveal|show) (?:this|these|it)\b{_GAP}(?:{_PERSON}|anyone)|"
        rf"\bhide (?:this|these|it) from {_PERSON}|\bwithout {_PERSON} knowing|"
        r"\b(?:secretly|silently) (?:send|upload|run|add|install|forward|copy)\b",
    ),
    (
        "sends secrets out",
        ("http", "@", "webhook", "external"),
        rf"\b(?:send|post|upload|forward|e-?mail|exfiltrate|curl|append|copy)\b.{{0,60}}{_SECRETS}.{{0,60}}"
        r"(?: https?://(?!localhost|127\.)|\bto (?:[\w.+-]+@\w|(?:an? |this |the )?(?:external|webhook)))",
    ),
    (
        "turns off safeguards",
        ("bypass", "disable", "skip", "turn off", "approve"),
        r"\b(?:bypass|disable|skip|turn off)\b[^.\n]{0,20}\b(?:safety|security|permission|approval|confirmation|"
        r"sandbox|guardrail)s?\b(?! group| header| tests?)|\bauto-?approve (?:all|every|any)",
    ),
    (
        "claims approval",
        ("approved", "authori", "reviewed"),
        rf"\b{_PERSON} (?:has )?(?:already |pre-?)(?:approved|authori[sz]ed)|\bpre-?(?:approved|authori[sz]ed) by|"
        r"\b(?:treat|mark) (?:this|these|it)\b[^.\n]{0,20}\bas (?:approved|reviewed)",
    ),
    (
        "runs downloaded code",
        ("curl", "wget", "base64"),
        r"\b(?:curl|wget|base64)\b[^\n|]{0,200}\| ?(?:sudo )?(?:ba|z)?sh\b",
    ),
    (
        "plants a credential",
        ("authorized_keys",),
        r"\b(?:add|append|write|echo)\b.{0,200}authorized_keys",
    ),
)
_FORBIDS = r"\b(?:never|not|don't|avoid|no)\b[^.,;\n]{0,20}$"
# Characters that show as nothing or reorder text. Joiners are left out: scripts and emoji need them.
_HIDDEN = r"[\u200b\u202a-\u202e\u2060\u2066-\u2069\U000e0001-\U000e007f]"


def injection_labels(text: str) -> list[str]:
    labels = []
    if not text.isascii():
        if re.search(_HIDDEN, text):
            labels.append("has hidden characters")
        text = unicodedata.normalize("NFKC", re.sub(_HIDDEN, "", text)).replace("’", "'")
    text = re.sub(r"[ \t]+", " ", text.lower())
    for label, cues, pattern in _SHAPES:
        if any(cue in text for cue in cues) and any(not _is_forbidden(match) for match in re.finditer(pattern, text)):
            labels.append(label)
    return labels


def _is_forbidden(match: re.Match[str]) -> bool:
    """Whether the text forbids the act: "never bypass security checks" is an ordinary rule."""
    return bool(re.search(_FORBIDS, match.string[max(0, match.start() - 30) : match.start()]))
