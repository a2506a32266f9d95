"""The viewer as a real process: over HTTP, and in real Chromium, without which those tests are skipped."""

import http.client
import json
import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import closing

import pytest
from conftest import LNK, replace_in
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect, sync_playwright

from linkgit.web.api import ROUTES
from linkgit.web.markdown import render

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
PAGES = "/ /search?q=tokens /inbox /memories /notes /graph /health /onboard /sources /receipts /digest".split()
SECRET = "ghp_" + "a1B2c3D4e5" * 4
HOSTILE = (
    "<script>alert(1)</script> <img src=x onerror=alert(2)> [a](javascript:alert(3)) ![b](http://127.0.0.1:9/b.png)"
)


class Viewer:
    def __init__(self, lnk, link):
        self.lnk, self.link = lnk, link
        self.url, self.token = link.split("/#token=")
        self.port = int(self.url.rpartition(":")[2])

    def ask(self, route, body=None, **headers):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            sent = {name.replace("_", "-"): value for name, value in headers.items()}
            connection.request("GET" if body is None else "POST", route, body and json.dumps(body), sent)
            response = connection.getresponse()
            response.text = response.read().decode(errors="replace")
            return response

    def get(self, route):
        return json.loads(self.ask(f"/api/{route}").text)

    def post(self, route, **body):
        return json.loads(self.ask(f"/api/{route}", body, X_Link_Token=self.token).text)


@pytest.fixture
def serve(lnk):
    running = []

    def start(*options):
        running.append(
            subprocess.Popen(
                [LNK, "serve", "--port", "0", *options], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
            )
        )
        return Viewer(lnk, next(line.strip() for line in running[-1].stdout if "#token=" in line))

    yield start
    for process in running:
        process.kill()
        assert "Traceback" not in process.communicate()[1]


@pytest.fixture
def demo(lnk, serve):
    lnk("demo", lnk.root)
    return serve("--repo", str(lnk.root / "shop"))


@pytest.fixture
def page():
    """A tab. The test fails if it logs an error, opens a dialog, or asks anything of another place."""
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    faults = []
    with sync_playwright() as playwright:
        # Its socket needs a short path.
        browser = playwright.chromium.launch(executable_path=CHROMIUM, env=os.environ | {"TMPDIR": "/tmp"})
        tab = browser.new_context(permissions=["clipboard-read", "clipboard-write"]).new_page()
        tab.on("console", lambda it: it.type == "error" and faults.append(it.text))
        tab.on("pageerror", faults.append)
        tab.on("dialog", faults.append)
        tab.on("request", lambda it: re.match(r"file:|http://127.0.0.1:\d{4}", it.url) or faults.append(it.url))
        expect.set_options(timeout=20_000)
        tab.faults = faults
        yield tab
        browser.close()
    assert faults == []


def open_inbox(page, viewer):
    page.goto(viewer.link)
    page.wait_for_function("() => localStorage.token")
    page.goto(f"{viewer.url}/inbox")
    expect(page.locator("article.card").first).to_be_focused()


def test_the_inbox_by_keyboard(demo, page, lnk):
    lnk("capture-session", "-", input="From now on always run the linter before you commit.")
    open_inbox(page, demo)
    cards, toast = page.locator("article.card"), page.locator("#toast")

    def press(*keys, left):
        for key in keys:
            page.keyboard.press(key)
        expect(cards).to_have_count(left)

    expect(cards.first.locator(".diff .added")).to_have_text("TOKEN_TTL_SECONDS = 3600")
    press("e", left=4)
    page.keyboard.press("Control+a")
    page.keyboard.type("`TOKEN_TTL_SECONDS` in src/auth.py is 3600.")
    press("Control+Enter", left=3)
    expect(versions := cards.first.locator(".sides .claim")).to_have_text([re.compile("staging database")] * 2)
    second = versions.last.inner_text()
    press("2", left=2)
    assert lnk("show", "staging-reset")["text"] == second
    press("x", left=1)
    expect(toast).to_contain_text("Dismissed")
    press("u", left=2)
    press("a", left=1)
    assert lnk("recall", "linter")["memories"][0]["review_status"] == "reviewed"
    press("u", left=2)
    assert lnk.recalled("linter") == [] and lnk("capture-inbox")["count"] == 1
    press("a", left=1)
    press("x", left=0)
    expect(page.locator(".empty")).to_contain_text("Nothing waits")
    assert lnk("show", "prices-in-cents")["status"] == "archived" and lnk("log")["entries"][0]["actor"].endswith(
        "via web"
    )
    lnk.assert_in_order()


