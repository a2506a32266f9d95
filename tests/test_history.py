"""Hand edits, log, diff, blame and undo."""

import shutil

from conftest import replace_in


def test_hand_edits_get_their_own_commit_first_and_stray_files_none(lnk):
    page = lnk.approved("Lunch is at noon")
    replace_in(page, "\nLunch is at noon", "\nLunch is at dusk")
    for stray in (".env", "wiki/.env", "wiki/memories/draft.md~"):
        (lnk.root / stray).write_text("stray")
    assert lnk.recalled("dusk") == ["lunch-is-at-noon"]
    assert "+Lunch is at dusk" in lnk("diff")["diff"]
    lnk("remember", "Standup is optional")
    assert lnk.subjects()[:2] == ["remember: standup-is-optional", "edit-by-hand: lunch-is-at-noon"]
    assert "stray" not in lnk.git("log", "-p")
    lnk.assert_in_order()


def test_log_and_blame_follow_a_rename_and_plain_git(lnk):
    page = lnk.approved("Lunch is at noon")
    lnk("remember", "Standup is optional")
    page.rename(page.with_name("meals.md"))
    assert lnk("log", "meals")["count"] == 2
    lnk("update-memory", "meals", "Bring a fork.")
    with page.with_name("meals.md").open("a") as file:
        file.write("And a plate.\n")
    lnk.git("commit", "-am", "more")
    operations = [entry["operation"] for entry in lnk("log", "meals")["entries"]]
    assert operations == ["commit", "update", "edit-by-hand", "review", "remember"]
    lines = [
        (it["text"], it["written_by"], bool(it["approved_by"])) for it in lnk("blame", "meals")["lines"] if it["text"]
    ]
    assert lines == [
        ("Lunch is at noon", "script via cli", True),
        ("Bring a fork.", "script via cli", False),
        ("And a plate.", "Tester via git", False),
    ]


def test_diff_is_since_the_last_approval_or_else_the_latest_change(lnk):
    lnk.approved("Lunch is at noon")
    lnk("update-memory", "lunch", "Bring a fork.")
    lnk("update-memory", "lunch", "Ask the chef.")
    assert {"+Bring a fork.", "+Ask the chef."} <= set(lnk("diff", "lunch")["diff"].splitlines())
    lnk("review-memory", "lunch")
    latest = lnk("diff", "lunch")["diff"].splitlines()
    assert "+Ask the chef." in latest
    assert "+Bring a fork." not in latest
    assert "+Bring a fork." in lnk("diff", "--commit", "HEAD~2")["diff"]


def test_undo_walks_back_one_operation_at_a_time(lnk):
    page = lnk.approved("Releases ship weekly", "--enforce", "command: make release")
    approved = page.read_bytes()
    lnk("remember", "Releases ship daily", "--supersedes", "releases")
    assert lnk("undo")["operation"] == "remember"
    assert (page.read_bytes(), lnk.recalled("releases")) == (approved, ["releases-ship-weekly"])
    assert lnk("undo")["operation"] == "review"
    assert lnk("explain-memory", "releases")["rules_in_force"] == []
    lnk("undo")
    assert "nothing to undo" in lnk.run("undo", code=1).stderr
    lnk("undo", "--commit", "HEAD")
    assert lnk.recalled("releases") == ["releases-ship-weekly"]
    lnk.assert_in_order()


def test_undo_brings_back_a_page_deleted_by_hand(lnk):
    lnk.approved("Lunch is at noon").unlink()
    assert lnk.recalled("lunch") == []
    lnk("undo")
    assert lnk("show", "lunch")["review_status"] == "reviewed"


def test_undo_does_not_overwrite_later_work(lnk):
    lnk("remember", "Lunch is at noon")
    lnk("update-memory", "lunch", "Bring a fork.")
    assert "has changed since" in lnk.run("undo", "--commit", "HEAD~1", code=1).stderr
    assert "no commit" in lnk.run("undo", "--commit", "nonsense", code=1).stderr


def test_a_copied_page_gets_an_id_of_its_own(lnk):
    page = lnk.approved("Lunch is at noon")
    original = lnk("show", "lunch")["id"]
    replace_in(shutil.copy(page, page.with_name("a.md")), "Lunch", "Dinner")
    lnk("review-memory", "a")
    assert lnk("show", "lunch")["id"] == original != lnk("show", "a")["id"]


def test_changes_in_a_large_folder(lnk):
    pages = [lnk.write(f"note-{number}.md", f"note{number}") for number in range(600)]
    lnk("init")
    pages[0].unlink()
    pages[1].write_text("changed")
    lnk.write("month/new.md", "added")
    undone = lnk("undo")["paths"]
    assert sorted(undone) == [f"wiki/memories/{name}.md" for name in ("month/new", "note-0", "note-1")]
    assert (pages[0].read_text(), pages[1].read_text(), lnk.recalled("added")) == ("note0", "note1", [])


def test_a_plain_git_pull_shows_in_the_next_read(lnk, home):
    lnk("init")
    lnk.git("clone", lnk.root, home / "other")
    lnk("remember", "Lunch is at noon", "other")
    assert lnk.recalled("lunch") == []
    lnk.git("pull", home / "other", "main")
    assert lnk.recalled("lunch") == ["lunch-is-at-noon"]
