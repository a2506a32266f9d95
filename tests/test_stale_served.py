"""Inside a repository, a memory that the code has outgrown says so wherever it is served."""

import subprocess
import sys

import anyio
import pytest
from conftest import LNK
from mcp import Client, StdioServerParameters
from repository import PERSON

from linkgit.ops.compile import compile_memories
from linkgit.ops.recall import recall


@pytest.fixture
def outgrown(repo):
    repo.commit({"auth.py": "TOKEN_TTL_SECONDS = 900\n", "docs/tokens.md": "How tokens expire.\n"})
    stale = repo.remember("Tokens expire quickly: `TOKEN_TTL_SECONDS` is 900.")["name"]
    sound = repo.remember("How tokens expire, and what the support team tells customers, is in docs/tokens.md.")["name"]
    assert [it["name"] for it in recalled(repo)] == [stale, sound]
    repo.commit({"auth.py": "TOKEN_TTL_SECONDS = 3600\n"})
    return stale, sound


def recalled(repo, **options):
    return recall(repo.workspace, "tokens expire", folder=str(repo.top), **options)["memories"]


def test_it_ranks_lower_carries_its_reason_and_is_not_ready(repo, outgrown):
    sound, stale = recalled(repo)
    assert (stale["name"], sound["name"]) == outgrown
    assert (sound["recall"]["state"], sound["code_verdict"]) == ("ready", "fresh")
    assert (stale["recall"]["state"], stale["code_verdict"]) == ("needs_review", "contradicted")
    assert "is 3600 in auth.py, not 900" in stale["recall"]["reason"]
    assert [it["name"] for it in recalled(repo, limit=1)] == [sound["name"]]


def test_the_inbox_and_the_brief_show_it_only_inside_the_repository(repo, lnk, outgrown):
    inbox = lnk("memory-inbox", cwd=repo.top)
    assert (inbox["review_count"], inbox["counts_by_severity"]) == (1, {"high": 1})
    assert inbox["items"][0]["issues"][0]["code"] == "stale_reference"
    brief = lnk.run("brief", cwd=repo.top).stdout
    assert "Stale: TOKEN_TTL_SECONDS is 3600" in brief and "1 memory to review" in brief
    assert lnk("memory-inbox")["review_count"] == 0


def test_a_kept_verdict_gives_way_to_edits_and_checkouts(repo, outgrown):
    def verdict():
        return next(it["code_verdict"] for it in recalled(repo) if it["name"] == outgrown[0])

    assert verdict() == "contradicted"
    repo.write({"auth.py": "TOKEN_TTL_SECONDS = 900\n"})
    assert verdict() == "fresh"
    repo.write({"auth.py": ""})
    assert verdict() == "removed"
    repo.git("checkout", "-qf", "HEAD~1")
    assert verdict() == "fresh"


def test_a_text_without_anchors_is_checked_too(repo, lnk):
    repo.commit({"lib/billing/tokens.py": "x = 1\n"})
    lnk.write("old.md", "Tokens expire in `lib/billing/`.\n")
    assert recalled(repo)[0]["code_findings"] == []
    repo.commit({"lib": None})
    assert recalled(repo)[0]["code_findings"][0].startswith("lib/billing/ was removed")


