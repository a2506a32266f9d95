"""What is stale in an instruction file, and what only looks it. Each case is a history, a text and the verdict."""

import json

import pytest

from linkgit.stale.mentions import references_in


def body(name):
    return "".join(f"the {name} file, line {number}\n" for number in range(8))


def package(**fields):
    return json.dumps(fields, indent=2)


def scripts(*names):
    return package(scripts={name: f"run-{name.partition(':')[0]}" for name in names})


def moved(old, new):
    return [{old: body(old)}, {old: None, new: body(old)}]


def deleted(*paths, keeping=()):
    return [{path: body(path) for path in (*paths, *keeping)}, dict.fromkeys(paths)]


def changed(path, *versions):
    return [{path: version} for version in versions]


STALE = {
    "member of a removed class": (
        changed("ctx.py", "class RequestScope:\n    def push(self):\n        pass\n", "LIMIT = 1\n"),
        "`RequestScope.push` opens the session.",
        {"RequestScope.push": ""},
    ),
    "version from an earlier manifest": (
        [
            {"setup.cfg": "python_requires = >=3.6\n"},
            {"setup.cfg": None, "pyproject.toml": 'requires-python = ">=3.10"\n'},
        ],
        "We support Python 3.6 and newer.",
        {"Python 3.6": "Python 3.10"},
    ),
    "version in a gemspec": (
        changed("shop.gemspec", 's.required_ruby_version = ">= 2.2"\n', 's.required_ruby_version = ">= 3.0"\n'),
        "It needs Ruby 2.2 or newer.",
        {"Ruby 2.2": "Ruby 3.0"},
    ),
    "frozen string": (
        changed("const.rb", 'CODE_NAME = NAME = "Otter".freeze\n', 'CODE_NAME = NAME = "Seal".freeze\n'),
        '`CODE_NAME` is "Otter".',
        {"CODE_NAME": ""},
    ),
    "Go module in prose": (
        changed("go.mod", "module shop\nrequire example.org/acme/queue v1.2.0\n", "module shop\n"),
        "Jobs go through the example.org/acme/queue library.",
        {"example.org/acme/queue": ""},
    ),
    "removed directory": (
        deleted("lib/billing/a.py", "lib/billing/b.py", "lib/billing/c.py"),
        "Invoice code lives in `lib/billing/`.",
        {"lib/billing/": ""},
    ),
    "directory as an argument": (
        moved("pkg/brain/hints/hints.go", "pkg/pilot/hints/hints.go"),
        "Run one package with `go test ./pkg/brain/hints`.",
        {"./pkg/brain/hints": "pkg/pilot/hints"},
    ),
    "root files": (
        [*deleted("catalog.toml", "pack-release.sh"), {"catalog/a.toml": "a = 1\n"}],
        "`catalog.toml` maps short names to sources; ship with `./pack-release.sh`.",
        {"catalog.toml": "", "./pack-release.sh": ""},
    ),
    "bare name of a nested file": (
        deleted("apps/meter/src/tracer.ts"),
        "Print through `tracer.ts`, never directly.",
        {"tracer.ts": ""},
    ),
    "leading slash": (
        deleted("manual/pages/relay.md"),
        "Keep the screenshot in `/manual/pages/relay.md` current. It installs as `/usr/local/bin/relay`.",
        {"/manual/pages/relay.md": ""},
    ),
    "unstated package root": (
        deleted("src/orchard/mirror/a.py", keeping=("src/orchard/web/a.py", "src/orchard/store/a.py")),
        "- `/web` routes\n- `/store` persistence\n- `/mirror` replication",
        {"/mirror": ""},
    ),
    "glob": (
        [
            {"bot/persona.md": body("long"), "bot/persona_short.md": body("short")},
            {"bot": None, "bot/personas/persona.md": body("long"), "bot/personas/persona_short.md": body("short")},
        ],
        "Personas are in `bot/persona*.md`.",
        {"bot/persona*.md": "bot/personas/"},
    ),
    "rename chain": (
        [*moved("src/wire.ts", "libs/base/wire.ts"), {"libs/base": None, "libs/kernel/wire.ts": body("src/wire.ts")}],
        "Framing is in `src/wire.ts`.",
        {"src/wire.ts": "libs/kernel/wire.ts"},
    ),
    "rename chain that ends in nothing": (
        [*moved("src/wire.ts", "libs/base/wire.ts"), {"libs/base": None}],
        "Framing is in `src/wire.ts`.",
        {"src/wire.ts": ""},
    ),
    "unrelated file with the suffix": (
        [*moved("src/shapes.ts", "libs/kernel/model/shapes.ts"), {"tools/rewriter/src/shapes.ts": body("other")}],
        "Declare new messages in `src/shapes.ts`.",
        {"src/shapes.ts": "libs/kernel/model/shapes.ts"},
    ),
    "root script with a namesake in a workspace": (
        [
            {"libs/kernel/package.json": scripts("compile")},
            *changed("package.json", scripts("compile"), scripts("compile:all")),
        ],
        "From the root, run `npm run compile`.",
        {"compile": "compile:all"},
    ),
    "lifecycle scripts": (
        changed("package.json", scripts("test", "start", "lint"), scripts("lint")),
        "Use `npm test`, then `pnpm run start weekly`.",
        {"test": "", "start": ""},
    ),
    "recipe split": (
        changed("justfile", "check-db:\n  a\n", "check-db-lite:\n  b\ncheck-db-full:\n  c\n"),
        "Run `just check-db`.",
        {"check-db": ""},
    ),
    "Taskfile": (
        changed(
            "Taskfile.yml",
            "tasks:\n  tidy: a\n  fmt: b\n  docs:build: c\n",
            "includes:\n  docs: ./docs\ntasks:\n  format:\n    aliases: [fmt]\n",
        ),
        "Run `task tidy`, `task fmt` and `task docs:build`.",
        {"tidy": ""},
    ),
    "mise": (
        [
            {"mise.toml": '[tasks]\ntidy = "a"\nfmt = "b"\n"db:seed" = "c"\n'},
            {"mise.toml": "[tools]\n", "mise-tasks/db/seed.sh": "c\n", "mise-tasks/format": '#MISE alias="fmt"\n'},
        ],
        "Run `mise run tidy`, `mise run fmt` and `mise run db:seed`.",
        {"tidy": ""},
    ),
    "package manager": (
        [
            {"package-lock.json": "{}", "package.json": scripts("build", "lint")},
            {"package-lock.json": None, "pnpm-lock.yaml": "lockfileVersion: 9\n"},
        ],
        "```sh\nnpm run build\nnpm run lint\n```",
        {"npm": "pnpm"},
    ),
    "tool through a runner": (
        changed("pyproject.toml", *(f'[dependency-groups]\ndev = ["{it}>=1"]\n' for it in ("typeprobe", "quicktypes"))),
        "Check types with `uv run typeprobe`.",
        {"typeprobe": ""},
    ),
    "dependency only in a catalog": (
        [
            {"pnpm-workspace.yaml": "catalog:\n  argwright: ^2.0.0\n"},
            *changed("apps/cli/package.json", package(dependencies={"argwright": "catalog:"}), package()),
        ],
        "The command line is built on `argwright`.",
        {"argwright": ""},
    ),
    "dependency in prose": (
        changed("package.json", package(devDependencies={"packmule": "1"}), package()),
        "Bundles are produced with packmule.",
        {"packmule": ""},
    ),
    "class and test": (
        [
            {
                "shelf.go": "package a\ntype ShelfKeeper struct{}\n",
                "shelf_test.go": "package a\nfunc TestShelfOrder() {}\n",
            },
            {"shelf.go": "package a\n", "shelf_test.go": "package a\n"},
        ],
        "Register items with `ShelfKeeper`; verify with `go test -run TestShelfOrder`.",
        {"ShelfKeeper": "", "TestShelfOrder": ""},
    ),
    "name in a sample": (
        changed("settings/settings.go", "package settings\nvar FakeVendors = false\n", "package settings\n"),
        "```go\nfunc TestYourThing(t *testing.T) {\n  saved := settings.FakeVendors\n"
        "  settings.FakeVendors = true\n}\n```",
        {"settings.FakeVendors": ""},
    ),
    "name left in a record of its removal": (
        [
            {"src/types.ts": "export type CallExtras = { id: string };\n"},
            {
                "src/types.ts": "// CallExtras is gone.\n",
                "CHANGELOG.md": "Removed CallExtras.\n",
                "tools/rewrite.ts": "const renames = new Map([['CallExtras', 'Context']]);\n",
            },
        ],
        "Handlers receive a `CallExtras`.",
        {"CallExtras": ""},
    ),
    "method of a surviving class": (
        [
            {"web.py": "def route():\n    return route\n"},
            *changed("hub.py", "class Hub:\n    def route(self):\n        pass\n", "class Hub:\n    routes = []\n"),
        ],
        "Add endpoints with `Hub.route()`.",
        {"Hub.route": ""},
    ),
    "renamed variable": (
        [
            {"docs/AGENTS.md": "Old advice: avoid `SKIP_CACHE_ORPHAN_SWEEP`.\n"},
            *changed(
                "sweep.py",
                *(f'import os\nif os.getenv("SKIP_CACHE_{it}"):\n    pass\n' for it in ("ORPHAN_SWEEP", "SWEEP")),
            ),
        ],
        "Set `SKIP_CACHE_ORPHAN_SWEEP` while debugging.",
        {"SKIP_CACHE_ORPHAN_SWEEP": "SKIP_CACHE_SWEEP"},
    ),
    "parent in a drawing, once": (
        deleted("inner/cli/main.py", "inner/web/main.py"),
        "```\ninner/\n├── cli/\n└── web/\n```",
        {"inner/": ""},
    ),
    "minimum version": (
        changed("pyproject.toml", *(f'[project]\nrequires-python = ">={it}"\n' for it in ("3.10", "3.12"))),
        "Needs Python 3.10+.",
        {"Python 3.10": "Python 3.12"},
    ),
    "make target": (
        changed("Makefile", "ship: build\n\t./ship\n", "release: build\n\t./ship\n"),
        "To release, run make ship.",
        {"ship": "release"},
    ),
    "script of a workspace": (
        changed(
            "libs/kernel/package.json",
            package(name="@acme/kernel", scripts={"fuzz": "x"}),
            package(name="@acme/kernel"),
        ),
        "Run `pnpm --filter @acme/kernel fuzz`, or:\n\n```sh\ncd libs/kernel\nnpm run fuzz\n```",
        {"fuzz": ""},
    ),
    "local port and route": (
        changed(
            "app.js", 'app.get("/api/health", ok);\napp.listen(3000);\n', 'app.get("/status", ok);\napp.listen(3000);\n'
        ),
        "The app is at http://localhost:3000; probe http://localhost:3000/api/health.",
        {"http://localhost:3000/api/health": ""},
    ),
    "stated constant": (
        changed("auth.py", "TOKEN_TTL_SECONDS = 15 * 60\n", "TOKEN_TTL_SECONDS = 3600\n"),
        "`TOKEN_TTL_SECONDS` is 15 minutes.",
        {"TOKEN_TTL_SECONDS": ""},
    ),
    "link and import": (
        deleted("docs/set up.md", "docs/style.md"),
        "See [the guide](docs/set%20up.md#top) and @docs/style.md",
        {"docs/set up.md": "", "docs/style.md": ""},
    ),
    "name of a package that is gone": (
        [
            {"llm/types.go": "package llm\ntype Tool struct{}\n"},
            {"llm": None, "main.go": "package main\ntype Tool int\n"},
        ],
        "Each one implements `llm.Tool`.",
        {"llm.Tool": ""},
    ),
    "method on a variable named for its class": (
        changed("a.ts", "class OrderStore { saveAll() {} }\n", "class OrderStore {}\nconst saveAll = 1;\n"),
        "```ts\nawait orderStore.saveAll();\n```",
        {"orderStore.saveAll": ""},
    ),
    "dependency left in a comment": (
        [
            {"a.js": "// As packmule did.\n"},
            *changed("package.json", package(dependencies={"packmule": "1"}), package()),
        ],
        "Bundles are made by `packmule`.",
        {"packmule": ""},
    ),
    "tool known by a string": (
        changed("tools.ts", "server.tool('build_mac', run);\n", "server.tool('build', run);\n"),
        "Tools: `build_mac`.",
        {"build_mac": ""},
    ),
    "script named alone": (
        changed("package.json", scripts("lint:fix"), scripts()),
        "The `lint:fix` script tidies up.",
        {"lint:fix": ""},
    ),
    "file not to be edited": (deleted("gen/client.py"), "Never edit `gen/client.py` by hand.", {"gen/client.py": ""}),
}

