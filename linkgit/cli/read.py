"""Commands that read memories."""

from typing import Any

import click

from linkgit.cli import text
from linkgit.cli.base import actor, command, limit_option, name_argument, project_option, type_option
from linkgit.ops import Result, Workspace, packet
from linkgit.ops.served import note_served


def _hits(result: Result) -> str:
    for warning in result["warnings"]:
        text.warn(warning)
    if not result["memories"]:
        return "No memory matches." + (
            f" Searched project {result['project']} and your own." if result["project"] else ""
        )
    caution = text.caution("Only weak matches: memory may not hold the answer.")
    return text.paragraphs(
        result["as_of"] and text.dim(f"Memory as it stood on {result['as_of']}."),
        caution if result["abstention"]["recommended"] else None,
        *(text.lines(text.memory(it), _why(it) if "explain" in it else None) for it in result["memories"]),
    )


def _why(hit: Result) -> str:
    factors, held = hit["explain"]["factors"], hit["explain"]["words"]
    groups = {
        "has": [word for word, share in held.items() if share == 1],
        "has in part or nearby": [word for word, share in held.items() if 0 < share < 1],
        "lacks": [word for word, share in held.items() if not share],
    }
    return text.lines(
        text.dim(f"  {hit['rank_score'] / 100:.2f} = " + " × ".join(f"{it} {name}" for name, it in factors.items())),
        text.dim("  " + "; ".join(f"{label}: {', '.join(words)}" for label, words in groups.items() if words)),
        text.dim(f"  nearness in meaning: {hit['explain']['nearness']}") if "nearness" in hit["explain"] else None,
    )


_as_of = click.option("--as-of", default="", metavar="DATE", help="Memory as it stood on this day.")
_at = click.option("--at", default="", metavar="REV", help="Memory as it stood at this commit of your code.")


@command("recall", _hits)
@click.argument("query")
@limit_option(10)
@click.option("--include-archived", is_flag=True, help="Search archived and expired memories too.")
@click.option("--explain", is_flag=True, help="Show why each ranks where it does.")
@_as_of
@_at
@type_option
@project_option
def recall(workspace: Workspace, query: str, memory_type: str | None, **options: Any) -> Result:
    """Find the memories that answer a question.

    A phrase such as "in March" asks what held then. Example: lnk recall "when do we deploy"
    """
    from linkgit.ops.recall import recall

    result = recall(workspace, query, memory_type=memory_type or "", **options)
    note_served(workspace, "recall", result["memories"], actor(), project=result["project"])
    return result


for _name in ("query", "query-link"):

    @command(_name, text.packet, to_json=packet.dumps)
    @click.argument("question")
    @click.option("--budget", default="medium", metavar="SIZE", help="micro, small, medium or large.")
    @click.option("--agent", default="", help="Include this agent's own notes.")
    @_as_of
    @_at
    @project_option
    def query(workspace: Workspace, question: str, **options: Any) -> Result:
        """Answer a question for a model, within a budget of tokens.

        Example: lnk query "what should I know about the MCP tools" --budget small
        """
        from linkgit.ops.query import query

        return query(workspace, question, actor(), **options)


def _listing(result: Result) -> str:
    if not result["memory_count"]:
        return 'No memories yet. Save one with: lnk remember "..."'
    rows = [[it["name"], it["memory_type"], it["project"] or "-", _state(it)] for it in result["memories"]]
    footer = f"{result['count']:,} of {text.counted(result['memory_count'])}"
    return text.lines(text.table(rows), text.dim(footer) if result["count"] < result["memory_count"] else None)


def _state(memory: Result) -> str:
    if memory["status"] != "active":
        return str(memory["status"])
    if memory["review_status"] != "reviewed":
        return "pending"
    if memory["code_findings"]:
        return "stale"
    return {"ready": "approved", "needs_review": "review due", "disabled": "expired"}[memory["recall"]["state"]]


@command("list", _listing)
@click.option("--all", "--include-archived", "everything", is_flag=True, help="Archived ones and other projects' too.")
@click.option("--tag", default="", help="Only those with this tag.")
@limit_option(10**9)
@_as_of
@type_option
@project_option
def list_(workspace: Workspace, memory_type: str | None, **options: Any) -> Result:
    """List memories, newest first.

    Example: lnk list --type decision
    """
    from linkgit.ops.browse import list_memories

    return list_memories(workspace, memory_type=memory_type or "", **options)


def _details(memory: Result) -> str:
    keys = ["title", "path", "scope", "visibility", "status", "source", "date_captured", "updated_at", "review_status"]
    keys += ["reviewed_by", "reviewed_at", "review_after", "expires_at", "applies_when", "supersedes", "superseded_by"]
    keys += ["trigger", "context"]
    rows = [[key, memory[key]] for key in keys if memory[key]]
    rows += [[key, ", ".join(memory[key])] for key in ("tags", "anchors", "enforce") if memory[key]]
    return text.paragraphs(text.memory(memory), text.table(rows))


