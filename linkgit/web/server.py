"""Running the viewer on loopback."""

import errno
import html
import json
import os
import secrets
import signal
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import uvicorn

from linkgit.errors import LinkError
from linkgit.ops import Workspace
from linkgit.ops.semantic import warm_up
from linkgit.ops.setup import watched
from linkgit.ops.status import status
from linkgit.web.address import LOOPBACK, RECORD
from linkgit.web.app import application


def serve(workspace: Workspace, host: str, port: int, *, announce: Callable[[str], None], opens: bool = False) -> None:
    """Until it is interrupted. The token is new each time, and reaches the browser in no process's arguments."""
    if host not in LOOPBACK:
        raise LinkError(
            "The viewer listens only on this machine.", f"Choose one of {', '.join(LOOPBACK)}, or use ssh -L."
        )
    workspace.require()
    with _listening(workspace, host, port) as listener:
        status(workspace, validate=True)  # Builds the index now, with progress, and not inside the first request.
        token = secrets.token_urlsafe(24)
        url = f"http://{'[::1]' if host == '::1' else '127.0.0.1'}:{listener.getsockname()[1]}"
        link, record, opener = f"{url}/#token={token}", workspace.state / RECORD, workspace.state / "viewer.html"
        with suppress(OSError):
            _write_private(record, json.dumps({"url": url}))
            if opens:
                _write_private(opener, f'<meta http-equiv="refresh" content="0;url={html.escape(link)}">')
                threading.Thread(target=webbrowser.open, args=[opener.as_uri()], daemon=True).start()
        announce(link)
        quiet = Workspace(workspace.root)
        warm_up(quiet)
        config = uvicorn.Config(
            application(watched(quiet), token),
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
        )
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
        for file in (record, opener):
            with suppress(OSError):
                file.unlink()


def _listening(workspace: Workspace, host: str, port: int) -> socket.socket:
    family, address = (socket.AF_INET6, "::1") if host == "::1" else (socket.AF_INET, "127.0.0.1")
    try:
        listener = socket.create_server((address, port), family=family)
    except OSError as error:
        reason = (
            "is in use, perhaps by another viewer"
            if error.errno == errno.EADDRINUSE
            else f"cannot be used: {error.strerror}"
        )
        raise LinkError(
            f"Port {port} {reason}.", f"Try: {workspace.command('serve', port=str(port % 65535 + 1))}"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _write_private(file: Path, text: str) -> None:
    file.parent.mkdir(exist_ok=True)
    file.unlink(missing_ok=True)
    with open(file, "x", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600)) as opened:
        opened.write(text)
