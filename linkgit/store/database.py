"""The SQLite file behind the index: opening it, and keeping it in step with the files."""

import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import product
from pathlib import Path

from linkgit import __version__
from linkgit.store.scan import Stamps, scan, spelled_out
from linkgit.store.workspace import Workspace

FILE_NAME, CONVERSATIONS_FILE = "index.sqlite", "conversations.sqlite"
_REVISION = 17  # Raise it when the tables, or what is worked out from a page, change.
_SEARCH_TABLES = ("search", "passages")
_SCHEMA = (
    "CREATE TABLE files (path TEXT PRIMARY KEY, stamp INTEGER, blob TEXT) WITHOUT ROWID",
    # The day columns are the policy's answers, so that SQL only compares them with a date.
    """CREATE TABLE memories (
        row INTEGER PRIMARY KEY, path TEXT UNIQUE, id TEXT, name_key TEXT, title_key TEXT,
        memory_type TEXT, scope TEXT, visibility TEXT, status TEXT, project TEXT, marks TEXT, tags TEXT,
        served_until TEXT, active_from TEXT, active_until TEXT, inbox_from TEXT, urgent_from TEXT,
        admitted INTEGER, changed_at TEXT, approved INTEGER, has_rules INTEGER, names_code INTEGER,
        is_constraint INTEGER, is_disputed INTEGER, review_after TEXT, reviewed_at TEXT,
        anchor_paths TEXT, content_key INTEGER)""",
    "CREATE INDEX memories_by_id ON memories (id)",
    "CREATE INDEX memories_by_name ON memories (name_key)",
    "CREATE INDEX memories_by_status ON memories (status)",
    "CREATE TABLE records (row INTEGER PRIMARY KEY, record TEXT)",
    # The graph. Memories and attachments are pages too. `secrets` is filled in when a page is first validated.
    """CREATE TABLE pages (
        row INTEGER PRIMARY KEY, path TEXT UNIQUE, kind TEXT, title TEXT, type TEXT, agent TEXT, project TEXT,
        maturity TEXT, served_until TEXT, has_faults INTEGER, is_unreadable INTEGER, cites INTEGER, secrets TEXT)""",
    "CREATE INDEX unreadable_pages ON pages (path) WHERE is_unreadable",
    "CREATE TABLE notes (row INTEGER PRIMARY KEY, note TEXT)",
    "CREATE TABLE names (key TEXT, page INTEGER, name TEXT, how INTEGER)",
    """CREATE TABLE links (
        source INTEGER, target INTEGER, key TEXT, written TEXT, anchor TEXT, form TEXT, line INTEGER, priority TEXT,
        weight INTEGER, must_lead_somewhere INTEGER)""",
    "CREATE TABLE sections (id INTEGER PRIMARY KEY, page INTEGER, content_key INTEGER, line INTEGER)",
    "CREATE TABLE section_texts (id INTEGER PRIMARY KEY, heading TEXT, text TEXT)",
    *(
        f"CREATE INDEX {it.replace('.', '_by_')} ON {it.replace('.', ' (')})"
        for it in ("names.key", "names.page", "links.key", "links.source", "links.target", "sections.page")
    ),
    *(
        f"""CREATE VIRTUAL TABLE {table} USING fts5 (claim, cues, context, tokenize = "ascii tokenchars '+#.'")"""
        for table in _SEARCH_TABLES
    ),
    # `in_step_with` sums up the stamps in `files`, when known, which saves comparing them one by one.
    "CREATE TABLE edition (name TEXT, in_step_with TEXT)",
)


def open_current(workspace: Workspace, name: str = FILE_NAME) -> sqlite3.Connection:
    """A connection to an index that matches the files.

    If the index cannot be written (a read-only or full disk, a stuck process), a copy in memory serves instead.
    """
    stamps = workspace.watched_stamps() if workspace.watched_stamps else scan(workspace.root)
    for _ in range(2):
        try:
            return _brought_up_to_date(_open_file(workspace.cache / name), workspace, stamps)
        except (sqlite3.OperationalError, OSError):
            break
        except sqlite3.DatabaseError:
            discard(workspace)
    with suppress(sqlite3.DatabaseError):
        return _brought_up_to_date(_copy_in_memory(workspace.cache / name), workspace, stamps)
    return _brought_up_to_date(sqlite3.connect(":memory:"), workspace, stamps)


