"""Pages as people really save and type them."""

import codecs
import contextlib

import pytest
import yaml
from conftest import link_page
from hypothesis import given
from hypothesis import strategies as st

from linkgit.errors import PageError
from linkgit.memory.page import Page
from linkgit.memory.reading import read_memory

SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16-bare": lambda text: text.encode("utf-16-le"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "blank-first-line": lambda text: f"\n{text}".encode(),
    "blank-lines": lambda text: text.replace("\n", "\n\n").encode(),
    "trailing-spaces": lambda text: text.replace("\n", "  \n").encode(),
    "case-and-comment": lambda text: text.replace("\nstatus: archived", "\nStatus: Archived # old").encode(),
    "no-final-newline": lambda text: text.rstrip().encode(),
}


def read(text):
    return read_memory("wiki/memories/x.md", text if isinstance(text, bytes) else text.encode())


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_a_page_stays_archived_and_approved_however_it_is_saved(lnk, save):
    page = lnk.approved("Zoë's café opens at nine")
    lnk("archive-memory", "zoe")
    clean = lnk("show", "zoe")
    page.write_bytes(save(page.read_text()))
    assert lnk("show", "zoe") == clean
    assert lnk.recalled("cafe") == []
    lnk("restore-memory", "zoe")
    assert lnk("recall", "cafe")["memories"][0]["recall"]["state"] == "ready"


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_editing_a_field_leaves_every_other_byte_alone(save):
    text = "---\n# note\nzeta:   {a: 1}\nstatus: archived\nscope: user  # mine\n  # why\nlist:\n- é\n---\n\n  body\n"
    edited = Page.parse(save(text)).with_fields({"scope": "global"}).to_bytes()
    assert edited == save(text.replace("user", "global"))


@pytest.mark.parametrize(
    ("header", "field", "value"),
    [
        ("tags:\n  - one\n\n  # note\n  - Two words", "tags", ["one", "two-words"]),
        ("tags:\n- 0123456\n- no", "tags", ["0123456", "no"]),
        ("tags: one, two", "tags", ["one", "two"]),
        ("tags: [\n  one,\n  'two'\n]", "tags", ["one", "two"]),
        ("title: 0123456", "title", "0123456"),
        ("title: no", "title", "no"),
        ("title: Rule: be kind", "title", "Rule: be kind"),
        ('title: "C:\\plans"', "title", "C:\\plans"),
        ("title: 'it''s'", "title", "it's"),
        ("title: >\n  folded\n  text", "title", "folded text"),
        ("  title: a\n  status: archived", "status", "archived"),
        ("Memory Type:DECISION", "memory_type", "decision"),
        ("enforce:\n  - deny write: a/**\n  - read: *.env", "enforce", ["deny write: a/**", "ask read: *.env"]),
        ("enforce: [deny write: a]", "enforce", ["deny write: a"]),
        ("applies_when:\n  - project: shop\n  - task:deploy", "applies_when", "project:shop, task:deploy"),
        ("expires_at: null", "expires_at", ""),
        *(
            (f"expires_at: {day}", "expires_at", "2026-06-13")
            for day in ("2026/06/13", "2026-6-13", "13.06.2026", "6/13/2026", "June 13, 2026", "2026-06-13T10:00:00Z")
        ),
    ],
)
def test_values_are_read_as_typed(header, field, value):
    memory = read(f"---\n{header}\n---\ntext")
    assert (getattr(memory, field), memory.faults) == (value, [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("---\na: &x [1, 2]\ntags: *x\n---\nlunch", "alias"),
        ("---\ntags: " + "[" * 500 + "]" * 500 + "\n---\nlunch", "nested"),
        ("---\nstatus: archived\nlunch", "never closed"),
        ("---\nstatus: active\nStatus: archived\n---\nlunch", "twice"),
        ('---\ntitle: "a"\n  status: archived\n---\nlunch', "not valid YAML"),
        ("---\nstatus: archvied\n---\nlunch", "not one of"),
        ("lunch\nat the café".encode("cp1252"), "Line 2 is not UTF-8"),
        ("lunch " * 200_000, "larger than"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_page_is_named_with_its_cause_and_stops_nothing(lnk, content, cause):
    lnk("init")
    lnk.write("bad.md", content)
    lnk("remember", "Lunch is at noon")
    assert lnk.recalled("lunch") == ["lunch-is-at-noon"]
    [finding] = lnk("status", "--validate", code=1)["validation"]["findings"]
    assert finding["path"] == "wiki/memories/bad.md"
    assert cause in finding["message"]
    assert cause in lnk.run("review-memory", "bad", code=1).stderr
    lnk.assert_in_order()


def test_an_ambiguous_date_is_reported_and_not_guessed():
    memory = read("---\nexpires_at: 01/02/2026\n---\ntext")
    assert (memory.expires_at, memory.faults[0][0]) == ("", "invalid_expires_at")


def test_a_page_with_no_frontmatter_is_a_pending_note(lnk):
    lnk("init")
    lnk.write("deep/My Note.MD", "# Coffee\n\nThe grinder is set to seven.\n")
    hit = lnk("recall", "grinder")["memories"][0]
    assert (hit["title"], hit["memory_type"], hit["review_status"]) == ("Coffee", "note", "pending")
    lnk("review-memory", "my note")
    after = lnk("show", "coffee")
    assert (after["id"], after["text"], after["review_status"]) == (hit["id"], hit["text"], "reviewed")


def test_a_link_to_a_file_is_not_followed(lnk, home):
    lnk("init")
    (home / "private.txt").write_text("diary")
    (lnk.root / "wiki/memories/linked.md").symlink_to(home / "private.txt")
    lnk("remember", "Lunch is at noon")
    assert lnk.recalled("diary") == []
    assert "linked.md" not in lnk.git("ls-files")


def test_links_layout_gives_the_claim_once_with_anything_added_by_hand():
    updated = (
        "The cache lives for 60 seconds.\n\nUpdate (2026-11-16T13:00:00Z, test):\n\nThe cache lives for 9 seconds."
    )
    assert read(link_page("Cache", updated)).text == "The cache lives for 9 seconds."
    assert read(link_page("Cache", "It is warm.") + "\nAsk ops first.\n").text == "It is warm.\n\nAsk ops first."


texts = st.text(st.characters(exclude_categories=["C", "Zl", "Zp"]), max_size=30)
soup = st.lists(st.sampled_from([*"-:#[]{}\"'&*|> \t\n\r,\\a", "---\n", "tags", "status", "\ufeff", "é"])).map("".join)


@given(st.dictionaries(st.sampled_from(["title", "status", "tags", "extra"]), texts | st.lists(texts, max_size=3)))
def test_what_is_written_reads_back_the_same_here_and_as_yaml(fields):
    page = Page.parse(Page().with_fields(fields).with_body("text").to_bytes())

    def tidy(values):
        return {key: [" ".join(it.split()) for it in v] if isinstance(v, list) else v for key, v in values.items()}

    assert tidy(page.fields()) == tidy(fields)
    assert (yaml.safe_load("".join(entry.text for entry in page.entries)) or {}) == fields


@given(soup, soup)
def test_any_file_is_read_without_an_exception_and_kept_byte_for_byte(header, body):
    data = f"---\nkey:{header}\n---\n{body}".encode()
    assert not read(data).approved
    with contextlib.suppress(PageError):
        page = Page.parse(data)
        assert page.to_bytes() == data
        before = page.fields()
        assert Page.parse(page.with_fields({"id": "1"}).to_bytes()).fields() == before | {"id": "1"}
