"""Vectors by the content that they stand for, in a file for each model. It outlives a rebuilt index."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress

from linkgit.store.workspace import Workspace


class VectorCache:
    """One that cannot be read is empty, and one that cannot be written keeps nothing."""

    def __init__(self, workspace: Workspace, fingerprint: str, kind: str) -> None:
        self._file = workspace.cache / f"vectors-{fingerprint}-{kind}.sqlite"

    def load(self) -> dict[int, bytes]:
        with suppress(sqlite3.OperationalError), self._opened() as db:
            return dict(db.execute("SELECT key, vector FROM vectors"))
        return {}

    def add(self, vectors: Mapping[int, bytes]) -> None:
        with suppress(sqlite3.OperationalError), self._opened() as db, db:
            db.execute("CREATE TABLE IF NOT EXISTS vectors (key INTEGER PRIMARY KEY, vector BLOB)")
            db.executemany("REPLACE INTO vectors VALUES (?, ?)", vectors.items())

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._file, timeout=1)) as db:
                db.execute("PRAGMA synchronous = OFF")
                yield db
        except sqlite3.OperationalError:
            raise
        except sqlite3.DatabaseError:  # It is damaged.
            with suppress(OSError):
                self._file.unlink()


def content_key(text: str, context: str) -> int:
    import hashlib

    data = f"{text}\0{context}".encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(data, digest_size=7).digest())


def discard_vectors(workspace: Workspace) -> None:
    for file in workspace.cache.glob("vectors-*"):
        file.unlink(missing_ok=True)
