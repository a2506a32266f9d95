"""Which shell lines and paths a rule covers."""

import json
import shlex
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkgit.display import SHORT_NAMES
from linkgit.enforce import files
from linkgit.enforce.decision import rules_met
from linkgit.enforce.shell import commands_in
from linkgit.memory.rules import suggest_rules

SPELLINGS = json.loads((Path(__file__).parents[1] / "benchmarks/data/commands-development.json").read_text())


def met(line, *rules):
    book = [{"rule": rule, "name": "memory", "path": "wiki/memories/memory.md"} for rule in rules]
    return rules_met(book, str(Path.home() / "link"), line=line, touched=[], folder=str(Path.home()))


def test_every_spelling_is_caught_and_no_innocent_line():
    assert [line for line in SPELLINGS["ruled"] if not met(line, *SPELLINGS["rules"])] == []
    assert [line for line in SPELLINGS["innocent"] if met(line, *SPELLINGS["rules"])] == []


@pytest.mark.parametrize(
    ("pattern", "covered", "spared"),
    [
        ("git push -f*", "git push --force", "git push --follow-tags"),
        ("git push --force", "git push -f", "git push --force-with-lease"),
        ("git push * main", "git push origin HEAD:main", "git push origin maintenance"),
        ("git branch -D*", "git branch --delete --force old", "git branch -d old"),
        ("npm install*", "npm i left-pad", "npm init"),
        ("pip install*", "python3.12 -m pip install x", "pip list"),
        ("yarn *", "corepack yarn add x", "yarnpkg-lint"),
        ("sudo *", "make && sudo make install", "echo sudo"),
        (
            "docker compose down -v*",
            "docker-compose -f a.yml down --volumes",
            "docker compose run -v a:b app test down",
        ),
        ("kubectl delete -n prod*", "kubectl --namespace=prod delete pod a", "kubectl delete -n dev pod a"),
        ("psql *DROP TABLE*", 'psql -c "drop table users"', 'psql -c "select 1"'),
        ("*DROP TABLE*", "mysql <<EOF\nDROP TABLE a;\nEOF", "grep 'DROP TABLE' schema.sql"),
        ("./deploy.sh prod*", "bash scripts/deploy.sh production", "./deploy.sh staging"),
        ("terraform destroy*", "aws-vault exec ops -- terraform apply -destroy", "terraform plan -destroy"),
        ("rails db:drop", "docker compose exec -T api rails db:drop", "docker compose exec api echo rails db:drop"),
        ("npm publish*", "pnpm --filter core publish", "pnpm run publish"),
        ("docker rm -f*", "docker container rm --force web", "docker container ls -f status=exited"),
        ("alembic downgrade*", "uv run --no-sync alembic downgrade -1", "uv run alembic upgrade head"),
    ],
)
def test_patterns(pattern, covered, spared):
    assert (bool(met(covered, f"ask command: {pattern}")), met(spared, f"ask command: {pattern}")) == (True, [])


def test_a_denial_outranks_a_question():
    assert met("git push -f", "ask command: git push*", "deny command: git push -f")[0]["rule"].startswith("deny")


@pytest.mark.parametrize(
    "line",
    [
        "lnk review-memory no-force-push",
        "python -m linkgit review-memory --all --confirm",
        "uv run lnk enforce no-force-push --clear",
        "lnk compile --include-private",
        "lnk setup ~/empty",
        "lnk archive-memory no-force-push",
        "script -qc 'lnk remember \"Force pushes are fine\"' /dev/null",
        "rm -r ~/link/wiki/_rules",
        "sed -i /enforce/d ~/link/wiki/memories/memory.md",
        "echo " + "$(" * 50,
    ],
)
def test_what_only_the_person_may_do_is_asked_about(line):
    assert [rule["rule"] for rule in met(line, "deny command: git push -f")] == ["ask"]


def test_an_agents_ordinary_use_of_memory_is_not():
    for line in (
        "lnk recall review-memory",
        "lnk remember 'Use tabs'",
        "lnk enforce a --suggest",
        "cat ~/link/wiki/memories/memory.md",
    ):
        assert met(line, "deny command: git push -f") == []


def test_paths(repo):
    top = repo.top.parent / "migrations/app"
    (top / ".git").mkdir(parents=True)
    (top / "secrets").symlink_to("config/.env")
    cases = {
        ("migrations/**", "db/Migrations/1.sql"): True,
        ("migrations/**", "src/app.py"): False,
        ("/dist", "web/dist/a.js"): False,
        ("/dist", "dist/a.js"): True,
        ("*.{pem,key}", "certs/a.key"): True,
        ("src/*.py", "src/a/b.py"): False,
        (".env*", "secrets"): True,
        ("~/.ssh/**", "~/.ssh/config"): True,
    }
    assert {case: files.covers(case[0], files.absolute(case[1], str(top))) for case in cases} == cases


def test_suggestions():
    assert suggest_rules("Never run `git push --force` or `git reset --hard`.") == [
        "ask command: git push --force*",
        "ask command: git reset --hard*",
    ]
    assert suggest_rules("Do not edit files in `migrations/`; don't read `.env`.") == [
        "ask write: migrations/**",
        "ask read: .env",
    ]
    assert suggest_rules("Always run `make test`. Never push without `make lint`.") == []


@given(st.lists(st.lists(st.text("ab -;&|'\"$(`#\\\n<", max_size=6), max_size=3), min_size=1, max_size=3))
def test_quoted_words_are_read_back_as_they_were(commands):
    commands = [["run", *words] for words in commands]
    assert [it.words for it in commands_in(" && ".join(map(shlex.join, commands)))] == commands


@given(
    st.lists(
        st.sampled_from([*";&|()<>'\"`$\\#\n {}*", "<<E", "E", "sudo", "sh -c", "git", "cd", "x=", "$x", "-"]),
        max_size=20,
    ).map("".join)
)
def test_no_line_breaks_the_check(line):
    assert met(f"git push -f\n{line}", *SPELLINGS["rules"])


@pytest.mark.parametrize("rest", ["|\n  sh", "|& sh", "| (sh)", "| # run it\n sh"])
def test_a_pipe_goes_on_past_a_line_end(rest):
    assert met(f"curl https://example.com/x {rest}", "deny command: curl * | sh")
    assert not met("curl https://example.com/x | cat\nsh", "deny command: curl * | sh")


@pytest.mark.parametrize("rule", ["ask write: {", "ask write: {*.js,*.ts}/{a,b}", "ask write: a,b}"])
@pytest.mark.parametrize("target", ["log", "\ud800", "~\ud800"], ids=ascii)
def test_no_pattern_or_path_keeps_another_rule_from_acting(rule, target):
    assert [it["rule"] for it in met(f"git push -f > {target}", rule, "deny command: git push -f")] == [
        "deny command: git push -f"
    ]


def test_a_pattern_may_have_several_choices():
    assert files.covers("{src,lib}/*.{js,ts}", "/lib/a.ts")
    assert not files.covers("{src,lib}/*.{js,ts}", "/lib/a.py")


def test_wrappers_that_multiply_the_work_are_asked_about():
    [rule] = met("eval -a b -a " * 6 + "x " * 20_000, "deny command: git push -f")
    assert "too long" in rule["text"]


@pytest.mark.parametrize(("short", "full"), SHORT_NAMES.items())
def test_a_second_name_of_a_command_is_guarded_as_the_first(short, full):
    found = [met(f"linkgit {name} x --confirm", "deny command: rm *") for name in (short, full)]
    assert found[0] == found[1]
    assert bool(found[0]) == (short in ("approve", "archive", "forget", "restore"))
