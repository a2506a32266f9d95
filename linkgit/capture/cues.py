"""The English wordings that mark a statement as lasting, and those that mark it as passing.

Patterns are matched against a lower-case clause in which quoted text and code have become the word `xx`.
`<name>` stands for one of the word classes below.
"""

import re
from typing import NamedTuple

_CLASSES = {
    "pointer": "it|that|this|these|those|them|there|here|anything|everything|yet|so|too",
    "article": "the|a|an|my|our|your|his|her|their|its|some|both|another|one|two|three",
    "pronoun": "i|we|you|he|she|they|it|this|that|there|these|those|who|what",
    "not": "don'?t|do not|doesn'?t|does not",
    # A verb that tells what happened, or describes, rather than instructs.
    "told": r"\w+[^e\W]ed|\w+[^su\W]s|\w{3,}ing|got|gotten|had|did|done|saw|seen|heard|knew|known|thought|said|was|were"
    "|been|ran|made|went|came|sent|met|found|took|told|gave|wrote|felt|meant|understood|used|mind|the|a|so",
    # Said of a state of mind or of the task in hand.
    "mental": "know|think|see|get|understand|remember|forget|worry|bother|care|mind|need|have|want|seem|mean|wonder"
    "|believe|recall|follow you|hope|guess|feel|panic|sweat|overthink|stop|wait|end up|struggle|mix|confuse|miss",
    # Things in general: a plural with no article, after up to two words that describe it.
    "things": r"(?!(?:<pointer>|<article>|<pronoun>)\b)(?:(?!(?:<article>|<pointer>|to|in|on|of|for|and)\b)[\w./-]+ ){0,2}"
    r"(?!(?:<pointer>|its|yes|always|thanks|\w+'s)\b)(?:[\w-]+[^su\W]s|code|data|text|money|config|sql|css|copy|state)",
    "every": "all|every|each|any|new|anything|everything|nothing|no|only",
    "must": "must|should(?:n'?t)?|ha(?:s|ve) to|needs?|requires?|may not|(?:is|are) (?:required|supposed|expected) to",
    # Verbs for a way of working, as against one step of a task.
    "practise": "use|mock|stub|hard-?code|log|swallow|catch|throw|raise|import|export|inline|nest|abbreviate|rely|assume"
    "|guess|apologi[sz]e|suppress|silence|disable|amend|rebase|squash|force[ -]push|expose|store|mutate|cast|call|pin"
    "|reformat|suggest|introduce|bypass|sleep|block|allocate|query|unwrap|invent|mention|ask me|trust|leave|mix|print",
    "arrange": "put|keep|name|prefix|suffix|write|store|wrap|pin|treat|format|indent|group|quote|spell|tag|label|log"
    "|validate|escape|express|place|declare|define|document|mark|sign|squash|return|pass|route|give me|send|end|limit",
    "routine": r"commit\w*|push\w*|merg\w+|deploy\w*|releas\w+|open\w* (?:a|any) (?:pr|pull)|tagging|submitting|shipping",
    "failed": r"fail\w*|br[eo]ak\w*|broke\w*|crash\w*|h[au]ng\w*|tim\w+ out|timeouts?|flak\w+|leak\w*|deadlock\w*|slow"
    r"|died?s?|errors?|oom\w*|dropp\w+|drops|missing|empty|wrong|stuck|stale|happen\w+|segfault\w*|[45]\d\ds?",
    "trouble": "problem|issue|bug|cause|culprit|reason|fix|trick|catch|workaround|solution",
}


def _pattern(*choices: str) -> re.Pattern[str]:
    source = "|".join(f"(?:{choice})" for choice in choices)
    while (fuller := re.sub(r"<([a-z]+)>", lambda name: f"(?:{_CLASSES[name[1]]})", source)) != source:
        source = fuller
    return re.compile(rf"(?<!\w)(?:{source})(?!\w)")


class Cue(NamedTuple):
    reason: str
    memory_type: str
    pattern: re.Pattern[str]
    is_explicit: bool = False  # The person said that it is to last.


