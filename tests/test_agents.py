"""Connecting agents, through their real files."""

import json
import os
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from linkgit.agents import skills
from linkgit.agents.launch import Launch
from linkgit.agents.table import AGENTS
from linkgit.cli import lnk as group
from linkgit.errors import LinkError
from linkgit.ops import Actor, Workspace, onboarding
from linkgit.ops import connect as ops
from linkgit.ops.connect import Where
from linkgit.ops.setup import init

SCRIPT = Actor("script", "api")
LINKS_SERVER = {"command": "python3", "args": ["-m", "link_mcp", "--wiki", "/old/wiki", "--surface", "full"]}


@pytest.fixture(autouse=True)
def no_agents(home, tmp_path, monkeypatch):
    """The machine's own agents are out of sight."""
    for name in list(os.environ):
        if name.startswith(("CLAUDE_", "CLINE_", "CODEX_", "COPILOT_", "GEMINI_", "KIRO_", "OPENCODE_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))


def connect(agent, where=ops.USER, **options):
    return ops.connect(Workspace.find(), agent, SCRIPT, where, **{"write": True, "hooks": True, **options})


def disconnect(agent, where=ops.USER):
    return ops.disconnect(agent, where, write=True)


def put(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def load(path):
    return json.loads(Path(path).read_bytes())


def snapshot():
    """Everything in the home folder but the workspace."""
    paths = (path for path in Path.home().rglob("*") if path.relative_to(Path.home()).parts[0] != "link")
    return {path: (path.lstat().st_mode, path.is_file() and path.read_bytes()) for path in paths}


def test_every_agent_connects_once_and_leaves_no_trace():
    assert not any(connect(agent.name, write=False)["changed"] for agent in AGENTS)
    assert list(Path.home().iterdir()) == []
    assert all(connect(agent.name)["changed"] for agent in AGENTS)
    connected = snapshot()
    again = onboarding.setup(Workspace.find(), SCRIPT)
    assert (len(again["connections"]), again["ok"], snapshot()) == (len(AGENTS), True, connected)

    server = [sys.executable, "-P", "-m", "linkgit", "mcp", str(Path.home() / "link")]
    plain = {"command": server[0], "args": server[1:]}
    assert load(".claude.json") == {"mcpServers": {"link": {"type": "stdio", **plain}}}
    assert tomllib.loads(Path(".codex/config.toml").read_text())["mcp_servers"]["link"].items() >= plain.items()
    assert load(".config/zed/settings.json") == {"context_servers": {"link": plain}}
    assert load(".config/opencode/opencode.json")["mcp"]["link"]["command"] == server
    assert list(load(".codex/hooks.json")) == ["hooks"]
    assert load(".cursor/hooks.json")["version"] == 1
    assert load(".gemini/settings.json")["hooks"]["BeforeTool"][0]["hooks"][0]["timeout"] == 10_000

    assert all(disconnect(agent.name)["ok"] for agent in AGENTS)
    assert snapshot() == {}


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"{}",
        b'\xef\xbb\xbf{\r\n\t"mcpServers": {},\r\n\t"hooks": {"BeforeTool": []} // mine\r\n}',
        '{\n    "name": "Zoë"\n}\n'.encode("utf-16"),
    ],
)
def test_a_linked_dotfile_keeps_its_bytes_link_and_permissions(content):
    put("dotfiles/gemini.json", content).chmod(0o640)
    Path(".gemini").mkdir()
    Path(".gemini/settings.json").symlink_to("../dotfiles/gemini.json")
    before = snapshot()
    assert connect("gemini")["ok"]
    assert "linkgit" in Path("dotfiles/gemini.json").read_bytes().replace(b"\0", b"").decode("latin-1")
    disconnect("gemini")
    assert snapshot() == before


def test_what_the_user_adds_meanwhile_stays():
    connect("cursor")
    hooks = load(".cursor/hooks.json")
    hooks["hooks"]["sessionStart"].append({"command": "mine"})
    put(".cursor/hooks.json", json.dumps(hooks))
    disconnect("cursor")
    assert load(".cursor/hooks.json") == {"version": 1, "hooks": {"sessionStart": [{"command": "mine"}]}}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{\n"a": 1\n"b": 2}', "line 3"),
        ("[]", "not a JSON object"),
        ("[" * 100_000, "not valid JSON"),
        ('{"mcpServers": null}', '"mcpServers" is not'),
        (b'{"a": "\xe9"}', "not UTF-8"),
        ('{"mcpServers": {"link": {"url": "https://example.com"}}}', 'another server named "link"'),
    ],
    ids=range(6),
)
def test_a_config_that_is_refused_is_untouched_and_stops_no_other_agent(content, cause):
    before = put(".cursor/mcp.json", content).read_bytes()
    Path(".kiro").mkdir()
    cursor, kiro = onboarding.setup(Workspace.find(), SCRIPT)["connections"]
    assert (cursor["ok"], kiro["ok"], kiro["changed"]) == (False, True, True)
    assert cause in cursor["files"][0]["error"]
    disconnect("cursor")
    assert [path.read_bytes() for path in Path(".cursor").iterdir()] == [before]


