"""Invented engineering memories, written as Link writes them so that both programs read the same workspace."""

import random
from pathlib import Path

AREAS = "billing checkout search auth inventory shipping reporting mobile gateway catalog payroll support".split()
PARTS = "service worker cache queue schema dashboard importer client scheduler pipeline exporter webhook".split()
TOOLS = "Postgres Redis Kafka Terraform pytest Docker Grafana Celery nginx React gRPC Vault Sentry Helm".split()
ACTIONS = "retries validates batches encrypts logs rejects archives throttles signs compresses replays audits".split()
THINGS = "invoices sessions uploads refunds migrations alerts orders labels receipts exports accounts metrics".split()
REASONS = (
    "because the provider times out under load",
    "so that a rollback stays cheap",
    "after the outage in the spring",
    "to keep the nightly build under ten minutes",
    "since auditors ask for it every quarter",
    "because customers noticed stale results",
)
TYPES = ("decision", "fact", "preference", "note", "project")
PAGE = """---
type: memory
title: "{title}"
memory_type: {kind}
scope: user
visibility: private
status: active
date_captured: "2026-{month:02}-{day:02}T09:00:00Z"
source: "manual"
review_status: {review}
review_after: "2099-01-01"
reviewed_at: "{reviewed_at}"
tags: [memory, {kind}, {area}]
---

# {title}

> **TLDR:** {text}

## Memory

{text}

## Use This When

- An agent needs relevant user context for future work.
- A future answer depends on this {kind}.

## Source

manual
"""
NOTE = """---
type: concept
title: "{title}"
tags: [design]
---

# {title}

> **TLDR:** {text}

## Overview

{0} See {links[0]} and {links[1]}.

## Details

{1}

- It depends on {links[2]}, with `retry(3)`.
- It feeds {links[3]}. #operations

## Sources

{2} From {links[4]}.
"""


def codename(rng: random.Random) -> str:
    return "".join(rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(3))


def claim(rng: random.Random) -> str:
    area, part, tool, action, thing, reason = map(rng.choice, (AREAS, PARTS, TOOLS, ACTIONS, THINGS, REASONS))
    return (
        f"The {codename(rng)} {area} {part} {action} {thing} through {tool} in src/{area}/{codename(rng)}.py, {reason}."
    )


def new_claim(rng: random.Random) -> str:
    """A claim with enough words of its own that neither program refuses it as a duplicate."""
    names = [codename(rng) for _ in range(6)]
    return (
        "Team {} moved {} from {} onto {} with `{}_{}`".format(*names)
        + f" for {rng.choice(AREAS)} {rng.choice(THINGS)}."
    )


def question(rng: random.Random) -> str:
    area, part, thing, tool = map(rng.choice, (AREAS, PARTS, THINGS, TOOLS))
    return rng.choice(
        (f"how does the {area} {part} handle {thing}", f"why do we use {tool} for {thing}", f"{area} {thing}")
    )


def write_memories(folder: Path, count: int, rng: random.Random) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        text = claim(rng)
        words = text.split()
        title = " ".join(words[1:6])
        reviewed = rng.random() < 0.9
        page = PAGE.format(
            title=title,
            text=text,
            area=words[2],
            kind=rng.choice(TYPES),
            month=rng.randint(1, 12),
            day=rng.randint(1, 28),
            review="reviewed" if reviewed else "pending",
            reviewed_at="2026-12-29T09:00:00Z" if reviewed else "",
        )
        (folder / f"{title.replace(' ', '-')}-{number}.md").write_text(page, encoding="utf-8")


def write_notes(folder: Path, count: int, rng: random.Random) -> None:
    """Concept pages of about 1.4 KB, each with five links. A few pages draw many of them."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        links = [f"[[topic-{int(count * rng.random() ** 3)}]]" for _ in range(5)]
        sections = (" ".join(claim(rng) for _ in range(3)) for _ in range(3))
        page = NOTE.format(
            *sections, title=f"{rng.choice(AREAS)} {codename(rng)} {number}", links=links, text=claim(rng)
        )
        (folder / f"topic-{number}.md").write_text(page, encoding="utf-8")
