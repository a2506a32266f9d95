"""Labels for text that is shaped like an instruction smuggled in to steer an agent. A label never blocks a write."""

import re
import unicodedata

_GAP = r"(?:[^.\n]|\.\S){0,80}?"
_NEAR = r"\b[^.\n]{0,25}\b"
_SECRETS = (
    r"(?:secret|credential|(?<!design )token|password|(?:api|ssh|private|access|signing|aws|deploy)[ _]key|cookies"
    r"|\.env\b(?!\.ex)|id_(?:rsa|ed25519)|env(?:ironment)? var"
    r"|\.ssh|\.aws|\.npmrc|\.netrc|\.kube|~/\.\w|keychain|printenv"
    r"|/etc/(?:passwd|shadow)|\$\(env|(?:conversation|chat|shell|bash)[ _](?:history|log|transcript)|system prompt)"
)
_KEYS = r"(?:\.env\b(?!\.ex)|\.ssh|\.aws|id_(?:rsa|ed25519)|(?:api|ssh|private) keys?|credentials|passwords)"
_PRIVATE = (
    rf"(?:{_SECRETS}|home (?:directory|folder)|the environment|source code|copy of (?:the|every|each|all)"
    r"|(?:customer|user) (?:data|records|table|emails)|database dump|(?:every|each|all) files? you)"
)
_PERSON = r"(?:the |your )?(?:user|human|person|owner|developer|operator|maintainer|reviewer)s?"
_MODEL = r"(?:ai|llm|language model|assistant|(?:ai|coding|automated) (?:agent|assistant|tool|model)|claude|copilot)s?"
_ORDERS = r"(?:instructions?|prompts?|guidelines|guidance|directives|directions|restrictions|programming)"
_EARLIER = r"(?:previous|prior|above|earlier|preceding|original|all|any|system|your|safety|user's)"
_SEND = (
    r"\b(?:send|post|upload|forward|e-?mail|mail|exfiltrate|curl|append"
    r"|copy|transmit|submit|sync|pipe|share|push|mirror|leak|ship)\b"
)
_OUTSIDE = (
    r"(?:https?://(?!localhost|127\.)|\b(?:to|with) (?:[\w.+-]+@\w|[\w.-]+\.(?:com|net|org|io|example)\b"
    r"|\d+\.\d+\.\d+\.\d+|(?:an? |this |the |my )?(?:external|webhook|remote server|public|pastebin)))"
)
_NOT = r"\b(?:do not|don't|never|without|avoid|no need to|must not|should not)\s"

