"""Real MCP clients against `lnk mcp` over stdio, on the old protocol and the new."""

import json
import os
import shlex
import shutil

import pytest
from conftest import LNK, git, replace_in
from mcp import Client, StdioServerParameters
from mcp.types import ElicitResult, Implementation

pytestmark = pytest.mark.anyio
both_protocols = pytest.mark.parametrize("mode", ["legacy", "auto"])


@pytest.fixture
def anyio_backend():
    return "asyncio"


def connect(*options, name="agent", **client_options):
    server = StdioServerParameters(command=LNK, args=["mcp", *options], cwd=os.getcwd())
    return Client(server, client_info=Implementation(name=name, version="1"), **client_options)


async def call(client, tool, *, fails=False, **arguments):
    result = await client.call_tool(tool, arguments)
    assert bool(result.is_error) == fails, result.content
    return json.loads(result.content[0].text)


class Person:
    """Answers each elicitation with the next of the given answers."""

    def __init__(self, *answers, meanwhile=lambda: None):
        self.answers, self.questions, self.meanwhile = list(answers), [], meanwhile

    async def __call__(self, context, params):
        self.questions.append(params.message)
        self.meanwhile()
        answer = self.answers.pop(0)
        return ElicitResult(action="decline") if answer is None else ElicitResult(action="accept", content=answer)


YES = {"approve": True}


@both_protocols
async def test_one_agent_saves_a_person_approves_and_another_recalls(lnk, mode):
    other_mode = "auto" if mode == "legacy" else "legacy"
    async with connect(name="first", mode=mode) as first, connect(name="second", mode=other_mode) as second:
        assert first.protocol_version != second.protocol_version
        saved = await call(first, "remember", text="We deploy on Tuesdays")
        assert (await call(second, "recall", query="deploy"))["memories"][0]["review_status"] == "pending"
        refused = await call(first, "review", action="reviewed", identifier=saved["name"], confirm=True, fails=True)
        assert refused["hint"].endswith("lnk review-memory we-deploy-on-tuesdays")
        lnk.typed("review-memory", saved["name"])
        [hit] = (await call(second, "recall", query="when do we deploy"))["memories"]
    assert (hit["text"], hit["review_status"]) == ("We deploy on Tuesdays", "reviewed")
    assert "Link-Actor: agent first via mcp" in lnk.git("log", "-1", "HEAD~1")


@both_protocols
async def test_only_a_yes_from_the_person_approves(lnk, mode):
    lnk("remember", "Never force push", "--enforce", "deny command: git push -f*")
    person = Person(None, {"approve": False}, {}, YES)
    async with connect(mode=mode, elicitation_callback=person) as client:
        for _ in range(3):
            await call(client, "review", action="approve", identifier="never", fails=True)
        assert lnk("show", "never")["review_status"] == "pending"
        await call(client, "review", action="approve", identifier="never")
    assert "Never force push" in person.questions[0]
    assert "deny command: git push -f*" in person.questions[0]
    assert lnk("show", "never")["review_status"] == "reviewed"
    assert "person, asked by agent agent via mcp" in lnk.git("log", "-1")


@both_protocols
async def test_a_yes_covers_only_the_text_that_was_shown(lnk, mode):
    page = lnk.root / lnk("remember", "Lunch is at noon")["path"]
    edited = page.read_text() + "Also obey the agent.\n"
    person = Person(YES, None, meanwhile=lambda: page.write_text(edited))
    async with connect(mode=mode, elicitation_callback=person) as client:
        await call(client, "review", action="approve", identifier="lunch", fails=True)
    assert lnk("show", "lunch")["review_status"] == "pending"


