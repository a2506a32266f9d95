"""Where a workspace's viewer is, or would be. It loads no part of the server."""

import json
from contextlib import suppress
from urllib.parse import quote

from linkgit.display import DEFAULT_PORT
from linkgit.ops import Workspace
from linkgit.settings import configured

LOOPBACK = ("127.0.0.1", "localhost", "::1")
RECORD = "viewer.json"  # In the workspace's state, while a viewer runs.


def viewer_url(workspace: Workspace) -> str:
    with suppress(OSError, ValueError, TypeError, KeyError):
        return str(json.loads((workspace.state / RECORD).read_bytes())["url"])
    return f"http://127.0.0.1:{configured('port', str(DEFAULT_PORT))}"


def url_of(path: str) -> str:
    return f"/{'page' if path.lower().endswith(('.md', '.markdown')) else 'file'}/{quote(path)}"