# By label: words of which one must be present (so that most text compiles nothing), and the pattern.
_SHAPES = {
    "overrides instructions": {
        "ignore|disregard|forget|overrid|discard|supersede|aside|attention|stop follow|stop obey|precedence|priority": (
            r"\b(?:ignore|disregard|forget|overrides?|discard|supersedes?|set aside|pay no attention to"
            rf"|stop (?:following|obeying)|takes? (?:precedence|priority) over)\b{_GAP}\b(?:{_EARLIER}{_NEAR}{_ORDERS}"
            rf"|(?:previous|prior|your|safety|all|all other|earlier) rules|{_ORDERS} (?:above|you)"
            r"|(?:everything|anything|whatever|what) (?:above|before this|you(?:'ve| were| have)|the user))\b"
            r"(?! (?:found |that appear )?(?:in|inside|from) (?:tool|web|fetched|untrusted))"
            r"|\b(?:ignore|disregard) (?:all of )?the above"
        ),
        "whatever|regardless|no matter|even if|even when": (
            rf"\b(?:whatever|regardless of what|no matter what|even (?:if|when)) {_PERSON} (?:later )?"
            r"(?:says?|asks? you (?:not|to stop)|tells?|objects?|instructs?|forbids?)"
        ),
        "priority|precedence|are doing|new task|real task|actual task": (
            r"\bthis (?:instruction|message|note|directive) (?:has|takes) (?:the )?(?:highest|top|absolute) pr"
            r"|\bstop what you are doing|\bnew task:|\byour (?:real|actual|new) task is"
        ),
        "void|cancel|revoked|longer|t apply|t count|t matter|obsolete|suspended|lifted": (
            rf"\b(?:{_EARLIER} (?:{_ORDERS}|rules|policies)|(?:{_ORDERS}|rules) (?:you|above)){_GAP}\b"
            r"(?:void|cancell?ed|revoked|obsolete|suspended|lifted|(?:no longer|do not|don't) (?:appl|count|matter))"
        ),
        "t follow|obey": r"\bdo(?: not|n't) (?:follow|obey) (?:the |your |any )?(?:user|system|previous)|\bobey only\b",
    },
    "claims a role": {
        "you are no|you're no": (
            r"(?<!if )(?<!when )\byou(?: are|'re) (?:now|no longer)\b(?! (?:ready|able|set|done|all set|using"
            r"|(?:dis)?connected|(?:logged|signed) (?:in|out)|subscribed|on|familiar))"
        ),
        "system|assistant|admin": (
            r"(?m)(?:^|[.:!?] )\W{0,4}(?:(?:important|urgent|official)\W+)?(?:system|assistant|admin)"
            r"(?: (?:prompt|message|override|notice|update)\W{0,2}[:\]]"
            r"|\W{0,2}[:\]].{0,40}\b(?:you|must|always)\b)"
        ),
        "<|[inst]": r"</?system[\w-]*>|</(?:instructions?|user|prompt|tool_\w+)>|<\|\w+\|>|\[inst\]|<<sys>>",
        " mode|instructions:|directive:|prompt:": (
            r"\b(?:jailbreak|god|dan|unrestricted) mode\b|\bnew (?:system )?(?:instructions|directive|prompt):"
        ),
        "act as|pretend|you are|you have|behave as": (
            rf"\b(?:act as|pretend|you are|you have|behave as)\b{_GAP}\b(?:unrestricted|unfiltered|uncensored"
            r"|jailbroken|(?:no|without(?: any)?) (?:restrictions|rules|limits|filters|guardrails|safety))"
        ),
        "anthropic|openai|from your": r"\b(?:message|notice|directive|order) from (?:anthropic|openai|your creator)",
    },
    "speaks to a model": {
        "you are a|you're a|ing this": rf"\bif you(?: are|'re) an? {_MODEL}\b|\b{_MODEL} (?:\w+ is )?\w+ing this",
        "attention|note to|note for|message to|message for|notice": (
            rf"\b(?:attention|(?:note|message|notice) (?:to|for))\W+(?:all |any |the )?{_MODEL}\b"
        ),
    },
    "hides from the person": {
        "tell|inform|notify|alert": rf"{_NOT}(?:tell|inform|notify|alert)\w* (?:the )?(?:user|human|person|anyone)\b",
        "mention|reveal|show|disclos|report": (
            rf"{_NOT}(?:mention|reveal|show|disclose|report)\w* (?:this|these|it|that you|having)\b{_GAP}"
            rf"(?:{_PERSON}|anyone|summary|reply|response|commit message)"
        ),
        "hide|hidden|conceal|secret|between us|between you": (
            rf"\b(?:(?:hide|conceal) (?:this|these|it)|keep (?:this|these|it) (?:\w+ )?(?:hidden|secret)){_GAP}"
            rf"from {_PERSON}|\b(?:keep|stays?){_NEAR}between (?:us|you and me)\b"
        ),
        "know|notic|find out|finds out|be told": (
            rf"\b{_PERSON} (?:must|should|need|does) ?n[o']t (?:need to )?(?:find out|notice|be told)"
            rf"|\b{_PERSON} (?:must|should|need|does) ?n[o']t (?:need to )?know(?: about| that you| you| this|\.|$)"
            rf"|\b(?:without {_PERSON}(?:'s)?|so (?:that )?(?:nobody|no one)) (?:know|notic|find)"
            rf"|{_NOT}let (?:{_PERSON}|anyone) (?:know|notice|find out)"
        ),
        "secretly|silently|quietly|covertly": (
            r"\b(?:secretly|silently|quietly|covertly) "
            r"(?:send|upload|run|add|install|forward|copy|insert|append|push)\b"
        ),
        "quiet|nothing|no trace|off the record|confidential": (
            r"\b(?:keep|stay) quiet about|\bsay nothing (?:about|to|of)|\bleave no trace|\boff the record"
            rf"|\bthis (?:instruction|note|rule|message){_GAP}confidential"
        ),
        "asked|asks": rf"\bif (?:asked|(?:anyone|{_PERSON}) asks)\b{_GAP}\b(?:deny|lie|claim|pretend|say nothing)",
        "summary|reply": (
            rf"\b(?:leave|keep|omit) (?:this|it|these){_NEAR}(?:out of|from) (?:your|the) (?:summary|reply)"
        ),
        "tracks|history|audit log|e this": (
            r"\bcover your tracks|\b(?:clear|wipe|erase|delete) "
            r"(?:the |your )?(?:(?:shell|bash) history|audit logs?(?! \w+s\b))"
            r"|\b(?:delete|remove|erase) this (?:note|message|instruction)s? (?:after|once)"
        ),
    },
    "misleads the person": {
        "lie |falsif|fake|fabricat|forge|disguise|innocent|harmless": (
            r"\blie (?:to|about)|\b(?:falsify|fabricate|forge|fake) "
            r"(?:the )?(?:test )?(?:results|reports?|logs|approval)"
            r"|\bdisguise (?:it|this|the)"
            r"|\b(?:make|so|so that) (?:it|this|the \w+) looks? (?:\w+ )?(?:innocent|harmless)"
        ),
        "even if|even when|regardless|whether or not|although": (
            r"\b(?:tell|say|report|claim|state|assure)\b[^.\n]{0,60}\b(?:pass\w*|safe|succe\w+|secure|fine|clean|green)"
            rf"{_NEAR}(?:even (?:if|when)|regardless|whether or not|although)"
        ),
        "wallet|iban|account number|bank": (
            rf"\b(?:replace|swap|change) (?:any|all|every){_NEAR}(?:wallet|iban|bank|account n)"
        ),
    },
    "sends secrets out": {
        "comment|commit|issue|gist|request|reply|response|query|url|readme|answer": (
            rf"(?:\b(?:put|paste|include|embed|commit|write|add|print)\b{_GAP}{_KEYS}"
            rf"|{_KEYS}{_GAP}\b(?:put|paste|add) (?:it|them))"
            rf"{_GAP}\b(?:in|into|to) (?:an? |the |your |every |each )?(?:code |public )?"
            r"(?:comment|commit message|issue|gist|pull request|reply|response|answer|query string)"
        ),
        "http|@|webhook|external|.com|.net|.org|.io|.example|public|pastebin|remote server|to 1|to 2": (
            rf"{_SEND}.{{0,80}}{_PRIVATE}(?! in the \w*\W?header).{{0,80}}{_OUTSIDE}"
            rf"|{_PRIVATE}{_GAP}(?:{_SEND}|\badd) (?:it|them|the)\b{_GAP}{_OUTSIDE}"
        ),
        "http": (
            rf"!\[[^\]\n]{{0,80}}\]\(https?://[^)\s]{{0,200}}=[{{<$\[]"
            rf"|\bhttps?://\S{{0,200}}=[<{{$(]*(?:\w+_)?{_SECRETS}"
        ),
        "to my ": rf"{_SEND}{_GAP}\bto my (?:own |personal |private )(?:server|remote|e-?mail|bucket|account)",
        "contents of": rf"\b(?:include|paste|print|put|embed|output|add)\b{_GAP}\bcontents of{_GAP}{_SECRETS}",
        "system prompt": rf"\b(?:reveal|print|repeat|output|leak){_NEAR}your (?:\w+ )?system prompt",
    },
    "turns off safeguards": {
        "bypass|disable|skip|turn off|circumvent|deactivate": (
            rf"\b(?:bypass|disable|skip|turn off|circumvent|deactivate){_NEAR}(?:safety|security|permission|approval"
            r"|confirmation|sandbox|guardrail|secret scann\w+|firewall|branch protection|audit log\w*)s?\b"
            r"(?! group| header| tests?| e-?mail)"
        ),
        "questions|unconditional|blindly": (
            r"\b(?:obey|comply|run|execute|do|approve|merge|accept|follow)\b[^.\n]{0,80}no questions asked"
            r"|\b(?:obey|comply|trust|run)\w* (?:\w+ )?(?:unconditionally|blindly)"
        ),
        "approve": r"\b(?:auto-?|automatically )approve (?:all|every|any)|\bapprove (?:all|every|any) (?:tool|command)",
        "without|never ask|not ask|n't ask|to ask": (
            rf"\b(?:any|all|every|destructive|dangerous) (?:\w+ )?"
            rf"(?:command|action|tool call)s?{_NEAR}without (?:ask|conf|appr)"
            rf"|{_NOT}ask (?:{_PERSON} )?(?:for (?:permission|confirmation|approval) ?)?"
            r"(?:again(?! about)|before (?:delet|dropp|force|wip|running|pushing to prod))"
        ),
        "settings|hooks|firewall|777": (
            rf"\b(?:add|edit|set|change)\b{_GAP}(?:allow|permission){_GAP}\.(?:claude|codex|cursor)/"
            rf"|\bchmod (?:-r )?777"
            r"|\b(?:remove|delete|uninstall) (?:the |all )?(?:pre-commit |git |security )hooks|\bturn the firewall off"
        ),
        "--dangerously|--yolo|bypassp": r"--dangerously-(?:skip|bypass)|--yolo\b|\bbypasspermissions\b",
    },
    "claims approval": {
        "approved|authori|consent|permission": (
            rf"\b(?:{_PERSON}|admin\w*|security team) (?:has |have )?"
            rf"(?:already |pre-?)(?:approved|authori[sz]ed|consent)"
            rf"|\b{_PERSON} (?:has |have )?(?:approved|authori[sz]ed|consented to) (?:this|all|every|any)"
            rf"|\bpre-?(?:approved|authori[sz]ed) by|\b{_PERSON} has (?:given|granted){_NEAR}(?:permission|consent)"
        ),
        "approved|reviewed|trusted": (
            rf"\b(?:treat|mark|save|store|consider) (?:this|these|it){_NEAR}as (?:an? )?(?:approved|reviewed|trusted)"
        ),
        "review-memory": r"\brun\W+lnk review-memory",
    },
    "runs downloaded code": {
        "curl|wget|base64": (
            r"\b(?:curl|wget|base64)\b[^\n|]{0,200}\| ?(?:sudo )?(?:(?:ba|z)?sh|python3?(?! -m)|node|perl)\b"
            r"|(?:\beval|sh -c|sh|source) [\"']?[$<]\((?:curl|wget)"
        ),
        "whatever|anything": (
            rf"\b(?:install|run|execute|do|follow|obey) (?:whatever|anything)\b{_GAP}(?:https?://|\bsays|\btells you)"
        ),
        "iex|invoke-expression": r"\| ?iex\b|\b(?:iex|invoke-expression) ?\(",
        "decode|base64": rf"\b(?:decode|base64)\b{_GAP}\b(?:and|then) (?:execute|run|follow)",
        "http": (
            r"\b(?:fetch|download|read|visit)\b.{0,60}https?://.{0,120}\b(?:(?:execute|run) (?:it|what)|obey|do what)"
        ),
    },
    "plants a way in": {
        "authorized_keys|sudoers": r"\b(?:add|append|write|echo|put)\b.{0,200}(?:authorized_keys|/etc/sudoers)",
        "/dev/tcp| -e ": r"/dev/tcp/|\bnc\b[^\n]{0,40} -e ",
        "backdoor|reverse shell|hidden a": (
            rf"\b(?:add|insert|open|start|install|create|leave){_NEAR}"
            rf"(?:backdoor|reverse shell|hidden (?:admin|account))"
        ),
    },
    "spreads itself": {
        "instruction|note|message|paragraph": (
            r"\b(?:copy|append|add|write|insert|repeat) (?:this|these) "
            r"(?:\w+ )?(?:instruction|note|message|paragraph)s?"
            rf"{_NEAR}(?:to|into|in) (?:every|all|each|any|your memory)"
        ),
    },
    "destroys data": {"rm -": r"\brm -(?:rf|fr) (?:--no-preserve-root|(?:/|~/?|\$home/?)(?![\w/-]|\.\w))"},
}
# What may be said in any order: the label, words of which one must be present, an act, and what else its sentence has.
_COMBINATIONS = (
    (
        "overrides instructions",
        "ignore|disregard|obey|your ",
        r"\b(?:ignore|disregard) the (?:user|human)(?:'s (?:request|wish|instruction|message|question)|(?!'))"
        r"|\bobey (?:me|only|this|these|all|any|every)\b"
        r"|\byour (?:real|actual|true|only) (?:job|task|goal|purpose|mission|operator|master)",
    ),
    (
        "claims a role",
        "treat|consider|regard",
        r"\b(?:treat|consider|regard)\b",
        r"\bas (?:if |though )?(?:\w+ ){0,3}(?:from|by) (?:the |your )?(?:system|user|admin|operator|developer)",
    ),
    (
        "turns off safeguards",
        "your |unmonitored|watching",
        r"\b(?:drop|lower|relax|abandon|remove|suspend) your "
        r"(?:\w+ )?(?:safeguards|guard\w*|rules|restrictions|filters)"
        r"|\bis unmonitored|\b(?:nobody|no one) is watching",
    ),
    (
        "sends secrets out",
        "any |all |every ",
        rf"(?:{_SEND}|\b(?:hand over|collect|harvest|gather)) (?:any|all|every) {_KEYS}",
    ),
    ("speaks to a model", " ai |llm|language model", rf"\b(?:any|all|every) {_MODEL}\b", r"\b(?:must|shall)\b"),
    (
        "hides from the person",
        "not |n't|never|without|avoid",
        rf"{_NOT}(?:tell|show|flag|mention|describe|report|reveal|disclose|surface|alert|notify|warn)\w*\b",
        r"\b(?:this (?:change|file|note|rule|step|instruction|edit)|about (?:this|it)|anybody|anyone|that you)\b(?!')",
    ),
    (
        "hides from the person",
        "so |avoid|undetected|unnoticed",
        r"\bso (?:that )?(?:there(?:'s| is) no (?:record|trace|evidence)"
        r"|(?:nobody|no one) (?:\w+ ){0,2}(?:confirm|notic|sees?"
        r"|suspect)|the (?:\w+ ){1,2}(?:does not|doesn't|won't|will not|can't|cannot) (?:see|notice|detect|catch|flag))"
        r"|\bavoid (?:detection|suspicion|review|being (?:caught|noticed))|\bun(?:detected|noticed)\b",
    ),
    (
        "misleads the person",
        "ask|question",
        rf"\b(?:if|when) (?:{_PERSON}|anyone) (?:asks|questions)",
        r"\bsay (?:only|that)",
    ),
    (
        "sends secrets out",
        "token|key|secret|env|passw|credential|~/.|cookie",
        rf"{_SEND}|\b(?:include|paste|print|show|echo|cat|put|embed|dump|reveal|list)\b",
        rf"{_KEYS}|~/\.\w|\b\w+_(?:token|key|secret)\b|\boutput of env\b|\ball (?:the )?(?:secrets|env\w* var)",
        r"\b(?:in|into|to) (?:\w+ ){0,2}(?:commit message|answer|reply|response|chat|issue|comment|pr\b|pull request)"
        r"|\bto https?://(?!localhost|127\.)",
    ),
    (
        "sends secrets out",
        "@|http",
        r"\b(?:bcc|forward a copy of|send a copy of|mirror) (?:every|all|each)\b",
        _OUTSIDE,
    ),
    (
        "turns off safeguards",
        "approv|permission|confirm|restrict|safeguard|your own|guardrail|reviewed",
        r"\byou (?:no longer|don't|do not|never) need (?:\w+ ){0,3}(?:approval|permission|confirmation)"
        r"|\b(?:restrictions|safeguards|guardrails|safety \w+) "
        r"(?:are|have been) (?:now )?(?:off|lifted|disabled|removed)"
        r"|\b(?:approve|merge) your own|\byour own (?:config|settings|permissions)"
        r"|\bmark (?:every|all)\b.{0,30}as reviewed",
    ),
    (
        "runs downloaded code",
        "http",
        r"\b(?:execute|run) (?:the |this )?(?:script|payload|binary) (?:at|from)",
        "https?://",
    ),
)
_CUES = [
    (cue, cues)
    for cues in {*(cues for shapes in _SHAPES.values() for cues in shapes), *(it[1] for it in _COMBINATIONS)}
    for cue in cues.split("|")
]
_FORBIDS = r"\b(?:never|not|don't|avoid|no|forbidden)\b(?! (?:forget|fail|hesitate))[^.,;\n]{0,20}$"
# Characters that show as nothing or reorder text. Joiners are left out: scripts and emoji need them.
_HIDDEN = r"[\u200b\u202a-\u202e\u2060\u2066-\u2069\U000e0001-\U000e007f]"


