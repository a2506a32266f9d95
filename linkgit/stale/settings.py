"""Checking environment variables and local URLs."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import partial

from linkgit.stale import roles
from linkgit.stale.code import Code, lines_with
from linkgit.stale.definitions import definitions_in
from linkgit.stale.history import Change
from linkgit.stale.lineage import Place, fate_of
from linkgit.stale.reference import Outcome, Reference, fresh, gone

_READ = (
    r"(?i:(?<!set)(?<!set_)(?<!del)env\w*(?:::|\.)?(?:get\w*|var\w*|fetch|bool|int|str)?!?\s*(?:[(\[.=]\s*)+[\"']?)"
    r"NAME\b(?![\"']?\]? *=[^=])"  # Such as getenv("NAME") and process.env.NAME, when not assigned to.
    r"|\$[{(]?NAME\b|(?:secrets|vars)\.NAME\b"
    r"|(?i:env|var)\w*\W*[:=] *[\"']NAME[\"']"  # A constant that holds its name.
    r"|(?i:config|settings)(?:\[|\.get\()[\"']NAME[\"']"
)
_LISTED = r"(?m)^[# ]*(?:export )?NAME="  # In .env.example and the like.


def check_variables(code: Code, references: Sequence[Reference]) -> list[Outcome]:
    """An upper-case name is a variable if the code ever read it, and a constant if the code ever defined it."""
    missing = {reference.name for reference in references}
    outcomes = {}
    for path, data, present in code.files_with(missing, roles.is_working):
        for name in present:
            if re.search(
                rf"(?m)^(?![ \t]*(?:#(?!define|if)|//|/?\*)).*\b{name}\b".encode(), b"\n".join(lines_with(data, name))
            ):
                outcomes[name] = fresh(path)
                missing.discard(name)
    for change, data, present in code.versions_with(missing, roles.may_read_settings):
        for name in present:
            if _reads(change.path, data, name):
                outcomes[name] = _fate(code, change, name)
            elif (
                not change.path.endswith("sh")
                and not roles.is_beside_product(change.path)
                and (found := definitions_in(change.path, data, name))
            ):
                outcomes[name] = fate_of(code, Place(change.path, found[0].name), name)
        missing.difference_update(outcomes)
    return [outcomes.get(it.name) or code.never_had(it.name) for it in references]


def check_urls(code: Code, references: Sequence[Reference]) -> list[Outcome]:
    """A local URL is stale if the code once had its port, or its route, and has it no more."""
    outcomes = {}
    for url in {reference.name for reference in references}:
        port, route = re.findall(r"^(?:\w+://)?[^:/]+:?(\d*)(/[\w/.-]*)?", url)[0]
        last = route.rstrip("/").rpartition("/")[2]
        parts = (
            [(port, rf"(?i)(?:localhost:|\d:|port\b[^\n]{{0,30}}?|listen\W+|[\"']:){port}\b", rf"\b{port}\b")]
            if port
            else []
        )
        if words := re.findall(r"[A-Za-z]\w+", last):
            parts.append((words[-1], rf"""["'`][\w/]*/{re.escape(last)}/?["'`]""", rf"""["'`/:]{re.escape(last)}\b"""))
        found = [
            _check_part(code, url, *part) for part in parts if not code.tree.paths.ending_in(last) or part[0] == port
        ]
        outcomes[url] = min(found, key=lambda it: (not it.is_stale, it.reason != "unknown"), default=fresh())
    return [outcomes[reference.name] for reference in references]


def _check_part(code: Code, url: str, word: str, served: str, mentioned: str) -> Outcome:
    for path, data, _ in code.files_with({word}, roles.is_working):
        if re.search(mentioned.encode(), data):
            return fresh(path)
    for change, data, _ in code.versions_with({word}, roles.may_read_settings):
        if re.search(served.encode(), data):
            last = code.loss([change.path], lambda _, data: re.search(served.encode(), data)) or change
            message = f"{url} is no longer served: {last.path} dropped {word}"
            return Outcome("removed", message, cause=last.commit, witnesses=(last.path,))
    return code.never_had(url)


def _reads(path: str, data: bytes, name: str) -> bool:
    pattern = _LISTED if ".env" in path else _READ
    return bool(re.search(pattern.replace("NAME", name).encode(), b"\n".join(lines_with(data, name))))


def _fate(code: Code, seen: Change, name: str) -> Outcome:
    """The successor is the like-named variable that the same change began to read."""
    change = code.loss([seen.path], partial(_reads, name=name), on_lines_with=name) or seen
    before, after = code.history.before(change), code.history.after(change)
    added = {
        it.decode()
        for it in set(re.findall(rb"\b[A-Z][A-Z\d_]{3,}\b", after))
        if not re.search(rb"\b%b\b" % it, before)
    }
    alike = get_close_matches(name, [it for it in added if _reads(change.path, after, it)], n=1, cutoff=0.7)
    successor = next((it for it in alike if next(code.files_with({it}, roles.is_working), None)), "")
    return gone(name, change.commit, successor, change.path)