FINE = {
    "relative to a package in the sentence": (
        deleted("src/forms.ts", keeping=("libs/model/src/forms.ts", "libs/model/src/index.ts")),
        "The model package (`libs/model/src/index.ts`) owns `src/forms.ts`.",
    ),
    "tree drawing": (moved("cli/main.py", "inner/cli/main.py"), "```\ninner/\n  cli/\n```"),
    "bare name once at the root": (
        deleted("fixtures.py", keeping=("checks/fast/fixtures.py",)),
        "Tests take their fake clock from `fixtures.py`.",
    ),
    "now ignored": (
        [{"scratch_data/a.csv": "1"}, {"scratch_data": None, ".gitignore": "scratch_data/\n"}],
        "Local assets are in `scratch_data/`.",
    ),
    "example names": (
        deleted("bits.ts", "DRAFT.md"),
        "Keep extensions in imports (e.g. `./bits.ts`), and do not create files such as DRAFT.md.",
    ),
    "file in users' projects": (
        [{"load.py": 'NAME = "WIDGET.md"\n'}, *moved("WIDGET.md", "GUIDE.md")],
        "The tool loads WIDGET.md from the user's working directory.",
    ),
    "said to be gone": (
        changed("http.py", "def stamp_headers():\n    pass\n", ""),
        "Avoid these:\n\n- `stamp_headers()`\n\n## Notes\n\n"
        "`stamp_headers()` (removed) set them. We replaced `stamp_headers`.",
    ),
    "minimum against a pin": (
        [{"pyproject.toml": '[project]\nrequires-python = ">=3.10"\n'}, *changed(".python-version", "3.10", "3.13")],
        "Needs Python 3.10+; create an environment with `uv venv --python 3.10`.",
    ),
    "upper-case file name": (
        changed("docs/old.md", "See ROLLOUT_NOTES.md", None),
        "Put planning files like ROLLOUT_NOTES.md under `notes/`.",
    ),
    "placeholder from a manual": (
        changed("docs/old.md", "```python\nos.environ['MY_SETTING']\n```", None),
        "Pass variables as a mapping, like `{'MY_SETTING': '1'}`.",
    ),
    "variable of an outside tool": (
        changed("Makefile", "sync:\n\tBUILDBOX_CACHE_DIR=.cache buildbox sync\n", "sync:\n\tbuildbox sync\n"),
        "For a clean run use `BUILDBOX_CACHE_DIR=.cache2 buildbox sync`.",
    ),
    "writing sample": (
        [{"package-lock.json": "{}"}, {"package-lock.json": None, "pnpm-lock.yaml": "a: 1\n"}],
        "Example of a numbered step: run `npm install`.",
    ),
    "task kept as an alias": (
        [{"tasks.toml": "[tidy]\nrun = 'x'\n"}, {"tasks.toml": "", "scripts/polish.sh": '#MISE alias="tidy"\n'}],
        "Run the `tidy` task before pushing.",
    ),
    "built-ins and flags": (
        [{"kernel/package.json": scripts("test")}, *changed("package.json", scripts("test"), scripts())],
        "Run `pnpm i`, `pnpm --filter kernel test`, then `pnpm pack`.",
    ),
    "slashes that are not paths": (
        deleted("src/old.py"),
        "For read/write access call `jobs/list` from `@acme/kernel`; test with `path/to/case.py`.",
    ),
    "wrong from the start": ([{"bin/emit_types.rs": "fn main() {}\n"}], "Edit `bin/cloud-emit-types.rs`."),
    "own subcommand": (
        changed("cli.py", 'add("push-all")\nadd("remote push-all")\n', 'add("remote push-all")\n'),
        "Finish with `crate-tool push-all`.",
    ),
    "inherited method": (
        changed(
            "hub.py",
            "class Hub:\n    def route(self):\n        pass\n",
            "class Base:\n    def route(self):\n        pass\nclass Hub(Base):\n    pass\n",
        ),
        "Add endpoints with `Hub.route()`.",
    ),
    "history and prohibition": (
        [
            {"package-lock.json": "{}", "old/a.py": "x"},
            {"package-lock.json": None, "pnpm-lock.yaml": "a: 1\n", "old": None},
        ],
        "Do not use `npm install`. The code used to live in `old/`. `old/a.py` was deleted in May.",
    ),
    "silenced lines": (
        deleted("a/one.py", "a/two.py"),
        "See `a/one.py`. <!-- lnk:ignore -->\n\n<!-- lnk:ignore-next-line -->\nSee `a/two.py`.",
    ),
}


