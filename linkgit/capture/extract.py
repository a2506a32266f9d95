"""Finding the statements in a person's turn that are worth keeping. Rules on words; no model."""

import re
from collections.abc import Iterator

from linkgit.capture import cues
from linkgit.capture.cues import Cue
from linkgit.capture.own_words import QUOTED, own_lines
from linkgit.memory.injection import injection_labels
from linkgit.memory.words import significant
from linkgit.store.captures import Proposal

_LONGEST_SENTENCE = 500
_CONTEXT_CHARS = 240
_SPECIFYING, _ANNOUNCED = -8, 2  # What a sentence's weight gains from those before it.
_CLAUSE_BREAK = re.compile(
    r"(?i)[,;] +|(?<=:) +| [—–-]+ |—| ?[()] ?| (?=(?:and|but|so) (?:always|never|from now|please|we |don'?t|do not))"
)
_ABOUT_ACCESS = re.compile(
    r"(?i)\b(?:log ?in|sign.?in|cred|pass(?:w|code|phrase|\b)|pwd?\b|pin\b|secret|token|keys?\b)"
)
_EMPTY_WORDS = frozenset(significant("always never ever stop remember future next time use like thing way rule"))


def proposals_in(turn: str) -> list[Proposal]:
    lines = list(own_lines(turn))
    found = list(_statements(lines))
    if not found:
        return []
    warnings = ", ".join(injection_labels("\n".join(" ".join(sentences) for sentences in lines)))
    suspects = [it for sentences in lines for it in sentences if warnings and injection_labels(it)]
    proposals = []
    for said, signs, line in found:
        # Whole sentences only, so that a forget can find them. A suspect one makes the label follow the memory.
        others = [it for it in suspects if it not in said]
        others += [it for it in filter(_may_be_context, line) if not any(it in other for other, _, _ in found)]
        context = " ".join(list(dict.fromkeys(others))[:2])
        proposals.append(_proposal(said, signs)._replace(context=context, warnings=warnings))
    return proposals


def cues_in(sentence: str) -> list[Cue]:
    """A question has none."""
    order = cues.POLITE.sub("", _without_opener(sentence))
    plain = _plain(order)
    is_question = cues.QUESTION.search(plain) or ("?" in plain[-3:] and order == _without_opener(sentence))
    if is_question or len(sentence) > _LONGEST_SENTENCE:
        return []
    clauses = "\n".join(filter(None, map(_without_opener, _CLAUSE_BREAK.split(plain))))
    clauses += "\n" + _bare(clauses) if _bare(clauses) != clauses else ""
    found: dict[str, Cue] = {}
    for cue in cues.CUES:
        if found.keys().isdisjoint(cue.unless.split("|")) and cue.pattern.search(clauses):
            found[cue.name] = cue
    return list(found.values())


def _statements(lines: list[list[str]]) -> Iterator[tuple[str, list[Cue], list[str]]]:
    """Each lasting sentence, with the neighbours that it cannot do without; its cues; and its line."""
    setting = 0
    for sentences in lines:
        taken = 0
        for at, sentence in enumerate(sentences):
            signs = cues_in(sentence) if at >= taken else []
            weight = _weight(signs) + (max(setting, 0) if cues.ASIDE.match(sentence) else setting)
            if cues.ANNOUNCES.search(_plain(sentence)):
                setting = _ANNOUNCED
                continue
            if cues.COMMISSION.match(_plain(sentence)):
                setting = _SPECIFYING
            if weight < cues.ENOUGH:
                continue
            leans_back = cues.REFERS_BACK.search(_plain(sentence)) or not _has_substance(sentence)
            start = at - 1 if leans_back and at > taken and not sentences[at - 1].endswith("?") else at
            end = at + 1
            while end < min(len(sentences), at + 3) and _continues(sentences[end], " ".join(sentences[start:end])):
                end += 1
            is_taken_back = any(map(cues.TAKES_BACK.search, sentences[at : end + 1]))
            if _has_substance(said := " ".join(sentences[start:end])) and not is_taken_back:
                taken = end
                yield said, signs, sentences


def _may_be_context(sentence: str) -> bool:
    """Context is only an aid to search, so it is not worth the risk of a credential that the scanner cannot tell."""
    return len(sentence) <= _CONTEXT_CHARS and not _ABOUT_ACCESS.search(sentence)


def _weight(signs: list[Cue]) -> int:
    return sum(cue.weight for cue in signs)


def _continues(sentence: str, said: str) -> bool:
    plain, weight = _plain(sentence), _weight(cues_in(sentence))
    if sentence.endswith("?") or len(sentence) > _LONGEST_SENTENCE or weight <= -cues.ENOUGH:
        return False
    is_tied = cues.GOES_ON.search(plain) or (cues.REFERS_BACK.search(plain) and weight > 0)
    return bool(is_tied) or not _has_substance(said)


def _plain(sentence: str) -> str:
    return _without_opener(" ".join(QUOTED.sub("Xx", sentence).replace("*", "").split())).rstrip(".! ")


def _without_opener(text: str) -> str:
    return cues.OPENER.sub("", text)


def _bare(said: str) -> str:
    """Without the words that only introduce it."""
    return _without_opener(cues.PREAMBLE.sub("", _without_opener(said)).lstrip(" \n,.:!—–-"))


def _has_substance(said: str) -> bool:
    """Whether it names anything: "never do that again" does not."""
    stems = [it for it in significant(_bare(said)) if it not in _EMPTY_WORDS]
    return len(stems) > (1 if cues.REFERS_BACK.search(_plain(said)) else 0)


def _proposal(said: str, signs: list[Cue]) -> Proposal:
    text = _bare(said)
    if cues.CAPITALISABLE.match(text):
        text = text[0].upper() + text[1:]
    plain = _plain(text)
    return Proposal(
        text=text + ("." if text[-1].isalnum() else ""),
        memory_type=next((cue.memory_type for cue in signs if cue.memory_type), "note"),
        scope="user" if cues.PERSONAL.search(plain) and not cues.THIS_PROJECT.search(plain) else "project",
        reason="; ".join(cue.name for cue in signs if cue.weight > 1),
        confidence="high" if _weight(signs) >= cues.PLENTY else "medium",
    )