def was_in_step(db: sqlite3.Connection, workspace: Workspace) -> bool:
    """Whether the index matched the files when they were last compared."""
    query = "SELECT 1 FROM edition WHERE name = ? AND in_step_with NOT NULL"
    return bool(db.execute(query, (_edition_for(workspace),)).fetchone())


def discard(workspace: Workspace) -> None:
    for name, suffix in product((FILE_NAME, CONVERSATIONS_FILE), ("-wal", "-shm", "")):
        with suppress(OSError):
            (workspace.cache / (name + suffix)).unlink()


@contextmanager
def spared(workspace: Workspace) -> Iterator[None]:
    """Around the deletion of the caches: afterwards there is an index again, with no trace of any deleted row."""
    copy = workspace.state / "index.tmp"
    copy.unlink(missing_ok=True)
    try:
        with closing(open_current(workspace._replace(watched_stamps=None))) as db:
            with db:  # A search table keeps the words of deleted rows until it is rebuilt.
                for table in _SEARCH_TABLES:
                    db.execute(f"INSERT INTO {table} ({table}) VALUES ('rebuild')")
            db.execute("VACUUM INTO ?", (str(copy),))
    except sqlite3.Error:
        copy.unlink(missing_ok=True)
    yield
    with suppress(OSError):  # A reader may have begun a new one.
        workspace.cache.mkdir()
        os.link(copy, workspace.cache / FILE_NAME)
    copy.unlink(missing_ok=True)


def reindex(db: sqlite3.Connection, workspace: Workspace, paths: Iterable[str]) -> None:
    from linkgit.store.indexing import Indexer

    db.execute("PRAGMA cache_size = -24000")  # In KiB. With less, a first index writes the same pages many times.
    with db:
        db.execute("BEGIN IMMEDIATE")
        db.execute("UPDATE edition SET in_step_with = NULL")
        Indexer(db, workspace).update(paths)


def _open_file(file: Path) -> sqlite3.Connection:
    file.parent.mkdir(exist_ok=True)
    db = sqlite3.connect(file, timeout=2)
    try:
        db.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL")
    except BaseException:
        db.close()
        raise
    return db


def _copy_in_memory(file: Path) -> sqlite3.Connection:
    copy = sqlite3.connect(":memory:")
    with closing(sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)) as stored:
        stored.backup(copy)
    return copy


def _brought_up_to_date(db: sqlite3.Connection, workspace: Workspace, stamps: Stamps) -> sqlite3.Connection:
    try:
        if _edition(db) != (edition := _edition_for(workspace)):
            _reset(db, edition)
        _catch_up(db, workspace, stamps)
    except BaseException:
        db.close()
        raise
    return db


def _catch_up(db: sqlite3.Connection, workspace: Workspace, stamps: Stamps) -> None:
    summary = f"{zlib.crc32('/'.join(stamps).encode(errors='replace'))} {sum(stamps.values())}"
    if db.execute("SELECT 1 FROM edition WHERE in_step_with = ?", (summary,)).fetchone():
        return
    known = dict(db.execute("SELECT path, stamp FROM files"))
    changed = [path for path, stamp in stamps.items() if known.pop(spelled_out(path), None) != stamp]
    if changed or known:
        reindex(db, workspace, [*changed, *known])
    else:
        with db:
            db.execute("UPDATE edition SET in_step_with = ?", (summary,))


def _edition_for(workspace: Workspace) -> str:
    return f"{__version__} {_REVISION} {'adopted' if workspace.is_adopted() else 'link'}"


def _edition(db: sqlite3.Connection) -> str:
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'edition'").fetchone():
        return ""
    return "".join(name for (name,) in db.execute("SELECT name FROM edition"))


def _reset(db: sqlite3.Connection, edition: str) -> None:
    with db:
        db.execute("BEGIN IMMEDIATE")
        if _edition(db) == edition:
            return  # Another process got there first.
        for (table,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rootpage").fetchall():
            db.execute(f"DROP TABLE IF EXISTS {table}")
        for statement in _SCHEMA:
            db.execute(statement)
        db.execute("INSERT INTO edition VALUES (?, NULL)", (edition,))
