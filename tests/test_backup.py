"""Backups, and writes that Link left unfinished."""

import io
import json
import tarfile

from conftest import Lnk, link_page


def archive_of(path, files):
    with tarfile.open(path, "w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
        link = tarfile.TarInfo("wiki/memories/link.md")
        link.type, link.linkname = tarfile.SYMTYPE, "/etc/passwd"
        archive.addfile(link)
    return path


def test_restore_previews_then_makes_a_safety_backup_and_one_commit(lnk):
    lnk.approved("Lunch is at noon")
    name = lnk("backup", "--label", "../Before")["name"]
    lnk("update-memory", "lunch", "Bring a fork.")
    lnk("remember", "Standup is optional")
    preview = lnk("restore-backup", name)
    assert (len(preview["changed"]), len(preview["removed"]), lnk("list")["count"]) == (1, 1, 2)

    safety = lnk("restore-backup", name, "--confirm")["safety_backup"]["name"]
    assert [(it["text"], it["review_status"]) for it in lnk("list")["memories"]] == [("Lunch is at noon", "reviewed")]
    assert {it["name"] for it in lnk("backup", "--list")["backups"]} == {name, safety}
    lnk("undo")
    assert lnk("list")["count"] == 2
    lnk.assert_in_order()


def test_a_new_machine_gets_the_history_and_raw_only_on_request(lnk, home):
    lnk.approved("Lunch is at noon")
    (lnk.root / "raw").mkdir()
    (lnk.root / "raw/diary.txt").write_text("mine")
    with tarfile.open(lnk("backup")["path"]) as plain:
        assert not any(name.startswith("raw") for name in plain.getnames())
    path, new = lnk("backup", "--include-raw")["path"], Lnk(home / "new")
    new("restore-backup", path, "--confirm")
    assert [entry["operation"] for entry in new("log", "lunch")["entries"]] == ["review", "remember"]
    assert not (new.root / "raw").exists()
    new("restore-backup", path, "--confirm", "--include-raw")
    assert (new.root / "raw/diary.txt").read_text() == "mine"
    new.assert_in_order()


def test_a_restore_does_not_bring_back_what_was_forgotten(lnk):
    lnk.approved("My landlord is Quillfeather")
    lnk.approved("Lunch is at noon")
    name = lnk("backup")["name"]
    lnk("forget-memory", "my-landlord-is-quillfeather", "--confirm")
    lnk("archive-memory", "lunch")
    lnk("restore-backup", name, "--confirm")
    assert (lnk.places_holding("quillfeather"), lnk.recalled("lunch")) == ([], ["lunch-is-at-noon"])
    lnk.assert_in_order()


def test_links_archive_is_read_and_nothing_is_written_outside(lnk, home):
    files = {"wiki/memories/good.md": link_page("Good", "Lunch is at noon"), "wiki/index.md": "catalogue"}
    files |= dict.fromkeys(("../escape.md", "wiki/../../escape.md", f"{home}/escape.md", ".git/config"), "bad")
    path = archive_of(home / "link.tar.gz", files)
    assert lnk("restore-backup", path, "--confirm")["skipped_file_count"] == 5
    assert [(it["name"], it["review_status"]) for it in lnk("list", "--all")["memories"]] == [("good", "reviewed")]
    assert not list(home.parent.rglob("escape.md"))

    (home / "elsewhere").mkdir()
    (lnk.root / "wiki/out").symlink_to(home / "elsewhere")
    path = archive_of(home / "other.tar.gz", {"wiki/out/escape.md": "bad"})
    assert "outside the workspace" in lnk.run("restore-backup", path, "--confirm", code=1).stderr


def test_a_link_workspace_is_backed_up_as_it_is(lnk):
    page = lnk.write("good.md", link_page("Good", "Lunch is at noon"))
    with tarfile.open(lnk("backup")["path"]) as archive:
        assert archive.extractfile("wiki/memories/good.md").read() == page.read_bytes()
    assert not (lnk.root / ".git").exists()


def test_links_log_and_catalogue_are_restored_without_what_was_forgotten(lnk):
    lnk.write("gecko.md", link_page("Gecko", "The gecko sleeps on the fridge"))
    for name in ("log", "index"):
        (lnk.root / f"wiki/{name}.md").write_text("- [[gecko]] - The gecko sleeps on the fridge\n")
    name = lnk("backup")["name"]
    lnk("forget-memory", "gecko", "--confirm")
    lnk("restore-backup", name, "--confirm")
    assert lnk.places_holding("fridge") == []


def test_a_damaged_archive_changes_nothing(lnk, home):
    lnk.approved("Lunch is at noon")
    whole = (lnk.root / ".link-backups" / lnk("backup")["name"]).read_bytes()
    for data in (whole[: len(whole) // 2], b"not an archive"):
        (home / "bad.tar.gz").write_bytes(data)
        assert "damaged" in lnk.run("restore-backup", "bad.tar.gz", "--confirm", code=1).stderr
    assert lnk.recalled("lunch")


def test_a_write_that_link_left_unfinished_can_be_rolled_back(lnk):
    lnk.write("lunch.md", "half writ")
    folder = lnk.root / "wiki/.link-operations/update-memory-1"
    folder.mkdir(parents=True)
    folder.with_suffix(".json").write_text('{"status": "pending", "operation": "update-memory"}')
    (folder / "0000.snapshot").write_text(link_page("Lunch", "Lunch is at noon"))
    paths = [
        {"path": path, "existed": True, "snapshot": "0000.snapshot"} for path in ("wiki/memories/lunch.md", "../x")
    ]
    (folder / "manifest.json").write_text(json.dumps({"paths": paths}))
    [operation] = lnk("operations")["operations"]
    assert lnk("operations", "--recover", operation["marker"])["snapshot"]["restore"] == ["wiki/memories/lunch.md"]
    lnk("operations", "--recover", operation["marker"], "--confirm")
    assert (lnk("show", "lunch")["review_status"], lnk.run("operations").stdout) == (
        "reviewed",
        "No interrupted writes.\n",
    )


def test_a_file_too_large_to_commit_is_restored_all_the_same(lnk, home):
    lnk("remember", "Lunch is at noon")
    with lnk.note("film.mp4", "").open("r+b") as file:
        file.truncate(51 * 1024**2)
    picture = lnk.note("picture.png", bytes(range(256)) * 4096)
    other = Lnk(home / "other")
    other("restore-backup", lnk("backup")["path"], "--confirm")
    assert (other.root / "wiki/film.mp4").stat().st_size == 51 * 1024**2
    assert (other.root / "wiki/picture.png").read_bytes() == picture.read_bytes()
    assert other.git("status", "--porcelain") == "?? wiki/film.mp4\n"
    assert not list(other.root.glob(".link-state/*.tmp"))


def test_the_preview_names_notes_and_other_files_too(lnk):
    lnk("init")
    plan, gone, _ = (lnk.note(name, "one") for name in ("plan.txt", "gone.txt", "same.txt"))
    name = lnk("backup")["name"]
    note = lnk("add", "Design", "--content", "A week of work")["path"]
    plan.write_text("two")
    gone.unlink()
    preview = lnk("restore-backup", name)
    assert [preview[key] for key in ("added", "changed", "removed")] == [["wiki/gone.txt"], ["wiki/plan.txt"], [note]]
    assert "There is no backup" in lnk.run("restore-backup", "~nobody-at-all.tar.gz", code=1).stderr
