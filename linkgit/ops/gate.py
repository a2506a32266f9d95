"""The write gate. Everything that becomes a memory passes here, whichever way it came in."""

from collections.abc import Mapping
from typing import NamedTuple

from linkgit.errors import LinkError
from linkgit.memory.model import Memory
from linkgit.memory.overlap import DUPLICATE
from linkgit.ops import Result, Workspace, records
from linkgit.recall.neighbours import Overlap, overlaps
from linkgit.store.index import Index
from linkgit.store.patterns import scanner


class Allow(NamedTuple):
    """The checks that the caller overrides."""

    duplicate: bool = False
    conflict: bool = False
    secret: bool = False


NOTHING = Allow()


def check_secrets(workspace: Workspace, fields: Mapping[str, str], *, allowed: bool = False) -> list[str]:
    """Refuse fields that hold a secret. If they are allowed to, return what kinds they hold."""
    found = {field: labels for field, text in fields.items() if (labels := scanner(workspace).labels(text))}
    labels = list(dict.fromkeys(label for labels in found.values() for label in labels))
    if found and not allowed:
        raise LinkError(
            f"Not saved: the {' and '.join(found)} seems to hold a secret ({', '.join(labels)}).",
            "Say where the secret is kept, not what it is. If it is none, pass --allow-secret.",
            created=False,
            secret=True,
            secret_warnings=labels,
        )
    return labels


def check_overlaps(index: Index, new: Memory, allow: Allow, *, replacing: str = "", is_new: bool = True) -> Result:
    """Refuse a claim that repeats or contradicts a stored one. If it is allowed to, report which."""
    found = overlaps(index, new, apart_from=replacing)
    duplicates = [_candidate(overlap) for overlap in found if overlap.reason == DUPLICATE]
    clashing = [overlap for overlap in found if overlap.reason != DUPLICATE]
    conflicts = list(map(_candidate, clashing))
    details = {key: getattr(new, key) for key in ("title", "memory_type", "scope", "visibility", "project")}
    details["created" if is_new else "updated"] = False
    if duplicates and not allow.duplicate:
        old = duplicates[0]
        raise LinkError(
            f'Not saved: {old["name"]} says this already: "{old["tldr"]}"',
            f"Add to it with `{index.workspace.command('update-memory', old['name'], 'TEXT')}`, "
            "or keep both with --allow-duplicate.",
            **details,
            duplicate=True,
            candidates=duplicates,
        )
    if conflicts and not allow.conflict:
        old = conflicts[0]
        archive = f"`{index.workspace.command('archive-memory', old['name'])}`"
        raise LinkError(
            f'Not saved: this conflicts with {old["name"]} ({old["conflict_reasons"][0]}): "{old["tldr"]}"'
            + (_stakes(clashing[0].memory) if is_new else ""),
            f"Replace that memory with {'--supersedes ' + old['name'] if is_new else archive}, "
            "or keep both with --allow-conflict.",
            **details,
            conflict=True,
            conflict_candidates=conflicts,
        )
    return {
        "duplicate_override": bool(duplicates),
        "duplicate_candidates": duplicates,
        "conflict_override": bool(conflicts),
        "conflict_candidates": conflicts,
    }


def _candidate(overlap: Overlap) -> Result:
    reasons = {} if overlap.reason == DUPLICATE else {"conflict_reasons": [overlap.reason]}
    return records.record(overlap.memory) | reasons


def _stakes(old: Memory) -> str:
    """What a replacement would change beyond the text."""
    is_inherited = old.visibility != "private" and not old.imported_from
    stakes = [f"\nA replacement gets its {old.visibility} visibility."] if is_inherited else []
    stakes += [f"\nReplacing it ends the rule: {rule}" for rule in old.rules_in_force]
    return "".join(stakes)
