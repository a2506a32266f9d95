"""`lnk review` and `lnk edit`, at a real terminal."""

import re
from pathlib import Path

import pexpect
from conftest import replace_in

from linkgit.ops import Workspace
from linkgit.store.lock import locked

PROMPT = r"\[q\]uit "


def test_review_shows_the_diff_and_the_rules_and_takes_one_key_each(lnk):
    page = lnk.approved("Deploys need a ticket")
    replace_in(page, "\nDeploys need a ticket", "\nDeploys need two tickets")
    replace_in(page, "status: active", "status: active\nenforce:\n  - deny command: make deploy*")
    lnk("remember", "Lunch is at noon")
    lnk("remember", "Standup is optional")
    terminal = lnk.at_terminal("review")
    for key in "axs":
        terminal.expect(PROMPT)
        if key == "a":
            assert "-Deploys need a ticket" in terminal.before
            assert "+Deploys need two tickets" in terminal.before
            assert "turns on the rule: deny command: make deploy*" in terminal.before
        terminal.waitnoecho()
        terminal.send(key)
    assert "1 approved, 1 archived, 1 skipped" in terminal.read()
    assert [item["name"] for item in lnk("memory-inbox")["items"]] == ["standup-is-optional"]


def test_review_does_not_approve_text_that_changed_after_it_was_shown(lnk):
    page = lnk.root / lnk("remember", "Lunch is at noon")["path"]
    terminal = lnk.at_terminal("review")
    terminal.expect(PROMPT)
    replace_in(page, "\nLunch is at noon", "\nLunch is cancelled \x1b[2K")
    terminal.waitnoecho()
    terminal.send("a")
    terminal.expect(PROMPT)
    assert "changed after it was shown" in terminal.before
    assert "Lunch is cancelled \\x1b[2K" in terminal.before
    terminal.waitnoecho()
    terminal.send("q")
    terminal.expect(pexpect.EOF)
    assert lnk("show", "lunch")["review_status"] == "pending"


def test_review_without_a_terminal_only_lists(lnk):
    lnk("remember", "Lunch is at noon")
    assert "lunch-is-at-noon" in lnk.run("review", input="a").stdout
    assert lnk("review")["review_count"] == 1


def test_edit_is_approved_at_a_terminal_and_pending_from_a_script(lnk, editor):
    lnk.approved("Lunch is at noon")
    editor("\nLunch is at noon", "\nLunch is at dawn")
    edited = lnk("edit", "lunch")
    assert (edited["review_status"], edited["title"]) == ("pending", "Lunch is at dawn")
    editor("dawn", "dusk")
    lnk.typed("edit", "lunch")
    assert lnk("show", "lunch")["review_status"] == "reviewed"
    assert not lnk("edit", "lunch")["updated"]
    lnk.assert_in_order()


def test_a_refused_edit_changes_nothing_and_keeps_the_text(lnk, editor):
    page = lnk.approved("Lunch is at noon")
    before = page.read_bytes()
    editor("\nLunch is at noon", "\nThe password is hunter2x9")
    refusal = lnk.run("edit", "lunch", code=1).stderr
    assert page.read_bytes() == before
    assert "hunter2x9" in Path(re.search(r"kept in (.*)", refusal)[1]).read_text()


def test_edit_repairs_a_page_that_cannot_be_read(lnk, editor):
    lnk("init")
    lnk.write("broken.md", "---\nstatus: active\nstatus: archived\n---\nLunch is at noon")
    editor("status: archived\n", "")
    lnk("edit", "broken")
    assert lnk.recalled("lunch") == ["broken"]


def test_a_conflict_offers_to_replace_the_old_memory(lnk):
    lnk("remember", "We use Postgres for orders")
    terminal = lnk.at_terminal("remember", "We use MySQL for orders")
    terminal.expect("Replace that memory")
    terminal.sendline("replace")
    terminal.expect("Archived we-use-postgres-for-orders")
    assert lnk.recalled("orders") == ["we-use-mysql-for-orders"]


def test_a_command_says_that_it_is_waiting_for_another(lnk):
    lnk("init")
    with locked(Workspace.find().lock):
        terminal = lnk.at_terminal("remember", "Lunch is at noon")
        terminal.expect("Waiting for another lnk command")
    terminal.expect("Remembered")
