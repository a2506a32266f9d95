"""Who may ask the viewer what. On loopback, web pages and other users of the machine can reach it too."""

import hmac
import os
import sys
from contextlib import suppress

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_BODY_BYTES = 256 * 1024
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        refusal = self._objection(scope)
        await (JSONResponse({"error": refusal, "hint": ""}, 403) if refusal else self._app)(
            scope, receive, with_headers
        )

    def _objection(self, scope: Scope) -> str:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        name = host.rpartition(":")[0] if host.rpartition(":")[2].isdecimal() else host
        if name not in ("127.0.0.1", "localhost", "[::1]"):
            return "The viewer answers only as localhost."
        is_embedded = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        if headers.get("origin", f"http://{host}") != f"http://{host}" or (
            is_embedded and headers.get("sec-fetch-dest") != "document"
        ):
            return "Another site may not use the viewer."
        if hmac.compare_digest(headers.get("x-link-token", "").encode(), self._token.encode()):
            return ""
        if scope["method"] not in ("GET", "HEAD"):
            return "To make changes, open the link that `lnk serve` printed."
        return "This viewer is another user's." if _is_another_user(scope["client"][1], scope["server"][1]) else ""


def _is_another_user(their_port: int, our_port: int) -> bool:
    """Linux tells who owns the other end. Root may read the files anyway, and some port forwarders run as root."""
    if sys.platform != "linux":
        return False
    for table in ("/proc/net/tcp", "/proc/net/tcp6"):
        with suppress(OSError), open(table, encoding="ascii") as sockets:
            for fields in (line.split() for line in sockets if f":{their_port:04X} " in line):
                if fields[1].endswith(f":{their_port:04X}") and fields[2].endswith(f":{our_port:04X}"):
                    return int(fields[7]) not in (os.getuid(), 0)
    return False
