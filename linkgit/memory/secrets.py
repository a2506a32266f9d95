"""Finding secrets in text, offline. No comment or pragma hides one."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from linkgit.memory.labelled import secrets_under_labels
from linkgit.memory.passwords import is_placeholder, is_wording, secrets_in_prose

REDACTED = "[redacted-secret]"

Pattern = tuple[str, str, int]  # Label, regular expression, flags.

# Token shapes that detect-secrets misses: label, prefixes, and the least length of what follows.
_PREFIXED = (
    ("Anthropic key", ("sk-ant-",), 20),
    ("OpenAI key", ("sk-proj-", "sk-svcacct-", "sk-admin-"), 20),
    ("OpenRouter key", ("sk-or-",), 20),
    ("API key", ("sk-", "xai-", "pplx-", "r8_", "lin_api_", "ntn_", "sbp_", "dop_v1_", "shpat_", "figd_"), 32),
    ("Groq key", ("gsk_",), 20),
    ("GitHub token", ("github_pat_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_"), 20),
    ("Hugging Face token", ("hf_",), 30),
    ("Google credential", ("AIza", "GOCSPX-", "ya29."), 24),
    ("npm token", ("npm_",), 30),
    ("Slack token", ("xapp-", "xoxe-", "xoxc-", "xoxb-", "xoxp-"), 16),
    ("Stripe secret", ("whsec_", "sk_live_", "sk_test_", "rk_live_"), 16),
    ("Docker token", ("dckr_pat_",), 20),
    ("Vault token", ("hvs.", "hvb."), 20),
    ("age key", ("AGE-SECRET-KEY-",), 40),
)
# detect-secrets' patterns assume short lines; some take quadratic time on a long one.
_WINDOW, _OVERLAP = 1536, 384
# Whatever they match holds one of these, so only the text around these is put to them.
_SUSPECT = re.compile(r"[\w/+=\\-]{20,}|://[^\s/@]*@|eyJ|AKC|AP[\dA-F]|PRIVATE KEY|_authToken|[xX][oO][xX]")
_AROUND = 160
_SLOW_SEPARATOR, _SEPARATOR = "(?: *)(?:=|:|:=|=>| +|::)(?: *)", "[ =:>]++"  # Theirs takes cubic time on spaces.


class Secret(NamedTuple):
    start: int
    end: int
    label: str


def library_patterns() -> list[Pattern]:
    """The patterns of detect-secrets' plugins. Using them directly skips its filters and its online checks."""
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
    from detect_secrets.plugins.base import BasePlugin, RegexBasedDetector

    plugins: Mapping[str, type[BasePlugin]] = get_mapping_from_secret_type_to_class()
    return [
        (label, pattern.pattern, pattern.flags)
        for label, plugin in sorted(plugins.items())
        if issubclass(plugin, RegexBasedDetector) and not label.startswith("Public IP")
        for pattern in plugin().denylist
    ]


class Scanner:
    def __init__(self, patterns: Iterable[Pattern]) -> None:
        self._sources = list(patterns)

    @cached_property
    def _patterns(self) -> list[tuple[str, re.Pattern[str]]]:
        return [
            (label, re.compile(it.replace(_SLOW_SEPARATOR, _SEPARATOR), flags)) for label, it, flags in self._sources
        ]

    def find(self, text: str, *, is_whole: bool = True) -> list[Secret]:
        """Every secret, in order, each covering its whole token or key block. Unless the text `is_whole`, its lines are
        not neighbours, and none labels another."""
        merged: list[Secret] = []
        found = [*_prefixed(text), *self._known(text), *(Secret(*it) for it in secrets_in_prose(text))]
        if is_whole:
            found += (Secret(*it) for it in secrets_under_labels(text))
        for secret in sorted(found, key=lambda secret: secret.start):
            if merged and secret.start < merged[-1].end:
                merged[-1] = merged[-1]._replace(end=max(merged[-1].end, secret.end))
            else:
                merged.append(secret._replace(end=_true_end(text, secret)))
        return merged

    def labels(self, text: str) -> list[str]:
        return list(dict.fromkeys(secret.label for secret in self.find(text)))

    def redact(self, text: str) -> str:
        pieces, kept_from = [], 0
        for secret in self.find(text):
            pieces += [text[kept_from : secret.start], REDACTED]
            kept_from = secret.end
        return "".join(pieces) + text[kept_from:]

    def _known(self, text: str) -> Iterator[Secret]:
        for start, end in _windows(text):
            for label, pattern in self._patterns:
                for match in pattern.finditer(text, start, end):
                    if label.startswith("Basic Auth") and is_placeholder(match[1]):
                        continue
                    if label.startswith("Artifactory") and not re.search(r"\d", match[0]):
                        continue  # It takes words such as APPLICATIONS and APACHEKAFKA for keys.
                    padding = len(match[0]) - len(match[0].lstrip())
                    yield Secret(match.start() + padding, match.start() + len(match[0].rstrip()), label)


def _windows(text: str) -> Iterator[tuple[int, int]]:
    spans: list[list[int]] = []
    for suspect in _SUSPECT.finditer(text):
        lead = text[max(0, suspect.start() - _WINDOW) : suspect.start()]
        start = max(0, suspect.start() - len(lead) + len(lead.rstrip(" =:>\"'")) - _AROUND)  # Past any padding.
        if not spans or start > spans[-1][1]:
            spans.append([start, 0])
        spans[-1][1] = suspect.end() + _AROUND
    return ((at, min(at + _WINDOW + _OVERLAP, end)) for start, end in spans for at in range(start, end, _WINDOW))


def _prefixed(text: str) -> Iterator[Secret]:
    for label, prefixes, length in _PREFIXED:
        for prefix in (prefix for prefix in prefixes if prefix in text):
            for match in re.finditer(rf"(?<![A-Za-z0-9]){re.escape(prefix)}([\w-]{{{length},}})", text):
                if not is_wording(match[1]):
                    yield Secret(*match.span(), label)


def _true_end(text: str, secret: Secret) -> int:
    """Patterns often match only the start of a secret."""
    rest = r"(?s).*?(?:END [A-Z0-9 ]{0,20}PRIVATE KEY[A-Z ]{0,6}-*|\Z)" if secret.label == "Private Key" else None
    tail = re.compile(rest or r"(?:[\w+/=-]|\.(?=\w))*").match(text, secret.end)
    return tail.end() if tail else secret.end