@command("show", _details)
@name_argument()
def show(workspace: Workspace, identifier: str) -> Result:
    """Show one memory in full.

    NAME may be a name, a title, or the start of either. Example: lnk show deploy-on
    """
    from linkgit.ops.browse import show

    return show(workspace, identifier)


def _explanation(result: Result) -> str:
    memory, state = result["memory"], result["recall"]
    rows = [
        ["recall", f"{state['state']}. {state['reason']}"],
        ["source", f"{memory['source'] or 'not recorded'}  {memory['date_captured']}"],
        ["review", f"{memory['review_status']}  {memory['reviewed_by']}  {memory['reviewed_at']}"],
        *(["in force", rule] for rule in result["rules_in_force"]),
        *(["lineage", f"{it['name']} ({it['relation']})"] for it in result["lineage"]),
        *(["history", entry] for entry in result["log_entries"]),
        *(["next", action["command"]] for action in result["review"]["actions"] if action["kind"] != "explain"),
    ]
    return text.paragraphs(text.lines(text.bold(memory["name"]), text.indented(memory["text"])), text.table(rows))


@command("explain-memory", _explanation)
@name_argument()
def explain_memory(workspace: Workspace, identifier: str) -> Result:
    """Say where a memory came from, and why it is or is not recalled.

    Example: lnk explain-memory deploy-on-tuesdays
    """
    from linkgit.ops.explain import explain

    return explain(workspace, identifier)


def _brief(result: Result) -> str:
    waiting = result["review"]["count"]
    return text.paragraphs(
        result["handoff"] and text.handoff(result["handoff"]),
        *map(text.memory, result["relevant_memories"]),
        None if result["relevant_memories"] else "No memory applies here yet.",
        text.dim(f"{text.counted(waiting)} to review: {result['backlog']['command']}") if waiting else None,
    )


@command("brief", _brief)
@click.argument("query", default="")
@limit_option(6)
@project_option
def brief(workspace: Workspace, query: str, limit: int, project: str) -> Result:
    """What an agent should know before a task.

    Example: lnk brief "cutting a release"
    """
    from linkgit.ops.brief import brief

    result = brief(workspace, query, limit=limit, project=project)
    note_served(workspace, "brief", result["relevant_memories"], actor(), project=result["project"])
    return result


def _start(result: Result) -> str:
    project = f", project {result['project']}" if result["project"] else ""
    ready = f"Ready: {text.counted(result['status']['active_memory_count'])} in {result['target']}{project}."
    return text.paragraphs(text.inert(ready), _brief(result["brief"]))


@command("start", _start)
@click.option("--task", default="", help="What you are about to do.")
@limit_option(6)
@project_option
def start(workspace: Workspace, task: str, limit: int, project: str) -> Result:
    """The status and a brief, for the start of a session.

    Example: lnk start --task "fix the login bug"
    """
    from linkgit.ops.brief import start

    result = start(workspace, task=task, limit=limit, project=project)
    note_served(workspace, "brief", result["brief"]["relevant_memories"], actor(), project=result["project"])
    return result


def _recipes(result: Result) -> str:
    hint = 'No procedures yet. Save one with: lnk remember "1. ... 2. ..." --trigger "cutting a release"'
    return text.paragraphs(*map(text.memory, result["recipes"])) or hint


@command("recipes", _recipes)
@limit_option(50)
@project_option
def recipes(workspace: Workspace, limit: int, project: str) -> Result:
    """List the saved procedures with their triggers.

    Example: lnk recipes --project shop
    """
    from linkgit.ops.recall import recipes

    return recipes(workspace, limit=limit, project=project)


def _profile(result: Result) -> str:
    tallies = {key: result[f"by_{key}"] for key in ("type", "scope", "visibility", "project", "status")}
    tallies["tags"] = {it["tag"]: it["count"] for it in result["top_tags"]}
    rows = [[key, ", ".join(f"{name} {n}" for name, n in tally.items())] for key, tally in tallies.items() if tally]
    return text.paragraphs(
        f"{text.counted(result['memory_count'])}: {result['active_count']} active, {result['review_count']} to review.",
        text.table(rows),
        *(
            text.lines(text.bold(key.title()), *(text.indented(memory["tldr"]) for memory in result[key]))
            for key in ("preferences", "decisions", "projects")
            if result[key]
        ),
    )


@command("profile", _profile)
@limit_option(10)
@project_option
def profile(workspace: Workspace, limit: int, project: str) -> Result:
    """Summarise what is remembered.

    Example: lnk profile --limit 5
    """
    from linkgit.ops.brief import profile

    return profile(workspace, limit=limit, project=project)
