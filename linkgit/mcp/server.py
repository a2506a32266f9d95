"""Putting the tools, prompts and resources on an MCP server."""

import inspect
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from anyio.to_thread import run_sync
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult, TextContent, Tool, ToolAnnotations
from pydantic import ValidationError

from linkgit import __version__, templates
from linkgit.errors import LinkError
from linkgit.mcp import full, prompts, slim
from linkgit.mcp.call import Call, run, without_nulls, wrong_arguments
from linkgit.ops import Actor, Result, Workspace
from linkgit.ops.packet import budget_chars, dumps
from linkgit.ops.semantic import warm_up
from linkgit.ops.setup import watched
from linkgit.settings import is_switched_off

_BRIEF_KEY = "link_session_brief"
_LEAST_BRIEF_CHARS = 800
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_WRITES = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
_ERASES = ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=False)


def serve(workspace: Workspace, surface: str) -> None:
    workspace = Workspace(workspace.root)  # A client shows no progress.
    warm_up(workspace)
    Server(watched(workspace), surface).run()


class Server(MCPServer[Any]):
    """Over stdio a server has one client, so its first result is the first of the connection."""

    def __init__(self, workspace: Workspace, surface: str = "slim") -> None:
        super().__init__(
            "link", instructions=templates.read("instructions.md"), version=__version__, log_level="WARNING"
        )
        self._workspace = workspace
        self._owes_brief = not is_switched_off("LINK_MCP_AUTOBRIEF")
        groups = [
            (_READS, slim.READS, full.READS),
            (_WRITES, slim.WRITES, full.WRITES),
            (_ERASES, slim.ERASES, full.ERASES),
        ]
        for annotations, slim_tools, full_tools in groups:
            tools = slim_tools if surface == "slim" else {tool.__name__: tool for tool in full_tools}
            for name, tool in tools.items():
                description = " ".join((tool.__doc__ or "").split())
                handler = self._handler(tool, slim.RENAMED.get(name, {}))
                self.add_tool(handler, name, description=description, annotations=annotations, structured_output=False)
        prompts.register(self, Call(workspace, Actor("agent", "mcp")))

    async def list_tools(self) -> list[Tool]:
        """Without the generated titles and empty defaults, which only cost tokens."""
        tools = await super().list_tools()
        for tool in tools:
            properties = {
                name: {key: value for key, value in schema.items() if key != "title" and value not in ("", False)}
                for name, schema in tool.input_schema["properties"].items()
            }
            required = tool.input_schema.get("required", [])
            tool.input_schema = {"type": "object", "properties": properties, "required": required}
        return tools

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        try:
            return await super().call_tool(name, without_nulls(arguments), context)
        except ToolError as error:
            if not isinstance(error.__cause__, ValidationError):
                raise
            failure = {"error": wrong_arguments(error.__cause__), "hint": "The tool's schema gives their types."}
            return _reply(failure, is_error=True)

    def _handler(self, tool: Callable[..., Result], renamed: Mapping[str, str]) -> Callable[..., Any]:
        """The tool as the SDK wants it: with the same parameters, but a context in place of the call."""

        async def handle(ctx: Context, **arguments: Any) -> CallToolResult | InputRequiredResult:
            sent = (ctx.request_context.params or {}).get("arguments") or {}
            if unknown := sorted(sent.keys() - arguments.keys()):  # The SDK would drop them without a word.
                failure = {
                    "error": f"Unknown arguments: {', '.join(unknown)}.",
                    "hint": f"It takes: {', '.join(arguments)}.",
                }
                return _reply(failure, is_error=True)
            own = {parameter.name: arguments[renamed.get(parameter.name, parameter.name)] for parameter in parameters}
            try:
                result = await run(ctx, self._workspace, lambda call: tool(call, **own))
            except LinkError as error:
                return _reply(await self._with_brief(_failure(error)), is_error=True)
            except OSError as error:
                return _reply({"error": str(error)}, is_error=True)
            if isinstance(result, InputRequiredResult):
                return result
            return _reply(await self._with_brief(result, own.get("budget", "large")))

        _, *parameters = inspect.signature(tool).parameters.values()
        context, _ = inspect.signature(handle).parameters.values()
        shown = [parameter.replace(name=renamed.get(parameter.name, parameter.name)) for parameter in parameters]
        handle.__signature__ = inspect.Signature([context, *shown])  # type: ignore[attr-defined]
        return handle

    async def _with_brief(self, result: Result, budget: str = "large") -> Result:
        """It counts against the budget, and waits for a later result if this one leaves too little."""
        room = min(full.BRIEF_CHARS, budget_chars(budget) - len(dumps(result)) - len(_BRIEF_KEY) - 4)
        if not self._owes_brief or room < _LEAST_BRIEF_CHARS:
            return result
        self._owes_brief = False
        with suppress(LinkError, OSError):
            call = Call(self._workspace, Actor("agent", "mcp"))
            brief = await run_sync(lambda: full.brief_packet(call, "", room, limit=6))
            told = [memory["name"] for memory in result.get("memories", [])]
            news = [memory for memory in brief["memories"] if memory["name"] not in told]
            return result | {_BRIEF_KEY: brief | {"count": len(news), "memories": news}}
        return result


def _failure(error: LinkError) -> Result:
    """The hint in a tool's terms rather than a command's, and other memories by name only."""
    hint = error.hint
    for flag in ("duplicate", "conflict", "secret"):
        hint = hint.replace(f"--allow-{flag}", f"allow_{flag}=true") if error.details.get(flag) else hint
    hint = hint.replace("--append", "append=true").replace("with --replace.", "with replace=true.")
    details = {
        key: [{"name": it["name"], "text": it["tldr"]} for it in value] if key.endswith("candidates") else value
        for key, value in error.details.items()
    }
    return {"error": error.cause, "hint": hint.replace("with --supersedes ", "with supersedes="), **details}


def _reply(result: Result, *, is_error: bool = False) -> CallToolResult:
    return CallToolResult(content=[TextContent(text=dumps(result))], is_error=is_error)
