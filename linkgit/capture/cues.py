"""The signs that a sentence is meant to last, and the signs that it is about the moment.

No one wording decides: "never" is in "never log tokens" and in "the page never loads". What lasts is said in general
terms, in the present tense or as an order; what passes points at something, reports an event or asks for a step.
A sentence is proposed when the weights of its cues add up to ENOUGH.

Patterns see a sentence with a line for each clause, and with quoted text and code replaced by the word `Xx`.
"""

import re
from typing import NamedTuple

from linkgit.capture.vocabulary import pattern

ENOUGH, PLENTY = 4, 8


class Cue(NamedTuple):
    name: str
    weight: int
    pattern: re.Pattern[str]
    memory_type: str = ""  # What it makes of the sentence; the first cue that has one decides.
    unless: str = ""  # The name of an earlier cue that explains this one away.


def _cue(name: str, weight: int, *choices: str, means: str = "", unless: str = "") -> Cue:
    return Cue(name, weight, pattern(*choices), means, unless)


# fmt: off
_FOR = (
    _cue("said to last", 9,
        r"from (?:now|here|today) on\w*|(?:going|moving) forwards?|in (?:the )?future|henceforth|for the record",
        r"for (?:the )?(?:future|next time)|as a (?:general )?(?:rule|habit)",
        r"(?:make|get in\w*) (?:a|it a|the) habit|rule of thumb|by convention",
        r"(?:house|ground|team|general|standing|golden|hard|firm|our|company|strict \S+|have a|it a) (?:rule|policy)",
        r"(?:convention|policy|(?:my|the) rule|our \w*standard|my preference|house style|hard requirement)s?"
        r"(?: here| for [\w -]+)? (?:is|are)",
        r"^(?:\w+ )?(?:rule|convention|policy|gotcha|lesson|preference|takeaway|tip)s?(?: \w+){0,3}:",
        r"under (?:no|any) circumstances|(?:all|any|every) (?:of )?(?:my |our )?(?:projects?|repos?|sessions?)",
        r"^(?:remember|memori[sz]e)(?: this| that)?:|(?:bitten|burn(?:ed|t)) (?:by|before|last|us)",
    ),
    _cue("worth noting", 4,
        r"^(?:remember(?! (?:to|when|how|what|where|why)\b)|don'?t forget that)",
        r"(?:keep|bear) in mind|^(?:\w+ )?note that",
        r"fyi|heads.up|so you(?: know|'re aware)|be aware|for (?:context|reference)|^careful|watch out|beware|reminder",
        r"^next time(?! (?:it|that|this)\b)|in general|generally",
        r"by default|you should know|^(?:\w+ )?note:|^important:",
    ),
    _cue("a decision", 7,
        r"(?:we|team|i|everyone)(?:'ve| have| has| all| finally| just)* <decided>"
        r"(?! (?:nothing|to (?:take|try|wait|skip|call|look|ask|meet|talk)))",
        r"^(?:<decided>|going with)\W+\w+|decision(?: is| was| made|[\w ]*:)",
        r"we picked (?!the|up)\w+|final call|plan is to (?:keep|stay|use)",
        r"(?:we'?re|we are|we'll|we will|let'?s|i'm)(?: just)? (?:(?:go|going|stick|sticking|stay|staying) with"
        r"|stick\w* to|stay\w* on|standardi[sz]\w+ on|adopt\w*) (?!(?:<pointer>|<article>|option|plan|what|\w)\b)\S+",
        r"we(?:'ll| will|'re going to) (?:be )?(?:us|keep|support)\w* (?!(?:<pointer>|<article>)\b)\S+",
        r"we(?:'ve| have|'re| are)? (?:switch|mov|migrat)(?:ed|ing) (?:[\w-]+ ){0,3}(?:from|off|away|over|to \D\w*)",
        r"we(?:'ve| have|'re| are)? (?:dropp|deprecat|retir|bann|abandon|ditch|adopt|replac|phas)(?:ed|ing)",
        r"we (?:no longer|stopped \w+ing|got rid of)",
        r"we(?:'re not| aren't| are not| won'?t) (?:going to |gonna |be )?(?:us|support|adopt|upgrad|migrat)\w*",
        means="decision",
    ),
    _cue("a cause", 6,
        r"turn(?:s|ed) out(?:\s\S+){4}|root cause(?: of [^\n]+?| here)?(?: was| is|:)|(?:caused|triggered|broken) by",
        r"<trouble>(?: \S+){0,7}? (?:was|ended up being)(?! (?:not|never|\w+ed|there|me|fine)\b)(?:\s\S+){3}",
        r"(?:culprit|fix|trick|catch|workaround|reason (?!i\b).+?|cause) is"
        r"(?! (?:not|still|in|working|ready)\b)(?:\s\S+){3}",
        r"(?:<failed>|happen\w+|kept \w+ing|(?:was|were) \w+(?:ed|ing))[^.]{0,60}\s"
        r"(?:because|due to|since the|c[oa]mes? from)",
        r"(?:that|which|this)(?:'s| is| was) (?:why|what (?:caused|broke|was \w+ing))|(?:that|which) explains|hence",
        r"(?:figured \w+ out|(?:found|figured out) (?:it|the \w+)|solved(?: it)?|tracked it down):?\n(?:\S+\s){5}",
        r"that was it\n\w+",
        r"^it was (?:\S+ ){1,4}\w+ing (?:the|a|our|\w+s)|traced (?:\w+ ){1,4}to|(?:was|were) causing",
        r"<trouble> is that|\A(?!<pronoun>\b)(?:\S+ ){1,4}(?:was|were) (?!work|pass|fail|runn|go|look)\w+ing \w+",
        means="fact",
    ),
    _cue("a trap", 6,
        r"only (?:works?|pass(?:es)?|builds?|runs?|starts?|compiles?) (?:if|when|with|on|from|after|under|inside|in)",
        r"(?:<failed>|won'?t \w+)[^.]{0,40}\s(?:unless|without)|(?:will|\w+'ll) (?:fail|break|crash|hang)|silently",
        r"otherwise|or else|or (?:it|you|they)(?:'ll| will| won'?t| get| \w+s)|even (?:on|when|if|for|though)",
        r"deliberate(?:ly)?|on purpose|intentional(?:ly)?|by design|careful with|despite (?:the|its) name",
        r"(?:right|only|proper|correct|supported) (?:way to|command)",
        r"^to <verb> [^.]*you (?:have|need|must)|you need (?!to\b).+ to (?:build|run|deploy|test|access|use)",
    ),
    _cue("always or never", 6,
        r"(?:^|(?:you|we) (?:should |must |need to |have to |can )?"
        r"|(?:sure|you|try|remember) to |sure you |please |let'?s |<codebase> )"
        r"(?:always|never)(?:\sever)?\s(?!(?:<told>|<mental>)\b)\w+",
        r"^(?:always|never) (?:pass|ping|bring|tabs|spaces|alias|have|get|wait|stop)|^(?:always|ever)\Z|<not> ever",
        r"^(?:every time|any ?time|each time) (?:you|we)(?! (?:<told>|try|click)\b)|when in doubt",
        r"whenever (?:you|we|an?)(?! (?:want|like|can|get))|must (?:always|never)",
        r"if you always|ensure .+ (?:is|are) (?:always|never)",
        r"not (?:allowed|permitted)|forbidden|banned|off.limits|mandatory",
        r"a no.go|prohibited|frowned upon|never (?:ok|okay|acceptable)",
        means="preference",
    ),
    _cue("a preference", 7,
        r"(?:i|we|user)(?:'d| would| much| \w+ly| always| just| do)* (?:prefers?|favou?r|rather(?! not))"
        r"(?! (?:that(?! you)|it|this|these|those|the (?!\w+ (?:style|syntax))\w+|yours?|option"
        r"|you <do> (?:the|it|this)|to (?:do|start|wait|finish|see))\b)",
        r"(?:i|we)(?: really| just)? (?:like|love|hate|dislike|can'?t stand|<not> (?:like|want)|(?:never|always) want) "
        r"(?:it when|when|<things>|my \w+|to see|you \w+ing|to be|\w+ing)",
        r"i (?:(?:<not>|never) want|(?:<not> )?(?:like|hate)) (?!(?:<pointer>|<article>|to|you|how|what|where)\b)\w+",
        r"i(?:'d| would) like (?:<things>|you to (?:always|never|stop))|i (?:want|like) to be (?:asked|told|warned)",
        r"not a (?:big )?fan of (?!<pointer>\b)\w+|how i like|drives me \w+|pet peeve|annoys me|^i find <things>",
        r"(?:i|we|user) (?:wants?|expects?) (?:<every>|<things> (?:to be|in|as|first|kept|\w+ed))",
        r"(?:important|essential|vital|crucial) (?:to me|that)",
        r"^i (?:always|never|usually|only|tend to) (?!(?:<told>|<mental>)\b)\w+|^(?:prefer|favou?r|default to)",
        r"^be (?:more |less )?(?:concise|brief|terse|direct|blunt|verbose)|^(?:answer|reply|respond|talk to me) in",
        means="preference",
    ),
    _cue("about you", 5,
        r"^i(?:'m| am) (?:colou?r.?blind|dyslexic|new to|based in|not a native|on (?:an? )?<system>)",
        r"^i(?:'m| am) (?:an?|the) (?:[\w-]+ ){0,3}"
        r"(?:\w+(?:er|ist|or)|dev|analyst|student|lead)(?=$| at| on| so| with| in)",
        r"^i (?:use|work (?:in|on|from|with|at)|develop (?:on|in)|come from) (?!(?:<pointer>|the)\b)\w+|^call me",
        r"^my (?:name|time.?zone|editor|shell|os|laptop|machine|background|handle|username) "
        r"(?:is|runs|has)(?! \w+ing| about)",
        means="fact",
    ),
    _cue("a team's habit", 7,
        r"(?:^|(?:here|because|since|but|and|<codebase>) )we (?:\w+ly )?(?:<not> |can'?t |all |still )?"
        r"(?!(?:run into|have|get|see|do (?:need|have|want))\b)<verb>(?! <pointer>\b)",
        r"^(?:we're|we are|this is) "
        r"(?:an? \S+ (?:<codebase>|workspace)|(?:still |stuck )?on (?:(?-i:[A-Z])\w+|\w+ \d+))",
        r"(?:this|our|the) <codebase> (?:only )?(?:uses|follows|targets|requires|supports)|is our (?!next|last)\w+",
        r"^we(?:'re| are) using (?!(?:<pointer>|<article>|too|up)\b)\w+",
        r"^we (?:<not> have an?|have no) (?!idea|time|clue|choice)\w+|\S+ for \S+\n(?:and )?\S+ for \S+",
        means="decision",
    ),
    _cue("a prohibition", 3,
        r"^(?:<not>|you (?:shouldn'?t|mustn'?t|can'?t|may not)) (?!<mental>\b)\w+",
        r"^(?:avoid|stay away|hands off|try not to)",
        r"^(?:stop|quit|you keep) (?!(?:everything|working|trying|doing|looking)\b)\w+ing|^enough with",
        r"^no (?:more )?(?!(?:worries|changes|errors|problems|results|issues)\b)(?:<things>|\S+ in \w+)",
        r"^leave .+ alone",
        r"^(?:nobody|no one) (?!has|knows)\w+s|(?:fine|ok) [^.]+ but not|shouldn'?t|(?:must|should) not",
        means="preference",
    ),
    _cue("a way of working", 1,
        r"^(?:<not> |only |try to |you should |make sure (?:to|you) )?"
        r"(?!(?:keep going|use (?:the|an?|your))\b)<practise>",
        r"^(?:stop|quit) (?:us|add|putt|writ|creat|mak|ask|leav)ing",
        means="preference",
    ),
    _cue("a practice ruled out", 3,
        r"^<not> (?!leave|keep|log in|ask$)<practise>(?! <pointer>\b)",
        r"^<not> <verb> the \S+ (?:folder|directory|branch)",
    ),
    _cue("a reserved right", 4, r"^only (?:\S+ ){1,4}(?:may|can|should|gets to|is allowed to)"),
    _cue("a named tool", 3,
        r"^(?:only )?use (?!(?:<article>|<pointer>|port|option)\b)\S+(?: \S+)?(?:\s(?:instead|rather|not|for)|$)",
    ),
    _cue("an obligation", 1, r"<must>|should(?:n'?t)?|(?:is|are) required|make sure"),
    _cue("a standing state", 2,
        r"^(?!(?:<pronoun>|<do>|<not>|if|when|never)\b)(?:\S+ ){1,6}?(?:only |always |never |<not> )?<behaves>",
        r"^(?:the|our|this) (?:\S+ ){1,3}(?!is|was|has|does|look|seem)\w+[^su\W]s (?:<article>|<preposition>|out|\d+)",
        r"^(?!<pronoun>\b)(?:\S+ ){1,4}(?:never \w+s|can'?t <act>)|(?:is|are) required",
        r"(?:is|are|gets?)(?:n'?t| not)? (?:all |always |only |never )?"
        r"(?:\w{3,}ed|\w*built|kept|cut|written|run|done|set"
        r"|held|read|sent) (?:in|by|with|from|via|at|on|under|as|through|every|nightly|using|to|per|across)",
        r"^our (?:\S+ ){1,4}(?:is|are)|^(?:<every> )?<things> (?:<where>)?(?:is|are|aren'?t)(?! \w+ing)",
        means="fact",
    ),
    _cue("a lasting property", 7,
        r"(?:is|are) (?:auto.?)?(?:generated|deprecated|vendored|frozen|pinned|read.only|immutable|append.only)"
        r"(?! but)",
        r"(?:is|are)(?:n'?t| not)? (?:\w+-(?:safe|sensitive|based|compatible|indexed)|\w+ only|idempotent|nullable)",
        r"source of truth|(?:is|are|sits?) behind (?:the|a|our)|(?:is|are) (?:called|named|known as)|stands for",
        r"owns|(?:owned|managed|maintained|hosted|stored|kept) (?:by|in|on|as)|lives? (?:in|under|on|at)|belongs?",
        means="fact",
    ),
    _cue("things in general", 3,
        r"^(?:new |<every> (?:new )?)?<things> (?:<where>)?"
        r"(?:<must>|should(?:n'?t)?|<behaves>|<act>|are|aren'?t|is|always|never|only|<not>|can'?t)",
        r"^(?:<not> |only |always |never |try to |stop |we (?:<not> )?)?(?:<practise>|<act>|\w+ing) (?:your )?<things>",
        r"^(?:<not>|no|no more|avoid) (?:\w+ )?<things>|(?:for|in|on) (?:new|all) \w+",
        r"^(?:an?|every|each|any) (?:\S+ ){1,6}(?:needs|must|should|requires|gets|has to)",
    ),
    _cue("without exception", 1,
        r"<every>(?! (?:good|set|done|right|the|of|looks|else|ideas?)\b)(?!$)|everywhere|^only",
    ),
    _cue("for all cases", 3, r"(?:for|in|on) (?:all|every|any|new) (?!the|of)\w+"),
    _cue("a recurring occasion", 6,
        r"^(?:when|if|before|after) (?:you(?:'re)? |we )?(?:ever )?(?:\w+ing|<verb>) (?:an?|any|anything|new|<things>)",
        r"^when \w+ing$|one \w+ per \w+",
        r"^(?:if|when) (?:an?|any\w*|something|you're (?:not sure|unsure)|you (?:ever|change|touch|edit|modify))",
        r"(?:where|when|wherever|whenever) possible|(?:any|every)thing you \w+",
        r"^(?:in|for) (?:\S+ )?<things> (?:i|we) \w+",
    ),
    _cue("a routine", 3,
        r"(?:before|after) (?:you |we |every |each |any )?(?:<milestone>|\w+ing (?!<pointer>\b|<article>\b)\w+)",
        r"(?:ask|check with|tell|warn)(?: me)? (?:first|before)",
        r"without (?:asking|\w+ing me|an? \w+)|^for (?:<things>|any\w*)",
        r"(?:every|each) (?:\w+ )?(?:time|night|day|week|month|quarter|morning|sprint|\w+day|commit|pr|change|release)",
        r"on (?:\w+days|weekends)|nightly|weekly|by hand|manually|directly",
    ),
    _cue("one thing over another", 1, r"^(?:not|never) \w+|instead of|rather than|\w+ not \w+(?= in|$)|over(?= [a-z])"),
    _cue("for the whole project", 5,
        r"(?:in|for|on|across) (?:this|our) <codebase>|around here|we (?!have|get|see)<verb> .+ here",
    ),
    _cue("about how work is done", 1, r"<process>"),
    _cue("names something", 2, r"(?-i:(?<=[ \n])[A-Z]\w+|\w+[A-Z]\w*|Xx)(?<!day)|\w+[_/]\w*|<tool>"),
    _cue("gives a reason", 2, r"because|regardless|so (?!i\b|we\b|far|much)\w+|(?<=\n)(?:it|they|we)(?:'s|'re)? \w+"),
)
_AGAINST = (
    _cue("for the moment", -8,
        r"for (?:now|the moment|the time being|this(?! <codebase>\b))|this (?:time|once)|right now|just now|yet",
        r"in (?:an hour|a bit)|in \d+ min\w*|today|tonight|tomorrow",
        r"temporar\w+|at the moment|in this (?:pr|case|one|diff)",
        r"this (?:morning|afternoon)",
        r"(?:until|till|while) (?:i|we|you)(?:'\w+)?|when you(?:'re| are) (?:done|finished)|after all|ignore me",
        unless="said to last",
    ),
    _cue("unsure", -10,
        r"maybe|perhaps|probably|might|(?<!you're )not sure|wonder\w*|i (?:guess|suspect|bet|assume|thought|think)",
        r"what if|could be|^if (?:we|i)|^(?:suppose|imagine|pretend|say|assuming|hypothetically)|seems?|looks like",
        r"(?:haven'?t|not|never) (?:decided|agreed)|(?:i|we|it) used to|whether|apparently",
        r"lol|lmao|haha|jk|kidding|never ?mind",
    ),
    _cue("somebody else's words", -12,
        r"(?<!\bi )(?:says|say(?! on)|said|claims?|thinks|suggest(?:s|ed)|recommends|insists|wrote)|according to",
        r"i (?:read|heard) (?:that|somewhere|online|in)",
    ),
    _cue("points at something", -4,
        r"\A(?:.* )?(?:this|these|those)(?! (?:<codebase>|before|is why|is what|is an?)\b)",
        r"\A.* <preposition> (?:that(?: (?!order)\w+)?|there)$",
        r"\A(?:it|that|they)(?:'s|'re)?(?! (?:was|important|essential|our|fine|ok|is never|an? <codebase>)\b)",
        r"above|below|as (?:they are|is)",
        r"\A(?:<not> )?(?!ensure)<verb> (?:(?:it|that|them|there)|.* here$)",
        r"the (?:first|second|other|next|old|same) \w+",
        unless="a cause|a recurring occasion|for the whole project",
    ),
    _cue("describes a thing to make", -8,
        r"\A(?:write|create|generate|draft|add|build|implement) an? (?:(?!every|each|when|for a)\S+ ){1,4}"
        r"(?:that|which|about|where|why|saying|explaining)\b.*\Z",
    ),
    _cue("asks for a step", -5,
        r"\A(?!ensure that)<do> (?:<article>|<pointer>|if|why|me|out|into|for|where|how|at|whether)",
        r"\Awrite (?:<article>|\w+ for the)",
        r"(?:^|and |then |so )(?:<do>|commit|push|run) (?:it|that|them|this|a look)(?! (?:in|with|as|under)\b)|^help",
        r"let'?s (?:do|fix|get)|(?:can|could) you|i(?:'ll| will)|i (?:want|need) (?:you to (?!always|never)\w+|an?)",
        r"\Awe (?:need|should|have) (?:to|an?)",
        unless="said to last|a recurring occasion",
    ),
    _cue("about one thing", -3,
        r"\A(?:<not> |only )?<verb> (?:the|an?) \S+",
        r"\A(?:<not> )?(?!avoid|prefer)<verb> (?!<things>).*<preposition> the \w+(?: \w+)?$",
        r"\Athe (?:\S+ ){1,3}(?:should|must|needs to)|should .+ when the|\A<not> \w+ the \w+\Z",
        r"\Aavoid the|\A(?:not|no) (?:that|the)|\A(?:use|run|try|skip) \S+\Z",
        unless="always or never|a routine|a lasting property|for the whole project|gives a reason|for all cases",
    ),
    _cue("a verb for one step", -2,
        r"\A(?!make sure (?:to|you)|ensure that|do not|try (?:not )?to)<do>",
        unless="a routine",
    ),
    _cue("about the product", -6,
        r"the (?:[\w-]+ ){0,2}<product>(?! component)|users? (?:should|can|can't|to|must)|click\w*",
        unless="a cause",
    ),
    _cue("reports a fault", -3,
        r"(?:is|are|still|keeps?|but|getting|get|got) (?:\S+ ){0,2}<failed>",
        r"not working|\w+n'?t (?:work|load|show|open)",
        r"(?<!we )(?<!you )(?<!^)(?:never|always) (?:loads?|\w+ed|clos\w+|shows?|goes|fires?|<failed>|finish\w*)",
        r"(?:returns?|gives?|throws?|shows?) (?:an? |me )?(?:<failed>|null|undefined|nothing|none|nan)",
        r"nothing happens|the wrong|(?:is|are) out of|for some reason",
        unless="a cause|always or never|a recurring occasion|a routine|about you|a way of working|a trap"
        "|gives a reason",
    ),
    _cue("tells of an event", -6,
        r"(?:\A|\w+ing )(?:nobody|i|we|he|she|they|it|that)(?: just| never| already| force|'ve| have)? <happened>",
        r"^(?:i|we)(?:'m|'re| am| are) \w+ing|(?:is|are) (?!something|nothing)\w{3,}ing|yesterday|last night",
        unless="a cause|a decision|said to last|a prohibition|a team's habit",
    ),
    _cue("about yourself just now", -4,
        r"(?<!unless )(?<!if )i(?:'m|'ve|'d)?|let me|my bad",
        unless="a preference|about you|said to last|always or never|a decision|a prohibition|a team's habit"
        "|worth noting|a way of working|a recurring occasion",
    ),
    _cue("small talk", -8,
        r"(?:better|worse|longer|easier) than|too (?:quickly|soon|early|late)",
        r"(?:a|one) (?:moment|minute|sec|second|chance)",
        r"let me (?:re)?(?:think|check)|badly|have to go|gotta go",
        r"(?:rather|prefer to) \w+\Z|prefer \w+day|lunch|coffee|thank\w*|sorry|hope\w*",
        unless="said to last|always or never|a team's habit",
    ),
    _cue("somebody's slip", -8,
        r"(?:because|out|was that|is that|was)\s(?:of |of \w+ \w+ )?(?:i|you|me|my|your)|you just",
    ),
    _cue("the state of play", -6,
        r"(?<!from )now|still|(?<!you )already|so far|again\Z|at least|i (?:only have|just want)",
        r"next (?:step|task)|(?:is|are) (?:gone|fixed|done|ready|back|fine|attached|off|installed|pushed|left|green)",
        r"(?:i|you) (?:sent|pasted|gave)|no need|looks? (?:fine|ok|right)",
        r"(?<!you )keeps? \w+ing|moving on|so (?:i|we) can",
        unless="a decision|a team's habit|a lasting property|said to last",
    ),
)
# fmt: on
CUES = (*_FOR, *_AGAINST)

