"""The agents' files: what each holds, how much, and that nothing of the user's is touched."""

import os
import shutil
import subprocess
from pathlib import Path

import frontmatter
import pytest
from conftest import git, replace_in
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from test_compile_support import Dev, alone, commit, entries, files_of, holding, merge_conflicts, new_repository, put

from linkgit.agents.markers import BEGIN, END, OWNED, compiled_lines, split_lines
from linkgit.compile.plan import drift
from linkgit.compile.record import Entry, Settings, entry_path
from linkgit.compile.targets import TARGETS
from linkgit.compile.tree import Listed
from linkgit.compile.wording import globs_of
from linkgit.errors import LinkError

ALWAYS, SCOPED, STEPS = "We deploy on Tuesdays", "Totals are in cents", "1. Bump the version\n2. Push the tag"
# What each agent loads from a repository, besides the files that those import.
READERS = {
    "Claude Code": ("CLAUDE.md", ".claude/"),
    "Codex": ("AGENTS.md", ".agents/skills/"),
    "Cursor": ("AGENTS.md", "CLAUDE.md", ".cursor/", ".claude/skills/", ".agents/skills/"),
    "VS Code": ("AGENTS.md", "CLAUDE.md", ".github/", ".claude/rules/", ".agents/skills/"),
    "Devin": ("AGENTS.md", ".devin/", ".windsurf/", ".agents/skills/"),
    "Kiro": ("AGENTS.md", ".kiro/"),
    "Antigravity": ("AGENTS.md", "GEMINI.md", ".agents/"),
    "Cline": ("AGENTS.md", ".clinerules/", ".cline/"),
}


@pytest.fixture
def repo(home):
    return new_repository(home / "shop")


@pytest.fixture
def dev(home):
    """Has a memory for everywhere, one for a file, and a procedure."""
    dev = Dev(home / "one")
    dev.says(ALWAYS)
    dev.sets(dev.says(SCOPED), 'anchors: ["src/cart.py:1 total"]')
    dev.says(STEPS, memory_type="procedure", trigger="cutting a release")
    return dev


def record(*memories, targets=("agents-md",)):
    files = {".link/project.json": Settings("shop", targets).to_text()}
    return files | {entry_path(entry.id): entry.to_text() for entry in memories}


def note(number, text, **fields):
    return Entry(f"{number:016x}", **{"title": f"Note {number}", "memory_type": "note", "text": text, **fields})


def compiled(files):
    """The files after a compile from their record."""
    files = {path: data if isinstance(data, bytes) else data.encode() for path, data in files.items()}
    plan = drift(Listed(files, files.get, {}.get))
    assert not plan.problems
    files |= {it.path: None if it.new is None else it.new.encode(it.encoding) for it in plan.changes}
    return {path: data for path, data in files.items() if data is not None}


def test_every_target_is_written_and_no_agent_gets_a_memory_twice(repo, dev):
    result = dev.compiles(repo, targets="all")
    idle = {"copilot", "windsurf", "kiro"}  # One would hide AGENTS.md from Zed, and nothing overflows.
    assert {it["target"] for it in result["budgets"] if it["tokens"]} == TARGETS.keys() - idle
    assert holding(repo, "\n@AGENTS.md\n") == ["CLAUDE.md"] and holding(repo, "\n@./AGENTS.md\n") == ["GEMINI.md"]
    for words in (ALWAYS, SCOPED, "Bump the version"):
        for agent, places in READERS.items():
            assert len([path for path in holding(repo, words) if path.startswith(places)]) <= 1, agent
    assert holding(repo, ALWAYS) == ["AGENTS.md"] and "`src/cart.py`" in (repo / "AGENTS.md").read_text()
    headers = {
        ".claude/rules/link-totals-are-in-cents.md": {"paths": ["src/cart.py"]},
        ".cursor/rules/link-totals-are-in-cents.mdc": {
            "description": SCOPED,
            "globs": "src/cart.py",
            "alwaysApply": False,
        },
        ".github/instructions/link-totals-are-in-cents.instructions.md": {"applyTo": "src/cart.py"},
        ".devin/rules/link-totals-are-in-cents.md": {"trigger": "glob", "globs": "src/cart.py"},
        ".kiro/steering/link-totals-are-in-cents.md": {"inclusion": "fileMatch", "fileMatchPattern": ["src/cart.py"]},
        ".agents/skills/cutting-a-release/SKILL.md": {
            "name": "cutting-a-release",
            "description": "Use when: cutting a release",
        },
    }
    assert {path: frontmatter.load(repo / path).metadata for path in headers} == headers
    assert alone(repo)["in_step"] and dev.compiles(repo)["in_step"]

    dev.compiles(repo, targets="agents-md")
    assert [path for path in files_of(repo) if not path.startswith((".link", "src"))] == ["AGENTS.md"]
    assert holding(repo, f"`src/cart.py`: {SCOPED}") == holding(repo, "  2. Push the tag") == ["AGENTS.md"]


