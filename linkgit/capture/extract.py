"""Finding the statements in a person's turn that are worth keeping. Rules on words; no model."""

import re
from collections.abc import Iterator

from linkgit.capture import cues
from linkgit.capture.cues import Cue
from linkgit.capture.own_words import own_lines
from linkgit.memory.claim import guess_type
from linkgit.memory.injection import injection_labels
from linkgit.memory.words import significant
from linkgit.store.captures import Proposal

_LONGEST_SENTENCE = 500
_CONTEXT_CHARS = 240
_QUOTED = re.compile(r"`[^`]*`|\"[^\"]*\"|“[^”]*”|(?<!\w)'[^']{2,}'(?!\w)")
_CLAUSE_BREAK = re.compile(
    r"[,;:] +| [—–-]+ |—| (?=(?:and|but|so) (?:always|never|from now|in future|please|we |don't))"
)
_SAID_TO_LAST = re.compile(
    r"(?i)^(?:from now on|going forward|remember(?: that| this)?|note that|keep in mind(?: that)?)\W+"
)
_EMPTY_WORDS = frozenset(significant("always never ever stop remember future next time use like thing way rule"))


def proposals_in(turn: str) -> list[Proposal]:
    lines = list(own_lines(turn))
    found = [statement for sentences in lines for statement in _statements(sentences)]
    if not found:
        return []
    # The context is made of whole sentences that no proposal holds, so that forgetting one leaves none of it behind.
    others = [it for sentences in lines for it in sentences if not any(it in said for said, _ in found)]
    warnings = injection_labels("\n".join(" ".join(sentences) for sentences in lines))
    if warnings:
        others.sort(key=lambda sentence: not injection_labels(sentence))
    context = " ".join(it for it in others[:2] if len(it) <= _CONTEXT_CHARS)
    return [_proposal(said, cue, context, warnings) for said, cue in found]


def _statements(sentences: list[str]) -> Iterator[tuple[str, Cue]]:
    """Each lasting sentence, with a neighbour that it cannot do without."""
    found = [_cue(sentence) for sentence in sentences]
    taken = 0
    for at, cue in enumerate(found):
        if not cue or at < taken:
            continue
        leans_back = cues.REFERS_BACK.search(_plain(sentences[at])) or not _has_substance(sentences[at])
        start = at - 1 if leans_back and at > taken and not sentences[at - 1].endswith("?") else at
        end = at + 1
        while end < min(len(sentences), at + 3) and _continues(sentences[end], " ".join(sentences[start:end])):
            end += 1
        if _has_substance(said := " ".join(sentences[start:end])):
            taken = end
            yield said, cue


def _cue(sentence: str) -> Cue | None:
    if len(sentence) > _LONGEST_SENTENCE or "?" in _QUOTED.sub("", sentence)[-3:]:
        return None
    whole = _plain(sentence)
    if cues.QUESTION.search(whole) or cues.UNSURE.search(whole):
        return None
    is_task = cues.TASK.search(whole)
    clauses = [_plain(whole[gap.end() :]) for gap in _CLAUSE_BREAK.finditer(whole)]
    clauses = [it for it in (whole, *clauses) if not cues.TASK.search(it) or cues.CUES[0].pattern.search(it)]
    for cue in cues.CUES:
        if any(cue.pattern.search(clause) for clause in clauses):
            if cue.is_explicit:
                return cue
            describes_the_work = is_task and not re.search(r"[,;] (?:and |but )?(?:we|i|always|never)\b", whole)
            return None if describes_the_work or cues.PASSING.search(whole) else cue
    return None


def _continues(sentence: str, said: str) -> bool:
    plain = _plain(sentence)
    if sentence.endswith("?") or len(sentence) > _LONGEST_SENTENCE or cues.PASSING.search(plain):
        return False
    is_tied = cues.GOES_ON.search(plain) or (cues.REFERS_BACK.search(plain) and _cue(sentence))
    return bool(is_tied) or not _has_substance(said)


def _plain(sentence: str) -> str:
    """The form that cues are matched against."""
    text = " ".join(_QUOTED.sub("xx", sentence).replace("*", "").lower().split())
    return _without_opener(text).rstrip(".! ")


def _without_opener(text: str) -> str:
    opener = cues.OPENER.match(text.lower())
    return text[opener.end() :].lstrip(" ,.!:—–-") if opener else text


def _has_substance(said: str) -> bool:
    """Whether it names anything: "never do that again" does not."""
    stems = [it for it in significant(_SAID_TO_LAST.sub("", _without_opener(said))) if it not in _EMPTY_WORDS]
    return len(stems) > (1 if cues.REFERS_BACK.search(_plain(said)) else 0)


def _proposal(said: str, cue: Cue, context: str, warnings: list[str]) -> Proposal:
    text = _without_opener(_SAID_TO_LAST.sub("", _without_opener(said)))
    if re.match(r"[a-z']+[ ,]", text) and (
        cue.memory_type == "preference" or re.match(r"(?:we|i|the|our|all)\b", text)
    ):
        text = text[0].upper() + text[1:]  # Any other first word may be a name, such as npm.
    plain = _plain(text)
    implied = (it.memory_type for it in cues.CUES if it.memory_type and it.pattern.search(plain))
    return Proposal(
        text=text + ("." if text[-1].isalnum() else ""),
        memory_type=cue.memory_type or next(implied, guess_type(text)),
        scope="user" if cues.PERSONAL.search(plain) and not cues.THIS_PROJECT.search(plain) else "project",
        reason=cue.reason,
        confidence="high" if cue.is_explicit or re.match(r"(?:always|never|we decided)\b", plain) else "medium",
        context=context,
        warnings=", ".join(warnings),
    )
