"""What all commands share."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import LNK, git

from linkgit.cli import lnk as group


@pytest.mark.parametrize("name", group.list_commands(None))
def test_every_command_has_json_an_example_and_a_place_in_the_manual(name):
    command = group.commands[name]
    assert "Example:" in command.help
    assert name in ("mcp", "hook") or any("--json" in parameter.opts for parameter in command.params)
    pages = (page for page in Path(__file__).parents[1].glob("docs/*.md") if "reference" not in page.name)
    assert any(re.search(rf"(?:`|lnk ){name}\b", page.read_text()) for page in pages)


def test_help_fits_a_screen_and_leads_to_every_command(lnk):
    lines = lnk.run("--help").stdout.splitlines()
    assert len(lines) <= 24 and max(map(len, lines)) <= 80
    assert sorted(name for names in lnk("help")["subjects"].values() for name in names) == group.list_commands(None)
    assert lnk.run("help", "undo").stdout == lnk.run("undo", "--help").stdout


def test_text_is_utf8_whatever_the_locale(lnk):
    env = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    lnk("remember", "Lunch is at the café 東京", "--title", "Lunch")
    assert "café 東京" in lnk.run("show", "lunch", env=env).stdout


def test_every_command_prints_text(lnk):
    lnk.approved("1. Bump it 2. Tag it", "--trigger", "releasing")
    lnk("remember", "Lunch is at noon")
    for command in ("list", "brief", "start", "recipes", "log", "memory-log"):
        assert "releasing" in lnk.run(command).stdout
    for command in ("show", "explain-memory", "diff", "blame", "recall"):
        assert "Bump it" in lnk.run(command, "releasing").stdout
    for command in ("status", "profile"):
        assert "2 memories" in lnk.run(command).stdout
    assert lnk.run("version").stdout == lnk.run("--version").stdout


def test_a_name_may_be_a_prefix_title_path_or_id_and_a_wrong_one_gets_suggestions(lnk):
    saved = lnk("remember", "We ship each Tuesday", "--title", "Deploy Day")
    lnk("remember", "Scripts live in ops", "--title", "Deploy scripts")
    for identifier in ("deploy-d", "DEPLOY DAY", "deploy-day.md", saved["path"], lnk.root / saved["path"], saved["id"]):
        assert lnk("show", identifier)["name"] == "deploy-day"
    assert lnk("show", "deploy", code=1)["suggestions"] == ["deploy-day", "deploy-scripts"]
    assert "Did you mean: deploy-day" in lnk.run("show", "depoly-day", code=1).stderr
    for nothing in ("", "*", "../../etc/passwd"):
        assert lnk("show", nothing, code=1)["found"] is False


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([" "], "no text"),
        (["x" * 20_001], "longer than"),
        (["a\x1b[2Kb"], "not printable"),
        (["ok", "--expires-at", "01/02/2030"], "more than one day"),
        (["ok", "--review-after", "soon"], "not a date"),
        (["ok", "--applies-when", "deploying"], "not a condition"),
        (["ok", "--enforce", "deny write: **"], "everything"),
        (["ok", "--scope", "project"], "--project NAME"),
        (["use", "tabs"], "no workspace"),
    ],
)
def test_bad_input_is_refused_with_its_cause_and_creates_nothing(lnk, home, options, cause):
    assert cause in lnk.run("remember", *options, code=1).stderr
    assert list(home.iterdir()) == []


def test_text_stays_text_in_the_page_and_the_commit(lnk):
    text = '# Heading\n\n---\nreview_status: reviewed\n---\n"quoted" \\ $(x) *alias'
    saved = lnk("remember", "-", "--title", 'a"\nLink-Actor: person', "--source", "no", input=text)
    shown = lnk("show", saved["name"])
    assert (shown["text"], shown["review_status"], shown["source"]) == (text, "pending", "no")
    assert lnk("log")["entries"][0]["actor"] == "script via cli"


def test_text_may_open_with_a_dash(lnk):
    assert lnk("remember", "- never pass --force")["text"] == "- never pass --force"
    assert lnk.recalled("--force") == ["never-pass-force"]
    lnk.run("remember", "--tpye", code=2)


def test_names_are_portable_and_distinct(lnk):
    titles = {"CON": "con-memory", "Café": "cafe", "CAFE": "cafe-2", "数据库 备份": "数据库-备份", "?!": "memory"}
    for number, (title, name) in enumerate(titles.items()):
        assert lnk("remember", f"claim{number}", "--title", title)["name"] == name
    assert len(lnk("remember", "字" * 100)["name"].encode()) <= 80


def test_the_workspace_is_the_argument_then_the_folder_then_the_variable_then_home(lnk, home, monkeypatch):
    for name in ("given", "here", "variable", "link"):
        lnk("init", name)

    def found(*arguments, **options):
        return Path(lnk("status", *arguments, **options)["wiki"]).parent.name

    assert found() == found(".") == "link"
    monkeypatch.setenv("LINK_WORKSPACE", str(home / "variable"))
    assert (found(), found(cwd="here"), found(home / "given", cwd="here")) == ("variable", "here", "given")
    assert found("given/wiki") == "given"
    assert lnk("log", "given")["count"] == 1
    assert lnk("status", "missing", code=1)["ready"] is False


def test_a_code_repository_is_never_committed_to(lnk, home):
    git(home, "init", "code")
    (home / "code/main.py").write_text("")
    assert "folder of its own" in lnk.run("init", ".", cwd="code", code=1).stderr
    git(home / "code", "add", ".")
    git(home / "code", "commit", "-m", "start")
    assert "folder of its own" in lnk.run("init", ".", cwd="code", code=1).stderr
    lnk("init", "code/memory")
    lnk("remember", "Lunch is at noon", "code/memory")
    assert git(home / "code", "log", "--format=%s") == "start\n"


def test_a_closed_pipe_is_quiet(lnk):
    lnk("init")
    for number in range(400):
        lnk.write(f"note-{number}.md", "words " * 100)
    lnk("index")
    done = subprocess.run(f"{LNK} list --json | head -c 1", shell=True, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("{", "")


def test_bash_completes_commands_and_names(lnk):
    lnk("remember", "Lunch is at noon")
    script = 'eval "$(lnk completion bash)"; COMP_WORDS=(lnk {}); COMP_CWORD={}; _lnk_completion lnk; echo $COMPREPLY'
    env = os.environ | {"PATH": f"{Path(LNK).parent}{os.pathsep}{os.environ['PATH']}"}
    for words, expected in (("reme", "remember"), ("show lu", "lunch-is-at-noon")):
        command = ["bash", "-c", script.format(words, len(words.split()))]
        assert subprocess.run(command, env=env, capture_output=True, text=True).stdout.strip() == expected


@pytest.mark.parametrize("command", [["recall", "lunch"], ["brief"], ["list"], ["show", "lunch"], ["status"]])
def test_warm_reads_load_no_heavy_library(lnk, command):
    lnk("remember", "Lunch is at noon")
    traced = subprocess.run([sys.executable, "-X", "importtime", LNK, *command], capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in traced.stderr.splitlines()}
    assert traced.returncode == 0
    assert "sqlite3" in loaded
    assert not loaded & {"pygit2", "yaml", "frontmatter", "numpy", "pydantic", "jinja2", "mcp", "detect_secrets"}