def test_targets_are_the_agents_in_use_that_git_does_not_ignore(home, repo, dev):
    put(repo, {".gitignore": ".claude/\n", ".claude/settings.json": "{}", ".cursorrules": "Be brief\n"})
    put(repo, {"CLAUDE.md": "See @AGENTS.md\n", ".gemini/settings.json": '{"context": {"fileName": ["AGENTS.md"]}}'})
    commit(repo)
    result = dev.compiles(repo)
    assert result["targets"] == ["agents-md", "claude-md", "cursor-rules", "gemini-md"]
    assert holding(repo, BEGIN) == ["AGENTS.md"] and "Zed loads .cursorrules" in result["warnings"][0]
    put(repo, {".kiro/settings/mcp.json": "{}"})
    commit(repo)
    git(home, "clone", repo, "clone")
    assert alone(home / "clone")["in_step"]
    assert "kiro-rules" in dev.compiles(repo)["targets"]


def test_path_fences_become_globs_that_hold_in_any_clone(repo, dev):
    put(repo, {"web/app/[id]/page.tsx": "", "web/api/a.ts": "", "src/api/b.py": ""})
    fences = {"*/api": ["src/api/**", "web/api/**"], f"{repo}/web/*": ["web/**"], "*.tsx": ["**/*.tsx"], "*shop*": None}
    for number, fence in enumerate(fences):
        dev.says(f"Fence {number}", applies_when=f"path:{fence}")
    dev.sets(dev.says("Pages load lazily"), 'anchors: ["web/app/[id]/page.tsx", "web/api"]')
    dev.compiles(repo, targets="claude")
    paths = {entry["title"]: entry.get("paths") for entry in entries(repo)}
    assert [paths[f"Fence {number}"] for number in range(4)] == list(fences.values())
    rule = frontmatter.load(repo / ".claude/rules/link-pages-load-lazily.md")
    assert rule["paths"] == ["web/app/?id?/page.tsx", "web/api", "web/api/**"]
    assert dev.compiles(repo.rename(repo.with_name("build-7")))["in_step"]


def test_what_does_not_fit_is_shed_in_order_and_goes_where_there_is_room(repo):
    kinds = ["note", "fact", "decision", "preference"] * 10
    memories = [
        note(n, f"Number {n} " + "é" * 500, memory_type=it, updated_at=f"{2000 + n}") for n, it in enumerate(kinds)
    ]
    put(repo, {"AGENTS.md": "mine\n" * 500, "src/AGENTS.md": "nested\n" * 500})
    put(repo, record(*memories, targets=("agents-md", "kiro", "windsurf")))
    commit(repo)
    result = alone(repo, "write")
    shed = [it["name"] for it in result["dropped"] if it["target"] == "agents-md"]
    assert shed == [f"note-{n}" for n in (17, 13, 9, 5, 1, *range(36, -1, -4))]
    assert result["included"]["kiro"] == shed and result["included"]["windsurf"] == shed
    assert 31_400 < len((repo / "AGENTS.md").read_bytes().replace(b"\n", b"\r\n")) + 4_000 <= 32_768


def test_a_new_memory_that_fits_nowhere_is_not_recorded(repo, dev):
    put(repo, {"AGENTS.md": "x" * 30_000 + "\n"})
    name = dev.says("Long. " * 1000, memory_type="preference")
    assert [it["name"] for it in dev.compiles(repo)["dropped"]] == [name]
    assert len(entries(repo)) == 3 and alone(repo)["in_step"] and dev.compiles(repo)["in_step"]


def test_twins_are_given_once_and_namesakes_get_a_file_each():
    scoped = {"paths": ("src/**",), "title": "数据库"}
    memories = [note(1, ALWAYS), note(2, ALWAYS), note(3, SCOPED, **scoped), note(4, SCOPED, **scoped)]
    memories += [note(5, "Another", **scoped), note(6, "Yet another", **scoped)]
    files = compiled(record(*memories, targets=("claude-rules",)))
    assert files["AGENTS.md"].count(ALWAYS.encode()) == files["AGENTS.md"].count(b"src/**") == 1
    assert len([path for path in files if path.startswith(".claude")]) == 3


