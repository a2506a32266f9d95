"""The manual is true: its examples run, its references are current, and its links lead somewhere."""

import json
import os
import re
import runpy
import shlex
import socket
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from conftest import LNK, git
from repository import Repository

from linkgit import __version__
from linkgit.cli import lnk as group

TOP = Path(__file__).parents[1]
PAGES = [TOP / "README.md", *sorted(TOP.glob("docs/*.md"))]
# Examples that never end, that download, or that need what only the reader has.
ONLY_PARSED = re.compile(
    r"^lnk (?:serve|watch|mcp|semantic --setup|verify-mcp)|NAME|URL|s3://|design\.pdf|~/[\w.]+/|import claude-code"
)
# Ends the process if it uses the network, or has git do so.
NO_NETWORK = """import os, sys
def refuse(event, arguments):
    asks_git = event == "subprocess.Popen" and {"fetch", "push", "pull", "clone", "ls-remote"} & set(arguments[1])
    if asks_git or event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        os._exit(99)
sys.addaudithook(refuse)
"""


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text())


def examples(page):
    return [line for block in blocks(page, "sh") for line in block.splitlines() if line.startswith("lnk ")]


@pytest.fixture
def shop(home, monkeypatch):
    """The reader's repository. The examples' remotes lead to folders."""
    repo = Repository(home / "shop")
    repo.commit({"src/auth.py": "TOKEN_TTL_SECONDS = 900\n", "README.md": "A shop.", "notes.md": "Always lint first."})
    for owner in ("you", "team"):
        git(home, "init", "--bare", f"remotes/{owner}/memory.git")
    git(home, "config", "--global", f"url.{home}/remotes/.insteadOf", "git@example.com:")
    monkeypatch.chdir(repo.top)
    return repo


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, shop, lnk):
    lnk("init")
    for line in examples(page):
        name, *arguments = shlex.split(line, comments=True)[1:]
        if ONLY_PARSED.search(line):
            group.get_command(None, name).make_context(name, arguments)
        else:
            lnk.run(name, *arguments)


@pytest.mark.parametrize("code", [code for page in PAGES for code in blocks(page, "python")], ids=lambda _: "python")
def test_the_python_examples_run(code):
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_python_api_has_what_its_page_names():
    named = re.findall(r"`(\w+)\.(\w+)`", (TOP / "docs/python-api.md").read_text().partition("| Create")[2])
    assert named and all(hasattr(import_module(f"linkgit.ops.{module}"), name) for module, name in named)


@pytest.mark.parametrize("part", range(3))
def test_the_example_in_each_commands_help_runs_without_the_network(part, shop, lnk, home):
    """The remotes are a socket of the test's own, which would also hear from native code."""
    syncing, endless = ("sync", "team-sync", "demo", "try"), ("serve", "server", "watch")  # Samples sync to a folder.
    names = [it for it in group.list_commands(None) if it not in syncing + endless]
    with socket.create_server(("127.0.0.1", 0)) as remote:
        url = f"http://127.0.0.1:{remote.getsockname()[1]}/memory.git"
        lnk("sync", "--init", "--remote", url)
        shop.git("remote", "add", "origin", url)
        lnk.approved("Deploy on Tuesdays, with src/auth.py", "--title", "Deploy on Tuesdays", "--scope", "project")
        lnk("add", "Architecture", "--content", "Words")
        (home / "sitecustomize.py").write_text(NO_NETWORK)
        env = os.environ | {"PYTHONPATH": str(home)}
        assert subprocess.run([LNK, "sync"], env=env).returncode == 99
        for name in names[part::3]:
            example = " ".join(group.commands[name].help.partition("Example:")[2].split())
            words = shlex.split(example.removesuffix("--setup"))[1:] if example.startswith("lnk") else [name, "--help"]
            done = subprocess.run([LNK, *words], env=env, input="", capture_output=True, text=True)
            assert done.returncode in (0, 1) and "Traceback" not in done.stderr, (example, done.stderr)
        remote.setblocking(False)
        with pytest.raises(BlockingIOError):
            remote.accept()


@pytest.mark.parametrize("name", ["cli", "mcp"])
def test_the_references_are_current(name):
    generated = runpy.run_path(str(TOP / "docs/generate.py"))[f"{name}_reference"]()
    assert (TOP / f"docs/{name}-reference.md").read_text() == generated, "Run: python docs/generate.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([\w./-]*)#?([\w-]*)\)", re.sub(r"`.*?`", "", page.read_text())):
        target = (page.parent / path if path else page).read_text(errors="replace")
        headings = [re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in re.findall(r"(?m)^#+ (.*)", target)]
        assert not anchor or anchor in headings, f"{path}#{anchor}"


def test_the_registry_entry_names_this_version():
    entry = json.loads((TOP / "server.json").read_text())
    assert entry["version"] == entry["packages"][0]["version"] == __version__
    assert f"mcp-name: {entry['name']}" in (TOP / "README.md").read_text()
