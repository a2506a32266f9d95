"""The git hooks, run by real commits."""

import subprocess
import sys
import time

import pytest
from conftest import replace_in
from repository import PERSON, Repository

from linkgit.ops import Workspace, git_hooks
from linkgit.ops.commit_check import broken_by_commit
from linkgit.ops.compile import compile_memories
from linkgit.stale.ledger import Ledger
from linkgit.store.checkout import Checkout

PAY = "RATE_LIMIT = 5\n\n\ndef total(items):\n    return sum(items)\n"


@pytest.fixture
def shop(repo):
    repo.commit({"pay.py": PAY, "run.sh": "echo\n", "AGENTS.md": "# Shop\n\nStart with `./run.sh`.\n"})
    repo.remember("`total` in pay.py sums, and `RATE_LIMIT` is 5.", title="Totals")
    return repo


def install(repo, python=sys.executable, **options):
    return git_hooks.install(repo.workspace, str(repo.top), python=python, **options)


def commit(repo, *options):
    command = [
        "git",
        "-c",
        "user.name=Tester",
        "-c",
        "user.email=tester@example.com",
        "commit",
        "-qm",
        "Change",
        *options,
    ]
    return subprocess.run(command, cwd=repo.top, capture_output=True, text=True)


def snapshot(folder):
    return {path: (path.lstat().st_mode, path.is_file() and path.read_bytes()) for path in folder.rglob("*")}


def test_it_warns_by_default_and_blocks_if_strict(shop, lnk):
    assert lnk("git-hooks", "install", "--strict", "--repo", shop.top)["installed"]
    shop.write({"pay.py": PAY.replace("5", "50"), "run.sh": None})
    blocked = commit(shop, "-a")
    assert blocked.returncode == 1
    assert "AGENTS.md:3: ./run.sh was removed" in blocked.stderr
    assert "memory totals: RATE_LIMIT is 50 in pay.py, not 5" in blocked.stderr
    assert not install(shop)["strict"]
    warned = commit(shop, "-a")
    assert (warned.returncode, "./run.sh was removed" in warned.stderr) == (0, True)


def test_only_what_this_commit_breaks_is_named(shop):
    def staged(files):
        shop.write(files)
        shop.git("add", "-A")
        result = broken_by_commit(shop.workspace, str(shop.top))
        shop.commit()
        return [[it["reason"] for it in result[key]] for key in ("broken", "changed")]

    assert staged({"pay.py": "# Money.\n" + PAY}) == [[], []]
    assert staged({"pay.py": PAY.replace("sum", "max")}) == [[], ["total has changed in pay.py"]]
    assert staged({"run.sh": None, "start.sh": "echo\n"}) == [["./run.sh was renamed to start.sh"], []]
    assert staged({"pay.py": PAY.replace("sum", "max") + "run = 1\n"}) == [[], []]
    shop.write({"pay.py": "", "notes.txt": "a"})
    shop.git("add", "notes.txt")
    assert broken_by_commit(shop.workspace, str(shop.top)) == {"broken": [], "drifted": [], "changed": []}


@pytest.mark.parametrize("kind", ["shell", "python", "link", "switched off"])
def test_existing_hooks_keep_running_and_uninstall_restores_every_byte(shop, kind):
    hook, script = shop.top / ".git/hooks/pre-commit", shop.top / ".git/script"
    script.write_text(
        f"#!{sys.executable}\nexit('Refused')" if kind == "python" else "#!/bin/sh\necho Refused >&2\nexit 1"
    )
    if kind == "link":  # It goes by its name, and by a file beside it.
        script.write_text('#!/bin/sh\n. "$(dirname "$0")/$(basename "$0").conf"')
        hook.with_suffix(".conf").write_text("echo Refused >&2; exit 1")
    script.chmod(0o644 if kind == "switched off" else 0o750)
    hook.symlink_to(script) if kind == "link" else script.rename(hook)
    before = snapshot(hook.parent)
    install(shop)
    installed = snapshot(hook.parent)
    install(shop)
    assert snapshot(hook.parent) == installed
    shop.write({"run.sh": None})
    done = commit(shop, "-a")
    assert "./run.sh was removed" in done.stderr
    assert ("Refused" in done.stderr) == bool(done.returncode) == (kind != "switched off")
    assert not git_hooks.uninstall(str(shop.top))["installed"]
    assert snapshot(hook.parent) == before
    assert not list(hook.parents[1].glob("*lnk"))


