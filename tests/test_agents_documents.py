"""Editing JSON and TOML that people have laid out in their own way."""

import json
import tomllib
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkgit.agents import hook_entries, server_entry
from linkgit.agents.json_document import JsonDocument
from linkgit.agents.launch import Launch
from linkgit.agents.table import BY_NAME
from linkgit.agents.toml_document import TomlDocument

LAUNCH = Launch("C:\\Program Files\\Pythön\\python.exe", '/home/zoë/it\'s "my" // link,]')
RANDOMS = st.integers().map(Random)
GAPS = ["", "", " ", "\n", "\n  ", "\n\t", "\r\n    ", ' // a, "note" } \n', "/* { , */", "\n  // off\r\n  "]
STRINGS = ["http://x/*y*/", 'a "b" \\', ",}", "é😀", ""]
LINK_HOOK = {"command": "python3 /w/link.py hook pre-tool /w"}
OWN_HOOK = {"command": "make lint"}


def laid_out(value, random):
    """As JSON, with any spacing, comments and trailing commas."""

    def gap():
        return random.choice(GAPS)

    if not isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=random.random() < 0.5)
    is_list = isinstance(value, list)
    pairs = [("", it) for it in value] if is_list else [(f"{json.dumps(k)}{gap()}:", v) for k, v in value.items()]
    body = ",".join(gap() + label + laid_out(inner, random) + gap() for label, inner in pairs)
    return "{["[is_list] + body + random.choice(["", "," if pairs else ""]) + gap() + "}]"[is_list]


def some(random, **choices):
    return dict(random.sample(list(choices.items()), random.randint(0, len(choices))))


def wire(document, agent):
    server_entry.add(document, agent, LAUNCH.server())
    hook_entries.add(document, agent, LAUNCH)


@given(RANDOMS, st.sampled_from(["gemini", "cursor"]))
def test_json_comes_back_byte_for_byte(random, name):
    agent = BY_NAME[name]
    triggers = {hook.trigger: [{"hooks": [OWN_HOOK]}] * random.randint(0, 2) for hook in agent.hooks[:2]}
    servers = some(random, other={"args": STRINGS}, second={})
    data = some(random, theme=random.choice(STRINGS), mcpServers=servers, hooks=some(random, **triggers), version=1)
    text = random.choice(GAPS) + (laid_out(data, random) if data or random.random() < 0.5 else "") + random.choice(GAPS)
    document = JsonDocument(text, set())
    assert document.data == data
    extras = document.extras

    wire(document, agent)
    wired = document.text
    assert server_entry.find(document, agent).words == LAUNCH.server()
    assert len(hook_entries.find(document)) == len(agent.hooks)
    assert document.extras == extras
    wire(document, agent)
    assert document.text == wired

    server_entry.remove(document, agent)
    hook_entries.remove(document)
    assert document.text == text


@given(RANDOMS)
def test_removing_any_json_item_keeps_the_others_and_every_comment(random):
    data = {"list": random.sample(STRINGS, random.randint(1, 3)), **some(random, a=1, b=None, c=True)}
    document = JsonDocument(text := laid_out(data, random), set())
    index = random.randrange(len(data["list"]))
    document.remove(("list", index))
    del data["list"][index]
    assert document.data == data
    assert [document.text.count(word) for word in ("note", "off", "/* {")] == [
        text.count(word) for word in ("note", "off", "/* {")
    ]


TOML_PARTS = [
    "# only a comment",
    '[mcp_servers.other]  # mine\ncommand = "x"\nargs = [\n  "a",\n]',
    '[projects."/a b"]\ntrust_level = "trusted"',
    "[mcp_servers.linker]\nlimit = nan",
    "[tui]\n\n# about the next\nday = 2020-01-01",
    "[[rules]]\nx = 1",
    "",
]


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from(TOML_PARTS), unique=True),
    st.sampled_from(["", "\n", "\n\n", "  "]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_toml_comes_back_byte_for_byte(parts, end, newline):
    text = ("\n".join(parts) + end).replace("\n", newline)
    document = TomlDocument(text, set())
    server_entry.add(document, BY_NAME["codex"], LAUNCH.server())
    assert tomllib.loads(document.text)["mcp_servers"]["link"]["args"] == LAUNCH.server()[1:]
    server_entry.remove(document, BY_NAME["codex"])
    assert document.text == text


@pytest.mark.parametrize(
    "text",
    [
        'mcp_servers = { other = { command = "x" } }\n',
        "mcp_servers = {}\n",
        'mcp_servers.other.command = "x"\n',
        '[mcp_servers]\nother = { command = "x" }\n\n[tui]\n',
        'note = """\n[mcp_servers.link]\nx = 1\n"""\n',
    ],
)
def test_toml_in_its_rarer_forms(text):
    document = TomlDocument(text, set())
    server_entry.add(document, BY_NAME["codex"], LAUNCH.server())
    assert tomllib.loads(document.text)["mcp_servers"]["link"]["command"] == LAUNCH.python
    server_entry.remove(document, BY_NAME["codex"])
    assert document.text == text


def test_a_toml_server_goes_with_its_subtables_and_leaves_the_next_table_its_comment():
    ours = '\n\n[mcp_servers."link"]\ncommand = "lnk"\nargs = [\n  "mcp",\n]\n\n[mcp_servers.link.env]\nK = "v"'
    document = TomlDocument(f"a = 1{ours}\n\n# Colours\n[tui]\n", set())
    server_entry.remove(document, BY_NAME["codex"])
    assert document.text == "a = 1\n\n# Colours\n[tui]\n"


def test_the_users_hooks_keep_their_places():
    mixed = {"hooks": [OWN_HOOK, LINK_HOOK]}
    piped = {"hooks": [{"command": "lnk hook pre-tool | tee log"}]}
    document = JsonDocument(json.dumps({"hooks": {"PreToolUse": [{"hooks": [LINK_HOOK]}, mixed, piped]}}), set())
    hook_entries.add(document, BY_NAME["codex"], LAUNCH)
    first, *rest = document.data["hooks"]["PreToolUse"]
    assert first["hooks"][0]["command"] == LAUNCH.hook("pre-tool", "codex")
    assert rest == [{"hooks": [OWN_HOOK]}, piped]
