"""Sync between machines, through a real bare repository."""

import os
import random
import signal
import subprocess
import time

import pytest
from conftest import LNK, Lnk, git, link_page, replace_in

SECRET = "ghp_" + "Zx81" * 9


def test_a_second_machine_joins_empty_or_with_its_own_history(machine):
    a, b, c = machine("a"), machine("b"), machine("c")
    a.approved("Lunch is at noon")
    c("remember", "Standup is optional")
    assert a("sync")["pushed"]
    assert b("sync")["received"] == ["lunch-is-at-noon"]
    assert b("show", "lunch")["review_status"] == "reviewed"
    settle(c, a, b)
    assert a("list")["count"] == 2

    history = a.subjects()
    idle = a("sync")
    assert (idle["committed"], idle["pulled"], idle["pushed"], a.subjects()) == (False, 0, False, history)
    assert a.run("sync").stdout == "In sync.\n"


def settle(*machines):
    for one in (*machines, *machines):
        one("sync")
    assert len({one.git("rev-parse", "HEAD") for one in machines}) == 1
    for one in machines:
        one.assert_in_order()


@pytest.fixture
def pair(machine):
    """Two machines that share one approved memory."""
    a, b = machine("a"), machine("b")
    a.approved("The cache lives for 60 seconds.\nIt sits in Redis.\nOps own it.", "--title", "Cache", "--tags", "old")
    a("sync")
    b("sync")
    return a, b


def page(one, name="cache"):
    return one.root / one("show", name)["path"]


def test_init_refuses_to_repoint_and_status_and_dry_run_change_nothing(pair, home):
    a, b = pair
    assert "set-url" in a.run("sync", "--init", "--remote", home / "other.git", code=1).stderr
    a("remember", "Lunch is at noon")
    a("sync")
    b("remember", "Standup is optional")
    replace_in(page(b), "Redis", "Valkey")
    refs = b.git("for-each-ref")
    preview, status = b("sync", "--dry-run"), b("sync", "--status")
    assert (preview["incoming"], preview["outgoing"]) == (["lunch-is-at-noon"], ["cache", "standup-is-optional"])
    assert (status["dirty"], status["behind"], status["ahead"] > 0) == (True, 0, True)
    assert b.git("for-each-ref") == refs
    assert b.places_holding("lunch") == []


def test_an_unreachable_remote_changes_nothing(pair, home):
    a, _ = pair
    replace_in(page(a), "Redis", "Valkey")
    history = a.subjects()
    (home / "remote.git").rename(home / "away.git")
    assert "no repository there" in a.run("sync", code=1).stderr
    assert a.subjects() == history


def test_fields_lines_tags_and_a_rename_merge_and_the_whole_is_pending(pair):
    a, b = pair
    replace_in(page(a), "Redis", "Valkey")
    replace_in(page(a), "old]", "one]")
    a("review-memory", "cache")
    page(a).rename(page(a).with_name("renamed.md"))
    replace_in(page(b), "Ops own", "SRE own")
    replace_in(page(b), "old]", "old, two]\nsource_note: kept # why")
    b("review-memory", "cache")
    settle(a, b)
    merged = b("show", "renamed")
    assert merged["text"] == "The cache lives for 60 seconds.\nIt sits in Valkey.\nSRE own it."
    assert (sorted(merged["tags"]), merged["review_status"]) == (["memory", "note", "one", "two"], "pending")
    assert "source_note" in page(a, "renamed").read_text()
    assert a("list", "--all")["count"] == 1
    assert a("log", "renamed")["entries"][-1]["operation"] == "remember"


def test_two_approvals_of_one_text_are_one_and_archive_with_update_is_one_page(pair):
    a, b = pair
    a("update-memory", "cache", "Warm it at boot.")
    settle(a, b)
    a("review-memory", "cache", "--note", "fine")
    b("review-memory", "cache")
    settle(a, b)
    assert a("memory-inbox")["review_count"] == 0
    a("archive-memory", "cache")
    b("update-memory", "cache", "It has a quota.")
    settle(a, b)
    [memory] = a("list", "--all")["memories"]
    assert (memory["status"], memory["text"].endswith("quota."), memory["disputed"]) == ("archived", True, [])


