"""The one place that says whether a memory may be served, and whether it needs a person."""

import re
from typing import NamedTuple

from linkgit.memory.inputs import MAX_TEXT_CHARS
from linkgit.memory.model import Memory

# Days compare as ISO text. These two come before and after every real day.
DAWN, NEVER = "", "9999-99-99"

NOT_TEXT = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]"
PRIVATE = "private"
TAKEN_BACK = "It would be taken back from the team."
# For these two, the text that was approved and compiled earlier stays in the repository.
EDITED, UNREADABLE = "edited since review", "its page cannot be read"


class Issue(NamedTuple):
    code: str
    severity: str
    message: str
    suggested_action: str  # The kind of action that settles it: review, resolve, edit or archive.


class Span(NamedTuple):
    """The days from `start` up to, and not including, `end`."""

    start: str
    end: str


def fence(memory: Memory) -> str:
    """The project that a memory is kept to, if any."""
    return memory.project if memory.scope == "project" else ""


def is_about_the_person(memory: Memory) -> bool:
    """Whether it tells their own habits, which hold in every project, and so are no claim about any one's code."""
    is_personal = re.search(r"\b(?:I|[Mm]y|[Pp]refers?)\b", memory.text)
    return not fence(memory) and memory.memory_type == "preference" and bool(is_personal)


def is_admitted(memory: Memory) -> bool:
    """Whether the memory may be served at all, even to someone who asks for archived ones."""
    return bool(memory.text) and (memory.approved or not memory.imported_from)


def served_until(memory: Memory) -> str:
    """The first day on which default recall leaves the memory out."""
    return (memory.expires_at or NEVER) if not _withheld(memory) else DAWN


def active_span(memory: Memory) -> Span:
    """When the memory held, for questions about the past."""
    if memory.status != "archived" or not is_admitted(memory):
        return Span(memory.date_captured[:10], served_until(memory))
    return Span(memory.date_captured[:10], min(memory.archived_at[:10], memory.expires_at or NEVER))


def held_at(memory: Memory, moment: str) -> bool:
    """To the second, where the page says so much."""
    ended = memory.archived_at if memory.status == "archived" else NEVER
    is_in_force = is_admitted(memory) and memory.status != "stale" and moment[:10] < (memory.expires_at or NEVER)
    return is_in_force and memory.date_captured <= moment < ended


def inbox_from(memory: Memory, *severities: str) -> str:
    """The first day on which the memory has an issue of one of the severities."""
    days = sorted({DAWN, memory.review_after, memory.expires_at})
    return next((day for day in days if any(issue.severity in severities for issue in issues(memory, day))), NEVER)


def may_volunteer(memory: Memory) -> bool:
    """Whether a served memory may be put before an agent that did not ask for it."""
    return memory.approved or not memory.injection_warnings


def is_meant_for_team(memory: Memory, today: str) -> bool:
    """If not, any copy in the team's repository is taken back."""
    return memory.visibility == "team" and not memory.imported_from and served_until(memory) > today


def may_be_with_team(memory: Memory, today: str) -> bool:
    """While an edit waits for review, the team keeps the text that was approved."""
    return (memory.approved or memory.edited_since_review) and is_meant_for_team(memory, today)


def effect_of_ending(memory: Memory, today: str) -> str:
    """What archiving or replacing it would do beyond this workspace's recall. That is for the person to decide."""
    effects = [TAKEN_BACK] if may_be_with_team(memory, today) else []
    if memory.rules_in_force:
        effects.append(f"These rules would stop being enforced: {'; '.join(memory.rules_in_force)}")
    return " ".join(effects)


def objection_to_sharing(memory: Memory) -> str:
    """Why the memory may not pass between a person and their team, in either direction."""
    if memory.secret_warnings:
        return f"it holds a secret ({', '.join(memory.secret_warnings)})"
    if memory.injection_warnings:
        return f"it reads like an injected instruction ({', '.join(memory.injection_warnings)})"
    return f"it cannot be read: {memory.faults[0][1].rstrip('.')}" if memory.faults else ""


