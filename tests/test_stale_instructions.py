"""`lnk stale --instructions`: which files it reads, what else it finds, and how it reports and fixes."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkgit.agents.markers import BEGIN, END
from linkgit.stale.mentions import references_in
from linkgit.stale.passages import lines_of

SOURCE = "def parse_order(text):\n    return [line.split(',') for line in text.splitlines() if line]\n"


@pytest.fixture
def renamed(repo):
    repo.commit({"src/old.py": SOURCE, "gone.sh": "echo\n", "package.json": '{"scripts": {"ship": "./x"}}'})
    repo.commit(
        {"src/old.py": None, "lib/new.py": SOURCE, "gone.sh": None, "package.json": '{"scripts": {"release": "./x"}}'}
    )
    repo.commit({"lib/new.py": SOURCE.replace("parse_order", "read_order")})
    return repo


def found(repo, *keys):
    return [tuple(it[key] for key in keys) for it in repo.instructions()["findings"]]


def test_every_agents_files_are_read_and_no_others(renamed):
    ours = ["AGENTS.md", "GEMINI.md", ".claude/rules/a/b.md", ".cursor/rules/a.mdc", ".cursorrules", ".clinerules/a.md"]
    ours += [".windsurf/rules/a.md", ".devin/rules/a.md", ".kiro/steering/a.md", ".agents/rules/a.md", "web/CLAUDE.md"]
    ours += [
        ".github/copilot-instructions.md",
        ".github/instructions/a.instructions.md",
        "CLAUDE.local.md",
        "notes/imported.md",
    ]
    renamed.write(
        dict.fromkeys([*ours, "README.md", "docs/agents.md", "node_modules/x/AGENTS.md"], "See `src/old.py`.\n")
    )
    renamed.write({".gitignore": "CLAUDE.local.md\n", "CLAUDE.md": "@AGENTS.md\n@notes/imported.md\n"})
    assert sorted(file for file, kind in found(renamed, "file", "kind") if kind == "stale") == sorted(ours)


def test_what_was_compiled_is_skipped(renamed):
    renamed.write({"AGENTS.md": f"{BEGIN}\n- See `src/old.py`.\n{END}\n\nRun `./gone.sh`.\n"})
    assert found(renamed, "line", "reference") == [(5, "./gone.sh")]


def test_a_nested_file_speaks_from_its_own_folder(repo):
    repo.commit({"src/app.ts": "a", "web/src/app.ts": "b", "web/src/old.ts": "c"})
    repo.commit({"src": None, "web/src/old.ts": None, "web/AGENTS.md": "`src/app.ts` imports `src/old.ts`.\n"})
    assert list(repo.flagged()) == ["src/old.ts"]


def test_size_limits(repo):
    line = "x" * 99 + "\n"
    repo.write(
        {
            "AGENTS.md": line * 200,
            "web/AGENTS.md": line * 200,
            ".windsurf/rules/a.md": "é" * 12_000,
            ".devin/rules/b.md": line * 121,
        }
    )
    repo.write({"CLAUDE.md": "@AGENTS.md\n" + "a\n" * 200})
    assert found(repo, "kind", "file", "line", "over", "severity") == [
        ("size", ".devin/rules/b.md", 121, 100, "truncated"),
        ("size", "CLAUDE.md", 201, 1, "guidance"),
        ("size", "web/AGENTS.md", 128, 7232, "truncated"),
    ]
    assert repo.instructions()["flagged"] == 2


def test_a_file_that_hides_another(repo):
    repo.write({"AGENTS.md": "Keep functions short.\n", "CLAUDE.md": "Be brief.\n", ".rules": "Be kind.\n"})
    assert found(repo, "file", "check", "reference") == [
        ("AGENTS.md", "hidden", "CLAUDE.md"),
        ("AGENTS.md", "hidden", ".rules"),
    ]
    repo.write({"CLAUDE.md": "@AGENTS.md\n", ".rules": "Keep functions short.\n"})
    assert found(repo, "file") == []


def test_contradictions(repo):
    shared = "- Never commit `--no-verify` flags.\n"
    repo.write(
        {"AGENTS.md": f"{shared}- Always use tabs.\n- Indent YAML with 2 spaces.\n- Always squash pull requests.\n"}
    )
    repo.write({"GEMINI.md": f"{shared}- Never use tabs.\n- Indent YAML with 4 spaces.\n- Use `no-tabs`.\n"})
    repo.commit()
    assert found(repo, "kind", "file", "line") == [("contradiction", "AGENTS.md", 2), ("contradiction", "AGENTS.md", 3)]
    repo.remember("Never squash pull requests.")
    assert found(repo, "check", "line")[-1] == ("memory", 4)


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_fix_rewrites_plain_renames_and_no_other_byte(renamed, encoding, newline):
    text = (
        "Café: `src/old.py` has `parse_order()`,\tas [it](./src/old.py#L1) shows.\n\n```sh\n"
        "npm run ship && ./gone.sh  \n```"
    )
    renamed.write({"AGENTS.md": text.replace("\n", newline).encode(encoding)})
    result = renamed.instructions(fix=True)
    fixed = (
        text.replace("./src/old.py", "lib/new.py")
        .replace("src/old.py", "lib/new.py")
        .replace("parse_", "read_")
        .replace("ship", "release")
    )
    assert (renamed.top / "AGENTS.md").read_bytes() == fixed.replace("\n", newline).encode(encoding)
    assert (len(result["fixed"]), [it["reference"] for it in result["findings"]]) == (4, ["./gone.sh"])


def test_exit_codes_and_formats_without_a_workspace(renamed, lnk, home):
    lnk.run("stale", "--instructions", cwd=renamed.top)
    renamed.write({"a,b/AGENTS.md": "\nRun `./gone.sh`.\n"})
    assert (
        "a,b/AGENTS.md:2: ./gone.sh was removed (" in lnk.run("stale", "--instructions", cwd=renamed.top, code=1).stdout
    )
    github = lnk.run("stale", "--instructions", "--format", "github", cwd=renamed.top, code=1).stdout
    assert github.startswith("::error file=a%2Cb/AGENTS.md,line=2,title=lnk stale/path::./gone.sh was removed")
    sarif = json.loads(lnk.run("stale", "--instructions", "--format", "sarif", cwd=renamed.top, code=1).stdout)
    assert sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["region"] == {"startLine": 2}
    assert "not in a git repository" in lnk.run("stale", "--instructions", code=2).stderr
    assert not lnk.root.exists()


def test_the_last_answer_is_not_given_again_once_a_file_has_changed(repo):
    repo.commit({"src/a.py": SOURCE, "AGENTS.md": "Call `parse_order`.\n"})
    assert repo.flagged() == repo.flagged() == {}
    repo.write({"src/a.py": ""})
    assert "not committed yet" in repo.instructions()["findings"][0]["reason"]
    repo.write({"src/b.py": SOURCE})
    assert repo.flagged() == {}


@given(
    st.lists(
        st.sampled_from(
            [
                *"`*|\n\n\r /.-([)]#>",
                "a/b.py",
                "fooBar",
                "npm run x",
                "```\n",
                "A_B",
                "├── ",
                "é",
                "http://localhost:1/",
            ]
        )
    ).map("".join)
)
def test_a_reference_is_where_it_says_it_is(text):
    for it in references_in(text):
        if it.kind in ("path", "script", "env_var", "url") and it.detail != "link":
            assert lines_of(text)[it.line - 1][it.column :].startswith(it.name.partition("\n")[0])


def test_fix_keeps_a_note_of_the_rename_and_a_command_that_changes_folder(renamed):
    text = "`src/old.py` -> `lib/new.py`\n\nRun `cd src && python old.py`.\n\nSee [{0}]({0}).\n"
    renamed.write({"AGENTS.md": text.format("src/old.py")})
    renamed.instructions(fix=True)
    assert (renamed.top / "AGENTS.md").read_text() == text.format("lib/new.py")


@pytest.mark.parametrize(
    ("text", "path", "before", "after", "is_stale"),
    [
        (
            "We use the `celery` package.",
            "requirements.txt",
            "flask\ncelery".encode("utf-16"),
            "flask".encode("utf-16"),
            True,
        ),
        ("Requires Node.js 18.", ".nvmrc", "18", "# node\n\n22\n", True),
        ("Requires Node.js 18.", ".tool-versions", "nodejs 18.1.0", "ruby 3.3.0\nnodejs 22.1.0", True),
        ("Requires Go 1.19.", "go.mod", "go 1.19", "go\t1.22", True),
        ("Run `make keep`.", "Makefile", "keep:\n\techo", "keep \\\n other:\n\techo", False),
        ("Run `make keep`.", "Makefile", "keep:\n\techo", "  keep:\n\techo", False),
    ],
)
def test_a_manifest_may_be_saved_or_laid_out_in_any_way(repo, text, path, before, after, is_stale):
    repo.commit({"AGENTS.md": text, path: before})
    repo.commit({path: after})
    assert bool(repo.flagged()) == is_stale


def test_a_target_goes_with_the_rule_for_any_target(repo):
    repo.commit({"docs/Makefile": "html:\n\tbuild\n", "docs/conf.py": ""})
    repo.commit({"docs/Makefile": "%: Makefile\n\tbuild $@\n", "AGENTS.md": "Build with `make html` in docs/."})
    assert repo.flagged() == {}
    repo.commit({"docs/Makefile": None})
    assert [it["commit"] for it in repo.instructions()["findings"]] == [repo.head()]


def test_a_variable_that_moved_is_blamed_on_the_commit_that_removed_it(repo):
    read = 'import os\nos.getenv("SHOP_LOG_FILE")\n'
    repo.commit({"a.py": read, "b.py": "import os\n", "AGENTS.md": "Set `SHOP_LOG_FILE` for logs.\n"})
    repo.commit({"a.py": "import os\n", "b.py": read})
    repo.commit({"b.py": "import sys\n"})
    [finding] = repo.instructions()["findings"]
    assert repo.head()[:7] in str(finding)