@pytest.fixture
def disputed(pair):
    a, b = pair
    a("update-memory", "cache", "The cache lives for 300 seconds.")
    b("update-memory", "cache", "The cache lives for 900 seconds.")
    a("sync")
    assert b("sync")["both_versions"] == ["cache"]
    settle(a, b)
    return a, b


def test_a_conflict_is_one_inbox_item_with_both_texts_on_every_machine(disputed):
    for one in disputed:
        [item] = one("memory-inbox")["items"]
        assert item["issues"][0]["code"] == "disputed"
        recalled = one.run("recall", "cache").stdout
        assert all(word in recalled for word in ("300", "900", "Disputed"))
        assert "<<<<" not in page(one).read_text()
        assert "lnk resolve" in one.run("review-memory", "cache", code=1).stderr


@pytest.mark.parametrize("choice", ["1", "2", "both", "text"])
def test_resolve_keeps_either_both_or_new_text(disputed, choice):
    a, b = disputed
    versions = [version.partition("\n\n")[2] for version in a("resolve", "cache", code=1)["versions"]]
    expected = {"1": versions[0], "2": versions[1], "both": "\n\n".join(versions), "text": "No cache."}[choice]
    a.typed("resolve", "cache", *(["--text", expected] if choice == "text" else ["--keep", choice]))
    settle(a, b)
    assert (b("show", "cache")["text"], b("memory-inbox")["review_count"]) == (expected, 0)


def test_review_settles_a_conflict_with_one_key(disputed):
    a, _ = disputed
    other = a("show", "cache")["disputed"][0]
    terminal = a.at_terminal("review")
    terminal.expect(r"keep \[2\].*\[q\]uit ")
    terminal.waitnoecho()
    terminal.send("2")
    assert "1 resolved" in terminal.read()
    assert a("show", "cache")["text"] == other


def test_the_same_name_a_repeat_and_a_contradiction_from_two_machines(pair):
    a, b = pair
    for one, day, place in ((a, "Tuesdays", "kitchen"), (b, "Fridays", "cellar")):
        one.approved(f"We deploy on {day}")
        one.approved("Standup is optional")
        one("remember", f"Keys hang in the {place}", "--title", "Keys")
    settle(a, b)
    assert len({memory["name"] for memory in a("list")["memories"]}) == 7
    raised = {item["issues"][0]["code"]: item for item in a("memory-inbox")["items"]}
    assert raised.keys() == {"contradicts", "duplicates", "pending_review"}
    a("review-memory", raised["duplicates"]["name"])
    a("archive-memory", raised["contradicts"]["contradicts"])
    assert a("memory-inbox")["counts_by_severity"] == {"medium": 2}


def test_an_edit_outweighs_a_deletion_and_other_files_keep_both_versions(pair):
    a, b = pair
    page(a).unlink()
    b("update-memory", "cache", "It has a quota.")
    for one in pair:
        (one.root / "wiki/plan.md").write_text(f"plan of {one.root.name}")
    settle(a, b)
    assert a.recalled("quota") == ["cache"]
    assert {file.read_text() for file in a.root.glob("wiki/plan*")} == {"plan of a", "plan of b"}