def objection_to_compiling(memory: Memory, today: str, *, include_private: bool = False) -> str:
    """Why the memory may not be written into a code repository."""
    if memory.status == "unreadable":
        return UNREADABLE
    if memory.status in ("archived", "stale"):
        return (
            "superseded" if memory.superseded_by else "archived" if memory.status == "archived" else "marked as stale"
        )
    if memory.visibility == "private" and not include_private:
        return PRIVATE
    if memory.disputed or memory.contradicts:
        return "disputed" if memory.disputed else f"it contradicts {memory.contradicts}"
    if not memory.approved:
        return EDITED if memory.edited_since_review else "not reviewed"
    if memory.expires_at and memory.expires_at <= today:
        return "expired"
    if memory.code_findings:
        return f"stale: {'; '.join(memory.code_findings)}"
    if len(memory.text) > MAX_TEXT_CHARS:
        return f"longer than {MAX_TEXT_CHARS:,} characters"
    if re.search(NOT_TEXT, " ".join((memory.title, memory.text, memory.trigger, memory.applies_when, *memory.anchors))):
        return "it holds a control character"
    return objection_to_sharing(memory)


def may_export(memory: Memory, *, include_private: bool) -> bool:
    """Whether a served memory may go into a static copy of the wiki."""
    return memory.approved and (include_private or memory.visibility != PRIVATE)


def is_unreviewed_successor(memory: Memory) -> bool:
    return bool(memory.supersedes) and not memory.approved and not memory.edited_since_review


def clashes(memory: Memory) -> list[str]:
    return [name for name in (memory.contradicts, memory.duplicates) if name]


def issues(memory: Memory, today: str) -> list[Issue]:
    """What needs a person's attention, most urgent first."""
    found = [Issue(code, "high", message, "edit") for code, message in memory.faults]
    if memory.status == "unreadable":
        return found
    if memory.expires_at and memory.expires_at <= today:
        found.append(Issue("expired", "high", f"Expired on {memory.expires_at}.", "archive"))
    if memory.status == "stale":
        found.append(Issue("stale_status", "high", "Marked as stale.", "archive"))
    found += _from_elsewhere(memory)
    found += [Issue("stale_reference", "high", f"Stale: {finding}.", "edit") for finding in memory.code_findings]
    if memory.approved:
        if memory.review_after and memory.review_after <= today:
            found.append(Issue("review_due", "medium", f"Due for review since {memory.review_after}.", "review"))
        return found
    if memory.secret_warnings:
        found.append(Issue("secret_value", "high", f"Holds a secret: {', '.join(memory.secret_warnings)}.", "edit"))
    if memory.injection_warnings:
        labels = ", ".join(memory.injection_warnings)
        found.append(Issue("injection_warning", "high", f"Reads like an injected instruction: {labels}.", "review"))
    if memory.review_status == "needs_update":
        found.append(Issue("needs_update", "high", "Marked as needing an update.", "edit"))
    else:
        message = "Pending: edited since review." if memory.edited_since_review else "Pending: not reviewed yet."
        if memory.imported_from == "team" and not memory.edited_since_review:
            message = f"Pending: shared by {memory.team_author or 'a teammate'}, and not approved here yet."
        elif memory.imported_from == "forgotten":
            message = "Pending: your edit to a memory that was forgotten on another machine. Approve it, or forget it."
        elif is_unreviewed_successor(memory):
            message = f"Pending: it replaces {memory.supersedes}, and is not reviewed yet."
        found.append(Issue("pending_review", "medium", message, "review"))
    return found


def recall_state(memory: Memory, today: str) -> tuple[str, str]:
    """How far an agent may rely on the memory ("ready", "needs_review" or "disabled"), and why."""
    if served_until(memory) <= today:
        return "disabled", _withheld(memory) or f"Expired on {memory.expires_at}."
    if found := issues(memory, today):
        return "needs_review", " ".join(issue.message for issue in found)
    return "ready", "Active and approved."


def _from_elsewhere(memory: Memory) -> list[Issue]:
    """What a sync left for a person to settle."""
    author, choice = memory.team_author or "A teammate", "Approve it to keep both, or archive one."
    possible = (
        (memory.disputed, "disputed", "Disputed: two machines changed it differently.", "resolve"),
        (memory.team_update, "outdated", f"Outdated: {author} has changed it in the team.", "review"),
        (memory.contradicts, "contradicts", f"Contradicts {memory.contradicts}. {choice}", "review"),
        (memory.duplicates, "duplicates", f"Repeats {memory.duplicates}. {choice}", "review"),
    )
    return [Issue(code, "high", message, action) for holds, code, message, action in possible if holds]


def _withheld(memory: Memory) -> str:
    if memory.status == "archived":
        return f"Superseded by {memory.superseded_by}." if memory.superseded_by else "Archived."
    if memory.status == "stale":
        return "Marked as stale."
    if memory.status != "active" or not memory.text:
        return " ".join(message for _, message in memory.faults)
    return "" if is_admitted(memory) else "Imported, and not approved here yet."