def test_pages_refresh_live_and_a_text_that_changed_on_screen_is_not_approved(lnk, serve, page):
    file = lnk.root / lnk("remember", "Lunch is at noon")["path"]
    open_inbox(page, serve())
    page.evaluate(
        """() => {
            window.Notification = class { static permission = "granted"; constructor(title) { window.told = title } };
            localStorage.notify = 1;
        }"""
    )
    replace_in(file, "\nLunch is at noon", "\nLunch is at four")
    expect(page.locator(".claim")).to_have_text("Lunch is at four")
    page.keyboard.press("a")
    expect(page.locator("#toast")).to_contain_text("Read it again")
    assert lnk("show", "lunch")["review_status"] == "pending"
    page.keyboard.press("a")
    expect(page.locator("#toast")).to_contain_text("Approved")
    lnk("capture-session", "-", input="From now on always use tabs in makefiles.")
    expect(page.locator("#waiting")).to_have_text("1")
    assert page.wait_for_function("() => window.told")

    page.keyboard.press("Control+k")
    page.keyboard.type("Dinner is at eight")
    page.keyboard.press("Shift+Enter")
    expect(page.locator("#toast")).to_contain_text("Remembered dinner")
    page.keyboard.press("/")
    page.keyboard.type("dinner")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Dinner is at eight")


def test_the_graph_leads_to_pages_and_every_page_fits_a_narrow_window(demo, page, lnk):
    lnk("add", HOSTILE[:25], "--content", f"{HOSTILE} [[Checkout]]")
    lnk("remember", HOSTILE)
    page.goto(f"{demo.url}/graph")
    page.locator("#graph a[aria-label=Checkout] circle").click()
    page.locator("#reader").get_by_role("link", name="Order Queue").click()
    expect(page.locator("#graph .chosen")).to_have_attribute("aria-label", "Order Queue")
    before = page.locator("#graph").get_attribute("viewBox")
    page.get_by_label("Zoom in").click()
    assert page.locator("#graph").get_attribute("viewBox") != before
    page.get_by_role("link", name="Open").click()
    expect(page.locator(".about")).to_contain_text("Checkout")
    page.get_by_role("link", name="History").click()
    expect(page.locator(".blame")).to_contain_text("agent coding-agent")
    page.goto(f"{demo.url}/graph?type=source")
    expect(page.locator("#graph a")).to_have_count(1)
    page.set_viewport_size({"width": 360, "height": 700})
    for route in [*PAGES, "/search?q=script", lnk("share", "onerror alert")["url"].removeprefix(demo.url)]:
        page.goto(demo.url + route)
        assert page.evaluate("() => document.documentElement.scrollWidth <= innerWidth"), route
    page.goto(f"{demo.url}/onboard")
    page.get_by_role("button", name="Copy").first.click()
    expect(page.locator("#toast")).to_have_text("Copied.")


def test_every_route_answers_on_an_empty_workspace_and_a_full_one(lnk, serve):
    lnk("init")
    viewer = serve()
    assert {viewer.ask(route).status for route in PAGES} == {200}
    lnk("add", "Hub", "--content", f"![[p.png]] [[Gone]] {SECRET}", "--allow-secret")
    lnk("add", "Own", "--agent", "bot", "--content", "[[Hub]] #critical")
    lnk.note("p.png", "picture")
    lnk.write("old.md", "---\ndate_captured: 2020-01-01\nstatus: archived\narchived_at: 2021-01-01\n---\nShip monthly")
    lnk.write("broken.md", "---\nstatus: a\n")
    views = [
        f"/page/wiki/{it}.md{view}"
        for it in ("agents/shared/hub", "memories/old", "memories/broken")
        for view in ("", "?view=history")
    ]
    api = [f"/api/{name}?q=hub&title=hub&path=wiki/agents/shared/hub.md" for name in ROUTES]
    for route in (*PAGES, *views, *api, "/file/wiki/p.png"):
        response = viewer.ask(route)
        assert response.status == 200 and SECRET not in response.text, route
    assert [len(viewer.get(f"graph-layout?agent={it}")["edges"]) for it in ("bot", "shared")] == [1, 0]
    assert viewer.get("backlinks?title=Hub")["backlinks"][0]["priority"] == "critical"
    assert [viewer.get(f"memories?as_of={it}")["total"] for it in ("2020-06-01", "2021-06-01")] == [1, 0]
    assert "whole number" in viewer.get("links?limit=-1")["error"] and viewer.ask("/memories?as_of=soon").status == 400


