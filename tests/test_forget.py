"""Forget erases."""

import shutil

import pytest
from conftest import git, link_page, replace_in

from linkgit.ops import Actor, Workspace
from linkgit.ops.forget import forget

CLAIM = "My landlord is called Quillfeather and lives upstairs"


def test_without_confirm_or_the_full_name_nothing_happens(lnk):
    lnk("remember", CLAIM)
    assert lnk("forget-memory", "my-landlord", code=1)["confirmation_required"]
    assert "Did you mean" in lnk.run("forget-memory", "my-landlord", "--confirm", code=1).stderr
    assert lnk.recalled("landlord")


def test_no_file_or_object_holds_any_version_under_any_name(lnk):
    lnk.approved("Lunch is at noon")
    page = lnk.approved(CLAIM, "--enforce", "deny read: quillfeather.txt")
    lnk("update-memory", "my-landlord", "He keeps a zebrafinch.")
    lnk.git("tag", "-a", "mark", "-m", "a tag")
    lnk.git("branch", "side")
    for text in ("first stash", "second stash"):
        replace_in(lnk.root / ".gitignore", "/wiki/index.md", f"/wiki/index.md\n# {text}")
        lnk.git("stash")
    lnk.git("gc")
    page.rename(page.with_name("neighbour.md"))
    shutil.copy(page.with_name("neighbour.md"), page.with_name("neighbour.md~"))
    lnk("remember", "I moved house", "--supersedes", "neighbour", "--context", f"He said: {CLAIM}.")
    lnk("review-memory", "i-moved")
    lnk.recalled("landlord")
    history = lnk.git("log", "--format=%an %at %ct")

    result = lnk("forget-memory", "neighbour", "--confirm")
    assert result["not_reached"] == []
    for word in ("quillfeather", "zebrafinch", "neighbour"):
        assert lnk.places_holding(word) == []
    assert lnk.git("log", "--skip=1", "--format=%an %at %ct") == history
    assert len(lnk.git("stash", "list").splitlines()) == 2
    assert "lunch-is-at-noon" in lnk.git("ls-tree", "-r", "mark")
    assert [it["review_status"] for it in lnk("list")["memories"]] == ["reviewed", "reviewed"]
    assert (lnk.root / f"wiki/_forgotten/{result['id']}.json").exists()
    assert "cannot be undone" in lnk.run("undo", code=1).stderr
    lnk.assert_in_order()


def test_links_log_index_capture_and_history_are_scrubbed(lnk):
    capture = "raw/memory-captures/1-session.md"
    files = {
        capture: "User: so, my landlord, he's called Quillfeather, lives upstairs\nUser: keep this line\n",
        "wiki/_link_schema.json": '{"schema": "link-wiki", "version": 1}',
        "wiki/index.md": f"- [[quillfeather]] - {CLAIM}\n- [[other]] - keep this line\n",
        "wiki/_backlinks.json": '{"backlinks": {"quillfeather": ["index"]}}',
        "wiki/log.md": "## [2026-03-01T09:00:00Z] remember | Quillfeather\n\n- Created: memories/quillfeather.md\n"
        "## [2026-03-02T09:00:00Z] remember | keep this line\n\n- Supersedes: quillfeather (archived)\n",
        ".link-cache/wiki-cache-v2.json": CLAIM,
        "wiki/memories/old-name.md": link_page("Quillfeather", CLAIM, source=f'"{capture}"'),
    }
    for path, text in files.items():
        (lnk.root / path).parent.mkdir(parents=True, exist_ok=True)
        (lnk.root / path).write_text(text)
    lnk.git("init")
    lnk.git("add", "wiki")
    lnk.git("commit", "-m", f"note that {CLAIM.lower()}")
    lnk.git("mv", "wiki/memories/old-name.md", "wiki/memories/quillfeather.md")
    lnk.git("commit", "-m", "rename")

    lnk("forget-memory", "quillfeather", "--confirm")
    assert lnk.places_holding("quillfeather") == []
    assert all("keep this line" in (lnk.root / path).read_text() for path in (capture, "wiki/index.md", "wiki/log.md"))
    lnk.assert_in_order()


def test_it_lists_what_it_could_not_reach(lnk):
    lnk("remember", CLAIM, "--title", "Landlord")
    lnk.approved("See [[landlord]] for the keys")
    for path in ("raw/diary.txt", ".link-backups/old.tar.gz"):
        (lnk.root / path).parent.mkdir()
        (lnk.root / path).write_text(CLAIM)
    lnk.git("remote", "add", "origin", "../remote.git")
    unreached = [it["path"].rpartition("/")[2] for it in lnk("forget-memory", "landlord", "--confirm")["not_reached"]]
    assert unreached == ["old.tar.gz", "git remote origin", "diary.txt", "see-landlord-for-the-keys.md"]


def test_a_copy_and_an_earlier_holder_of_the_name_are_other_memories(lnk):
    lnk.approved("The first tenant", "--title", "Flat").unlink()
    page = lnk.approved(CLAIM, "--title", "Flat")
    replace_in(shutil.copy(page, page.with_name("copy.md")), CLAIM, "The copy says something else")
    lnk.git("add", ".")
    lnk.git("commit", "-m", "copy")
    lnk("forget-memory", "flat", "--confirm")
    assert lnk.places_holding("quillfeather") == []
    assert lnk.recalled("copy") == ["copy"]
    assert "The first tenant" in lnk.git("log", "-p")
    lnk.assert_in_order()