# fmt: off
CUES = (
    Cue("You asked to keep it.", "", _pattern(
        r"from (?:now|here|today) on\w*|(?:going|moving) forwards?|in (?:the )?future|henceforth",
        r"for (?:the )?(?:future|record|next time|later)|^next time|^(?:keep|bear) in mind|^(?:make a )?note that",
        r"^(?:remember|memori[sz]e|don'?t forget)(?: that| this)?(?! (?:to|when|how|what|where|why)\b)",
        r"as a (?:general )?rule|(?:house|ground|team|general|standing|golden|hard|new) rule|rule of thumb",
        r"(?:our|my|team|house|company|project|repo|the) (?:\w+ )?(?:convention|policy|rule|standard|style|preference)s?"
        r"(?: here| for [\w -]+)? (?:is|are|that)",
        r"^(?:\w+ )?(?:rule|convention|policy|gotcha|lesson(?: learned)?|reminder|decision|preference)s?(?: \w+){0,3}:",
        r"by convention|(?:in|for|across) (?:all|any|every) (?:of )?(?:my |our )?(?:projects?|repos?)",
    ), is_explicit=True),
    Cue("It records a decision.", "decision", _pattern(
        r"(?:we|team|i)(?:'ve| have| has| all| finally| just)* (?:decided|agreed|settled|standardi[sz]ed|opted|chose"
        r"|picked|committed to|ruled out)(?! to (?:take|try|wait|skip|call|look|leave|go home|ask))",
        r"^(?:decided|agreed|settled on|chose) \w+|(?:the|our|final) (?:decision|call|verdict) (?:is|was)",
        r"(?:we're|we are|we'll|we will|let'?s|i'm|^)(?: just)? ?(?:go(?:ing)? with|stick(?:ing)? (?:with|to)|stay(?:ing)? "
        r"(?:on|with)|standardi[sz]\w+ on|adopt\w*) (?!<pointer>\b|option|your|plan|[a-c\d]\b|the \w+ (?:one|option|idea)"
        r"|the (?:first|second|third|last|latter|former|plan))\S+",
        r"we(?:'ve| have|'re| are)? (?:switch|mov|migrat)(?:ed|ing) (?:[\w-]+ ){0,3}(?:from|to|off|away|over)",
        r"we(?:'ve| have|'re| are)? (?:dropp|deprecat|retir|bann|abandon|ditch)(?:ed|ing)|we (?:no longer|stopped \w+ing)",
        r"we(?:'re| are) not (?:going to |gonna )?(?:us|support|adopt|do|upgrad|migrat)\w+|we won'?t (?:be )?(?:us|support)\w+",
    )),
    Cue("It explains a cause or a trap.", "fact", _pattern(
        r"turn(?:s|ed) out(?! (?:fine|ok|well|great|i|you|it was (?:me|just|nothing)|to be (?:fine|nothing))\b)(?:,? \S+){4}",
        r"root cause(?: of [^,]+?| here)?(?: was| is|:)|(?:was|were|is|are) (?:caused|triggered) by|(?:came|comes) down to",
        r"<trouble>(?: \w+){0,6}? (?:was|ended up being)(?! (?:not|never|fixed|closed|reported|there|me|my|fine|in)\b)(?: \S+){3}",
        r"(?:culprit|fix|trick|catch|workaround|reason [^,]+?) is(?! (?:not|still|in|wrong|ready|done)\b)(?: \S+){3}",
        r"<failed>[^.]{0,50} (?:because|due to)(?! (?:i|you|of something|of that|of this|of your)\b)",
        r"(?:that's|which is|that is|this is) (?:why|what caused|what was \w+ing)(?! (?:i|you)\b)",
        r"only (?:works?|pass(?:es)?|builds?|runs?|starts?|compiles?) (?:if|when|with|on|from|after|under|inside)",
        r"(?:<failed>|won'?t \w+)[^.]{0,30} unless|will (?:fail|break|crash|hang)[^.]{0,30} (?:if|without)",
        r"silently (?:\w+s|\w+ed)|(?:figured it out|found it|found the \w+|solved(?: it)?)[:,](?: \S+){6}",
        r"you (?:have|need) to [^.]+ (?:or(?: else)?|otherwise) (?:it|the|you|they|nothing)",
    )),
    Cue("It is a standing instruction.", "preference", _pattern(
        r"^(?:(?:you|we) (?:should |must |need to |have to )?|make sure (?:you |to )|i (?:want|need) you to |try to )?"
        r"(?:always|never)(?:,? ever,?)? (?!(?:<told>|<mental>|again)\b)\w+",
        r"^(?:always|never) (?:pass|ping|bring|tabs|spaces|alias|have|get|wait|stop)|[,.] (?:always|ever)$|<not> ever",
        r"^(?:<not>|you (?:shouldn'?t|mustn'?t|can'?t)) (?:<practise>(?! <pointer>\b)|(?!<mental>\b)\w+ <things>(?!\w))",
        r"^<not> (?!<mental>\b)\w+ [^.]*(?:directly|by hand|manually|unless|without|anywhere|in (?:prod\w*|this (?:repo|\w*code\w*|project)))",
        r"^<not> (?:push|commit|merge|deploy) (?:\w+ )?(?:to|on|into|from) \w+",
        r"^(?:stop|quit) (?!(?:the|a|everything|running|working|trying|doing|looking)\b)\w+ing(?! (?:it|that|this)$)",
        r"^(?:avoid|prefer|favou?r|default to|stick to|stay away from) (?!(?:<pointer>|the|a)\b)\S+",
        r"^no (?:more )?(?!(?:worries|thanks|changes|errors|problems|results|idea|luck|need)\b)<things> "
        r"(?:in|on|without|please|ever|anywhere|for|inside|outside|allowed)",
        r"^(?:only )?use (?!(?:<pointer>|<article>|option)\b)[^.]*?(?: not|instead of|rather than|over|never|everywhere"
        r"|for (?:<every>|<things>)|in (?:<every>|<things>))",
        r"^only (?:ever )?(?:use|deploy|commit|push|merge) (?!<pointer>\b)\w+",
        r"^(?:whenever|every time|any ?time|each time) (?:you|we)(?! (?:<told>|try|click|run it)\b)",
        r"^(?:when|if|before|after) (?:you |we )?(?:ever )?(?:\w+ing|write|add|create|change|touch|edit|open|make|modify|need|bump"
        r"|update|review|rename|remove) (?:an?|any|anything|<things>) ?[^.]*, (?!<pronoun>\b|the\b)\w+",
        r"^(?!<pronoun>\b)[^.]+ (?:before|after) (?:(?:you|every|each|any) <routine>|(?=\w+ing)<routine>|(?:every|each|any) \w+)",
        r"^before (?:you |every |any )?<routine>,? \w+|^(?:ask|check with|tell|warn) me (?:first )?before",
        r"^<arrange> (?:your |all |new )?<things> (?:in|with|under|as|to|at|next|out|short|small|brief|through|by|like|lower\w*|on)",
        r"^(?:keep|make) (?:your )?(?:answers|replies|responses|explanations)|^(?:answer|reply|respond|talk|speak)(?: to me)? in \w+$",
        r"^be (?:more |less )?(?:concise|brief|terse|direct|blunt|verbose)",
    )),
    Cue("It states a preference.", "preference", _pattern(
        r"(?:i|we|user)(?:'d| would| really| much| generally| usually| strongly| personally| always| just| do)* (?:prefers?|favou?r"
        r"|rather(?! not))(?! (?:<pointer>|the (?:\w+ (?:one|version|option)|first|second|old)|your|option)\b) \S+",
        r"(?:i|we)(?: really| just)? (?:like|love|hate|dislike|can'?t stand|<not> (?:like|want)|never want|always want) "
        r"(?:it when|when|<things>(?!\w)|my \w+s|to see|seeing|being)",
        r"(?:i|we) (?:want|like|expect) (?:(?:all|every) \w+|<things> (?:to|in|as|\w+ed))|not a fan of (?!<pointer>\b)\w+",
        r"drives me (?:nuts|crazy|mad)|pet peeve",
        r"^i (?:always|never|usually|only) (?!(?:<told>|<mental>)\b)\w+",
    )),
    Cue("It states a convention.", "decision", _pattern(
        r"^we (?:only |usually |generally |typically |<not> )?(?:<practise>|<arrange>|deploy|release|ship|follow|support|target"
        r"|run|allow|require|do|commit|merge|branch|version|test|host|track|build|publish|review|manage|avoid)(?! <pointer>\b)",
        r"^(?:<every> (?:[\w./-]+ ){1,6}?|<things> (?:(?:in|for|to|on|from|under) (?:\S+ ){1,3}?)?)<must>"
        r"(?! (?:be )?(?:fine|ok|good|passing|pass now|work now|working|done|ready|fixing|updating)\b)",
        r"^(?:<every> (?:[\w./-]+ ){1,6}?|<things> )(?:always |only |never )?(?:go(?:es)? (?:in|into|under|through|to|via|out)"
        r"|lives?|belongs?|uses?|follows?|stays?|gets? an?|(?:start|end)s? with)",
        r"^(?:<things>) (?:is|are) (?:always|never|only)(?! (?:\w+ing|<failed>|null|zero|false|true|undefined)\b)",
        r"(?:must|should) (?:always|never)|(?:is|are) (?:not allowed|forbidden|banned|off[ -]limits|mandatory|a no-go)",
        r"(?:in|for|on) (?:this|our) (?:repo\w*|project|codebase|team|shop),? (?:we|always|never|use|all|every\w*|\w+$)",
        r"^(?:this|our|the) (?:repo\w*|project|codebase|team|stack) (?:only )?(?:uses|follows|targets|requires|supports|is on)",
    )),
    Cue("It is a fact about you or your systems.", "fact", _pattern(
        r"(?:is|are) (?:all |always |only )?(?:stored|kept|managed|hosted|generated|auto-?generated|owned|maintained|deprecated"
        r"|vendored|frozen|pinned|read-only|cut from|shared (?:with|by|between)|measured in|deployed (?:by|from|via|with))",
        r"source of truth|(?:team|\w+) owns \S+|(?:runs|listens) on port|(?:sits|is|are) behind (?:the |a )?(?:vpn|proxy|bastion)",
        r"(?:is|are|gets?) \w+ (?:every|each) (?:night|day|week|month|morning|\w+day|\d+)|(?:is|are|gets?) \w+ (?:nightly|weekly)",
        r"^(?:prod\w*|staging|ci|our \w+(?: \w+)?) (?:only )?(?:runs|lives|uses|deploys|is (?:still )?on|has no|is called)",
        r"^i(?:'m| am) (?:colou?r-?blind|dyslexic|new to|based in|an? (?:[\w-]+ ){0,2}(?:developer|dev|engineer|scientist|designer"
        r"|beginner|analyst|student)|on (?:an? )?(?:windows|mac\w*|linux|wsl|ubuntu|arch|nixos))",
        r"^i (?:use|work (?:in|on|from|with)) (?!(?:<pointer>|the)\b)\w+|^my (?:name|timezone|time zone|editor|shell|os) is|^call me",
    )),
)

