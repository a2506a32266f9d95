"""Anchors: how they are chosen, and their verdicts as the code changes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from repository import PERSON

from linkgit.errors import LinkError
from linkgit.memory.anchors import Anchor, read_anchors
from linkgit.ops.edit import update
from linkgit.ops.review import approve
from linkgit.ops.stale import stale
from linkgit.ops.why import why
from linkgit.stale.definitions import definitions_in
from linkgit.stale.fingerprint import fingerprint

# For each language: a constant and a function, and the same as a formatter and a commenter would leave them.
LANGUAGES = {
    "py": (
        "TTL = 900\nclass Cart:\n    def total(self, a):\n        return sum(a, 'x') + 1\n",
        'class Cart:\n\n  def total(\n    self,\n    a,\n  ):\n    """Sum."""\n    # so\n'
        '    return (sum(a, "x")\n      + 1)\nTTL=900  # s\n',
    ),
    "js": (
        "const TTL = 900\nclass Cart { total(a) { return a.map(x => x + 'y') + 1 } }\n",
        'class Cart {\n  /** Sum. */\n  total(a,) {\n    return a.map((x) => x + "y") + 1; // so\n  }\n}\n'
        "const TTL = 900;\n",
    ),
    "ts": (
        "export const TTL: number = 900\nexport class Cart { total(a: number): number { return a + 1 } }\n",
        "export class Cart {\n  total(\n    a: number,\n  ): number {\n    /* so */ return a + 1;\n  }\n}\n"
        "export const TTL: number = 900;\n",
    ),
    "tsx": (
        "const TTL = 900\nfunction total() { return <b a='x'>the sum {n + 1}</b> }\n",
        'function total() {\n  // so\n  return (\n    <b a="x">\n      the sum {n + 1}\n    </b>\n  );\n}\n'
        "const TTL = 900;\n",
    ),
    "go": (
        "package a\nconst TTL = 900\nfunc (c *Cart) total(a int) int { return a + 1 }\n",
        "package a\n// total sums.\nfunc (c *Cart) total(\n\ta int,\n) int {\n\treturn a + 1 // so\n}\n"
        "const (\n\tTTL = 900\n)\n",
    ),
    "rs": (
        "const TTL: u64 = 900;\nimpl Cart { fn total(&self, a: u8) -> u8 { a + 1 } }\n",
        "impl Cart {\n    /// Sums.\n    fn total(\n        &self,\n        a: u8,\n    ) -> u8 {\n"
        "        a + 1 // so\n    }\n}\nconst TTL: u64 = 900;\n",
    ),
    "java": (
        "class Cart { static final int TTL = 900; int total(int a) { return a + 1; } }\n",
        "class Cart {\n  /** Sum. */\n  int total(int a)\n  {\n    return a + 1; // so\n  }\n"
        "  static final int TTL = 900;\n}\n",
    ),
    "c": (
        "#define TTL 900\nint *total(int *a) { return a + 1; }\n",
        "int*\ntotal(int* a)\n{\n\t/* so */\n\treturn a + 1;\n}\n#define TTL   900 // s\n",
    ),
    "cpp": (
        "constexpr int TTL = 900;\nint Cart::total(int a) const { return a + 1; }\n",
        "int Cart::total(int a) const\n{\n  // so\n  return a + 1;\n}\nconstexpr int TTL = 900;\n",
    ),
    "cs": (
        "namespace N { class Cart { const int TTL = 900; int total(int a) { return a + 1; } } }\n",
        "namespace N;\nclass Cart\n{\n  /// <summary>Sum.</summary>\n  int total(int a)\n  {\n"
        "    return a + 1;\n  }\n  const int TTL = 900;\n}\n",
    ),
    "rb": (
        "class Cart\n  TTL = 900\n  def total(a)\n    sum(a, 'x') + 1\n  end\nend\n",
        'class Cart\n  # Sum.\n  def total(a)\n\n      sum(a,\n        "x") + 1 # so\n  end\n  TTL = 900\nend\n',
    ),
    "php": (
        "<?php\nclass Cart { const TTL = 900; function total($a) { return sum($a, 'x') + 1; } }\n",
        '<?php\nclass Cart\n{\n  function total($a)\n  {\n    // so\n    return sum($a, "x") + 1;\n  }\n'
        "  const TTL = 900;\n}\n",
    ),
    "kt": (
        "const val TTL = 900\nclass Cart {\n  fun total(a: Int): Int { return a + 1 }\n}\n",
        "class Cart {\n  /** Sum. */\n  fun total(\n    a: Int,\n  ): Int {\n    return a + 1 // so\n  }\n"
        "}\nconst val TTL = 900\n",
    ),
    "swift": (
        "let TTL = 900\nstruct Cart {\n  func total(a: Int) -> Int { return a + 1 }\n}\n",
        "struct Cart {\n  /// Sum.\n  func total(a: Int) -> Int {\n    // so\n    return a + 1\n  }\n}\n"
        "let TTL = 900\n",
    ),
    "sh": (
        'TTL=900\ntotal() { expr "$1" + 1; }\n',
        '# Sum.\ntotal()\n{\n    expr "$1"   + 1  # so\n}\nTTL=900\n',
    ),
}
PAY = "def total(items):\n    amount = sum(item.price for item in items)\n    return round(amount * 1.2, 2)\n"
OTHER = "\n\ndef other():\n    return None\n"


def labels(saved):
    return [anchor.label for anchor in read_anchors(saved["anchors"])]


@pytest.mark.parametrize("suffix", LANGUAGES)
def test_verdicts_in_each_language(repo, suffix):
    path, (first, tidied) = f"src/cart.{suffix}", LANGUAGES[suffix]
    repo.commit({path: first})
    saved = repo.remember(f"`total` in {path} adds the fee, and `TTL` is 900.")
    assert [label.rpartition(".")[2].rpartition(":")[2] for label in labels(saved)] == ["total", "TTL"]
    repo.commit({path: b"\xef\xbb\xbf" + tidied.replace("\n", "\r\n").encode()})
    assert repo.reasons() == []
    repo.write({path: tidied.replace("+ 1", "- 1").replace("900", "3600")})
    assert repo.reasons() == ["contradicted", "changed"]
    repo.write({path: tidied.replace("total", "amount").replace("TTL", "ZZ").replace("900", "f()")})
    assert sorted(repo.reasons()) == ["removed", "renamed"]


def test_what_is_anchored(repo):
    twice = "def render_page():\n    pass\n"
    repo.commit(
        {"src/pay.py": PAY + "\ndef apply_discount():\n    pass\n", "a.py": twice, "b.py": twice, "ci.yml": "a: 1"}
    )
    assert labels(repo.remember("Call apply_discount before render_page.")) == ["src/pay.py:apply_discount"]
    assert labels(repo.remember("The total function in pay.py rounds; see ci.yml.")) == ["src/pay.py:total", "ci.yml"]
    assert labels(repo.remember("`total()` never sees refunds.")) == ["src/pay.py:total"]
    assert labels(repo.remember("The total is what customers see first.")) == []
    assert labels(repo.remember("VAT is included.", "src/pay.py:total", "src", "a.py:2")) == [
        "src/pay.py:total",
        "src",
        "a.py:render_page",
    ]
    for wrong, hint in {
        "src/pay.py:totals": "Did you mean total",
        "nope.py": "no nope.py",
        "ci.yml:a": "whole file",
        "../x": "has no",
    }.items():
        with pytest.raises(LinkError, match=hint):
            repo.remember("Something else entirely.", wrong)


def test_a_finding_names_its_commit_and_a_change_its_diff(repo, lnk):
    repo.commit({"pay.py": PAY, "auth.py": "TOKEN_TTL_SECONDS = 900\n"})
    saved = repo.remember("`total` in pay.py adds VAT.")
    repo.commit({"pay.py": PAY.replace("1.2", "1.25")})
    culprit = repo.head()
    repo.commit({"pay.py": "import os\n" + PAY.replace("1.2", "1.25")})
    [warning] = repo.verdicts()
    assert (warning["reason"], warning["commit"], warning["author"]) == ("changed", culprit, "Tester")
    assert "-    return round(amount * 1.2, 2)\n+    return round(amount * 1.25, 2)" in warning["diff"]
    assert "1.25" in lnk.run("stale", cwd=repo.top).stdout
    lnk.run("stale", "--strict", cwd=repo.top, code=1)
    assert lnk("review-memory", saved["name"], cwd=repo.top)["updated"]
    assert repo.reasons() == []

    repo.remember("`TOKEN_TTL_SECONDS` is 900.")
    repo.commit({"auth.py": "TOKEN_TTL_SECONDS = 3600\n"})
    result = lnk("stale", "--repo", repo.top, code=1)
    assert (result["checked"], result["flagged"], result["changed"]) == (2, 1, False)
    assert result["memories"][0]["lines"][0].startswith(
        f"TOKEN_TTL_SECONDS is 3600 in auth.py, not 900 ({repo.head()[:8]}"
    )


def test_approving_does_not_make_a_wrong_value_right(repo, monkeypatch):
    repo.commit({"auth.py": "TOKEN_TTL_SECONDS = 900\n"})
    name = repo.remember("`TOKEN_TTL_SECONDS` is 900.")["name"]
    repo.commit({"auth.py": "TOKEN_TTL_SECONDS = 3600\n"})
    monkeypatch.chdir(repo.top)
    assert approve(repo.workspace, name, PERSON)["remaining_issues"][0]["code"] == "stale_reference"
    update(repo.workspace, name, "`TOKEN_TTL_SECONDS` is 1 hour.", PERSON, replace=True)
    assert approve(repo.workspace, name, PERSON)["remaining_issues"] == []
    assert repo.reasons() == []


def test_moves_are_followed_and_fixed(repo, lnk):
    repo.commit({"pay.py": PAY + OTHER, "ci.yml": "jobs:\n  test: pytest\n"})
    by_file, by_name = (
        repo.remember("`total` in pay.py adds VAT; ci.yml tests it."),
        repo.remember("Refunds skip `total()`."),
    )
    repo.commit({"pay.py": OTHER, "billing/sums.py": PAY})
    assert [(it["reason"], it["successor"]) for it in repo.verdicts()] == [
        ("renamed", "billing/sums.py:total"),
        ("moved", "billing/sums.py:total"),
    ]
    assert why(repo.workspace, "billing/sums.py:total", repo=str(repo.top))["count"] == 2

    repo.commit(
        {"billing/sums.py": PAY.replace("total", "gross"), "ci.yml": None, "checks.yml": "jobs:\n  test: pytest\n"}
    )
    result = stale(repo.workspace, str(repo.top), fix_as=PERSON)
    assert (result["changed"], result["flagged"], result["warnings"]) == (True, 0, [])
    shown = [lnk("show", saved["name"]) for saved in (by_file, by_name)]
    assert [it["text"] for it in shown] == [
        "`gross` in billing/sums.py adds VAT; checks.yml tests it.",
        "Refunds skip `gross()`.",
    ]
    assert {it["review_status"] for it in shown} == {"pending"}


@pytest.mark.parametrize("way", ["merge", "squash", "cherry-pick"])
def test_code_on_another_branch(repo, way):
    repo.commit({"auth.py": "TOKEN_TTL_SECONDS = 900\n"})
    repo.git("switch", "-qc", "feature")
    repo.commit({"auth.py": "TOKEN_TTL_SECONDS = 3600\n", "pay.py": PAY, "ci.yml": "a: 1\n"})
    repo.remember("`total` in pay.py adds VAT, `TOKEN_TTL_SECONDS` is 3600, and ci.yml runs both.")
    repo.git("switch", "-q", "main")
    repo.commit({"README.md": "Meanwhile.\n"})
    assert repo.reasons() == ["elsewhere"] * 3
    assert "not on this branch yet" in repo.verdicts()[0]["evidence"]
    repo.git(
        *{"merge": ["merge", "feature"], "squash": ["merge", "--squash", "feature"], "cherry-pick": [way, "feature"]}[
            way
        ]
    )
    repo.commit()
    repo.git("branch", "-D", "feature")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")
    assert repo.reasons() == []
    repo.commit({"pay.py": None, "auth.py": "TOKEN_TTL_SECONDS = 60\n"})
    assert repo.reasons() == ["removed", "contradicted"]


def test_code_that_was_not_committed_when_it_was_remembered(repo):
    repo.commit({"auth.py": "RETRY_LIMIT = 1\n"})
    repo.write({"auth.py": "RETRY_LIMIT = 3\n"})
    repo.remember("`RETRY_LIMIT` is 3.")
    assert repo.reasons() == []
    repo.commit({"auth.py": "RETRY_LIMIT = 5\n"})
    assert repo.reasons() == ["contradicted"]


def test_a_half_typed_file_is_a_doubt_and_not_a_removal(repo):
    repo.commit({"pay.py": PAY})
    repo.remember("`total` in pay.py adds VAT.")
    repo.write({"pay.py": "x = ([\n" + PAY})
    assert repo.reasons() == ["unknown"]


def test_links_anchors_are_read_and_another_repositorys_are_left_alone(repo, lnk):
    repo.commit({"src/pay.py": PAY + OTHER})
    root = repo.head()[:12]
    for name, anchor in {"ours": f"src/pay.py:1 total @{root}", "theirs": "src/pay.py:1 total @3f488cc34536"}.items():
        lnk.write(f"{name}.md", f'---\nanchors: ["{anchor}"]\n---\n`total` in src/pay.py is {name}.\n')
    repo.commit({"src/pay.py": OTHER + "\n\n" + PAY})
    assert repo.reasons() == []
    repo.commit({"src/pay.py": OTHER})
    [memory] = repo.stale()["memories"]
    assert memory["name"] == "ours"
    assert {"kind": "anchor", "path": "src/pay.py", "reason": "removed", "successor": ""}.items() <= memory["findings"][
        0
    ].items()


def test_why(repo):
    repo.commit({"src/pay.py": PAY + OTHER, "src/ship.py": OTHER})
    total, file = (
        repo.remember("`total` in src/pay.py adds VAT.")["name"],
        repo.remember("src/ship.py is frozen.")["name"],
    )
    expected = {
        "src/pay.py": [total],
        "pay.py": [total],
        "src/pay.py:total": [total],
        "total": [total],
        "src/pay.py:other": [],
        "src": [file, total],
    }
    for target, names in expected.items():
        assert sorted(it["name"] for it in why(repo.workspace, target, repo=str(repo.top))["memories"]) == names, target


@given(
    st.from_regex(r"[a-z é]{1,8}(/[a-z.() -]{0,8}[a-z]){1,2}", fullmatch=True)
    .map(str.strip)
    .filter(lambda it: it[0] != "/"),
    st.from_regex(r"([A-Z][a-z]{0,5}\.)?[a-z_-]{0,5}[a-z]\??|", fullmatch=True),
    st.lists(st.from_regex(r"[0-9a-f]{12}|", fullmatch=True), min_size=3, max_size=3),
)
def test_an_anchor_reads_back_as_it_was_written(path, symbol, marks):
    anchor = Anchor(path, 7 if symbol else 0, symbol, *marks)
    assert read_anchors([str(anchor)]) == [anchor]


@pytest.mark.parametrize(
    ("suffix", "one", "other", "is_same"),
    [
        ("ts", 'class A { @Roles("admin") f() {} }', 'class A { @Roles("guest") f() {} }', False),
        ("ts", "export const f = 1", "const f = 1", False),
        ("ts", "const f = () => ({})", "const f = () => {}", False),
        ("rs", "#[cfg(test)]\nfn f() {}", "fn f() {}", False),
        ("rs", "fn f() { calc() }", "fn f() { calc(); }", False),
        ("py", "f = (1,)", "f = (1)", False),
        ("py", "f = {}", "f = ()", False),
        ("sh", 'f() { echo "$HOME"; }', "f() { echo '$HOME'; }", False),
        ("ts", "type f = 'a' | 'b'", 'type f =\n  | "a"\n  | "b";', True),
        ("ts", "const f = [{'a': .5}, `${ a+1 }`, new Date]", "const f = [{ a: 0.5 }, `${a + 1}`, new Date()];", True),
        ("py", "class f():\n  a = F'{1+2}', 1., 'b' 'c'", 'class f:\n    a = (f"{1 + 2}", 1.0, "bc")', True),
    ],
)
def test_what_a_fingerprint_notices(suffix, one, other, is_same):
    prints = [fingerprint(definitions_in(f"a.{suffix}", source.encode(), "f")) for source in (one, other)]
    assert fingerprint([]) not in prints
    assert (prints[0] == prints[1]) == is_same


@pytest.mark.parametrize(
    ("said", "file", "old", "new", "reasons"),
    [
        ("`MAX_X` is 900 seconds", "a.py", "timedelta(seconds=900)", "timedelta(minutes=15)", ["changed"]),
        ("`MAX_X` is 15 minutes", "a.py", "timedelta(minutes=15)", "timedelta(hours=15)", ["contradicted"]),
        ("`MAX_X` is 30s", "a.py", "30 * time.Second", "30 * time.Minute", ["contradicted"]),
        ("`MAX_X` is 0xFF", "a.py", "0xFF", "255", ["changed"]),
        ("`MAX_X` is 10%", "a.py", "0.1", "0.2", ["contradicted"]),
        ("`MAX_X` is 1 MiB", "a.py", "1 << 20", "1 << 24", ["contradicted"]),
        ("`MAX_X` is eu-west-1", "a.py", "'eu-west-1'", "'us-east-2'", ["contradicted"]),
        ("We retry 3 times (`MAX_X`)", "a.py", "3", "5", ["contradicted"]),
        ("In tests `MAX_X` is 1", "a.py", "20", "30", ["changed"]),
        ("`MAX_X` in limits.toml has the value 20", "limits.toml", "20", "80", ["contradicted"]),
    ],
)
def test_stated_values(repo, said, file, old, new, reasons):
    repo.commit({file: f"\ufeffMAX_X = {old}\n"})
    repo.remember(said + ".")
    repo.commit({file: f"MAX_X = {new}\n"})
    assert repo.reasons() == reasons


def test_a_likely_successor_is_named_and_not_written(repo):
    source = "def enable_beta(user):\n    user.flags['beta'] = True\n    user.save()\n    audit(user)\nMAX_USERS = 5\n"
    repo.commit({"a.py": source})
    repo.remember("Turn it on with `enable_beta()`; `MAX_USERS` caps it.")
    repo.commit(
        {"a.py": source.replace("enable", "disable").replace("True", "False").replace("MAX_USERS", "RETRY_COUNT")}
    )
    result = stale(repo.workspace, str(repo.top), fix_as=PERSON)
    assert [it["successor"] for it in result["memories"][0]["findings"]] == ["a.py:disable_beta", ""]
    assert not result["changed"]


def test_code_that_will_never_arrive(repo):
    repo.commit()
    repo.write({"pay.py": PAY})
    repo.remember("`total` in pay.py adds VAT.")
    repo.git("stash", "-qu")
    assert repo.reasons() == ["elsewhere"]
    repo.git("stash", "drop")
    assert repo.reasons() == ["removed"]


def test_a_persons_habits_are_no_claim_about_one_repository(repo):
    repo.commit({"setup.py": "x = 1\n"})
    repo.remember("I always want a `setup.py` in my projects.", memory_type="preference")
    repo.commit({"setup.py": None})
    assert repo.reasons() == []


def test_stored_fingerprints_keep_their_meaning():
    stored = {"py": "614dec8c26f8", "ts": "c653f7cd2238", "go": "6cc99f889ef7", "rs": "89bfa04d65ae"}
    assert {it: fingerprint(definitions_in(f"a.{it}", LANGUAGES[it][0].encode(), "total")) for it in stored} == stored


@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        (
            "`Shop.check_out` takes the money.",
            {"shop.py": "class Shop:\n    def check_out(self, cart):\n        return sum(cart) + 1\n"},
            {
                "shop.py": "from base import Base\n\nclass Shop(Base):\n    pass\n",
                "base.py": "class Base:\n    def check_out(self, cart):\n        return sum(cart) + 1\n",
            },
        ),
        (
            "`Shop#on_boot` runs first.",
            {"shop.rb": "class Shop\n  def on_boot(a)\n    a\n  end\nend\n"},
            {"shop.rb": "class Shop\n  def before_boot(a)\n    a\n  end\n  alias_method :on_boot, :before_boot\nend\n"},
        ),
    ],
)
def test_a_member_that_is_now_inherited_or_an_alias_is_not_stale(repo, text, before, after):
    repo.commit(before)
    assert repo.remember(text)["anchors"]
    repo.commit(after)
    assert repo.reasons() == ["moved"]


@pytest.mark.parametrize(
    "text",
    ["`big.py` is the largest module; `add_rule` is the place to start.", "`big.py` has `add_rule` and `stays_put`."],
)
def test_a_fix_that_would_make_the_text_false_is_not_made(repo, lnk, text):
    moving, staying = "def add_rule(a, b):\n    return [a, b, a + b]\n", "def stays_put():\n    pass\n"
    repo.commit({"big.py": moving + staying})
    repo.remember(text)
    repo.commit({"big.py": staying, "rules.py": moving})
    assert lnk("stale", "--fix", "--repo", repo.top, code=1)["fixed"] == []


@pytest.mark.parametrize(
    ("parent", "body"), [("list[Order]", "return 1"), ("Order", "raise NotImplementedError"), ("", "return 1")]
)
def test_a_namesake_that_is_not_inherited_hides_no_removal(repo, parent, body):
    method = "    def total_due(self):\n        return sum(self)\n"
    cart = f"class Order:\n    def total_due(self):\n        {body}\nclass Cart({parent}):\n    size = 1\n"
    repo.commit({"cart.py": cart + method, "other.py": "class Cart:\n" + method})
    repo.remember("`Cart.total_due` adds the tax.", "cart.py:Cart.total_due")
    repo.commit({"cart.py": cart})
    assert repo.reasons() == ["removed"]