def test_links_files_are_taken_over_and_the_users_are_never_overwritten(repo, dev):
    links = f"---\ninclusion: always\n---\n{OWNED}\n\n# Link memory\n"
    mine = {".claude/skills/cutting-a-release/SKILL.md": "Mine", ".kiro/steering/link-mine.md": f"```\n{OWNED}\n```"}
    put(repo, {".kiro/steering/link-memory.md": links, ".claude/skills/old/SKILL.md": links, **mine})
    put(repo, dict.fromkeys(("AGENTS.md", "CLAUDE.md"), f"Top\n{BEGIN}\n## Link memory\n\n- {ALWAYS}\n{END}\nEnd\n"))
    result = dev.compiles(repo)
    assert [it["path"] for it in result["conflicts"]] == [".claude/skills/cutting-a-release/SKILL.md"]
    assert all((repo / path).read_text() == text for path, text in mine.items()) and not result["warnings"]
    assert not (repo / ".claude/skills/old").exists() and not (repo / ".kiro/steering/link-memory.md").exists()
    assert (repo / "CLAUDE.md").read_text() == f"Top\n{BEGIN}\n\n@AGENTS.md\n\n{END}\nEnd\n"
    assert holding(repo, "Bump the version") == [".kiro/skills/cutting-a-release/SKILL.md"]


def test_a_link_inside_the_repository_is_written_once_and_one_that_leaves_is_refused(home, repo, dev):
    put(home, {"outside/GEMINI.md": "Mine\n"})
    put(repo, {"CLAUDE.md": "# Shop\n", ".agents/skills/.keep": "", ".claude/.keep": "", ".github/.keep": ""})
    links = {"AGENTS.md": "CLAUDE.md", ".claude/skills": "../.agents/skills", "GEMINI.md": home / "outside/GEMINI.md"}
    for path, target in (
        links | {".cursor": "../outside", ".github/copilot-instructions.md": "../.git/config"}
    ).items():
        (repo / path).symlink_to(target)
    result = dev.compiles(repo, targets="claude,gemini,agents,cursor,copilot")
    assert {it["path"] for it in result["conflicts"]} == {"GEMINI.md", ".cursor", ".github/copilot-instructions.md"}
    assert files_of(home / "outside") == {"GEMINI.md": b"Mine\n"} and (repo / "AGENTS.md").is_symlink()
    assert (repo / "CLAUDE.md").read_text().count(ALWAYS) == 1 and not holding(repo, "@AGENTS.md")
    assert STEPS in (repo / ".agents/skills/cutting-a-release/SKILL.md").read_text()
    assert not alone(repo)["changes"]


def test_a_link_that_git_checked_out_as_a_file_is_followed_and_a_file_in_the_way_is_named(repo, dev):
    put(repo, {"AGENTS.md": "CLAUDE.md", "CLAUDE.md": "# Shop\n", ".clinerules": "Be brief\n"})
    assert [it["path"] for it in dev.compiles(repo, targets="claude-md,cline")["conflicts"]] == [".clinerules"]
    assert holding(repo, BEGIN) == ["CLAUDE.md"] and (repo / "AGENTS.md").read_text() == "CLAUDE.md"


def test_a_write_that_fails_changes_nothing(repo, dev, monkeypatch):
    put(repo, {"CLAUDE.md": "# Mine\n", "AGENTS.md": "# Ours\n"})
    before, replace = sorted(repo.rglob("*")), Path.replace

    def failing(source, target):
        if target.name == "CLAUDE.md":
            raise PermissionError(13, "Permission denied", str(target))
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises(LinkError, match="No file was changed"):
        dev.compiles(repo)
    assert sorted(repo.rglob("*")) == before and (repo / "AGENTS.md").read_text() == "# Ours\n"


def test_a_full_disk_changes_nothing(small_disk, dev):
    put(small_disk, {"AGENTS.md": "# Ours\n", "filler": b"x" * (shutil.disk_usage(small_disk).free - 12_288)})
    before = files_of(small_disk)
    with pytest.raises(LinkError, match="No space left"):
        dev.compiles(small_disk)
    assert files_of(small_disk) == before


def test_a_conflict_in_the_users_own_text_is_left_to_them(home, repo, dev):
    git(repo, "branch", "other")
    other = Dev(home / "two")
    other.says("Lunch is at noon")
    for branch, author in (("other", other), ("main", dev)):
        git(repo, "checkout", branch)
        put(repo, {"AGENTS.md": f"# Written on {branch}\n"})
        author.compiles(repo)
        commit(repo)
    assert merge_conflicts(repo, "other", "diff3") == ["AGENTS.md"]
    before = files_of(repo)
    assert "your own text" in alone(repo, "write")["conflicts"][0]["reason"] and files_of(repo) == before


def test_what_a_formatter_does_is_not_drift(repo, dev):
    dev.says("Use *real* files")
    dev.compiles(repo, targets="claude")
    assert holding(repo, "prettier-ignore-start") == [".claude/skills/cutting-a-release/SKILL.md", "AGENTS.md"]
    rule = repo / ".claude/rules/link-totals-are-in-cents.md"
    replace_in(rule, '["src/cart.py"]', "\n  [\n    'src/cart.py',\n  ]")
    replace_in(rule, "are in", "are\nin")
    assert alone(repo)["in_step"]
    replace_in(rule, "cents", "euros")
    assert not alone(repo)["in_step"]


