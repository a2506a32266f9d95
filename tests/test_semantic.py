"""The optional models, on real ones from the hub.

The fast model is distilled here from the quality one. The reranker and the contradiction model are tested if
LINKGIT_STAND_INS names a folder made by `benchmarks/stand_ins.py`.
"""

import fcntl
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import anyio
import pytest
from conftest import LNK
from mcp import Client, StdioServerParameters

HUB_CACHE = os.environ.get("HF_HOME") or str(Path.home() / ".cache/huggingface")
STAND_INS = os.environ.get("LINKGIT_STAND_INS")
PAGES = {
    "car": "The company car is parked in the garage.",
    "doctor": "Ask a physician before lifting servers.",
    "lunch": "Lunch is served at noon.",
    "deploy": "We deploy on Tuesdays.",
}
# Ends the process at its first use of the network.
NO_NETWORK = """import os, sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        os._exit(99)
sys.addaudithook(refuse)
"""


@pytest.fixture(scope="session")
def shelves(tmp_path_factory):
    """Set up once, for all the test processes."""
    folder = tmp_path_factory.getbasetemp().parent / f"models-{os.environ.get('PYTEST_XDIST_TESTRUNUID', os.getpid())}"
    folder.mkdir(exist_ok=True)
    env = os.environ | {"HF_HOME": HUB_CACHE, "XDG_DATA_HOME": str(folder), "LINK_WORKSPACE": str(folder / "none")}
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "linkgit").exists():
            source = Path(STAND_INS or folder)
            if not STAND_INS:
                script = Path(__file__).parents[1] / "benchmarks/stand_ins.py"
                made = subprocess.run([sys.executable, script, folder, "fast"], env=env, capture_output=True, text=True)
                if "huggingface_hub" in made.stderr and made.returncode and not os.environ.get("CI"):
                    pytest.skip("needs the model hub")
            extras = ["--rerank-model", source / "rerank", "--nli-model", source / "nli"] * bool(STAND_INS)
            subprocess.run([LNK, "semantic", "--setup", "--model", source / "fast", *extras], env=env, check=True)
    return folder


@pytest.fixture
def models(shelves, lnk, home):
    """This test's own shelf, with a workspace of pages."""
    shutil.copytree(shelves / "linkgit", home / ".local/share/linkgit", copy_function=os.link)
    for name, text in PAGES.items():
        lnk.write(f"{name}.md", text)
    return home / ".local/share/linkgit/models"


@pytest.fixture(params=["fast", "quality"])
def tier(request, models, monkeypatch):
    monkeypatch.setenv("LINK_SEMANTIC_PROVIDER", request.param)
    return request.param


def stored_vectors(lnk):
    [file] = lnk.root.glob(".link-cache/vectors-*-memories.sqlite")
    with closing(sqlite3.connect(file)) as db:
        return dict(db.execute("SELECT * FROM vectors"))


def test_without_a_model_recall_is_lexical_and_setup_offers_one(lnk):
    lnk("remember", "Lunch is at noon")
    assert (lnk("semantic")["mode"], lnk("recall", "lunch")["memories"][0]["match"]) == ("lexical", "lexical")
    assert "lnk semantic --setup" in lnk.run("setup").stdout
    assert "semantic" not in lnk.run("setup", "--no-semantic").stdout
    terminal = lnk.at_terminal("setup")
    terminal.expect("Download two small models")
    terminal.sendline("n")
    terminal.expect("words only")
    assert "Add --setup" in lnk.run("semantic", "--nli", code=1).stdout


def test_a_paraphrase_is_found_and_labelled_and_never_strong(lnk, tier):
    assert lnk("semantic")["tier"] == tier
    hit = lnk("recall", "automobile", "--explain")["memories"][0]
    assert (hit["name"], hit["match"]) == ("car", "semantic")
    assert hit["confidence"] != "strong" and hit["explain"]["nearness"] > 0.2
    hit = lnk("recall", "when is lunch served")["memories"][0]
    assert (hit["name"], hit["match"], hit["confidence"]) == ("lunch", "hybrid", "strong")
    assert lnk("recall", "volcanic eruptions")["abstention"]["recommended"]
    assert lnk.recalled("automobile", env={"LINK_SEMANTIC": "off"}) == []
    for odd in ("", "🙂", "zzqx", "数据库"):
        assert lnk("recall", odd)["warnings"] == []


