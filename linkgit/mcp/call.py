"""One tool call: who is asking, running it off the event loop, and asking the person when it needs them."""

import hashlib
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from anyio.to_thread import run_sync
from mcp.server.mcpserver import Context
from mcp.shared.exceptions import MCPError
from mcp.types import ElicitRequest, ElicitRequestFormParams, ElicitResult, InputRequiredResult
from pydantic import ValidationError

from linkgit.display import inert
from linkgit.errors import ConsentNeeded, LinkError
from linkgit.ops import Actor, Result, Workspace

# From this version on, a server cannot send a request: it returns its question, and the client calls again.
_STATELESS_PROTOCOL = "2026-07-28"
_MOST_ITEMS = 100
_YES_OR_NO = {
    "type": "object",
    "properties": {"approve": {"type": "boolean", "title": "Approve"}},
    "required": ["approve"],
}


class Call(NamedTuple):
    workspace: Workspace
    actor: Actor


async def run(ctx: Context, workspace: Workspace, tool: Callable[[Call], Result]) -> Result | InputRequiredResult:
    client = ctx.session.client_params
    agent = Actor("agent", "mcp", client.client_info.name if client else "")
    try:
        return await run_sync(tool, Call(workspace, agent))
    except ConsentNeeded as needed:
        answer = await _ask(ctx, needed)
        if isinstance(answer, InputRequiredResult):
            return answer
        if answer.action != "accept" or (answer.content or {}).get("approve") is not True:
            raise LinkError("The person did not agree, so nothing was changed.") from None
        return await run_sync(tool, Call(workspace, agent._replace(consent=needed.question)))


async def _ask(ctx: Context, needed: ConsentNeeded) -> ElicitResult | InputRequiredResult:
    """A client that cannot show a form gets the error, which holds the command to pass on."""
    able = ctx.client_capabilities.elicitation if ctx.client_capabilities else None
    if able is None or (able.form is None and able.url is not None):
        raise needed
    question = inert(needed.question, kept="\n")
    if (ctx.protocol_version or "") < _STATELESS_PROTOCOL:
        try:
            return await ctx.request_context.session.elicit_form(question, _YES_OR_NO, ctx.request_id)
        except MCPError:
            raise needed from None
    # The SDK seals `request_state`, so an answer counts only for a question that was really put.
    asked = hashlib.sha256(question.encode()).hexdigest()
    answer = (ctx.input_responses or {}).get("approval")
    if ctx.request_state == asked and isinstance(answer, ElicitResult):
        return answer
    request = ElicitRequest(params=ElicitRequestFormParams(message=question, requested_schema=_YES_OR_NO))
    return InputRequiredResult(input_requests={"approval": request}, request_state=asked)


def only(result: Result, *keys: str) -> Result:
    """These keys of a result, less the empty ones."""
    return {key: result[key] for key in keys if result.get(key) not in (None, "", [], (), {})}


def bounded(limit: int, most: int = _MOST_ITEMS) -> int:
    return max(1, min(limit, most))


def without_nulls(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Models send null for what they mean to leave out."""
    return {name: value for name, value in arguments.items() if value is not None}


def wrong_arguments(error: ValidationError) -> str:
    problems = "; ".join(f"{problem['loc'][0]}: {problem['msg']}" for problem in error.errors())
    return f"Wrong arguments ({problems})."
