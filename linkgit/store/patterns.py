"""The secret scanner, with detect-secrets' patterns cached: importing it takes longer than a whole write."""

import json
import os
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path

from linkgit import __version__
from linkgit.memory.secrets import Scanner, library_patterns
from linkgit.store.workspace import Workspace


def scanner(workspace: Workspace) -> Scanner:
    return _scanner(workspace.cache / "secret-patterns.json")


@cache
def _scanner(path: Path) -> Scanner:
    spec = PathFinder.find_spec("detect_secrets")
    installed = [__version__, spec and spec.origin and os.stat(spec.origin).st_mtime_ns]
    with suppress(OSError, ValueError, TypeError):
        cached_for, patterns = json.loads(path.read_bytes())
        if cached_for == installed:
            return Scanner(patterns)
    patterns = library_patterns()
    with suppress(OSError):
        path.write_text(json.dumps([installed, patterns]), encoding="utf-8")
    return Scanner(patterns)
