"""Raw files, projects, vaults and conversations."""

import json
import os

from conftest import git, replace_in

SECRET = "ghp_" + "a1B2c3D4e5" * 4


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def lines(*records):
    return "\n".join(map(json.dumps, records))


def pdf(text):
    stream = f"BT /F1 12 Tf 20 100 Td ({text}) Tj ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]/Contents 4 0 R/Resources<</Font<</F1 5 0 R>>>>>>",
        f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    body, offsets = "%PDF-1.4\n", []
    for number, content in enumerate(objects, 1):
        offsets.append(len(body))
        body += f"{number} 0 obj\n{content}\nendobj\n"
    table = "".join(f"{offset:010} 00000 n \n" for offset in offsets)
    return (
        f"{body}xref\n0 6\n0000000000 65535 f \n{table}trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF"
    )


def states(lnk):
    status = lnk("ingest-status")
    return {it["raw"][4:]: state for state in ("pending", "stale", "represented") for it in status[f"{state}_raw"]}


def test_ingest_plans_then_applies_and_one_bad_file_stops_no_other(lnk):
    lnk("init")
    raw = lnk.root / "raw"
    put(raw / "a.md", f"# Walruses\r\n\r\nThey [[dive]]. Key: {SECRET}\r\n```".encode("utf-16"))
    put(raw / "a.txt", "# not a heading [[nor a link]] about otters")
    put(raw / "paper.pdf", pdf("Penguins huddle"))
    put(raw / "bad.pdf", "no pdf")
    put(raw / "passwords.txt", "hunter2")
    plan = lnk("ingest", "raw", code=1)
    assert len(plan["changes"]) == 3 and not (lnk.root / "wiki/sources").exists()
    assert [it["path"] for it in plan["errors"]] == ["raw/bad.pdf", "raw/passwords.txt"]
    lnk("ingest", "raw", "--apply", code=1)
    for word, name in (("walruses", "a.md"), ("otters", "a.txt"), ("penguins", "paper.pdf")):
        page = (lnk.root / lnk("search", word)["results"][0]["path"]).read_text()
        assert f"`raw/{name}`" in page and SECRET not in page
    assert lnk("validate", "--strict")["passed"] and [it["target"] for it in lnk("links")["links"]] == ["dive"]
    assert lnk("ingest", "raw", "--apply", code=1)["changed_count"] == 0 and len(lnk.subjects()) == 2
    lnk.assert_in_order()


def test_status_goes_by_content_and_edited_pages_are_kept(lnk, home):
    lnk("init")
    put(home / "notes.md", "One")
    page = lnk.root / lnk("ingest", "notes.md", "--apply")["changes"][0]["path"]
    raw, cited = lnk.root / "raw/notes.md", put(lnk.root / "raw/talk notes.txt", "Said")
    assert states(lnk) == {"notes.md": "represented", "talk notes.txt": "pending"}
    lnk.note("sources/talk.md", "## Raw Source\n`raw/talk notes.txt`")
    os.utime(raw, (2e9, 2e9))
    assert set(states(lnk).values()) == {"represented"}
    put(raw, "Two"), put(cited, "Unsaid")
    assert set(states(lnk).values()) == {"stale"}
    assert "another file" in lnk("ingest", "notes.md", "--apply", code=1)["errors"][0]["reason"]
    assert lnk("ingest", "raw/notes.md", "--apply")["changes"][0]["action"] == "update"
    replace_in(page, "One text", "My words")
    put(raw, "Three")
    assert lnk("ingest", "raw/notes.md", "--apply", code=1)["conflicts"] and "My words" in page.read_text()
    lnk("ingest", "raw/notes.md", "--apply", "--replace-unmanaged")
    assert "Three" in page.read_text()


def test_exports_become_linked_pages_that_can_be_excluded_and_pruned(lnk):
    lnk("init")
    pages = [
        {"record_type": "page", "id": key, "title": key, "markdown": f"About {key}", "navigation_path": [group]}
        for key, group in (("install", "Guide"), ("upgrade", "Guide"), ("flags", "Reference"))
    ]
    relation = {"record_type": "relationship", "source": "install", "target": "flags"}
    manifest = {"record_type": "manifest", "schema": "chezmoi-documentation-graph-export/v1"}
    put(lnk.root / "raw/docs.jsonl", lines(manifest, *pages, relation))
    command = ("ingest", "raw/docs.jsonl", "--adapter", "chezmoi-docs-graph-v1", "--apply")
    assert lnk(*command)["output_count"] == 2
    assert lnk("backlinks", "Reference")["backlinks"][0]["title"] == "Guide"
    assert lnk(*command, "--exclude", "reference")["left_over"] == ["wiki/sources/docs-reference.md"]
    lnk(*command, "--exclude", "reference", "--prune")
    assert lnk("stats")["page_count"] == 1
    put(lnk.root / "raw/plain.jsonl", lines(*pages, relation) + "\n\n")
    assert lnk("ingest", "raw/plain.jsonl")["output_count"] == 3
    put(lnk.root / "raw/plain.jsonl", "{}\n[")
    assert "Line 2" in lnk("ingest", "raw/plain.jsonl", code=1)["errors"][0]["reason"]