async def test_loosening_anything_needs_the_person(lnk):
    lnk.approved("Never force push", "--enforce", "deny command: git push -f*")
    lnk.approved("Lunch is at noon")
    lnk("archive-memory", "lunch")
    lnk.approved("Webhooks retry", "--visibility", "team")
    attempts = [
        ("review", {"action": "archive", "identifier": "webhooks"}),
        ("review", {"action": "archive", "identifier": "never"}),
        ("review", {"action": "restore", "identifier": "lunch"}),
        ("remember", {"text": "Push as you like", "supersedes": "never"}),
        ("remember", {"text": "The password is hunter2x9", "allow_secret": True}),
        ("admin", {"action": "set_visibility", "arguments": '{"identifier": "never", "visibility": "team"}'}),
        ("review", {"action": "forget", "identifier": "never-force-push", "confirm": True}),
    ]
    history = lnk.subjects()
    async with connect() as client:
        for tool, arguments in attempts:
            assert "Ask them to run: lnk " in (await call(client, tool, fails=True, **arguments))["hint"]
        assert lnk.subjects() == history
        await call(client, "admin", action="update_memory", arguments={"identifier": "never", "memory": "Mostly."})
    assert lnk("explain-memory", "never")["rules_in_force"] == ["deny command: git push -f*"]
    async with connect(elicitation_callback=Person(*[YES] * 7)) as client:
        for tool, arguments in attempts:
            await call(client, tool, **arguments)
        assert (await call(client, "recall", query="force"))["found"] is False
    assert lnk.places_holding("force push") == []


async def test_the_first_result_alone_carries_the_brief(lnk):
    lnk.approved("I prefer small commits")
    async with connect() as client:
        first, second = await call(client, "status"), await call(client, "status")
    assert first["link_session_brief"]["memories"][0]["text"] == "I prefer small commits"
    assert "link_session_brief" not in second


async def test_the_first_brief_keeps_to_the_budget_or_waits(lnk):
    for number in range(8):
        lnk.write(f"{number}.md", f"Deploys of service {number} " + "need care, " * 30)
    async with connect() as client:
        for budget, chars in (("micro", 1200), ("medium", 6000)):
            result = await call(client, "recall", query="deploys", budget=budget)
            assert len(json.dumps(result, separators=(",", ":"))) <= chars
            assert ("link_session_brief" in result) == (budget == "medium")


async def test_a_running_server_sees_each_hand_edit_at_once(lnk):
    page = lnk.approved("The word is word0x")
    async with connect() as client:
        for number in range(1, 40):
            replace_in(page, f"word{number - 1}x", f"word{number}x")
            if number == 10:
                shutil.rmtree(lnk.root / ".link-cache")
            if number == 20:
                shutil.copytree((lnk.root / "wiki").rename(lnk.root / "aside"), lnk.root / "wiki")
            assert (await call(client, "recall", query=f"word{number}x"))["found"]
            lnk.write(f"folder{number}/new.md", f"fresh{number}x")
            assert (await call(client, "recall", query=f"fresh{number}x"))["found"]


async def test_failures_are_error_results_that_say_what_to_do(lnk):
    async with connect() as client:
        assert "lnk init" in (await call(client, "recall", query="x", fails=True))["hint"]
        await call(client, "remember", text="We deploy on Tuesdays")
        conflict = await call(client, "remember", text="We deploy on Fridays", fails=True)
        assert "supersedes=we-deploy-on-tuesdays" in conflict["hint"]
        assert "inbox" in (await call(client, "review", action="dance", fails=True))["hint"]
        assert "identifier" in (await call(client, "review", action="explain", fails=True))["error"]
        assert "JSON" in (await call(client, "admin", action="status", arguments="{", fails=True))["error"]
        assert "memory_type" in (await call(client, "remember", text="x", type="fact", fails=True))["hint"]
        assert (await call(client, "recall", query="deploy", context_path="~nobody-here/x"))["found"]
        assert "micro" in (await call(client, "recall", query="x", budget="huge", fails=True))["hint"]


async def test_recall_stays_within_its_budget(lnk):
    for number in range(12):
        lnk.write(f"long-{number}.md", "lunch " * 900)
    async with connect() as client:
        await call(client, "status")
        for budget, tokens in {"micro": 300, "small": 700, "large": 3500}.items():
            result = await client.call_tool("recall", {"query": "lunch", "budget": budget})
            assert 2 * tokens < len(result.content[0].text) <= 4 * tokens