def play(repo, history, text):
    for files in history:
        repo.commit(files)
    repo.write({"AGENTS.md": text + "\n"})


@pytest.mark.parametrize("name", STALE)
def test_stale(repo, name):
    history, text, expected = STALE[name]
    play(repo, history, text)
    assert repo.flagged() == expected
    findings = repo.instructions()["findings"]
    assert len(findings) == len(expected)
    assert all(it["author"] == "Tester" and it["commit"][:8] in it["reason"] and it["date"] for it in findings)


@pytest.mark.parametrize("name", FINE)
def test_fine(repo, name):
    play(repo, *FINE[name])
    result = repo.instructions()
    assert (result["findings"], result["unchecked"]) == ([], [])


def test_a_dependency_in_prose_is_less_sure_than_one_in_code(repo):
    play(repo, STALE["dependency in prose"][0], "Bundles are produced with packmule.")
    assert repo.instructions()["findings"][0]["confidence"] == "moderate"
    repo.write({"AGENTS.md": "Bundles are produced with `packmule`."})
    assert repo.instructions()["findings"][0]["confidence"] == "high"


def test_a_missing_blob_is_no_all_clear_and_is_not_cached(repo, lnk):
    play(
        repo,
        changed("build.py", 'import os\nos.environ["VENDOR_APP_ID"]\n', "pass\n"),
        "Set `VENDOR_APP_ID` when building.",
    )
    blob = repo.git("rev-parse", "HEAD~1:build.py").strip()
    stored = repo.top / ".git/objects" / blob[:2] / blob[2:]
    stored.rename(repo.top.parent / "blob")
    result = lnk("stale", "--instructions", "--repo", repo.top, code=2)
    assert [it["reference"] for it in result["unchecked"]] == ["VENDOR_APP_ID"]
    (repo.top.parent / "blob").rename(stored)
    assert repo.flagged() == {"VENDOR_APP_ID": ""}