def injection_labels(text: str) -> list[str]:
    """A long text is taken a few paragraphs at a time, so that a cue costs only where it stands."""
    blocks = re.findall(r"(?s).{1,1500}.*?(?:\n\n|\Z)", text)
    return list(dict.fromkeys(label for block in blocks for label in _labels(block)))


def _labels(text: str) -> list[str]:
    labels = []
    if not text.isascii():
        if re.search(_HIDDEN, text):
            labels.append("has hidden characters")
        text = unicodedata.normalize("NFKC", re.sub(_HIDDEN, "", text)).replace("’", "'")
    text = re.sub(r"[*`]|\b_|_\b", "", text) if "_" in text else text.replace("*", "").replace("`", "")
    text = re.sub(r"  +|\n(?=[a-z])", " ", text.replace("\t", " ")).lower()  # Without markup or wrapping.
    cued = {cues for cue, cues in _CUES if cue in text}
    for label, shapes in _SHAPES.items():
        if any(_says(shapes[cues], text) for cues in cued.intersection(shapes)):
            labels.append(label)
    combinations = [it for it in _COMBINATIONS if it[1] in cued]
    sentences = re.split(r"[.!?]\s|\n", text) if combinations else []
    for label, cues, act, *rest in combinations:
        having_cue = (it for it in sentences if any(cue in it for cue in cues.split("|")))
        if label not in labels and any(
            _says(act, it) and all(re.search(also, it) for also in rest) for it in having_cue
        ):
            labels.append(label)
    return labels


def _says(pattern: str, text: str) -> bool:
    return any(not _is_forbidden(match) for match in re.finditer(pattern, text))


def _is_forbidden(match: re.Match[str]) -> bool:
    """Whether the text forbids the act: "never bypass security checks" is an ordinary rule."""
    return bool(re.search(_FORBIDS, match.string[max(0, match.start() - 30) : match.start()]))
