"""Merging two versions of a page."""

import re

from hypothesis import given
from hypothesis import strategies as st

from linkgit.memory import approval
from linkgit.memory.merge import merge_pages
from linkgit.memory.page import Page
from linkgit.memory.reading import read_memory

PATH, ID = "wiki/memories/x.md", "0123456789abcdef"
BASE = Page().with_fields({"id": ID, "title": "T", "tags": ["old"]}).with_body("one\ntwo\nthree\nfour")
FIELDS = {
    "title": st.sampled_from(["T", "U", "V"]),
    "tags": st.lists(st.sampled_from(["old", "red", "blue"]), unique=True),
    "visibility": st.sampled_from(["private", "project", "team"]),
    "status": st.sampled_from(["active", "archived"]),
    "trigger": st.sampled_from(["when", "whenever"]),
    "updated_at": st.sampled_from(["2026-01-01T00:00:00Z", "2026-02-01T00:00:00Z"]),
    "extra": st.sampled_from(["p", "q"]),
}


@st.composite
def edits(draw, side):
    lines = ["one", "two", "three", "four"]
    for number in range(draw(st.integers(0, 2))):
        at = draw(st.integers(0, 3))
        lines[at : at + draw(st.integers(0, 1))] = [f"{side}{number}"] * draw(st.integers(0, 1))
    page = BASE.with_fields(draw(st.fixed_dictionaries({}, optional=FIELDS))).with_body("\n".join(lines))
    if draw(st.booleans()):
        page = page.with_fields(approval.granted(read_memory(PATH, page.to_bytes()), by=side))
    return page.to_bytes()


@given(edits("left"), edits("right"), st.sampled_from([BASE.to_bytes(), None]))
def test_a_merge_is_symmetric_keeps_every_new_line_and_approves_nothing_new(left, right, base):
    merged = merge_pages(PATH, ID, base, left, right)
    assert merged == merge_pages(PATH, ID, base, right, left)
    memory, sides = read_memory(PATH, merged), [read_memory(PATH, side) for side in (left, right)]
    written = {line for side in sides for line in re.findall(r"(?:left|right)\d", side.text)}
    assert written <= set(re.findall(r"\w+", " ".join([memory.text, *memory.disputed])))
    assert not memory.faults
    assert not memory.approved or any(side.approved and side.digest == memory.digest for side in sides)


@given(edits("left"))
def test_merging_with_an_untouched_side_gives_the_edit(left):
    merged, expected = (
        read_memory(PATH, merge_pages(PATH, ID, BASE.to_bytes(), left, BASE.to_bytes())),
        read_memory(PATH, left),
    )
    assert merged._replace(edited_since_review=False) == expected