QUESTION = pattern(
    r"\A(?:why|what|how|which|who|where)(?:'s)?|\A(?:should|shall|do|does|did|is|are|have|was|isn't|can|could|would) "
    r"(?:<pronoun>|the|our)"
)
# A standing order may be put as a question.
POLITE = re.compile(r"(?i)\A(?:can|could|would|will) you (?:please )?(?=always|never|stop|not|from now)")
# The sentences after one of these specify a piece of work, unless they open as an aside.
COMMISSION = pattern(
    r"\A(?:(?:can you|i need you to|let's) )?(?:(?:create|make|write|generate) an?|add|build|implement)"
)
# What follows one of these is likely to be lasting.
ANNOUNCES = pattern(
    r"\A(?:found (?:it|the \w+)|figured \w+ out|that was it|mystery solved|remember (?:this|that))\Z",
    r"(?:rules|conventions|preferences|gotchas|guidelines|decisions|learnings|to (?:know|remember))[^:]{0,30}:\Z",
)
TAKES_BACK = re.compile(r"(?i)\b(?:(?:scratch|strike|ignore|disregard|forget) that|never ?mind|just kidding)\W*$")
ASIDE = pattern(r"\A(?:\w+,? )?(?:also|btw|by the way|fyi|ps|remember|note|oh|we|i)")
# Words that open a clause and say nothing.
OPENER = re.compile(
    r"(?i)\A(?:(?:ok(?:ay)?|no(?=[,.!:]| no| don| we| use| stop)|nope|nah|yes|yeah|yep|right(?=,)|and|but|also|oh|ah+"
    r"|so(?! you know)|ugh+|hey|hmm+|well(?=[, ])|wait(?=,)|actually|again|btw|by the way|fwiw|ps|please|pls|plz|anyway"
    r"|just(?! so)|seriously|honestly|look(?=,)|thanks|great(?=[,.!])|good(?=,)|cool|nice(?=,)|dude|one more thing|then"
    r"|now(?=,)|argh|um+|yo|kindly|(?:like|as) i (?:said|mentioned))(?:[\s,.!:—–]+(?:- )?|\Z))+"
)
# Words that say only that the rest is to be kept.
PREAMBLE = pattern(
    r"\A(?:from now on|going forward|remember(?: that| this)?(?! to)|note that|(?:keep|bear) in mind(?: that)?|fyi"
    r"|heads.up|just so you know|for future reference|i(?:'ve)? (?:already )?told you(?: already| before)?)"
)
REFERS_BACK = pattern(r"\A(?:it|they|that|those|this is|which)|\A(?:\S+ ){1,3}(?:it(?! when)|them|those|that(?! \w))")
GOES_ON = pattern(r"\A(?:because|otherwise|it|they|that|use|instead|put|go through|except|unless)")
PERSONAL = pattern(
    r"\A(?:i|i'm|i'd|my|call me|(?:the )?user)|(?:your|every|each) (?:answers?|repl(?:y|ies)|responses?)|apologi\w+",
    r"(?:all|any|every) (?:of )?(?:my |our )?(?:projects?|repos?)",
)
THIS_PROJECT = pattern(r"(?:this|our) <codebase>|here")
# Any other first word may be a name, such as npm.
CAPITALISABLE = pattern(r"(?:<verb>|<not>|<pronoun>|<article>|<every>|always|never|no|stop|when|if|for|in)(?=[ ,])")