@pytest.mark.parametrize("hiding", ["page", "history", "utf-16", "large", "message", "binary", "stray"])
def test_a_secret_anywhere_stops_the_push_and_one_command_takes_it_out(pair, home, hiding):
    a, b = pair
    text, named = f"First line\nUse {SECRET} to deploy\n", "wiki/memories/n.md:2"
    if hiding == "message":
        a.git("commit", "--allow-empty", "-m", text)
        named = "the message"
    elif hiding == "stray":
        (a.root / ".env").write_text("A=1")
        a.git("add", "--force", ".env")
        a.git("commit", "-m", "oops")
        named = ".env"
    elif hiding == "binary":
        (a.root / "wiki/shot.png").write_bytes(b"\x89PNG\0\0\xff" + text.encode())
        named = "wiki/shot.png"
    else:
        padding = "filler text\n" * 200_000 * (hiding == "large")
        a.write("n.md", (text + padding).encode("utf-16" if hiding == "utf-16" else "utf-8"))
    a("remember", "Lunch is at noon")
    if hiding == "history":
        a.write("n.md", "Nothing here now")
    before = git(home / "remote.git", "for-each-ref")

    refusal = a.run("sync", code=1).stderr
    assert named in refusal
    assert "lnk sync --scrub" in refusal
    assert SECRET not in refusal
    assert git(home / "remote.git", "for-each-ref") == before

    assert a("sync", "--scrub")["pushed"]
    pushed = git(home / "remote.git", "cat-file", "--batch-all-objects", "--batch").replace("\0", "")
    assert SECRET not in pushed
    assert ".env" not in git(home / "remote.git", "log", "--all", "--name-only")
    settle(a, b)
    assert b.recalled("lunch")
    assert hiding != "stray" or (a.root / ".env").exists()


def test_a_secret_that_was_allowed_once_does_not_block_later_edits(pair):
    a, _ = pair
    a("remember", f"The sample token is {SECRET}", "--allow-secret", "--title", "Sample")
    a("sync", "--allow-secret")
    a("review-memory", "sample")
    assert a("sync")["pushed"]


def test_private_paths_of_an_older_setup_are_reported_and_untracking_deletes_them_nowhere(pair):
    a, b = pair
    (a.root / "raw").mkdir()
    (a.root / "raw/notes.txt").write_text("mine")
    a.git("add", "--force", "raw")
    a.git("commit", "-m", "older setup")
    a.git("push")
    b("sync")
    result = a("sync")
    assert result["private_tracked"] == ["raw"]
    fix = (
        result["warnings"][0]
        .partition("To stop that: ")[2]
        .replace(" commit", " -c user.name=t -c user.email=t commit")
    )
    subprocess.run(fix, shell=True, check=True, capture_output=True)
    settle(a, b)
    assert b("sync")["private_tracked"] == []
    assert (b.root / "raw/notes.txt").read_text() == "mine"


def in_remote(home, word):
    return word in git(home / "remote.git", "log", "--all", "-p", "-m").lower()


def test_forget_reaches_a_machine_that_was_offline_with_commits_of_its_own(pair, machine, home):
    a, b = pair
    b("update-memory", "cache", "Ask the zebrafinch first.")
    b("remember", "Lunch is at noon")
    a("forget-memory", "cache", "--confirm")
    a("remember", "Standup is optional", "--title", "Cache")
    a("sync")
    assert not in_remote(home, "redis")

    result = b("sync")
    settle(a, b, machine("c"))
    for one in (a, b):
        assert one.places_holding("redis") == []
        assert one("show", "cache")["text"] == "Standup is optional"
        assert one.recalled("lunch")
    assert not in_remote(home, "redis")
    assert not in_remote(home, "zebrafinch")

    assert result["warnings"] == []
    kept = b("show", result["kept_edits"][0])
    assert (kept["text"], b.recalled("zebrafinch")) == ("Ask the zebrafinch first.", [])
    assert kept["name"] in [item["name"] for item in b("memory-inbox")["items"]]
    b("review-memory", kept["name"])
    settle(b, a)
    assert a.recalled("zebrafinch") == ["ask-the-zebrafinch-first"]


def test_text_that_came_by_plain_git_is_not_taken_for_an_unsynced_edit(pair, home):
    a, _ = pair
    a("update-memory", "cache", "Ask the zebrafinch first.")
    a("sync")
    git(home, "clone", "--branch=main", "remote.git", "clone")
    clone = Lnk(home / "clone")
    a("forget-memory", "cache", "--confirm")
    a("sync")
    assert clone("sync")["kept_edits"] == []
    assert clone.places_holding("zebrafinch") == []