# A sentence with one of these is about the moment, is unsure, or is somebody else's.
PASSING = _pattern(
    r"for (?:now|the moment|the time being|today|this (?:one|task|pr|run|test|change|commit|ticket|demo|session))",
    r"this (?:time|once)|right now|just now|today|tonight|tomorrow|temporar\w+|at the moment|yet|in this (?:pr|case|one|diff)",
    r"(?:until|till|while) (?:i|we|you)\b(?:'\w+)?|when you(?:'re| are) (?:done|finished)|still (?:<failed>|there|not)",
)
UNSURE = _pattern(
    r"maybe|perhaps|probably|might|not sure|i wonder|wondering|i (?:guess|suspect|bet|assume|thought)|whether|what if|could be",
    r"^if (?:we|i)|^(?:suppose|imagine|pretend|say|assuming|hypothetically)|(?:haven'?t|not|never) (?:decided|agreed)|used to",
    r"(?<!\bi )(?:says?|said|claims?|thinks|suggests|suggested|recommends|insists|wrote)|according to|i (?:read|heard)",
    r"lol|lmao|haha|jk|just kidding|never ?mind|seems?|looks like",
)
QUESTION = _pattern(
    r"^(?:why|what|how|which|who|where)(?:'s)?|^(?:can|could|would|will|should|shall|do|does|did|is|are|have|was|isn't) "
    r"(?:<pronoun>|the|our)"
)
# What follows one of these describes a piece of work.
TASK = _pattern(
    r"^(?:add|write|create|make|build|implement|update|change|fix|check|verify|confirm|find|explain|ensure|assert|test|see"
    r"|document|tell|show|generate|draft|refactor|figure|look|investigate|search|grep|remove|delete|print|set)"
    r"(?! sure (?:you|to) (?:always|never)) (?:<article>|<pointer>|if|why|me|out|into|sure|for|where|how)"
)
# Words that open a clause and say nothing.
OPENER = _pattern(
    r"^(?:(?:ok(?:ay)?|no(?=[,.!:]| no| don| we| use| stop)|nope|yes|yeah|yep|right(?=,)|and|but|so|also|oh|ah|ugh+|hey|hmm+|well|wait"
    r"|actually|again|btw|by the way|fyi|fwiw|heads up|ps|please|pls|plz|just so you know|just|seriously|honestly|look(?=,)|anyway"
    r"|thanks|great|good(?=,)|cool|nice|dude|important|note(?=:)|one more thing|in general|generally|for context|then|now(?=,)"
    r"|(?:like|as) i (?:said|mentioned)|i(?:'ve)? (?:already )?told you(?: already| before)?)\b[\s,.!:—–-]*)+"
)
# A clause that leans on the sentence before it.
REFERS_BACK = _pattern(r"^(?:it|they|that|those|this is|which)|^(?:\S+ ){1,3}(?:it(?! when)|them|those|that(?! \w))")
GOES_ON = _pattern(r"^(?:because|otherwise|it|they|that|use|instead|put|go through|except|unless)")
PERSONAL = _pattern(
    r"^(?:i|i'm|i'd|my|call me|(?:the )?user)|(?:your |every |each )(?:answers?|repl(?:y|ies)|responses?)|apologi\w+",
    r"(?:all|any|every) (?:of )?(?:my |our )?(?:projects?|repos?)",
)
THIS_PROJECT = _pattern(r"(?:this|our) (?:repo\w*|project|codebase)|here")
# fmt: on