def pieces(*parts):
    return st.lists(st.sampled_from(parts) | st.text("ab é\u2028", max_size=4), max_size=12).map("".join)


fenced = [f"\n{fence}\n{BEGIN}\nexample\n{END}\n{fence}\n" for fence in ("`````", "~~~~~")]
users_text = pieces("\n", "\r\n", "\r", "# Title", "- item", "\n---\n", "\n=======\n", "\t", "<!-- note -->", *fenced)


@given(
    before=users_text,
    after=users_text,
    middle=st.sampled_from(["", "\n```\nnever closed\n", f"\n{BEGIN}\nold\n{END}\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_bytes_outside_the_block_never_change_and_a_second_run_changes_nothing(before, after, middle, encoding):
    had_block = BEGIN in middle
    text = f"#{before}{middle}{after if had_block else ''}"
    once = compiled({"AGENTS.md": text.encode(encoding), **record(note(1, ALWAYS))})
    assert compiled(once) == once
    written = once["AGENTS.md"].decode(encoding)
    assert written.encode(encoding) == once["AGENTS.md"] and written.count(ALWAYS) == 1
    assert ALWAYS in split_lines(written)[max(compiled_lines(written)) - 2]
    if had_block:
        assert written.startswith(f"#{before}\n{BEGIN}") and written.endswith(after)
    own = f"#{before}\n{after}" if had_block else text
    assert compiled({"AGENTS.md": once["AGENTS.md"], **record()})["AGENTS.md"] == own.encode(encoding)


@given(
    pieces("\n", "\n\n", " ", "   ", "`", "``", "```", "~~~", "@x.md", "\\", "*", "- ", "<!--", BEGIN, END, OWNED, "!")
)
def test_a_marker_or_an_import_in_a_memory_stays_text(words):
    once = compiled(record(note(1, f"{words}."), note(2, "Last @y.md")))
    text = once["AGENTS.md"].decode()
    assert compiled(once) == once and (text.count(BEGIN), text.count(END), text.count(OWNED)) == (1, 1, 0)
    tokens = MarkdownIt().parse(text)
    inline = [child for token in tokens for child in token.children or ()]
    assert not [it for it in inline if it.type == "text" and " @" in it.content]
    assert "@y.md" in [it.content for it in inline if it.type == "code_inline"]
    assert tokens[-1].content.strip() == END


def test_compiled_lines_are_the_block_or_all_of_an_owned_file():
    assert compiled_lines(f"\ufeff{BEGIN}\r\nx\r\n{END}\r\nmine") == {0, 1, 2}
    assert compiled_lines(f"- ```\n  {BEGIN}\n  {END}\n  ```\n{BEGIN}\n{END}\n") == {4, 5}
    assert compiled_lines(f"---\npaths: []\n---\n{OWNED}\nx") == set(range(5))
    assert compiled_lines(f"{BEGIN}\nmine\n```\n{END}\n```\n") == compiled_lines(f"mine\n{OWNED}") == set()


@pytest.mark.skipif(not os.environ.get("LINKGIT_REAL_AGENTS"), reason="needs `codex`, `claude` and `unshare`")
@pytest.mark.parametrize("files", [{}, {"CLAUDE.md": "# Mine\n", ".agents/.keep": ""}])
def test_the_real_codex_and_claude_code_load_it(home, repo, dev, files):
    def offline(*command):
        isolated = ["unshare", "-n", "env", "-i", f"PATH={os.environ['PATH']}", f"HOME={home}", *command]
        return subprocess.run(isolated, cwd=repo, input="", capture_output=True, text=True, timeout=120).stdout

    put(repo, {"imported.md": "Never loaded\n", **files})
    dev.says("Ask in @imported.md first")
    dev.compiles(repo)
    prompt, context = offline("codex", "debug", "prompt-input", "hi"), offline("claude", "-p", "/context")
    assert prompt.count(ALWAYS) == 1 and context.count("shop/AGENTS.md") == 1
    assert "imported.md" not in context and "link-totals" not in context
    if files:
        assert "cutting-a-release/SKILL.md" in prompt and "cutting-a-release" in context


@pytest.mark.parametrize(
    ("text", "anchor", "globs"),
    [
        ("Always use `fetch_json` for requests.", "net.py:1 fetch_json", []),
        ("`fetch_json` retries twice.", "net.py:1 fetch_json", ["net.py"]),
        ("All code must pass mypy, as configured in pyproject.toml.", "pyproject.toml", []),
    ],
)
def test_a_rule_for_callers_is_not_kept_to_the_file_that_it_names(text, anchor, globs):
    assert globs_of(Entry("0" * 16, "Rule", "note", text, anchors=[anchor])) == globs