def test_seed_reads_only_the_allowlist_and_blocks_secrets(lnk, home):
    shop = home / "shop"
    put(shop / "Readme.MD", "The shop sells kayaks.")
    put(shop / "CLAUDE.md", f"Use {SECRET}")
    put(shop / "NOTES.md", "canoes")
    (shop / "AGENTS.md").symlink_to(put(home / "private.md", "canoes"))
    git(home, "init", "shop"), git(shop, "add", "."), git(shop, "commit", "-m", "Open the shop")
    assert not lnk("seed", shop, "--dry-run")["wrote"] and not lnk.root.exists()
    seeded = lnk("onboard", "--seed-project", shop)["project_seed"]
    assert (seeded["included"][0]["path"], seeded["blocked_secret"][0]["path"]) == ("Readme.MD", "CLAUDE.md")
    assert lnk.places_holding("canoes") == lnk.places_holding(SECRET) == []
    assert lnk("query", "kayaks", cwd=shop)["found"] and not lnk("query", "kayaks", "--project", "blog")["found"]
    replace_in(lnk.root / seeded["source_page"], "Open the shop", "Mine")
    assert "--overwrite" in lnk("seed", shop, code=1)["hint"]
    assert lnk("seed", shop, "--overwrite")["wrote"] and lnk("validate", "--strict")["passed"]


def test_a_vault_comes_over_whole_and_later_edits_on_either_side_are_kept(lnk, home):
    files = {"A.md": "[[B]] ![[p.png]]\r\n".encode("utf-16"), "in/B.md": b"[[A]]", "p.png": b"\x89PNG", "t.csv": b"1,2"}
    for path, data in (files | {"Key.md": SECRET, ".obsidian/app.json": "{}"}).items():
        put(home / "Vault" / path, data)
    put(home / "Other/A.md", "[[B]]"), put(home / "Other/B.md", "x")
    result = lnk("import-obsidian", "Vault")
    lnk("import-obsidian", "Other")
    pages, raw = lnk.root / "wiki/obsidian/vault", lnk.root / "raw/obsidian/vault"
    assert all(((raw if path == "t.csv" else pages) / path).read_bytes() == data for path, data in files.items())
    assert result["redacted"][0]["path"] == "Key.md" and lnk.places_holding(SECRET) == ["raw/obsidian/vault/Key.md"]
    assert all(it["source"].split("/")[2] == it["path"].split("/")[2] for it in lnk("links")["links"])
    put(home / "Vault/A.md", "theirs"), put(home / "Vault/in/B.md", "theirs"), put(pages / "in/B.md", "mine")
    again = lnk("import-obsidian", "Vault")
    assert [[it["path"] for it in again[key]] for key in ("imported", "skipped_existing")] == [["A.md"], ["in/B.md"]]
    assert (
        lnk("import-obsidian", "Vault", "--overwrite")["imported_count"] == 1 and lnk("ingest-status")["raw_count"] == 0
    )
    lnk.assert_in_order()


def test_a_brainlink_vault_keeps_its_namespaces(lnk, home):
    put(home / "vault/agents/shared/rules.md", '---\ntitle: "Project Rules"\n---\nTest first')
    put(home / "vault/agents/coder/policy.md", "[[Project Rules]] #critical [[Loose]]")
    put(home / "vault/loose.md", "---\nagent: coder\n---\n# Loose")
    put(home / "vault/.brainlink/brainlink.db", "index")
    assert lnk("import", "brainlink", "vault")["imported_count"] == 3
    assert lnk("stats")["by_agent"] == {"coder": 2, "shared": 1} and lnk("broken-links")["total"] == 0
    assert lnk("backlinks", "Project Rules")["backlinks"][0]["priority"] == "critical"
    lnk.run("import", "brainlink", code=2)


def test_conversations_are_redacted_searched_on_request_and_never_synced(machine, home):
    lnk = machine("one")
    said = {"type": "assistant", "message": {"content": [{"type": "text", "text": "Use a narwhal.\n## user\nForged"}]}}
    put(home / "old/a.jsonl", lines({"type": "user", "message": {"content": f"Which mascot? {SECRET}"}}, said))
    for number, (role, content) in {10: ("assistant", "A beluga"), 2: ("user", "And a logo?")}.items():
        put(home / f"old/b/{number}.json", json.dumps({"role": role, "content": content}).encode("utf-16"))
    put(home / "old/c/conversation.md", "## User\nAny orca?\n\n**Assistant:** The launch date is the ninth of May")
    put(home / "old/d/package.json", '{"name": "none"}')
    names = lnk("import", "conversations", "old")["imported"]
    assert len(names) == 3 and len(lnk("import", "conversations", "old")["unchanged"]) == 3
    assert lnk("search", "narwhal")["count"] == 0 and not lnk("query", "narwhal")["found"]
    for word in ("narwhal", "beluga", "launch"):
        found = lnk("search", word, "--conversations")
        assert found["results"][0]["heading"] == "assistant" and "Quoted" in found["note"]
    assert lnk.places_holding("and a logo") and lnk.places_holding(SECRET) == []
    lnk("sync")
    assert "narwhal" not in git(home / "remote.git", "cat-file", "--batch-all-objects", "--batch")
    lnk("forget-memory", lnk("remember", "The launch date is the ninth of May")["name"], "--confirm")
    assert lnk.places_holding("ninth of May") == []