def test_where_the_remote_refuses_the_rewrite_the_deletion_still_syncs(pair, home):
    a, b = pair
    git(home / "remote.git", "config", "receive.denyNonFastForwards", "true")
    a("forget-memory", "cache", "--confirm")
    assert "history still holds" in a.run("sync").stdout
    b("remember", "Lunch is at noon")
    settle(b, a)
    assert [one.places_holding("redis") for one in pair] == [[], []]
    assert "cache" not in git(home / "remote.git", "ls-tree", "-r", "main")
    assert a.recalled("lunch")
    git(home / "remote.git", "config", "receive.denyNonFastForwards", "false")
    assert a("sync")["warnings"] == []
    assert not in_remote(home, "redis")


def test_pages_without_an_id_are_followed_through_a_rename_and_told_from_namesakes(pair):
    a, b = pair
    b.write("ideas.md", "About scanners")
    b("remember", "Lunch is at noon")
    a.write("ideas.md", "About voles")
    a.write("hand.md", "The walrus lives upstairs")
    a("sync")
    a("forget-memory", "ideas", "--confirm")
    settle(a, b)
    page(b, "hand").rename(page(b, "hand").with_name("renamed.md"))
    b("sync")
    a("forget-memory", "hand", "--confirm")
    settle(a, b)
    assert (a.recalled("scanners"), b.places_holding("voles"), b.places_holding("walrus")) == (["ideas"], [], [])


def test_markers_that_plain_git_left_become_a_dispute(pair):
    a, b = pair
    a("update-memory", "cache", "The cache lives for 300 seconds.")
    a("sync")
    b("update-memory", "cache", "The cache lives for 900 seconds.")
    with pytest.raises(subprocess.CalledProcessError):
        b.git("pull", "--no-rebase")
    assert "abort" in b.run("sync", code=1).stderr
    b.git("commit", "-am", "merged")
    settle(b, a)
    assert "<<<<" not in page(a).read_text()
    assert all(word in a.run("recall", "cache").stdout for word in ("300", "900", "Disputed"))


def test_a_tombstone_written_by_hand_erases_nothing(pair):
    a, b = pair
    tombstone = a.root / f"wiki/_forgotten/{a('show', 'cache')['id']}.json"
    tombstone.parent.mkdir()
    tombstone.write_text("{}")
    a("sync")
    b("sync")
    assert a.recalled("redis") == b.recalled("redis") == ["cache"]


def test_plain_git_pull_and_commit_lose_nothing(pair, home):
    a, b = pair
    a("remember", "Lunch is at noon")
    a("forget-memory", "cache", "--confirm")
    a("sync")
    b.write("mine.md", "Written by hand")
    b.git("add", ".")
    b.git("commit", "-m", "by hand")
    b.git("pull", "--no-rebase", "--allow-unrelated-histories", "-X", "theirs")
    settle(b, a)
    assert {memory["name"] for memory in a("list")["memories"]} == {"lunch-is-at-noon", "mine"}
    assert b.places_holding("redis") == []
    assert not in_remote(home, "redis")


def test_a_remote_that_link_wrote_keeps_its_reviews_and_its_branch(machine, home):
    old = Lnk(home / "old")
    old.write("no-force.md", link_page("No force", "Never force push."))
    (old.root / "wiki/_link_schema.json").write_text('{"schema": "link-wiki", "version": 1}')
    (old.root / ".gitignore").write_text("raw/*\n" * 100)
    old.git("init", "-b", "master")
    old.git("add", ".")
    old.git("commit", "-m", "link sync: initial workspace")
    new = machine("new")
    old.git("push", home / "remote.git", "master")
    new("sync")
    assert new("show", "no-force")["review_status"] == "reviewed"
    assert git(home / "remote.git", "branch", "--format=%(refname:short)") == "master\n"
    new.assert_in_order()


def test_a_code_repository_is_refused_as_the_remote(machine, home):
    a = machine("a")
    git(home, "init", "code")
    (home / "code/main.py").write_text("")
    git(home / "code", "add", ".")
    git(home / "code", "commit", "-m", "code")
    git(home / "code", "push", home / "remote.git", "HEAD:refs/heads/main")
    assert "other files" in a.run("sync", code=1).stderr