def test_a_read_only_file_is_reported_and_the_rest_is_done():
    put(".claude/settings.json", "{}").chmod(0o444)
    server, hooks, skill, *_ = connect("claude")["files"]
    assert (server["action"], skill["action"]) == ("create", "create")
    assert "read-only" in hooks["error"]


def test_links_server_hooks_and_section_are_replaced():
    put(".claude.json", json.dumps({"mcpServers": {"link": LINKS_SERVER | {"env": {"K": "v"}}}}))
    old_hook = {"hooks": [{"type": "command", "command": "python3 '/my old/link.py' hook session-start '/my old'"}]}
    put(".claude/settings.json", json.dumps({"hooks": {"SessionStart": [old_hook]}}))
    section = "## Link — Local Agent Memory\n\nCall it.\n\nOtherwise, keep working normally.\n\n"
    put(".claude/CLAUDE.md", f"# Mine\n\n{section}Use tabs.\n")
    unclear = put(".codex/AGENTS.md", "## Link — Local Agent Memory\nCall it.\nUse tabs.\n").read_text()

    assert "was using the workspace /old" in connect("claude", hooks=False)["notes"][0]
    entry = load(".claude.json")["mcpServers"]["link"]
    assert (entry["args"][2], entry["args"][-1], entry["env"]) == ("linkgit", "full", {"K": "v"})
    [start] = load(".claude/settings.json")["hooks"]["SessionStart"]
    assert "-m linkgit hook session-start" in start["hooks"][0]["command"]
    assert Path(".claude/CLAUDE.md").read_text() == "# Mine\n\nUse tabs.\n"
    assert section in Path(".claude/CLAUDE.md.before-linkgit").read_text()
    assert any("by hand" in note for note in connect("codex")["notes"])
    assert Path(".codex/AGENTS.md").read_text() == unclear


def test_overrides_move_the_files(home, monkeypatch):
    expected = {
        ("claude", "CLAUDE_CONFIG_DIR"): "/.claude.json",
        ("codex", "CODEX_HOME"): "/config.toml",
        ("gemini", "GEMINI_CLI_HOME"): "/.gemini/settings.json",
        ("kiro", "KIRO_HOME"): "/settings/mcp.json",
        ("copilot", "COPILOT_HOME"): "/mcp-config.json",
        ("zed", "XDG_CONFIG_HOME"): "/zed/settings.json",
        ("opencode", "OPENCODE_CONFIG_DIR"): "/opencode.json",
        ("opencode", "OPENCODE_CONFIG"): "",
        ("cline", "CLINE_DATA_DIR"): "/settings/cline_mcp_settings.json",
        ("cline", "CLINE_MCP_SETTINGS_PATH"): "",
    }
    for (agent, variable), rest in expected.items():
        monkeypatch.setenv(variable, str(home / variable))
        assert connect(agent, write=False)["config_path"] == f"{home / variable}{rest}"


def test_entries_are_found_where_an_agent_has_moved_them():
    ours = {"command": ["lnk", "mcp"]}
    put(".config/opencode/opencode.jsonc", json.dumps({"mcp": {"servers": {"link": ours}}}))
    connect("opencode")
    assert list(load(".config/opencode/opencode.jsonc")["mcp"]) == ["servers"]
    put(".copilot/mcp-config.json", json.dumps({"mcpServers": {"link": ours}}))
    disconnect("vscode")
    assert load(".copilot/mcp-config.json") == {"mcpServers": {}}
    connect("copilot")
    assert not disconnect("vscode")["found"]


def test_skills_stay_while_another_agent_reads_them_and_the_users_own_always():
    own = put(".agents/skills/link-health/SKILL.md", "Mine")
    connect("codex"), connect("zed")
    edited = Path(".agents/skills/link-memory/SKILL.md")
    edited.write_text(text := edited.read_text().replace("one claim", "two claims"))
    connect("zed"), disconnect("codex")
    assert len(list(Path(".agents/skills").iterdir())) == 4
    disconnect("zed")
    assert {path: path.read_text() for path in Path(".agents").rglob("*.md")} == {own: "Mine", edited: text}


@pytest.mark.parametrize("name", skills.NAMES)
def test_a_skill_loads_everywhere_and_has_the_agent_approve_nothing(name):
    text = skills.render(name, Launch())
    assert re.match(rf"---\nname: {name}\ndescription: [^\n:]{{1,1000}}\n---\n", text)
    named = set(re.findall(r"`lnk ([a-z-]+)", text))
    assert not named & {"review-memory", "accept-capture", "forget-memory", "enforce"}
    assert named <= {*group.list_commands(None)}