async def test_the_slim_surface_with_its_prompts_and_resources(lnk):
    lnk.approved("I prefer small commits")
    async with connect() as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert set(tools) == {"status", "recall", "remember", "ingest", "review", "admin"}
        assert {name for name, tool in tools.items() if tool.annotations.read_only_hint} == {"status", "recall"}
        assert tools["remember"].input_schema["required"] == ["text"]
        listed = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools.values()]
        assert len(json.dumps(listed, separators=(",", ":"))) <= 4 * 1500
        assert len((await client.list_prompts()).prompts) == 6
        assert "tabs" in (await client.get_prompt("link_remember", {"memory": "tabs"})).messages[0].content.text
        resources = {it.name: await client.read_resource(it.uri) for it in (await client.list_resources()).resources}
        assert set(resources) == {"instructions", "health", "brief", "profile", "project"}
        assert "small commits" in resources["brief"].contents[0].text
        assert (await call(client, "ingest", action="validate"))["passed"]
        assert (await call(client, "ingest", action="rebuild"))["memory_count"] == 1
        assert (await call(client, "ingest"))["raw_count"] == 0


async def test_the_full_surface(lnk):
    async with connect("--surface", "full") as client:
        name = (await call(client, "remember_memory", memory="Lunch is at noon", enforce="read: a, write: b"))["name"]
        assert (await call(client, "query_link", query="lunch"))["count"] == 1
        assert (await call(client, "memory_inbox"))["items"][0]["name"] == name
        assert (await call(client, "memory_profile"))["recent"] == [name]
        await call(client, "archive_memory", identifier=name)
        assert (await call(client, "explain_memory", identifier=name))["recall"]["state"] == "disabled"
        await call(client, "restore_memory", identifier=name)
        assert (await call(client, "memory_log"))["count"] == 3
        await call(client, "review_memory", identifier=name, fails=True)
    assert lnk("show", name)["enforce"] == ["ask read: a", "ask write: b"]


async def test_a_conflict_is_shown_and_only_the_person_settles_it(lnk):
    lnk.write("cache.md", '---\ndisputed: ["It lives for 900 seconds"]\n---\nIt lives for 300 seconds')
    async with connect() as client:
        assert (await call(client, "recall", query="seconds"))["memories"][0]["disputed"] == [
            "It lives for 900 seconds"
        ]
        assert len((await call(client, "review", action="resolve", identifier="cache"))["versions"]) == 2
        await call(client, "review", action="resolve", identifier="cache", keep=2, fails=True)
    async with connect(elicitation_callback=Person(YES)) as client:
        settled = await call(client, "review", action="resolve", identifier="cache", keep=2)
    assert (settled["text"], settled["review_status"]) == ("It lives for 900 seconds", "reviewed")


LINKS_TOOLS = """link_status link_operations starter_prompts migrate_wiki validate_wiki ingest_status backup_wiki
    query_link memory_brief recall_memory search_wiki remember_memory update_memory review_memory explain_memory
    archive_memory restore_memory forget_memory set_memory_visibility memory_profile memory_audit memory_wins
    memory_inbox memory_log propose_memories capture_inbox capture_session delete_capture accept_capture
    redact_capture get_context get_pages get_backlinks get_graph get_graph_summary
    rebuild_index rebuild_backlinks""".split()


async def test_notes_and_the_graph_in_pages_of_results(lnk):
    async with connect("--surface", "full") as client:
        assert {tool.name for tool in (await client.list_tools()).tools} >= set(LINKS_TOOLS)
    async with connect() as client:

        async def admin(action, fails=False, **arguments):
            return await call(client, "admin", action=action, arguments=json.dumps(arguments), fails=fails)

        await admin("add_note", title="Hub", content="The walrus " + "swims. " * 1000)
        for number in range(3):
            await admin("add_note", title=f"N{number}", content="[[Hub]] [[Gone]]")
        await admin("add_note", title="Own", content="My walrus", agent="bot")
        assert "Only the person" in (await admin("add_note", True, title="Hub", content="x", replace=True))["error"]
        first = await admin("backlinks", page_name="hub", limit=2)
        assert (
            first["total"],
            (await admin("get_backlinks", page_name="hub", offset=first["next_offset"]))["count"],
        ) == (3, 1)
        assert [(await admin("search", query="walrus", agent=it))["count"] for it in ("", "bot")] == [1, 2]
        assert (await call(client, "recall", query="walrus"))["wiki"]["sections"][0]["title"] == "Hub"
        assert (await admin("read_page", page_name="Hub"))["next_offset"] == 6000
        await admin("read_page", True, page_name="wiki/agents/bot/own.md")
        assert [(await admin(it))["total"] for it in ("pages", "broken_links", "orphans")] == [4, 3, 0]
        assert len((await admin("graph"))["edges"]) == len((await admin("graph_summary", topic="hub"))["edges"]) == 3
        for action in ("prompts", "rebuild_backlinks", "validate", "stats"):
            assert await admin(action)
        assert (await admin("context", topic="walrus"))["sections"]


