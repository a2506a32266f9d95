"""Lexical recall."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkgit.ops import Workspace
from linkgit.ops.recall import recall

PAGES = {
    "cpp": "The engine is written in C++ and built with CMake.",
    "csharp": "The launcher is C# on Mono.",
    "snake": "Totals come from compute_invoice_total.",
    "camel": "Call parseHTTPResponse before fetchUserProfile on GitHub.",
    "chinese": "我们的数据库每天晚上备份。",
    "russian": "Резервные копии хранятся в облаке.",
    "hindi": "डेटाबेस हर रात सहेजा जाता है",
    "quote": 'The bot must say "hi" at host:port.',
    "logic": "Filters combine with AND, never with OR.",
    "deploy": "We deployed the café menu with Python 3.11.",
    "context": "---\ncontext: came up in the pricing meeting\ntrigger: setting a discount\n---\nAsk finance first.",
}


@pytest.fixture
def workspace(lnk):
    for name, text in PAGES.items():
        lnk.write(f"{name}.md", text)
    return Workspace(lnk.root)


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("C++", "cpp"),
        ("who wrote it", "cpp"),
        ("c#", "csharp"),
        ("invoice", "snake"),
        ("compute_invoice_total", "snake"),
        ("computeInvoiceTotal", "snake"),
        ("user profile", "camel"),
        ("http response", "camel"),
        ("github", "camel"),
        ("备份", "chinese"),
        ("库", "chinese"),
        ("резервная копия", "russian"),
        ("डेटाबेस", "hindi"),
        ('say "hi', "quote"),
        ("host:port", "quote"),
        ("OR", "logic"),
        ("deploying", "deploy"),
        ("CAFE", "deploy"),
        ("3.11", "deploy"),
        ("pricing", "context"),
        ("discounts", "context"),
    ],
)
def test_the_right_memory_comes_first(workspace, query, first):
    assert recall(workspace, query)["memories"][0]["name"] == first


@given(st.text() | st.text("\"'*^:()-+{}., ANDORNE\0"))
def test_any_text_is_a_valid_query(workspace, query):
    assert recall(workspace, query)["count"] <= 10


def test_it_abstains_without_a_real_match(workspace):
    assert recall(workspace, "where is the printer")["abstention"]["reason"] == "no matching memories"
    assert recall(workspace, "what is the wifi called")["abstention"]["reason"] == "only weak matches"
    grazed = recall(workspace, "which engine powers the delivery vans in Oslo")
    assert (grazed["memories"][0]["confidence"], grazed["abstention"]["recommended"]) == ("weak", True)
    assert not recall(workspace, "how is the engine built")["abstention"]["recommended"]


def test_an_out_of_context_memory_ranks_lower_and_says_so(lnk):
    lnk("remember", "Rollouts are blue-green", "--applies-when", "project:shop")
    lnk("remember", "Rollouts are announced in the team channel beforehand")
    hits = lnk("recall", "rollouts")["memories"]
    assert [hit["applicability"] for hit in hits] == ["unconditional", "out_of_context"]
    assert lnk("recall", "rollouts", "--project", "shop")["memories"][0]["applicability"] == "matched"


def test_as_of_and_type_narrow_the_search(lnk):
    lnk.write("old.md", "---\ndate_captured: 2020-01-01\nstatus: archived\narchived_at: 2021-01-01\n---\nShip monthly")
    lnk.write("new.md", "---\ndate_captured: 2021-01-01\nmemory_type: decision\n---\nShip daily")
    assert lnk.recalled("ship", "--as-of", "2020-06-01") == ["old"]
    assert lnk.recalled("ship", "--as-of", "2021-01-01") == ["new"]
    assert lnk.recalled("ship", "--as-of", "in 2020") == ["old"]
    assert lnk.recalled("what did we decide in 2021") == ["new"]
    assert lnk.recalled("ship", "--include-archived", "--type", "note") == ["old"]


def test_an_abbreviation_and_its_long_form_find_each_other(lnk):
    lnk.write("long.md", "Every pull request needs a Kubernetes preview")
    lnk.write("short.md", "The prod db is read-only")
    assert lnk.recalled("PRs k8s") == ["long"]
    assert lnk.recalled("production database") == ["short"]


def test_explain_gives_the_factors_of_the_score(lnk):
    lnk.write("about.md", "Redis restarts at night")
    lnk.write("aside.md", "Logins restart Redis")
    first, second = lnk("recall", "When does Redis restart badly?", "--explain")["memories"]
    assert (first["name"], first["explain"]["words"]) == ("about", {"Redis": 1, "restart": 1, "badly": 0})
    assert first["explain"]["factors"].keys() - second["explain"]["factors"].keys() == {
        "gives a time",
        "is about what the question names",
    }
    assert "lacks: badly" in lnk.run("recall", "Redis restart badly", "--explain").stdout


@pytest.mark.parametrize(("budget", "tokens"), [("micro", 300), ("small", 700), ("medium", 1500)])
def test_a_query_keeps_to_its_budget(lnk, budget, tokens):
    for number in range(20):
        lnk.write(f"{number}.md", f"Deploys of service {number} " + "é need care, " * 40)
    for form in ([], ["--json"]):
        printed = lnk.run("query", "deploys", "--budget", budget, *form).stdout
        assert len(printed) <= 4 * tokens and "larger budget" in printed
