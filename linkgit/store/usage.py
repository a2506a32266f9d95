"""The ledger of what memory was served, a JSON line for each time. It stays on this machine and never holds a query."""

import json
import os
import time
from contextlib import suppress

from linkgit.settings import is_switched_off

FILE = ".link-usage.jsonl"
_MOST_BYTES = 1024 * 1024  # Then it becomes the older half, and the half before that is dropped.


def is_recording() -> bool:
    return not is_switched_off("LINK_USAGE")


def record(root: "str | os.PathLike[str]", kind: str, names: list[str], **facts: object) -> None:
    """One write, so that lines from several processes do not mix. A failure costs only the line."""
    if not is_recording():
        return
    at = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    event = {"at": at, "kind": kind, "memories": names[:50], **{key: value for key, value in facts.items() if value}}
    path = os.path.join(root, FILE)
    with suppress(OSError):
        with open(path, "ab", buffering=0) as file:
            file.write(json.dumps(event, ensure_ascii=False).encode(errors="replace") + b"\n")
            is_full = file.tell() > _MOST_BYTES
        if is_full:
            os.replace(path, f"{path}.1")