def start_sync(one):
    quiet = subprocess.DEVNULL
    return subprocess.Popen([LNK, "sync", one.root], stdin=quiet, stdout=quiet, start_new_session=True)


def test_four_machines_push_at_once(machine):
    machines = [machine(name) for name in "abcd"]
    for one in machines:
        one("remember", f"from{one.root.name}")
    assert [process.wait() for process in [start_sync(one) for one in machines]] == [0] * 4
    settle(*machines)
    assert machines[0]("list")["count"] == 4


def test_a_lock_left_in_a_remote_folder_by_a_killed_push_does_not_block_for_ever(pair, home):
    a, _ = pair
    a("remember", "Lunch is at noon")
    (home / "remote.git/refs/heads/main.lock").touch()
    assert a("sync")["pushed"]


def test_100_kills_during_sync(pair, home):
    a, b = pair
    rng, started = random.Random(1), time.monotonic()
    replace_in(page(a), "Ops", "We")
    a("sync")
    usual = time.monotonic() - started  # Only to aim the kills.
    for number in range(100):
        a.write("shared.md", f"a{number}\n")
        b.write("shared.md", f"b{number}\n")
        b.write(f"own{number}.md", f"own{number}")
        if number % 20 == 19:
            a("forget-memory", f"own{number - 2}", "--confirm")
        a("sync")
        process = start_sync(b)
        time.sleep(rng.uniform(0.2, 1) * usual)
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        assert b("sync")["synced"]
        assert b.git("status", "--porcelain") == ""
    settle(a, b)
    history = git(home / "remote.git", "log", "-p", "-m", "--all")
    assert "<<<<<<<" not in history
    assert all(f"+{side}{number}\n" in history for side in "ab" for number in range(100))
    assert len(list(a.root.glob("wiki/memories/own*.md"))) == 95


def test_sync_inside_another_repositorys_hook(pair, home):
    a, _ = pair
    git(home, "init", "code")
    a("remember", "Lunch is at noon")
    assert a("sync", env={"GIT_DIR": str(home / "code/.git"), "GIT_INDEX_FILE": "index"})["pushed"]


def test_a_preview_does_not_promise_to_receive_what_was_forgotten(machine):
    one = machine("one")
    one("remember", "Lunch is at noon")
    one("sync")
    one("forget-memory", "lunch-is-at-noon", "--confirm")
    assert one("sync", "--dry-run")["incoming"] == []


def test_a_mistyped_remote_can_be_corrected_until_it_has_been_used(machine, home):
    one = Lnk(home / "one")
    one("sync", "--init", "--remote", "remoet.git")
    assert "--init --remote" in one("sync", code=1)["hint"]
    one("sync", "--init", "--remote", "remote.git")
    assert one("sync")["pushed"]


def test_each_version_of_a_dispute_says_where_it_was_written(disputed):
    for one, own in zip(disputed, ("300", "900"), strict=True):
        shown = one("resolve", "cache", code=1)
        for version, origin in zip(shown["versions"], shown["origins"], strict=True):
            assert ("this machine" if own in version else "another machine") in origin


def test_two_replacements_of_one_memory_are_raised_whatever_their_words(pair):
    a, b = pair
    a.approved("Nothing is stored twice", "--title", "Draft", "--supersedes", "cache")
    a.approved("Every read goes to the database", "--supersedes", "draft")
    b.approved("Varnish fronts the site", "--supersedes", "cache")
    settle(a, b)
    [item] = a("memory-inbox")["items"]
    assert {item["name"], item["contradicts"]} == {"every-read-goes-to-the-database", "varnish-fronts-the-site"}


def test_a_password_added_to_a_table_in_a_later_commit_is_held_back(machine):
    one = machine("one")
    note = one.note("logins.md", "| Site | Password |\n|-|-|\n| a | ask ops |\n")
    one("remember", "Seals sleep at dusk")
    note.write_text(note.read_text() + "| b | Hx7kq92Lmz |\n")
    assert "logins.md:4" in one.run("sync", code=1).stderr