@pytest.mark.parametrize("manager", ["tracked", "shared", "husky"])
def test_a_hooks_path_is_respected(shop, home, manager):
    folder = {"tracked": shop.top / ".githooks", "shared": home / "hooks", "husky": shop.top / ".husky/_"}[manager]
    if manager == "husky":
        shop.write(
            {
                ".husky/_/h": "",
                ".husky/_/pre-commit": "#!/bin/sh\nsh -e .husky/pre-commit\n",
                ".husky/pre-commit": "true\n",
            }
        )
        (folder / "pre-commit").chmod(0o755)
    shop.git("config", "core.hooksPath", folder)
    install(shop, strict=True)
    shop.write({"run.sh": None})
    assert commit(shop, "-a").returncode == 1
    assert not any(str(home) in path.read_text() for path in folder.parent.glob("*/pre-commit"))
    other = Repository(home / "other")
    other.git("config", "core.hooksPath", folder if manager != "husky" else folder.parent)
    assert commit(other, "--allow-empty").returncode == 0


def test_a_worktree_shares_the_hooks(shop, home):
    install(shop, strict=True)
    shop.git("worktree", "add", "-q", home / "side")
    side = Repository(home / "side")
    side.write({"pay.py": ""})
    assert "memory totals: total was removed from pay.py" in commit(side, "pay.py").stderr


@pytest.mark.parametrize("python", ["/no/such/python", "/bin/false"])
def test_a_missing_or_failing_lnk_blocks_nothing(shop, monkeypatch, python):
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    install(shop, python, strict=True)
    shop.write({"run.sh": None})
    assert commit(shop, "-a").returncode == 0


def test_verdicts_are_brought_up_to_date_after_a_commit(shop):
    install(shop)
    shop.write({"pay.py": ""})
    commit(shop, "-a")
    ledger, deadline = Ledger(shop.workspace, Checkout(shop.top)), time.monotonic() + 60
    while not ledger.stale_ids() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert len(ledger.stale_ids()) == 1


def test_a_hand_edit_to_a_compiled_block_is_named(shop):
    shop.remember("Prices are kept in cents.", visibility="project")
    compile_memories(shop.workspace, PERSON, repo=str(shop.top))
    install(shop, strict=True)
    shop.git("add", "-A")
    assert commit(shop).returncode == 0
    replace_in(shop.top / "AGENTS.md", "in cents", "in euros")
    blocked = commit(shop, "-a")
    assert (blocked.returncode, "AGENTS.md: it is out of step" in blocked.stderr) == (1, True)


def test_a_teammates_compiled_memory_is_guarded_too(shop, home):
    shop.remember("Charges stop at `RATE_LIMIT` = 5 in pay.py.", title="Charges", scope="project")
    compile_memories(shop.workspace, PERSON, repo=str(shop.top))
    shop.commit()
    shop.write({"pay.py": PAY.replace("5", "50")})
    shop.git("add", "-A")
    shop.write({".link": None})  # What is staged counts.
    for workspace in (shop.workspace, Workspace(home / "none")):
        assert [it["place"] for it in broken_by_commit(workspace, str(shop.top))["broken"]].count("memory charges") == 1


def test_a_committed_hook_in_another_language_is_never_moved(shop, lnk):
    shop.write({".githooks/pre-commit": "#!/usr/bin/env python3\nraise SystemExit(1)\n"})
    (shop.top / ".githooks/pre-commit").chmod(0o755)
    shop.commit()
    shop.git("config", "core.hooksPath", ".githooks")
    result = lnk("git-hooks", "install", "--repo", shop.top, code=1)
    assert "lnk hook pre-commit" in result["notes"][0] and result["hooks"]["post-merge"]
    assert shop.git("diff") == ""


def test_uninstall_finds_our_lines_after_an_editor_changed_their_ends(shop):
    file = shop.top / ".git/hooks/pre-commit"
    file.write_text("#!/bin/sh\nmake lint\n")
    file.chmod(0o755)
    install(shop)
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    git_hooks.uninstall(str(shop.top))
    assert file.read_bytes() == b"#!/bin/sh\r\nmake lint\r\n"


@pytest.mark.parametrize(("line", "is_enough"), [("lnk hook pre-commit", True), ("# lnk hook pre-commit", False)])
def test_a_call_of_the_persons_own_counts_unless_it_is_a_comment(shop, line, is_enough):
    file = shop.top / ".git/hooks/pre-commit"
    file.write_text(text := f"#!/bin/sh\n{line}\n")
    file.chmod(0o755)
    assert install(shop)["installed"] and (file.read_text() == text) == is_enough
