"""The real Claude Code, Codex and Gemini CLI read what `lnk setup` writes. They run with no network and no login.

Opt in by naming the folders that hold the three programs, as in PATH: LINKGIT_AGENT_PATH=... pytest THIS_FILE
"""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import LNK

AGENT_PATH = os.environ.get("LINKGIT_AGENT_PATH")
pytestmark = pytest.mark.skipif(not AGENT_PATH, reason="needs the agents' programs in LINKGIT_AGENT_PATH")


def offline(*command):
    path = f"{AGENT_PATH}:{Path(LNK).parent}:{os.environ['PATH']}"
    variables = [f"PATH={path}", f"HOME={Path.home()}", "GEMINI_CLI_TRUST_WORKSPACE=true"]
    return ["unshare", "--map-root-user", "--net", "env", "-i", *variables, *map(str, command)]


def run(*command):
    done = subprocess.run(offline(*command), input="", capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(autouse=True)
def workspace(home, monkeypatch):
    (home / "shop/.git").mkdir(parents=True)
    monkeypatch.chdir(home / "shop")
    trust = {"projects": {os.getcwd(): {"hasTrustDialogAccepted": True}}}
    (home / ".claude.json").write_text(json.dumps(trust))
    run(LNK, "setup", home / "Zoë's \\ memory")
    return home / "Zoë's \\ memory"


def test_claude_code_connects_and_runs_the_start_hook(home, workspace):
    assert "Connected" in run("claude", "mcp", "list")
    assert "Invalid settings" not in run("claude", "doctor")
    assert "link-retrieve" in run("claude", "-p", "/context")

    python, calls = home / "recording python", home / "calls"
    python.write_text(f'#!/bin/sh\nprintf "%s\\n" "$*" >> ~/calls\nexec {shlex.quote(sys.executable)} "$@"\n')
    python.chmod(0o755)
    run(LNK, "connect", "claude-code", workspace, "--python", python, "--write")
    run("claude", "--init-only")
    assert f"-P -m linkgit hook session-start {workspace} --agent claude-code" in calls.read_text().splitlines()


def test_claude_code_connects_through_a_repositorys_files():
    run(LNK, "disconnect", "claude-code", "--write")
    run(LNK, "connect", "claude-code", "--repo", ".", "--hooks", "--write")
    Path(".claude/settings.local.json").write_text('{"enabledMcpjsonServers": ["link"]}')
    assert "Connected" in run("claude", "mcp", "list")


def test_codex_connects_and_lists_the_skills_and_hooks(workspace):
    [server] = json.JSONDecoder().raw_decode(run("codex", "mcp", "list", "--json"))[0]
    assert server["transport"]["args"][-1] == str(workspace)
    assert "link-retrieve" in run("codex", "debug", "prompt-input", "hi")

    command = offline("timeout", "60", "codex", "app-server")
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as codex:

        def ask(method, **params):
            print(json.dumps({"id": method, "method": method, "params": params}), file=codex.stdin, flush=True)
            return next(reply for reply in map(json.loads, codex.stdout) if reply.get("id") == method)["result"]

        ask("initialize", clientInfo={"name": "test", "version": "1"})
        [listed] = ask("hooks/list", cwds=[os.getcwd()])["data"]
        [running] = ask("mcpServerStatus/list")["data"]
    assert (len(listed["hooks"]), listed["warnings"], listed["errors"]) == (5, [], [])
    assert "recall" in running["tools"]


def test_gemini_connects_and_lists_the_skills():
    servers = run("gemini", "mcp", "list")
    assert "Connected" in servers and "Invalid" not in servers
    assert "link-retrieve" in run("gemini", "skills", "list")
