"""Reading and adopting a workspace that Link wrote."""

import shutil
from pathlib import Path

import pytest
from conftest import git, link_page

SAMPLE = Path(__file__).resolve().parents[2] / "shared/data/link-workspace"


@pytest.fixture
def link(lnk):
    lnk.write("no-force.md", link_page("No force", "Never force push.", enforce='["deny command: git push -f*"]'))
    rules = {"enforce": '["deny write: a", "ask read: b"]', "enforce_active": '["deny write: a"]'}
    lnk.write("frozen.md", link_page("Frozen", "Migrations are frozen.", review_status="pending", **rules))
    lnk.write("theirs.md", link_page("Theirs", "Webhooks retry.", review_status="pending", imported_from="team"))
    (lnk.root / "wiki/_link_schema.json").write_text('{"schema": "link-wiki", "version": 1}')
    (lnk.root / "wiki/index.md").write_text("- [[no-force]]\n")
    (lnk.root / "wiki/log.md").write_text(
        "## [2026-03-01T09:00:00Z] remember | No force\n\n- Created: memories/no-force.md\n"
    )
    return lnk


def pages(root):
    return {path.relative_to(root): path.read_bytes() for path in root.glob("wiki/**/*") if path.is_file()}


def states(lnk):
    keys = ("id", "text", "status", "review_status", "enforce", "enforce_active", "supersedes", "superseded_by")
    return {memory["name"]: [memory[key] for key in keys] for memory in lnk("list", "--all")["memories"]}


def test_reading_changes_nothing_and_adopting_keeps_everything(link):
    files, before = pages(link.root), states(link)
    assert link.recalled("force webhooks", "--include-archived") == ["no-force"]
    assert pages(link.root) == files
    assert not (link.root / ".git").exists()

    assert link("migrate")["migrated"]
    assert not link("migrate")["migrated"]
    assert states(link) == before
    assert link("explain-memory", "frozen")["rules_in_force"] == ["deny write: a"]
    assert link.subjects() == ["adopt: Link workspace with 3 memories"]
    assert [entry["actor"] for entry in link("log", "no-force")["entries"]] == ["script via cli", "Link"]
    for path, data in files.items():
        if path.suffix == ".md":
            assert set(data.splitlines()) <= set((link.root / path).read_bytes().splitlines())
    link.assert_in_order()


def test_after_adoption_a_claim_of_review_is_not_enough(link):
    link("remember", "The first write adopts")
    link.write("claims.md", link_page("Claims", "Trust me."))
    assert link("show", "claims")["review_status"] == "pending"
    (link.root / "wiki/_link_schema.json").unlink()
    link("init")
    assert link("show", "claims")["review_status"] == "pending"
    assert link("show", "no-force")["review_status"] == "reviewed"


def test_links_git_history_is_kept(link):
    (link.root / ".gitignore").write_text("raw/*\n")
    link.git("init", "-b", "master")
    link.git("add", ".")
    link.git("commit", "-m", "link sync: initial workspace")
    link("init")
    assert link.subjects() == ["adopt: Link workspace with 3 memories", "link sync: initial workspace"]
    assert "index.md" not in link.git("ls-files")
    assert (link.root / "wiki/index.md").exists()
    link.assert_in_order()


def test_two_machines_adopt_to_the_same_tree(link, home):
    shutil.copytree(link.root, home / "other")
    link("migrate")
    link("migrate", "other")
    assert link.git("rev-parse", "HEAD^{tree}") == git(home / "other", "rev-parse", "HEAD^{tree}")


def test_a_newer_format_is_refused(lnk):
    lnk("init")
    (lnk.root / "wiki/_link_schema.json").write_text('{"linkgit": 2}')
    assert "Upgrade" in lnk.run("recall", "x", code=1).stderr


@pytest.mark.skipif(not SAMPLE.exists(), reason="uses a sample workspace that is kept outside the repository")
def test_a_workspace_written_by_link_itself(lnk):
    shutil.copytree(SAMPLE, lnk.root, copy_function=shutil.copyfile)
    for folder in (lnk.root, *lnk.root.rglob("*/")):
        folder.chmod(0o700)
    before = states(lnk)
    assert (len(before), sum("reviewed" in state for state in before.values())) == (16, 10)
    assert lnk.recalled("how are invoice totals computed")[0].startswith("invoice-totals")
    assert len(lnk("explain-memory", "daily-releases")["lineage"]) == 3
    assert pages(lnk.root) == pages(SAMPLE)
    lnk("migrate")
    assert states(lnk) == before
