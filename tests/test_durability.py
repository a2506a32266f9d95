"""Nothing acknowledged is lost: to other writers, kills, full disks or a damaged index."""

import contextlib
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import LNK, Lnk

from linkgit.ops import Actor, Workspace
from linkgit.store.transaction import transaction


def at_once(commands):
    running = [subprocess.Popen([LNK, *it], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) for it in commands]
    return [process.wait() for process in running]


def test_16_processes_update_one_memory(lnk):
    lnk("remember", "The shared list")
    assert at_once(["update-memory", "the-shared-list", f"item{n}x"] for n in range(16)) == [0] * 16
    memory = lnk("show", "the-shared-list")
    assert sorted(re.findall(r"item(\d+)x", memory["text"]), key=int) == [str(n) for n in range(16)]
    assert (memory["update_count"], lnk("log", "the-shared-list")["count"]) == ("16", 17)
    lnk.assert_in_order()


def test_many_first_writes_create_one_workspace(lnk):
    assert at_once(["remember", f"claim{n}", "--title", "Same"] for n in range(8)) == [0] * 8
    assert (lnk("list")["count"], len(lnk.subjects())) == (8, 9)
    lnk.assert_in_order()


def test_200_kills_at_random_points(lnk):
    script = Path(__file__).with_name("kill_writers.py")
    done = subprocess.run([sys.executable, script, "200", "1"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert int(done.stdout.split()[1]) > 0, "no kill landed inside a write"
    assert "edit-by-hand" not in lnk.git("log")
    in_history = set(re.findall(r"doomedw\w+", lnk.git("log", "-p")))
    assert in_history <= {memory["name"] for memory in lnk("list")["memories"]}, "a forget was left half done"
    lnk.assert_in_order()


def test_a_full_disk_gives_a_clear_error_and_an_intact_workspace(small_disk, monkeypatch):
    monkeypatch.setenv("LINK_WORKSPACE", str(small_disk / "link"))
    lnk = Lnk(small_disk / "link")
    lnk.approved("Lunch is at noon")
    filler, outcomes = small_disk / "filler", set()
    for free_pages in range(0, 44, 2):  # So that the disk fills at each step of a write in turn.
        with contextlib.suppress(OSError):
            filler.write_bytes(bytes(2**21))
        with filler.open("r+b") as file:
            file.truncate(filler.stat().st_size - 4096 * free_pages)
        done = subprocess.run([LNK, "remember", f"claim{free_pages}"], capture_output=True, text=True, input="")
        outcomes.add(done.returncode)
        assert done.returncode == 0 or "is full" in done.stderr, done.stderr
        assert lnk.recalled("lunch") == ["lunch-is-at-noon"]
        filler.unlink()
        assert bool(lnk.recalled(f"claim{free_pages}")) == (done.returncode == 0)
        lnk.assert_in_order()
    assert outcomes == {0, 1}


@pytest.mark.parametrize("cache", ["current", "behind", "missing"])
def test_recall_works_on_a_read_only_disk(lnk, small_disk, cache):
    root = small_disk / "link"
    lnk("init", root)
    lnk("remember", "Lunch is at noon", root)
    if cache == "behind":
        (root / "wiki/memories/more.md").write_text("Dinner is at dusk")
    if cache == "missing":
        shutil.rmtree(root / ".link-cache")
    subprocess.run(["mount", "-o", "remount,ro", small_disk], check=True)
    assert len(lnk.recalled("lunch dinner", root)) == 1 + (cache == "behind")
    assert "Could not write" in lnk.run("remember", "More", root, code=1).stderr


def test_recall_does_not_wait_for_a_writer(lnk):
    lnk("remember", "Lunch is at noon")
    with transaction(Workspace(lnk.root), Actor()):
        lnk.write("more.md", "Dinner is at dusk")
        assert len(lnk.recalled("lunch dinner")) == 2


@pytest.mark.parametrize("damage", [b"", b"not a database" * 1000])
def test_a_damaged_cache_loses_nothing(lnk, damage):
    lnk.approved("Lunch is at noon")
    before = lnk("recall", "lunch")
    for file in (lnk.root / ".link-cache").iterdir():
        file.write_bytes(damage)
    assert lnk("recall", "lunch") == before


def test_a_git_command_in_progress_is_respected(lnk):
    lnk("init")
    lock = lnk.root / ".git/index.lock"
    lock.touch()
    assert "Git is busy" in lnk.run("remember", "Lunch is at noon", code=1).stderr
    assert lnk.recalled("lunch") == []
    lock.unlink()
    lnk.git("checkout", "--detach")
    assert "not on a branch" in lnk.run("remember", "Lunch is at noon", code=1).stderr


def test_packing_keeps_every_object(lnk):
    lnk.approved("Lunch is at noon")
    objects = lnk.git("cat-file", "--batch-all-objects", "--batch-check")
    subprocess.run([sys.executable, "-m", "linkgit.store.packing", lnk.root], check=True)
    assert lnk.git("count-objects").startswith("0 objects")
    assert lnk.git("cat-file", "--batch-all-objects", "--batch-check") == objects


@pytest.mark.parametrize("content", [None, b"", b"DIRC" + bytes(40)])
def test_a_lost_or_damaged_git_index_is_made_again(lnk, content):
    lnk("remember", "Lunch is at noon")
    index = lnk.root / ".git/index"
    index.unlink() if content is None else index.write_bytes(content)
    lnk("remember", "Standup is optional")
    lnk.assert_in_order()