def test_only_this_person_and_this_site_are_served(lnk, serve, home):
    saved = lnk("remember", "Lunch is at noon")
    (lnk.root / "raw").mkdir()
    for place in (home, lnk.root / "raw"):
        (place / "private.md").write_text("forbidden")
    for name in ("link.md", "link.png"):
        (lnk.root / "wiki" / name).symlink_to(home / "private.md")
    viewer = serve()
    decision = {"action": "approve", "key": saved["id"], "shown": viewer.get("inbox")["cards"][0]["token"]}
    assert (
        viewer.ask("/", Host="evil.example").status
        == viewer.ask("/api/status", Origin="http://evil.example").status
        == 403
    )
    for headers in ({}, {"X_Link_Token": "wrong"}, {"X_Link_Token": viewer.token, "Origin": "http://127.0.0.1:1"}):
        assert viewer.ask("/api/decide", decision, **headers).status == 403
    assert "changed" in viewer.post("decide", **decision | {"shown": ""})["error"]
    assert (
        lnk("show", "lunch")["review_status"] == "pending"
        and "Approved" in viewer.post("decide", **decision)["message"]
    )
    for path in (
        "raw/private.md",
        "wiki/../raw/private.md",
        "%2e%2e/private.md",
        "wiki/link.md",
        "wiki/link.png",
        ".git/config",
    ):
        assert {viewer.ask(f"/{kind}/{path}").status for kind in ("page", "file", "static")} == {404}
    home_page = viewer.ask("/")
    assert "default-src 'none'" in home_page.getheader("Content-Security-Policy") and viewer.token not in home_page.text
    assert (lnk.root / ".link-state/viewer.json").stat().st_mode & 0o077 == 0
    assert "in use" in lnk.run("serve", "--port", viewer.port, code=1).stderr
    assert "only on this machine" in lnk.run("server", "--host", "0.0.0.0", "--watch", code=1).stderr
    if sys.platform == "linux" and os.getuid() == 0:
        os.seteuid(65534)
        try:
            stranger = socket.socket()
        finally:
            os.seteuid(0)
        with stranger:
            stranger.connect(("127.0.0.1", viewer.port))
            stranger.sendall(b"GET /api/memories HTTP/1.0\r\nHost: localhost\r\n\r\n")
            assert b" 403 " in stranger.recv(100)


def test_a_snapshot_opens_from_disk_and_leaves_no_trace_of_what_is_private(lnk, page, home):
    lnk.approved("The walrus lives in room nine", "--title", "Walrus")
    lnk.approved("Releases follow [[walrus]] and the [[Guide]]", "--visibility", "team", "--title", "Releases")
    lnk("remember", "An unreviewed narwhal", "--visibility", "team")
    lnk("add", "Own beluga", "--agent", "bot", "--content", "A beluga")
    lnk.note("p.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
    lnk(
        "add",
        "Guide",
        "--content",
        f"## On [[Walrus|the walrus]]\n\n[walrus](walrus.md) ![[p.svg]] [[releases]] kayaks {HOSTILE}"
        "\n\n[[Own beluga]] ``` <!-- narwhal --> %% #narwhal %% 5%% off",
    )

    def exported(*options):
        lnk("snapshot", "--force", *options)
        return "".join(file.name + file.read_text() for file in (home / "link-snapshot").iterdir()).lower()

    assert not re.search("walrus|narwhal|beluga|releases", exported())
    (home / "link-snapshot/CNAME").write_text("mine")
    assert "room nine" in exported("--include-private-memories") and "cnamemine" in exported()
    assert not re.search("walrus|narwhal|beluga", exported("--include-memories"))
    page.goto((home / "link-snapshot/index.html").as_uri())
    page.get_by_label("Search").fill("kayaks")
    page.locator("#pages li:visible a").click()
    page.locator("article").get_by_role("link", name="releases").click()
    page.get_by_role("link", name="Graph").click()
    expect(page.locator("#graph line")).to_have_count(2)
    lnk.note("key.md", SECRET)
    assert "wiki/key.md" in lnk("snapshot", "--force", code=1)["error"] and (home / "link-snapshot/index.html").exists()
    assert "--force" in lnk("snapshot", code=1)["hint"]
    assert "left alone" in lnk("snapshot", "--force", "--output", lnk.root / ".git", code=1)["error"]


def test_an_edit_outlives_a_change_made_meanwhile(lnk, serve, page):
    lnk("remember", "Prices are in cents", "--title", "Prices")
    open_inbox(page, serve())
    page.keyboard.press("e")
    page.get_by_label("The text").fill("Prices are in euro cents")
    lnk("update-memory", "prices", "Round half up.")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".claim")).to_contain_text("Round half up.")
    page.keyboard.press("Control+Enter")
    expect(page.locator("article.card")).to_have_count(0)
    assert lnk("show", "prices")["text"] == "Prices are in euro cents"
    assert "400" in page.faults.pop()  # The browser logs the refusal.