def test_vectors_follow_the_content(lnk, tier):
    lnk("recall", "food")
    before = stored_vectors(lnk)
    (lnk.root / "wiki/memories/lunch.md").rename(lnk.root / "wiki/memories/meal.md")
    lnk.write("car.md", "The office dog needs a walk.")
    assert lnk.recalled("puppy")[0] == "car"
    assert len(stored_vectors(lnk).keys() - before.keys()) == 1
    assert lnk("semantic", "--rebuild")["embedded"] == len(stored_vectors(lnk)) == len(PAGES)
    lnk("archive-memory", "car")
    assert "car" not in lnk.recalled("puppy")
    lnk("forget-memory", "car", "--confirm")
    lnk("recall", "food")
    assert len(stored_vectors(lnk)) == len(PAGES) - 1
    next(lnk.root.glob(".link-cache/vectors-*-memories.sqlite")).write_bytes(b"damaged" * 1000)
    assert lnk.recalled("physicians")[0] == "doctor" and lnk("recall", "food")["warnings"] == []


def test_a_damaged_model_gives_way_to_the_next_and_says_so(lnk, models):
    network = next(models.glob("quality-*/model.onnx"))
    size = network.stat().st_size
    network.unlink()
    network.write_bytes(bytes(size))
    result = lnk("recall", "automobile")
    assert result["memories"][0]["name"] == "car" and "quality model is missing or damaged" in result["warnings"][0]
    shutil.rmtree(next(models.glob("fast-*")))
    assert lnk.recalled("lunch") == ["lunch"]
    assert "damaged" in lnk("query", "lunch")["warning"]
    assert len(lnk("semantic", code=1)["errors"]) == 2
    assert lnk("semantic", "--setup", env={"HF_HOME": HUB_CACHE})["tier"] == "quality"
    assert lnk("recall", "automobile")["warnings"] == []


def test_a_failed_download_keeps_the_model_in_use(lnk, models, home):
    (home / "empty").mkdir()
    result = lnk("semantic", "--setup", "--model", "empty", "--quality-model", "empty", code=1)
    assert (len(result["errors"]), result["tier"]) == (2, "quality")
    assert lnk("semantic", "--remove")["tier"] == "lexical" and not models.exists()


def test_no_tier_opens_a_connection_and_the_fast_one_loads_nothing_heavy(lnk, tier, home):
    (home / "sitecustomize.py").write_text(NO_NETWORK)
    env = {"PYTHONPATH": str(home)}
    probe = subprocess.run([sys.executable, "-c", "import socket; socket.getaddrinfo('localhost', 1)"], env=env)
    assert probe.returncode == 99
    for command in (
        ["remember", "Bicycles go in the shed"],
        ["semantic", "--rebuild"],
        ["query", "bike"],
        ["semantic"],
    ):
        lnk(*command, env=env)
    trace = lnk.run("recall", "automobile", env=env | {"PYTHONPROFILEIMPORTTIME": "1", "LINK_RERANK": "off"}).stderr
    assert "huggingface" not in trace and ("numpy" in trace) == (tier == "quality")
    if not subprocess.run(["sh", "-c", "unshare -rn true"], capture_output=True).returncode:
        alone = subprocess.run(["unshare", "-rn", LNK, "recall", "automobile", "--json"], capture_output=True)
        assert json.loads(alone.stdout)["warnings"] == []


def test_hooks_load_no_large_model(lnk, models):
    for event in ("session-start", "prompt-check"):
        done = lnk.run("hook", event, input='{"prompt": "deploy it"}', env={"PYTHONPROFILEIMPORTTIME": "1"})
        assert "sqlite3" in done.stderr and "onnxruntime" not in done.stderr


def test_the_server_recalls_by_meaning(lnk, models):
    async def ask():
        async with Client(StdioServerParameters(command=LNK, args=["mcp"], env=dict(os.environ))) as client:
            return json.loads((await client.call_tool("recall", {"query": "see a doctor"})).content[0].text)

    first = anyio.run(ask)["memories"][0]
    assert first["text"] == PAGES["doctor"]


@pytest.mark.skipif(not STAND_INS, reason="needs LINKGIT_STAND_INS")
def test_the_cross_encoders_rerank_and_flag_without_refusing(lnk, models):
    assert lnk("recall", "where is the automobile", "--explain")["memories"][0]["explain"]["factors"]["reranker"] == 1
    lnk("remember", "The staging database is open to the whole company")
    saved = lnk("remember", "The staging database is closed to everyone in the company")
    assert [it["name"] for it in saved["possible_contradictions"]] == [
        "the-staging-database-is-open-to-the-whole-company"
    ]
    assert lnk("remember", "The staging database holds a week of data")["possible_contradictions"] == []


def test_benchmark_measures_the_workspace_and_changes_nothing(lnk):
    for name, text in PAGES.items():
        lnk.write(f"{name}.md", text)
    result = lnk("benchmark", "lunch")
    assert result["self_test"] == {"asked": 4, "first": 4, "in_ten": 4}
    assert 0 < result["packet"]["tokens"] <= 700 and result["timings_ms"].keys() >= {"recall", "query"}
    assert "4 memories" in lnk.run("benchmark").stdout and not (lnk.root / ".link-usage.jsonl").exists()