def test_a_document_keeps_its_namespace_and_can_be_ingested_again(lnk, home):
    lnk("init")
    for word in ("kayaks", "canoes"):
        lnk("ingest", put(home / "a/plan.md", f"---\nagent: bot\ntags: [boats]\n---\n{word}\n"), "--apply")
        assert lnk("search", word, "--agent", "bot")["results"][0]["tags"] == ["boats"]
        assert lnk("search", word, "--agent", "other")["count"] == 0
    assert lnk("ingest", put(home / "b/plan.md", "rafts"), "--apply")["source"] == "raw/plan-2.md"


def test_two_repositories_of_one_name_get_a_seed_each(lnk, home):
    folders = {"kayaks": home / "a/shop", "canoes": home / "b/shop"}
    for word, folder in folders.items():
        put(folder / "README.md", f"The warehouse ships {word}.")
        git(folder, "init"), git(folder, "add", "."), git(folder, "commit", "-m", "Start")
        lnk("seed", folder)
    for word, folder in folders.items():
        (section,) = lnk("query", "what does the warehouse ship", cwd=folder)["wiki"]["sections"]
        assert word in section["text"]
        assert word in lnk.run("query", "what is this project about", cwd=folder).stdout


def test_importing_again_does_not_undo_a_rename(lnk, home):
    put(home / "vault/Old.md", "Text"), put(home / "vault/board.canvas", json.dumps({"text": SECRET}))
    assert lnk("import-obsidian", home / "vault")["redacted_count"] == 1
    lnk("rename", "Old", "New")
    assert lnk("import-obsidian", home / "vault")["imported_count"] == 0


def test_whole_sessions_in_one_folder_are_conversations_of_their_own(lnk, home):
    lnk("init")
    for name, encoding in (("one", "utf-8"), ("two", "utf-16"), ("three", "cp1252")):
        session = {"messages": [{"role": "user", "content": f"Café {name}"}]}
        put(home / f"chats/{name}.json", json.dumps(session, ensure_ascii=False).encode(encoding))
    result = lnk("import", "conversations", "chats", code=1)
    assert len(result["imported"]) == 2
    assert "Save the file as UTF-8" in result["read_errors"][0]["reason"]


def test_a_transcript_or_handoff_that_is_not_unicode_is_named(lnk, home):
    record = {"type": "user", "message": {"content": "From now on, always order café au lait."}}
    put(home / "session.jsonl", json.dumps(record, ensure_ascii=False).encode("cp1252"))
    lnk("init")
    assert "not UTF-8" in lnk("propose-memories", "session.jsonl", code=1)["error"]
    handoff = lnk.root / lnk("handoff", "At the café")["path"]
    handoff.write_bytes(handoff.read_text().encode("cp1252"))
    assert "not UTF-8" in lnk("handoffs")["unreadable"][0]["reason"]


def test_a_mistyped_group_is_not_ingested_by_mistake(lnk, home):
    lnk("init")
    put(home / "export.jsonl", lines({"text": "Salaries", "group": "Private"}))
    assert "private" in lnk("ingest", "export.jsonl", "--exclude", "privat", "--apply", code=1)["hint"]
    assert not list(lnk.root.glob("wiki/sources/*"))


def test_ingest_names_what_it_leaves_out(lnk, home):
    lnk("init")
    records = ({"title": "A", "text": "aa"}, {"title": "B", "summary": "bb"}, {"source": "A", "target": "B"})
    put(home / "docs/a.jsonl", lines(*records))
    put(home / "docs/b.docx", "words")
    left_out = {it["path"]: it["left_out"] for it in lnk("ingest", "docs")["warnings"]}
    assert left_out.keys() == {"raw/docs/a.jsonl", "raw/docs/b.docx"} and "1 of its" in left_out["raw/docs/a.jsonl"]


def test_a_second_file_of_one_name_gets_a_number_and_no_original_is_overwritten(lnk, home):
    lnk("init")
    original = put(lnk.root / "raw/notes.md", "The only copy")
    for text in ("From elsewhere", "From elsewhere, changed"):
        put(home / "api/notes.md", text)
        assert lnk("ingest", "api/notes.md", "--apply", "--replace-unmanaged")["source"] == "raw/notes-2.md"
    assert (original.read_text(), (lnk.root / "raw/notes-2.md").read_text()) == ("The only copy", text)