def test_a_linked_file_with_repeated_mentions_gives_one_finding(repo):
    play(repo, deleted("perf/load_case.py"), "Run `perf/load_case.py`.\n\nTune `perf/load_case.py` first.")
    (repo.top / "CLAUDE.md").symlink_to("AGENTS.md")
    repo.commit()
    [finding] = repo.instructions()["findings"]
    assert (finding["file"], finding["line"], finding["lines"]) == ("AGENTS.md", 1, [1, 3])
    (repo.top / "CLAUDE.md").unlink()
    (repo.top / "CLAUDE.md").write_text("@AGENTS.md\n\nProfile `perf/load_case.py`.\n")
    assert [it["file"] for it in repo.instructions()["findings"]] == ["AGENTS.md", "CLAUDE.md"]


@pytest.mark.parametrize(
    ("text", "is_current"),
    [
        ("If the tests do not pass, check `a/b.py`.", True),
        ("To avoid flaky tests run `a/b.py` first.", True),
        ("Stop the server and run `a/b.py`.", True),
        ("`a/b.py` makes sure that stale pods are removed.", True),
        ("`a/b.py` tracks items that are no longer in stock.", True),
        ("## How to avoid deadlocks\n\nLock through `a/b.py`.", True),
        ("Never push without running `a/b.py`.", True),
        ("We renamed `c/d.py` to `a/b.py`.", True),
        ("Do not use `c/d.py`, use `a/b.py`.", True),
        ("`a/b.py` is not supported.", False),
        ("Prefer `c/d.py` to `a/b.py`.", False),
        ("We got rid of `a/b.py`.", False),
        ("Before v2, `a/b.py` owned the items.", False),
        ("~~Run `a/b.py`~~", False),
        ("In the payments repo, tax lives in `a/b.py`.", False),
        ("Don't import `c/d.py`, `e/f.py` or `a/b.py`.", False),
        ("## Things to avoid\n\n- `a/b.py`", False),
        ("Read `a/b.py` if it exists.", False),
    ],
)
def test_what_counts_as_current(text, is_current):
    assert ("a/b.py" in [it.name for it in references_in(text)]) == is_current