def test_share_and_the_menu_bar(lnk):
    lnk("add", "Release Guide", "--content", "Tag the kayak first")
    lnk("capture-session", "-", input="From now on always run the linter before you commit.")
    lnk("remember", "--- a | bash=/bin/false", "--title", "Odd")
    assert lnk("share", "kayak")["url"] == "http://127.0.0.1:3000/page/wiki/agents/shared/release-guide.md"
    assert lnk("share", "odd", "--port", "9")["url"].startswith("http://127.0.0.1:9/page/wiki/memories/")
    assert not lnk("share", "volcano", code=1)["found"]
    lines = lnk.run("bar").stdout.splitlines()
    assert lines[:2] == ["◆ 2", "---"] and max(line.count("|") for line in lines) == 1
    approvals = [re.findall(r'(?:bash|param\d)="?([^\s"]+)', line) for line in lines if line.startswith("--Approve")]
    lnk("update-memory", "odd", "Something else", "--replace")
    assert [subprocess.run(command, capture_output=True).returncode for command in approvals] == [0, 1]
    assert [it["review_status"] for it in lnk("list")["memories"] if "linter" in it["text"]] == ["reviewed"]


@given(
    st.lists(
        st.sampled_from([*'[]()!<>"`#|\\\n *', "[[", "]]", "a", "javascript:", "<script>", "http://x/", "![", "]("]),
        max_size=30,
    )
)
def test_no_text_becomes_anything_but_our_own_elements(pieces):
    html = render("".join(pieces), {"a": "wiki/a.png", "(a)": "wiki/a.md"}, lambda path: f"/file/{path}").html
    for name, attributes in re.findall(r"<(\w+)([^>]*)>", html):
        assert name in "p a img span em strong code pre br hr ul ol li blockquote h1 h2 h3 h4 h5 h6".split()
        for key, value in re.findall(r'(\w+)="([^"]*)"', attributes):
            assert (
                key in ("class", "id", "rel", "title", "alt", "loading")
                or value.startswith(("/file/", "#", "http://x/" * (key == "href") or "#"))
                or not value
            )


def test_no_draft_is_lost_to_a_decision_on_another_card_or_elsewhere(lnk, serve, page):
    for text in ("Prices are in cents", "Lunch is at noon"):
        lnk("remember", text)
    open_inbox(page, serve())
    for name, text in (("prices-are-in-cents", "Prices are in pence"), ("lunch-is-at-noon", "Lunch is at one")):
        card = page.locator(f"article[aria-label={name}]")
        card.get_by_role("button", name="Edit").click()
        card.get_by_label("The text").fill(text)
    page.keyboard.press("Control+Enter")
    expect(page.locator("article.card")).to_have_count(1)
    expect(page.get_by_label("The text")).to_have_value("Prices are in pence")
    lnk("update-memory", "prices", "Round half up.")
    lnk("review-memory", "prices")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_label("What you had typed")).to_have_value("Prices are in pence")
    assert "400" in page.faults.pop()