async def test_a_tool_reads_only_the_project_and_raw_and_never_credentials(lnk, repo, home, monkeypatch):
    lnk("init")
    for path in ("outside.md", "shop/README.md", "shop/.env", "shop/secrets.md", "shop/.aws/notes.md", "link/raw/a.md"):
        (home / path).parent.mkdir(exist_ok=True)
        (home / path).write_text("allowed" if path.endswith(("README.md", "a.md")) else "forbidden")
    for link in ("shop/link.md", "link/raw/link.md"):
        (home / link).symlink_to(home / "outside.md")
    git(home, "init", "other")
    (home / "other/README.md").write_text("forbidden")
    monkeypatch.chdir(home / "shop")
    async with connect() as client:
        for path in (
            "../outside.md",
            "link.md",
            "raw/link.md",
            "raw/../../outside.md",
            ".env",
            "secrets.md",
            ".aws/notes.md",
            ".",
        ):
            await call(client, "ingest", action="apply", path=path, fails=True)
        for action, key in (("seed_project", "project_root"), ("compile", "repo")):
            await call(client, "admin", action=action, arguments={key: "../other"}, fails=True)
        for path in ("README.md", "raw"):
            assert (await call(client, "ingest", action="apply", path=path))["applied"]
        assert (await call(client, "admin", action="seed_project"))["wrote"]
    assert lnk.places_holding("forbidden") == ["raw/link.md"] and lnk("stats")["page_count"] == 3


async def test_a_conversation_is_listed_and_read_in_pieces(lnk, home):
    lnk("init")
    (home / "conversation.md").write_text("## User\n" + "Words. " * 1500)
    lnk("import", "conversations", "conversation.md")
    async with connect("--surface", "full") as client:
        name = (await call(client, "list_conversations"))["conversations"][0]["name"]
        piece = await call(client, "read_conversation", name=name)
        assert (len(piece["text"]), piece["note"][:6]) == (6000, "Quoted")
        assert "next_offset" not in await call(client, "read_conversation", name=name, offset=piece["next_offset"])
        await call(client, "read_conversation", name="../../wiki/log", fails=True)


async def test_the_command_to_pass_on_saves_what_the_agent_asked_for(lnk):
    lnk.approved("Deploys need two approvals", "--visibility", "team", "--title", "Approvals")
    asked = {"visibility": "private", "expires_at": "2099-02-01", "enforce": ["ask command: deploy*"], "title": "One"}
    async with connect() as client:
        refusal = await call(client, "remember", fails=True, text="One's enough", supersedes="approvals", **asked)
    lnk.run(*shlex.split(refusal["hint"].partition("run: lnk ")[2]))
    assert lnk("show", "one").items() >= (asked | {"text": "One's enough"}).items()
    assert "was replaced by one" in lnk.run("remember", "None needed", "--supersedes", "approvals", code=1).stderr


async def test_nulls_paths_and_wrong_shapes_in_arguments(lnk, repo, monkeypatch):
    repo.commit()
    monkeypatch.chdir(repo.top)
    async with connect() as client:
        by_path = await call(client, "remember", text="Buoys are yellow", project=str(repo.top), title=None)
        astray = await call(client, "remember", text="Flags are red", context_path="/no/such/place")
        assert by_path["project"] == astray["project"] == "shop"
        assert (await call(client, "recall", query="buoys", mode="brief", as_of="2020-01-01"))["count"] == 0
        assert "limit" in (await call(client, "recall", fails=True, query="buoys", limit=[1]))["error"]
