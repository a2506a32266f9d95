"""Recall of the past: by a day, a commit of the code, or a phrase."""

import subprocess
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkgit.ops import Workspace
from linkgit.ops.recall import recall
from linkgit.recall.periods import period_in

TODAY = date(2026, 8, 19)


@pytest.mark.parametrize(
    ("phrase", "first", "last"),
    [
        ("in March", "2026-03-01", "2026-03-31"),
        ("back in december", "2025-12-01", "2025-12-31"),
        ("in August", "2026-08-01", "2026-08-19"),
        ("last August", "2025-08-01", "2025-08-31"),
        ("in Feb 2024", "2024-02-01", "2024-02-29"),
        ("on 8 May, 2023", "2023-05-08", "2023-05-08"),
        ("on May 8th 2023", "2023-05-08", "2023-05-08"),
        ("as of 2026-01-05", "2026-01-05", "2026-01-05"),
        ("last week", "2026-08-10", "2026-08-16"),
        ("last quarter", "2026-04-01", "2026-06-30"),
        ("last year", "2025-01-01", "2025-12-31"),
        ("in Q4", "2025-10-01", "2025-12-31"),
        ("two months ago", "2026-06-04", "2026-06-19"),
        ("yesterday", "2026-08-18", "2026-08-18"),
        ("in 2024", "2024-01-01", "2024-12-31"),
    ],
)
def test_a_phrase_names_its_days(phrase, first, last):
    assert period_in(f"what held {phrase}?", TODAY) == (phrase, first, last, "what held ?")


@pytest.mark.parametrize(
    "question",
    [
        "may I deploy",
        "node 20 may be too old",
        "the last week of the month",
        "what ships in 2031",
        "what will ship in March",
        "is port 2024 open",
        "logs/2026-01-05.txt",
        "in marketing",
        "what changed since last month",
        "on 31 February 2026",
    ],
)
def test_other_words_name_no_time(question):
    assert period_in(question, TODAY) is None


@given(st.lists(st.sampled_from("in on last may Q4 ago 9999 0 31 years a 2026 0000-00-00 , ſept".split())))
def test_any_words_give_a_past_period_or_none(words):
    found = period_in(" ".join(words), TODAY)
    assert not found or found.first_day <= found.last_day <= TODAY.isoformat()


def commit_on(lnk, day, **pages):
    for name, text in pages.items():
        lnk.write(f"{name}.md", text)
    lnk.git("add", ".")
    lnk.git("commit", "--message", "Edit", "--date", f"{day}T12:00:00Z")


def page(text, captured="2024-01-10", **fields):
    return "\n".join(["---", f"date_captured: {captured}", *(f"{k}: {v}" for k, v in fields.items()), "---", text])


def texts(question, **options):
    return [it["text"] for it in recall(Workspace.find(), question, **options)["memories"]]


@pytest.fixture
def moved(lnk):
    """Orders moved from Postgres to MySQL in June 2024, and releases became daily."""
    subprocess.run(["git", "init", "--quiet", lnk.root], check=True)
    commit_on(lnk, "2024-01-10", orders=page("Orders live in Postgres", id="a1"), old=page("Releases ship weekly"))
    (lnk.root / "wiki/memories/orders.md").unlink()
    commit_on(
        lnk,
        "2024-06-10",
        renamed=page("Orders live in MySQL", id="a1"),
        old=page("Releases ship weekly", status="archived", archived_at="2024-06-10"),
        new=page("Releases ship daily", "2024-06-10", supersedes="old"),
        renewals=page("Partner renewals open in March", "2024-06-10"),
    )


def test_the_past_has_the_words_it_had_then(lnk, moved):
    assert texts("where do orders live", as_of="2024-03-01") == ["Orders live in Postgres"]
    assert texts("postgres in March 2024") == ["Orders live in Postgres"]
    assert texts("mysql", as_of="2024-03-01") == []
    assert texts("how do releases ship in March 2024") == ["Releases ship weekly"]
    assert texts("how do releases ship in July 2024") == ["Releases ship daily"]
    assert texts("orders") == texts("orders", as_of="2024-06-10") == ["Orders live in MySQL"]
    (found,) = lnk("query", "orders in March 2024")["memories"]
    assert found["name"] == "renamed" and "how it read on 2024-03-31" in found["caution"]


def test_a_month_may_be_the_subject(moved):
    result = recall(Workspace.find(), "which renewals open in March")
    assert (result["memories"][0]["name"], result["as_of"], result["temporal"]) == ("renewals", "", {})


def test_what_was_recorded_later_says_so_and_a_given_day_leaves_it_out(lnk, moved):
    assert "recorded later, on 2024-06-10" in lnk.run("recall", "partner renewals in January 2024").stdout
    assert texts("partner renewals", as_of="2024-01-31") == []


def test_a_deleted_page_and_a_removed_secret_stay_gone(lnk, moved):
    commit_on(lnk, "2024-07-01", key=page("The deploy token is ghp_" + "aB3x" * 9))
    (lnk.root / "wiki/memories/old.md").unlink()
    commit_on(lnk, "2024-08-01", key=page("The deploy token is in the vault"))
    assert texts("weekly", as_of="2024-03-01") == []
    assert "aB3x" not in lnk.run("recall", "deploy token", "--as-of", "2024-07-15", "--json").stdout


def test_a_commit_of_the_code_gives_the_moment(lnk, moved, home, monkeypatch):
    subprocess.run(["git", "init", "--quiet", code := home / "shop"], check=True)
    for hour in ("09", "15"):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"2024-06-10T{hour}:00:00Z")
        lnk.git("-C", code, "commit", "--allow-empty", "--message", "Work")
    assert texts("orders", at="HEAD~", folder=str(code)) == ["Orders live in Postgres"]
    assert texts("orders", at="HEAD", folder=str(code)) == ["Orders live in MySQL"]
    assert "no commit" in lnk.run("recall", "orders", "--at", "--all", cwd=code, code=1).stderr


def test_a_time_mentioned_in_passing_gives_todays_memory(moved):
    assert "Orders live in MySQL" in texts("fix the orders bug that began in March 2024")
    assert texts("Orders failed in March 2024, where do we keep orders?")[0] == "Orders live in MySQL"
    assert texts("where do we keep orders in March 2024") == ["Orders live in Postgres"]
