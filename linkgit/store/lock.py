"""A lock that dies with its process.

It is a write transaction on an empty SQLite file: that excludes threads as well as processes on every system, and
SQLite is loaded already. Nothing else may open the file, because closing it would drop the lock on POSIX.
"""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from linkgit.errors import LinkError

WAIT_SECONDS = 120


class Busy(LinkError):
    """Another process holds the lock."""


@contextmanager
def locked(path: Path, *, wait: float = WAIT_SECONDS) -> Iterator[None]:
    deadline = time.monotonic() + wait
    # Each try is short, so that Ctrl-C is heard and a long wait does not back off behind newcomers.
    with closing(sqlite3.connect(path, timeout=min(wait, 0.05), isolation_level=None)) as db:
        while True:
            try:
                db.executescript("PRAGMA journal_mode = OFF; BEGIN IMMEDIATE")
                break
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                if time.monotonic() >= deadline:
                    raise Busy(
                        "Another lnk command is still writing.", "Let it finish, or stop it, and retry."
                    ) from None
        yield
