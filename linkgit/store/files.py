"""Reading and replacing files durably."""

import os
import stat
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from linkgit.errors import LinkError

MAX_FILE_BYTES = 50 * 1024 * 1024
_READER_SECONDS = 10


def blob_id(data: bytes | None) -> str | None:
    """The id that git gives these bytes."""
    import hashlib  # It loads OpenSSL, for which a read need not wait.

    return None if data is None else hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def read_file(path: Path) -> bytes | None:
    """The file's bytes, or None if it is missing. Raises OSError for one that linkgit will not read."""
    try:
        found = path.lstat()
        if stat.S_ISDIR(found.st_mode):
            raise OSError(0, "it is a folder" if os.access(path, os.R_OK) else "you may not read it", str(path))
        if not stat.S_ISREG(found.st_mode):
            raise OSError(0, "it is a link or a special file, not a plain one", str(path))
        if found.st_size > MAX_FILE_BYTES:
            raise OSError(0, "it is larger than 50 MiB", str(path))
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def write_flushed(path: Path, data: bytes, *, like: Path | None = None) -> None:
    """Write a file and wait for the disk. It takes the permissions of `like`, if that exists."""
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if like and like.exists():
        path.chmod(like.stat().st_mode)


def replace_file(path: Path, data: bytes, *, scratch: Path) -> None:
    """Replace a file whole or not at all. `scratch` is a folder on the same disk."""
    temporary = scratch / "replacement.tmp"
    temporary.unlink(missing_ok=True)
    write_flushed(temporary, data, like=path)
    patiently(lambda: temporary.replace(path))
    flush_folder(path.parent)


def flush_folder(folder: Path) -> None:
    """Make the renames in a folder durable. Windows has no such call, and journals them itself."""
    if os.name != "nt":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def stays_inside(root: Path, path: str) -> bool:
    """False if a symbolic link on the way leads out of `root`."""
    return (root / path).resolve().is_relative_to(root)


def linked_folder(folder: Path) -> LinkError:
    hint = "Put the folder itself in its place. To keep pages elsewhere, move the whole workspace and link to that."
    return LinkError(f"{folder} is a symbolic link, and git does not follow those.", hint)


def patiently(step: Callable[[], object]) -> None:
    """Windows will not replace or delete a file while another process is reading it."""
    deadline = time.monotonic() + (_READER_SECONDS if os.name == "nt" else 0)
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            step()
            return
        time.sleep(0.05)
    step()


def remove(path: Path) -> None:
    """A file or a folder, if it is there. Git's objects are read-only, and Windows deletes no such file."""
    import shutil  # It loads three compressors, for which a read need not wait.

    def attempt() -> None:
        for file in (path, *path.rglob("*")) if os.name == "nt" else ():
            file.chmod(stat.S_IWRITE)
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()

    with suppress(FileNotFoundError):
        patiently(attempt)
