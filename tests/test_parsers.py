"""The parsers that we wrote ourselves, on soups of their own syntax."""

import re
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from linkgit.agents.markers import BEGIN, END
from linkgit.agents.toml_document import TomlDocument
from linkgit.compile.shared_file import SharedFile
from linkgit.enforce.wrappers import all_commands
from linkgit.hooks.event import Event
from linkgit.memory.anchors import Anchor, read_anchors
from linkgit.memory.conditions import read_conditions
from linkgit.memory.dates import read_day, read_timestamp
from linkgit.memory.page import Page
from linkgit.memory.rules import read_rule, suggest_rules
from linkgit.memory.secrets import Scanner, library_patterns
from linkgit.stale import manifests
from linkgit.stale.passages import read_passages
from linkgit.store.captures import Proposal, read_proposals, write_proposals
from linkgit.store.message import Message
from linkgit.web.markdown import render
from linkgit.wiki.adapters import fenced


def soup(*tokens):
    return st.lists(st.sampled_from(tokens), max_size=14).map("".join)


MARKDOWN = soup(*"a\n\n `*[]()|#<>", "\n\n", "```", "~~~", "- ", "    ", "[[a]]", "<!--", "-->", "|-|", "é", "\r\n")
SCANNER = Scanner(library_patterns())
HEX = st.sampled_from(["", "0123abc", "f" * 40])
SETTINGS = ["a = 1", "b = '''\n[servers.lnk]\n'''", "c = [\n[1],\n]", "[t]", "[servers.other]", "[[r]]", "# note", ""]


@given(soup(*"ab.é-", "/c", " d"), st.integers(1, 10**8), st.sampled_from(["f", "Cart.total"]), HEX, HEX, HEX)
def test_an_anchor_reads_back_the_same(path, line, symbol, repository, commit, fingerprint):
    anchor = Anchor(f"src{path}.py", line, symbol, repository, commit, fingerprint)
    assert read_anchors([str(anchor)]) == [anchor]


@given(soup("never ", "do not run ", "don't edit ", "`git push -f`", "`a/*.py`", "`dist/`", "`", " or ", "*", "\n"))
def test_a_suggested_rule_is_a_rule(text):
    assert all(read_rule(rule) == rule for rule in suggest_rules(text))


@given(soup("path:a", "Task: b", "PROJECT :c", ", path:*", *",: *["))
def test_the_standard_spelling_of_conditions_is_stable(text):
    try:
        standard = read_conditions(text)
    except ValueError:
        return
    assert read_conditions(standard) == standard


@given(st.dates().filter(lambda day: day.year > 999), st.sampled_from(["%Y-%m-%d", "%d %B %Y", "%b %d, %Y"]))
def test_a_day_is_read_in_any_spelling(day, spelling):
    assert read_day(read_timestamp(day.strftime(spelling))) == day.isoformat()


@given(MARKDOWN, MARKDOWN)
def test_a_token_is_redacted_wherever_it_stands(before, after):
    secret = "x7Kq9Zr2" * 4 + "Lm3P"
    assert secret[:8] not in SCANNER.redact(f"{before} ghp_{secret} {after}")


@given(st.lists(soup("\na", "\n\nb", "\n> c", "\n- scope: user", "\n## Proposal 9", " é"), max_size=3))
def test_proposals_read_back_the_same(texts):
    proposals = {number: Proposal(f"x{text}", reason="said") for number, text in enumerate(texts, 1)}
    assert read_proposals(write_proposals(proposals, "## Notes")) == (proposals, "## Notes")


@given(soup("a", "\n", "\r", "\u2028", "Link-Actor: x", "Link-Memory: y", "Link-Undoes: 1", "remember: "))
def test_a_subject_adds_no_trailer(subject):
    message = Message("remember", subject, "cli", ["0123456789abcdef"])
    assert Message.parse(message.render())._replace(subject=subject) == message


@given(st.lists(soup(*"a '\"\\$`;\n(#"), max_size=4))
def test_a_command_sent_as_a_list_keeps_its_words(words):
    event = Event({"tool_name": "shell", "tool_input": {"command": ["tool", *words]}}, "codex")
    assert [command.words for command in all_commands(event.line)] == [["tool", *words]]


@given(st.lists(st.sampled_from(SETTINGS), unique=True), st.sampled_from(["\n", "\r\n"]))
def test_toml_comes_back_byte_for_byte(lines, newline):
    text = "".join(f"{line}\n" for line in lines).replace("\n", newline)
    document = TomlDocument(text, set())
    document.put(("servers", "lnk"), {"command": "lnk"})
    assert tomllib.loads(document.text)["servers"]["lnk"] == {"command": "lnk"}
    document.remove(("servers", "lnk"))
    assert document.text == text


@given(MARKDOWN)
def test_taking_our_block_out_gives_the_file_back(text):
    written = SharedFile.parse("AGENTS.md", text).with_block(f"{BEGIN}\nx\n{END}\n")
    assert SharedFile.parse("AGENTS.md", written).with_block("") == text


@given(MARKDOWN)
def test_fenced_text_stays_one_block(text):
    assert [token.type for token in MarkdownIt().parse(fenced(text))] == ["fence"]


@given(MARKDOWN)
def test_a_passage_keeps_its_lines_and_columns(text):
    lines = text.splitlines()
    for passage in read_passages(text):
        for number, line in enumerate(passage.text.split("\n"), passage.line):
            assert all(char in (" ", lines[number - 1][at]) for at, char in enumerate(line))


@given(st.sampled_from(["package.json", "Cargo.toml", "go.mod", "Gemfile", "pom.xml"]), st.binary(max_size=40))
def test_stray_bytes_declare_no_dependency(path, data):
    assert manifests.dependencies(path, data) == frozenset()


@given(MARKDOWN, soup("<script>", "[a](javascript:b)", "![a](//b)", '[[a|" onload="b]]', "<img src=x>", "["), MARKDOWN)
def test_a_rendered_page_can_do_nothing(before, markup, after):
    html = render(before + markup + after, {"a": "wiki/a.md"}, lambda path: "/page").html
    assert not re.search(r'<(?:script|img)|<[^>]*(?: on\w+="|href="(?!/page|#|"))', html)


@pytest.mark.parametrize("text", ["# '''\nx = 1\n", "x = \"'''\"\n"])
def test_quotes_in_a_comment_or_a_string_open_nothing(text):
    document = TomlDocument(text, set())
    document.put(("servers", "lnk"), {"command": "lnk"})
    document.remove(("servers", "lnk"))
    assert document.text == text


@given(st.lists(st.sampled_from(["", " ", "  "]), min_size=1, max_size=3))
def test_a_new_key_is_a_key_however_the_others_are_indented(indents):
    header = "".join(f"{indent}key{at}: x\n" for at, indent in enumerate(sorted(indents, reverse=True)))
    page = Page.parse(f"---\n{header}---\n".encode())
    assert Page.parse(page.with_fields({"new": "y"}).to_bytes()).fields() == page.fields() | {"new": "y"}


@given(
    soup(
        "key", "token", "password", " ", " " * 12, "=", ": ", "\n", '"', "x" * 44, "ghp_", "://a:b1@", "AKIA", "A1" * 8
    )
)
def test_looking_only_around_suspects_misses_no_secret(text):
    whole = {label for label, source, flags in library_patterns() if re.search(source, text, flags)}
    assert not whole or SCANNER.find(text)