def test_a_kept_verdict_needs_no_process_and_no_parser(repo, outgrown):
    recalled(repo)
    program = (
        "import sys; from linkgit.ops import Workspace; from linkgit.ops.recall import recall\n"
        "assert recall(Workspace.find(), 'tokens expire')['memories'][1]['code_findings']\n"
        "assert not {'subprocess', 'tree_sitter', 'markdown_it', 'pygit2'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], cwd=repo.top, check=True)


def test_a_damaged_ledger_is_worked_around(repo, lnk, outgrown):
    [ledger] = (lnk.root / ".link-cache").glob("verdicts*")
    ledger.write_bytes(b"not a database" * 100)
    assert recalled(repo)[1]["code_verdict"] == "contradicted"


def test_forgetting_erases_the_verdict(repo, lnk, outgrown):
    repo.stale()
    lnk("forget-memory", outgrown[0], "--confirm")
    assert lnk.places_holding("TOKEN_TTL_SECONDS") == []


def test_over_mcp(repo, outgrown):
    async def ask():
        async with Client(StdioServerParameters(command=LNK, args=["mcp"], cwd=repo.top)) as client:
            saved = await client.call_tool("remember", {"text": "Sessions are short.", "anchors": ["auth.py"]})
            return saved, await client.call_tool("recall", {"query": "tokens expire"})

    saved, found = (result.content[0].text for result in anyio.run(ask))
    assert '"anchors":["auth.py @' in saved
    assert '"caution":"Stale: TOKEN_TTL_SECONDS is 3600' in found


def test_something_that_came_and_went_after_the_memory_was_saved(repo):
    repo.commit({"package.json": "{}"})
    repo.remember("Before tokens expire, run `npm run e2e`.")
    for scripts, verdict in (("{}", ""), ('{"e2e": "x"}', ""), ("{}", "removed")):
        repo.commit({"package.json": f'{{"scripts": {scripts}}}'})
        assert recalled(repo)[0]["code_verdict"] == verdict


def test_code_that_comes_back_in_a_new_file(repo):
    source = "def expire_tokens(store):\n    return [it for it in store.tokens if it.age > store.limit]\n"
    repo.commit({"a.py": source})
    repo.remember("`expire_tokens` makes tokens expire.")
    repo.write({"a.py": ""})
    assert recalled(repo)[0]["code_verdict"] == "removed"
    repo.write({"b.py": source})
    assert recalled(repo)[0]["code_verdict"] == "moved"


def test_compile_leaves_it_out_and_the_record_is_checked_without_a_workspace(repo, lnk, home):
    repo.commit({"auth.py": "TOKEN_TTL_SECONDS = 900\n"})
    repo.remember("`TOKEN_TTL_SECONDS` is 900.", visibility="project")
    compile_memories(repo.workspace, PERSON, repo=str(repo.top))
    repo.commit({"auth.py": "TOKEN_TTL_SECONDS = 3600\n"})
    assert (repo.stale()["checked"], repo.stale()["flagged"]) == (1, 1)
    in_ci = lnk.run("stale", "--format", "github", cwd=repo.top, env={"LINK_WORKSPACE": str(home / "none")}, code=1)
    assert in_ci.stdout.startswith("::error file=.link/memories/")
    [left_out] = compile_memories(repo.workspace, PERSON, repo=str(repo.top))["excluded"]
    assert left_out["reason"].startswith("stale: TOKEN_TTL_SECONDS is 3600")
    assert not list(repo.top.glob(".link/memories/*"))


def test_a_script_to_run_does_not_make_a_memory_a_rule_for_that_script(repo):
    repo.commit({"scripts/test.sh": "pytest\n", "gen/client.py": "a = 1\n", "CLAUDE.md": "Be brief.\n"})
    for text in ("Always run `scripts/test.sh` before a commit.", "`gen/client.py` is generated."):
        repo.remember(text, scope="project")
    compile_memories(repo.workspace, PERSON, repo=str(repo.top))
    assert "before a commit" in (repo.top / "AGENTS.md").read_text()
    assert ["is generated" in rule.read_text() for rule in repo.top.glob(".claude/rules/*")] == [True]


def test_what_is_stale_in_its_repository_is_labelled_elsewhere_until_the_code_is_back(lnk, repo):
    repo.commit({"docs/CHANGES.rst": "News\n"})
    repo.remember("The changelog is docs/CHANGES.rst")
    repo.commit({"docs/CHANGES.rst": None})
    repo.stale()
    assert "was removed" in lnk("recall", "changelog")["memories"][0]["recall"]["reason"]
    repo.commit({"docs/CHANGES.rst": "News\n"})
    assert lnk("recall", "changelog")["memories"][0]["recall"]["state"] == "ready"


def test_a_check_that_outlasts_a_forget_leaves_none_of_its_words(lnk, repo):
    repo.commit({"package.json": "{}"})
    name = repo.remember("Our customer Acme Blorvik pays soon")["name"]

    def forget_meanwhile(step):
        if step.startswith("Checking"):
            lnk("forget-memory", name, "--confirm")
            lnk("list")

    repo.workspace = repo.workspace._replace(report=forget_meanwhile)
    repo.stale()
    assert lnk.places_holding("blorvik") == []


def test_a_fix_moves_the_rule_too_and_the_old_text_is_no_longer_compiled(lnk, repo):
    repo.commit({"src/old.py": "import os\nimport sys\n"})
    name = repo.remember("Never edit src/old.py", visibility="project", enforce=["ask write: src/old.py"])["name"]
    lnk("compile", cwd=repo.top)
    repo.git("mv", "src/old.py", "src/new.py")
    repo.commit()
    lnk("stale", "--fix", cwd=repo.top, code=1)
    assert "correction waits" in lnk("compile", cwd=repo.top)["excluded"][0]["reason"]
    assert lnk("review-memory", name, cwd=repo.top)["enforce"] == ["ask write: src/new.py"]
    lnk("compile", cwd=repo.top)
    assert "src/new.py" in (repo.top / "AGENTS.md").read_text()
