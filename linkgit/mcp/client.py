"""Talking to an MCP server as an agent would, to check that it answers."""

import json
import logging
import os
import shlex
import tempfile

import anyio
from mcp import Client, StdioServerParameters, stdio_client

from linkgit.errors import LinkError
from linkgit.ops.verify import Answer

HANDSHAKE_SECONDS = 30


def handshake(words: list[str], variables: dict[str, str]) -> Answer:
    async def talk() -> Answer:
        server = StdioServerParameters(command=words[0], args=words[1:], env=dict(os.environ) | variables)
        with anyio.fail_after(HANDSHAKE_SECONDS):
            async with Client(stdio_client(server, errlog=log)) as client:
                tools = [tool.name for tool in (await client.list_tools()).tools]
                reply = await client.call_tool("status" if "status" in tools else "link_status", {})
                status = json.loads(reply.content[0].model_dump()["text"])
                return Answer(str(client.protocol_version), tools, status)

    logging.getLogger("mcp").addHandler(logging.NullHandler())  # It would print tracebacks.
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        try:
            return anyio.run(talk)
        except Exception as error:  # The SDK has many kinds, and wraps them in groups.
            log.seek(0)
            said = log.read().strip().rpartition("\n")[2] or getattr(error, "strerror", "")
            raise LinkError(f"{shlex.join(words)} did not answer. {said or ''}".strip()) from None