def test_a_repositorys_files_name_nothing_on_this_machine(home):
    Path("shop/.git").mkdir(parents=True)
    before, shop = snapshot(), Where(repo="shop")
    agents = [agent.name for agent in AGENTS if agent.project]
    assert all(connect(agent, shop)["changed"] for agent in agents)
    assert load("shop/.mcp.json")["mcpServers"]["link"] == {"type": "stdio", "command": "linkgit", "args": ["mcp"]}
    written = "".join(path.read_text() for path in Path("shop").rglob("*") if path.is_file())
    assert str(home) not in written and sys.executable not in written
    assert all(disconnect(agent, shop)["changed"] for agent in agents)
    assert snapshot() == before

    Path("shop/.mcp.json").symlink_to(put(home / "elsewhere.json", "{}"))
    assert "leads out" in connect("claude", shop)["files"][0]["error"]


def test_named_files_leave_the_users_own_connection_alone():
    Path("shop/.git").mkdir(parents=True)
    connect("claude")
    before = snapshot()
    for where in (Where(config="shop/.mcp.json"), Where(config="shop/.mcp.json", hooks_settings="shop/hooks.json")):
        assert "use --repo" in connect("claude", where)["notes"][0]
        disconnect("claude", where)
        assert snapshot() == before


def test_paths_stay_text_in_a_hook_and_a_missing_interpreter_blocks_nothing(home):
    workspace = Workspace.find('Zoë\'s "link" \\ $(touch x) `y`; z')
    init(workspace, SCRIPT)
    python = put(home / "my tools/pythön", '#!/bin/sh\nprintf "%s\\n" "$@"')
    python.chmod(0o755)
    for changed in (True, False):
        assert (
            ops.connect(workspace, "cursor", SCRIPT, write=True, hooks=True, python=str(python))["changed"] == changed
        )
    [hook] = load(".cursor/hooks.json")["hooks"]["beforeReadFile"]
    words = subprocess.check_output(hook["command"], shell=True, text=True).splitlines()
    assert words == ["-P", "-m", "linkgit", "hook", "pre-tool", str(workspace.root), "--agent", "cursor"]
    assert shlex.quote(str(workspace.root)) in Path(".agents/skills/link-memory/SKILL.md").read_text()
    python.unlink()
    assert subprocess.run(hook["command"], shell=True, capture_output=True).returncode == 0
    with pytest.raises(LinkError, match="would misread"):
        ops.connect(Workspace.find("$USER"), "gemini", SCRIPT)


def test_setup_moves_an_agent_only_to_a_workspace_that_is_named():
    work = Workspace.find("work")
    init(work, SCRIPT)
    put(
        ".kiro/settings/mcp.json",
        json.dumps({"mcpServers": {"link": {"command": "link-mcp", "args": ["--wiki", "~/work/wiki"]}}}),
    )
    for named, expected in ((None, work), (None, work), (Workspace.find(), Workspace.find())):
        onboarding.setup(named, SCRIPT)
        assert load(".kiro/settings/mcp.json")["mcpServers"]["link"]["args"][-1] == str(expected.root)


def test_onboarding_twice_saves_one_memory():
    for is_first in (True, False):
        result = onboarding.onboard(Workspace.find(), SCRIPT, ["zed"], write=True, first_memory="I like small commits")
        assert (result["created"], result["connections"][0]["changed"]) == (is_first, is_first)
        assert (result["ok"], result["status"]["memory_count"]) == (True, 1)


def test_from_setup_to_a_handshake_and_back(lnk, tmp_path):
    put(tmp_path / "bin/codex", "").chmod(0o755)
    assert "Codex: would be connected" in lnk.run("setup", "--preview").stdout
    assert list(Path.home().iterdir()) == []
    assert "/hooks" in lnk.run("setup", "--no-semantic").stdout
    verified = lnk("verify-mcp", "codex")
    assert ("recall" in verified["tools"], len(verified["hooks"]), verified["target"]) == (True, 5, str(lnk.root))
    assert "Codex: disconnected" in lnk.run("disconnect", "codex", "--write").stdout
    assert "lnk connect codex --write" in lnk.run("verify-mcp", "codex", code=1).stdout
    assert "in shop we" in lnk.run("next", "--project", "shop").stdout
    assert "is Link ready?" in lnk.run("welcome").stdout


def test_a_server_that_does_not_start_is_quoted(lnk, home):
    put(home / "python", "#!/bin/sh\necho 'No module named linkgit' >&2; exit 1").chmod(0o755)
    assert "No module named linkgit" in lnk("verify-mcp", "--python", "./python", code=1)["issues"][0]
