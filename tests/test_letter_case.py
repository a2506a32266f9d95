"""On a disk that takes `Plan.md` and `plan.md` for one file."""

import pytest
from conftest import Lnk, git


@pytest.fixture
def here(caseless_disk):
    return Lnk(caseless_disk / "link")


def notes(one):
    """The text of each note by its name, once the files and the last commit are seen to agree."""
    files = {file.name: file.read_text() for file in one.root.glob("wiki/*.md")}
    committed = [path for path in one.git("ls-tree", "--name-only", "HEAD:wiki").split() if path.endswith(".md")]
    assert sorted(files) == committed
    one.assert_in_order()
    return files


def test_a_note_can_be_renamed_by_letter_case_alone_and_that_undone(here):
    here("init")
    here.note("Plan.md", "The plan")
    here("rename", "Plan", "PLAN")
    assert notes(here) == {"PLAN.md": "The plan"}
    here("undo")
    assert notes(here) == {"Plan.md": "The plan"}


def test_such_a_rename_by_hand_is_committed_as_one(here):
    here("init")
    note = here.note("Plan.md", "The plan")
    here("remember", "Lunch is at noon")
    note.rename(note.with_name("aside")).rename(note.with_name("plan.md"))
    here("remember", "We deploy on Tuesdays")
    assert notes(here) == {"plan.md": "The plan"}


@pytest.mark.parametrize("way", ["sync", "clone"])
def test_twins_from_another_machine_both_survive(machine, home, here, way):
    other = machine("other")
    other.note("Plan.md", "Upper")
    other.note("plan.md", "Lower")
    other("sync")
    if way == "clone":
        git(home, "clone", "--branch=main", "remote.git", here.root)
    else:
        here("sync", "--init", "--remote", "remote.git")
    here("sync")
    other("sync")
    assert sorted(notes(here).values()) == ["Lower", "Upper"]
    assert notes(other) == notes(here)


def test_a_folder_renamed_on_another_machine_is_renamed_here(machine, here):
    other = machine("other")
    folder = other.note("Plans/one.md", "The plan").parent
    here("sync", "--init", "--remote", "remote.git")
    for rename in (lambda: None, lambda: folder.rename(folder.with_name("PLANS"))):
        rename()
        for one in (other, here, here, other):
            one("sync")
    for one in (other, here):
        assert [file.parent.name for file in one.root.glob("wiki/*/one.md")] == ["PLANS"]