def test_the_rewrite_is_the_same_on_every_machine_in_any_order(lnk, home):
    for text in ("Alpha is one", "Beta is another", "Gamma stays"):
        lnk.approved(text)
    shutil.copytree(lnk.root, home / "other")
    for name in ("alpha-is-one", "beta-is-another"):
        lnk("forget-memory", name, "--confirm")
    for name in ("beta-is-another", "alpha-is-one"):
        lnk("forget-memory", name, "other", "--confirm")
    assert lnk.git("rev-parse", "HEAD~2") == git(home / "other", "rev-parse", "HEAD~2")


def test_a_title_is_not_mistaken_for_another_memorys_name(lnk):
    lnk("remember", "Use C++ for the engine")
    lnk("remember", "Use C# for the engine", "--allow-conflict")
    lnk("forget-memory", "Use C# for the engine", "--confirm")
    assert [memory["text"] for memory in lnk("list")["memories"]] == ["Use C++ for the engine"]


def test_a_memory_that_was_undone_can_still_be_forgotten(lnk):
    for _ in range(2):
        name = lnk("remember", CLAIM)["name"]
        lnk("undo")
    lnk("forget-memory", name, "--confirm")
    assert lnk.places_holding("quillfeather") == []


def test_a_name_that_is_an_ordinary_word_leaves_other_files_alone(lnk):
    lnk("remember", "uv", "--title", "shop")
    lnk("remember", "Use ULIDs everywhere", "--title", "shop hours")
    capture = lnk.root / "raw/memory-captures/1.md"
    capture.parent.mkdir(parents=True)
    capture.write_text('project: "shop"\nUser: always use uv\n')
    lnk("forget-memory", "shop", "--confirm")
    assert capture.read_text() == 'project: "shop"\nUser: always use uv\n'
    assert lnk.subjects()[1:3] == ["remember: shop-hours", "remember: [forgotten memory]"]


def test_a_page_that_cannot_be_read_can_be_forgotten(lnk):
    replace_in(lnk.approved(CLAIM, "--title", "Flat"), "status: active", "status: active\nstatus: stale")
    lnk("forget-memory", "flat", "--confirm")
    assert lnk.places_holding("quillfeather") == []


def test_a_note_without_an_id_is_forgotten_with_its_earlier_wordings(lnk):
    lnk("init")
    for number, text in enumerate((CLAIM, "He moved out")):
        lnk.write("flat.md", text)
        lnk("remember", f"other{number}")
    lnk("forget-memory", "flat", "--confirm")
    assert lnk.places_holding("quillfeather") == []


def test_the_persons_own_folders_in_raw_are_neither_recalled_nor_deleted(lnk):
    lnk("remember", CLAIM, "--title", "Flat")
    sources = [lnk.root / "raw" / folder / "letter.md" for folder in ("inbox", "edits")]
    for source in sources:
        source.parent.mkdir(parents=True)
        source.write_text(CLAIM)
    assert lnk.recalled("landlord") == ["flat"]
    assert len(lnk("forget-memory", "flat", "--confirm")["not_reached"]) == 2
    assert [source.read_text() for source in sources] == [CLAIM, CLAIM]


@pytest.mark.parametrize("step", ["Rewriting history", "Packing history"])
def test_a_commit_by_plain_git_during_a_forget_is_kept_and_cleaned(lnk, step):
    lnk("remember", "The quokka ships on Thursdays", "--title", "Short")
    lnk("recall", "quokka")

    def commit_meanwhile(reported):
        if reported.startswith(step) and not (lnk.root / "wiki/mine.md").exists():
            lnk.note("mine.md", "My own words")
            lnk.git("add", "wiki/mine.md")
            lnk.git("commit", "-m", "My edit")

    forget(Workspace(lnk.root, report=commit_meanwhile), "short", Actor(), confirm=True)
    assert lnk.subjects()[0] == "My edit"
    assert lnk.places_holding("quokka") == []
    assert "short" not in (lnk.root / ".link-usage.jsonl").read_text()
    lnk.assert_in_order()


def test_doctor_notices_a_missing_commit(lnk):
    lnk("remember", "Lunch is at noon")
    first = lnk.git("rev-parse", "HEAD~").strip()
    (lnk.root / ".git/objects" / first[:2] / first[2:]).unlink()
    assert lnk("doctor", code=1)["problems"][0]["code"] == "history"


def test_a_title_that_was_cut_short_is_erased_and_a_mere_link_is_told_as_one(lnk):
    text = "The Quillfeather contract ends at the close of the quarter, and nobody outside finance knows it yet"
    name = lnk("remember", text)["name"]
    lnk("handoff", f"FYI: {text}")
    lnk("add", "Plan", "--content", "See [[lunch-is-at-noon-on-most-days]].")
    lnk("forget-memory", name, "--confirm")
    assert lnk.places_holding("quillfeather") == []
    name = lnk("remember", "Lunch is at noon on most days")["name"]
    assert [it["reason"] for it in lnk("forget-memory", name, "--confirm")["not_reached"]] == ["links to the name"]
