"""Classes of English words, and patterns that name them as `<class>`."""

import re

_WORDS = {
    "pointer": "it that this these those them there",
    "article": "the a an my our your his her their its some both another one two three",
    "pronoun": "i we you he she they it this that there these those who what here let",
    "preposition": "to in on of for and with from at by into about as or but",
    "not": "don'?t do.not doesn'?t does.not",
    "every": "all every each any anything everything everywhere anywhere nobody no.one everyone anyone",
    "must": """must(?:n'?t)? ha(?:s|ve).(?:got.)?to needs?.to gotta may.not can(?:no|')t.(?:be|use|have|contain|exceed)
        (?:required|supposed|expected|meant).to""",
    # Verbs that say what happened or how things are, so that "never" before them is no order.
    "told": r"""\w+[^e\W]ed \w+[^su\W]s \w{3,}ing got gotten had did done saw seen heard knew known thought said was
        were been ran made went came sent met found took told gave wrote felt meant understood mind the a so nice good
        happy glad fun something right late again in on at before too this that""",
    # Verbs for a state of mind.
    "mental": """know think see get understand remember forget worry bother appreciate care mind need have want seem
        mean wonder believe recall hope guess feel panic sweat overthink stop wait end.up struggle mix.(?:up|them)
        confuse miss like love hate agree lose wanted trip spend waste""",
    # Verbs for a way of working.
    "practise": """use mock stub hard-?code log swallow catch throw raise import export inline nest abbreviate rely
        assume guess apologi[sz]e suppress silence disable amend rebase squash force.push expose store mutate cast pin
        reformat suggest introduce bypass sleep allocate query unwrap invent mention ask trust mix put keep name prefix
        suffix wrap treat format indent group quote spell tag label validate escape express place declare define sign
        route limit stick prefer favou?r avoid default follow lint cite reach.for go.through leave write sanitize
        annotate normali[sz]e encrypt version vendor aim scope separate split cap round sort""",
    # Verbs for one step of a task.
    "do": """add create make build implement update change fix check verify confirm find explain ensure assert see tell
        show generate draft refactor figure look investigate search grep remove delete print set help try revert undo
        rename move paste take have give read open continue proceed finish redo rerun retry restart profile debug
        convert port replace rewrite clean summari[sz]e list compare extract pull bring dig go.ahead carry.on do
        bump""",
    "act": """run commit push merge deploy release ship test install call return pass send review document include skip
        touch edit support target allow require branch host track publish manage get apply start work talk answer reply
        respond be upgrade drop share bill charge measure report serve copy cache use hit approve prefer modify
        regenerate notify ping""",
    # What a system is or does, as a matter of course.
    "behaves": r"""uses? need(?!.\w+ing) needs(?!.(?:an?|\w+ing|some|more|work)\b) requires? lives? belongs? runs?
        returns? lags? owns? supports? expects? caches ignores? takes defaults? targets? follows? stays? costs? speaks?
        matters? ranks? wins? beats? fires?.(?:on|at) go(?:es)?.(?:in|into|under|through|to|via|out|live) handles?
        maintains accepts? allows? rejects? declines? refuses? truncates? strips? resets? expires? rotates? limits caps?
        listens? sits? depends? reads writes stores? holds? includes? contains? sends? treats? counts? means? assumes?
        points comes?.(?:from|in) ha(?:s|ve).(?:no|only|\d+[kmg]b) can.(?:change|access|merge|approve) ships? deploys
        serves? talks? wants overwrites? overrides? swallows? drops wipes? blocks throttles? generates? rounds
        starts?.(?:with|at|on|in) ends?.(?:with|in) happens?.(?:on|every|at|in) gets?.(?:a|an|\w+ed)
        can.(?:arrive|only|take) converts? syncs""",
    # How a team works, as against what its product does.
    "process": r"""commits? committing prs? pull.requests? mrs? branch(?:es)? main master deploy\w* releas\w+
        migrations? tests? lint\w* dependenc\w+ deps librar\w+ packages? docs docstrings? comments reviews? prod\w*
        staging ci secrets? credentials logs? logging apis? endpoints schemas? changelog typ(?:es|ing|e.hints) naming
        imports functions classes modules components exceptions errors queries sql config\w* versions? builds?
        pipelines? vpn vendor\w* legacy generated team legal compliance security convention\w* style indent\w* tabs
        spaces fixtures timestamps dates ids utc \w+case code merg\w+ push\w* variables scripts notebooks hooks database
        db tickets? answers replies responses explanations summar\w+ emojis? paragraphs bullet\w* english spelling units
        licen\w+""",
    "product": r"""buttons? page modal dropdown navbar footer sidebar form screen banner spinner tooltip icon menu
        dialog tab popup toggle checkbox colou?r font chart list column field click\w* scroll\w* cart blue red green
        results? layout logo title widget""",
    "failed": r"""fail\w* br[eo]ak\w* broke\w* crash\w* h[au]ng\w* tim(?:e|es|ed|ing).?out\w* flak\w+ leak\w*
        deadlock\w* slow\w* red die[ds]? oom\w* missing empty wrong stuck stale segfault\w* [45]\d\ds? down blank weird
        errors? bugs? twice null different duplicat\w+ spik\w+ corrupt\w* race freez\w+""",
    "trouble": """problem issue bug cause culprit reason fix trick catch workaround solution answer mistake regression
        leak crash slowdown failure flake flakiness outage deadlock""",
    "decided": r"""decided agreed settled standardi[sz]ed opted chose voted ruled.out
        (?:went|gone).with(?!.(?:the|my).\w+.to) landed.on ended.up.(?:choos|go|us|pick)ing""",
    "milestone": r"commit\w* push\w* merg\w+ deploy\w* releas\w+ open\w* tagging submitting shipping",
    "happened": r"\w+[^e\W]ed was were got had did saw ran made went sent forgot",
    "system": r"windows mac\w* linux wsl\d? ubuntu arch nixos fedora debian",
    # Tools whose names are typed in lower case.
    "tool": """npm pnpm yarn bun pip uv poetry conda cargo gradle maven docker podman kubectl helm terraform pytest jest
        vitest ruff mypy eslint prettier postgres mysql sqlite redis kafka python node java bash zsh yaml json toml git
        github gitlab jira sudo ssh aws gcp azure""",
    "codebase": r"repo\w* projects? code.?base monorepo team shop company org service app stack house",
}
_CLASSES = {name: "|".join(words.split()) for name, words in _WORDS.items()} | {
    "verb": "<practise>|<do>|<act>",
    "where": r"(?:in|for|to|on|from|under|over|older|larger|that) (?:\S+ ){1,3}?",
    # Things in general: a plural or a mass noun with no article, after up to two words that describe it.
    "things": r"(?:(?!(?:<article>|<pointer>|<pronoun>|<preposition>|<do>|<not>|no|when|if|things) )[\w./-]+ ){0,2}"
    r"(?!(?:<pointer>|<article>|yes|always|thanks|things|postgres|jenkins|windows|its|is|was|has|does|as|seems|looks|works|sounds)\b)"
    r"(?:[a-z][\w-]*[^su\W]s|code|data|text|money|config|sql|css|state|logic|logging|documentation)\b",
}


def pattern(*choices: str) -> re.Pattern[str]:
    r"""Matches whole words in any case. `^` is the start of a clause, and `\A` that of the sentence."""
    source = "|".join(f"(?:{choice})" for choice in choices)
    while (fuller := re.sub(r"<([a-z]+)>", lambda name: f"(?:{_CLASSES[name[1]]})", source)) != source:
        source = fuller
    return re.compile(rf"(?<![\w'])(?:{source})(?![\w'])", re.IGNORECASE | re.MULTILINE)
