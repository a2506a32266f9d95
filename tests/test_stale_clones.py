"""Checkouts that lack part of the repository: what cannot be checked is named, and nothing is fetched."""

import pytest
from conftest import git
from repository import Repository

FILES = {"src/kept.py": "def kept_here():\n    pass\n", "src/old.py": "def long_gone():\n    pass\n"}


@pytest.fixture
def origin(repo):
    repo.commit(FILES)
    repo.commit(
        {"src/old.py": None, "AGENTS.md": "See `src/kept.py`, `kept_here()`, `src/old.py` and `long_gone()`.\n"}
    )
    repo.git("config", "uploadpack.allowFilter", "true")
    return repo


def clone(origin, home, *options):
    git(home, "clone", "-q", *options, origin.top.as_uri(), "copy")
    return Repository(home / "copy")


def doubts(repo):
    return sorted(it["reference"] for it in repo.instructions()["unchecked"])


def test_a_shallow_clone(origin, home, lnk):
    copy = clone(origin, home, "--depth=1")
    assert (copy.flagged(), doubts(copy)) == ({}, ["long_gone", "src/old.py"])
    assert "shallow clone" in lnk.run("stale", "--instructions", cwd=copy.top, code=2).stdout
    copy.git("fetch", "-q", "--unshallow")
    assert (sorted(copy.flagged()), doubts(copy)) == (["long_gone", "src/old.py"], [])


def test_anchors_in_a_shallow_clone(origin, home):
    origin.remember("`kept_here` in src/kept.py does nothing.")
    assert clone(origin, home, "--depth=1").reasons() == []
    origin.commit({"src/kept.py": ""})
    git(home / "copy", "fetch", "-q", "--depth=1")
    git(home / "copy", "reset", "-q", "--hard", "origin/main")
    assert Repository(home / "copy").reasons() == ["unknown"]


def test_a_partial_clone_fetches_nothing(origin, home):
    copy = clone(origin, home, "--filter=blob:none")
    objects = copy.git("count-objects", "-v")
    assert (list(copy.flagged()), doubts(copy)) == (["src/old.py"], ["long_gone"])
    assert copy.git("count-objects", "-v") == objects


def test_a_sparse_checkout_has_all_its_files(origin, home):
    copy = clone(origin, home)
    copy.git("sparse-checkout", "set", "--cone", "--sparse-index", "docs")
    assert not (copy.top / "src").exists()
    assert (sorted(copy.flagged()), doubts(copy)) == (["long_gone", "src/old.py"], [])


def test_a_worktree(origin, home):
    origin.remember("`kept_here` in src/kept.py does nothing.")
    origin.git("worktree", "add", "-q", home / "side")
    side = Repository(home / "side")
    side.write({"src/kept.py": ""})
    assert (side.reasons(), origin.reasons()) == (["removed"], [])


def test_a_format_that_libgit2_cannot_open(home):
    repo = Repository(home / "wide", "--object-format=sha256")
    repo.commit(FILES)
    repo.remember("`long_gone` in src/old.py does nothing.")
    repo.commit({"src/old.py": None})
    assert repo.reasons() == ["removed"]


def test_a_repository_that_git_cannot_read(origin, lnk):
    origin.remember("`kept_here` in src/kept.py does nothing.")
    (origin.top / ".git/index").write_bytes(b"damaged" * 20)
    assert "git could not read" in lnk.run("stale", cwd=origin.top, code=2).stderr
    assert lnk("recall", "kept", cwd=origin.top)["memories"][0]["code_verdict"] == "unknown"


def test_submodules(origin, home):
    outer = Repository(home / "outer")
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", origin.top, "deps/shop")
    outer.commit({"AGENTS.md": "See `deps/shop/src/kept.py`, `kept_here()` and `deps/shop/src/old.py`.\n"})
    assert (list(outer.flagged()), doubts(outer)) == (["deps/shop/src/old.py"], [])
    copy = clone(outer, home)
    assert (copy.flagged(), doubts(copy)) == ({}, ["deps/shop/src/kept.py", "deps/shop/src/old.py"])


@pytest.mark.parametrize("option", ["--depth=1", "--filter=blob:none"])
def test_a_dependency_is_in_doubt_too(repo, home, option):
    repo.commit({"package.json": '{"dependencies": {"moment": "2"}}'})
    repo.commit({"package.json": "{}", "AGENTS.md": "Dates use `moment`.\n"})
    repo.git("config", "uploadpack.allowFilter", "true")
    assert doubts(clone(repo, home, option)) == ["moment"]


def test_an_instruction_file_outside_a_sparse_checkout(origin, home):
    origin.commit({"AGENTS.md": None, "lib/AGENTS.md": "See `src/old.py`.\n"})
    assert list(clone(origin, home, "--sparse").flagged()) == ["src/old.py"]
