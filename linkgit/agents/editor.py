"""Changing other programs' files, and remembering what we created so that it can go away again."""

import json
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from linkgit.agents.document import Document, Keys
from linkgit.agents.json_document import JsonDocument
from linkgit.agents.toml_document import TomlDocument
from linkgit.errors import LinkError
from linkgit.memory.page import decode_text
from linkgit.store.files import read_file, write_flushed

RECORD = ".linkgit-connected.json"  # In the home folder. It holds paths and key names, never a setting.


class Editor:
    """Unless it may `write`, it only tells what it would do."""

    def __init__(self, *, write: bool = False, within: Path | None = None) -> None:
        self.write = write
        self._within = within
        self._record = Path.home() / RECORD
        self._keys: dict[str, set[Keys]] = {}  # For each file that we have written in, the places that we created.
        self._created: set[str] = set()  # Files and folders.
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):  # Without it, empty things stay.
            record = json.loads(self._record.read_bytes())
            self._keys = {file: set(map(tuple, keys)) for file, keys in record["files"].items()}
            self._created = set(map(str, record["created"]))

    def has_written(self, path: Path) -> bool:
        return os.path.realpath(path) in self._keys

    def text(self, path: Path) -> str:
        return decode_text(read_file(self._real(path)) or b"")[0]

    def read(self, path: Path, *, is_toml: bool = False) -> Document:
        return _document(self.text(path), set(), is_toml)

    def edit_config(self, path: Path, change: Callable[[Document], None], *, is_toml: bool = False) -> str:
        made = set(self._keys.get(os.path.realpath(path), ()))

        def changed(text: str) -> str:
            document = _document(text, made, is_toml)
            change(document)
            return document.text

        return self.edit(path, changed, made=made)

    def edit(self, path: Path, change: Callable[[str], str], *, made: set[Keys] | None = None) -> str:
        """Returns "create", "update", "delete" or "".

        `made` is for a config: one that was there before us stays, even if empty. Any other file goes with its text.
        """
        file = self._real(path)
        old = read_file(file)
        text, encoding = decode_text(old or b"")
        if (new := change(text)) == text:
            return ""
        if old is not None and not (os.access(file, os.W_OK) and file.stat().st_mode & 0o200):
            raise LinkError("It is read-only.", "Make it writable, or edit it by hand.")
        if not new and (str(file) in self._created or (made is None and not path.is_symlink())):
            if self.write:
                file.unlink()
            return "delete"
        if self.write:
            self._keys[str(file)] = made or set()
            self._created |= {str(place) for place in (file, *file.parents) if not place.exists()}
            self._save()
            _replace(file, new.encode(encoding), old)
        return "create" if old is None else "update"

    def release(self, paths: list[Path]) -> None:
        """We are done with these files: forget them, and remove the folders that we created, where they are empty."""
        if not self.write:
            return
        for file in (Path(os.path.realpath(path)) for path in paths):
            self._keys.pop(str(file), None)
            self._created.discard(str(file))
            for folder in (folder for folder in file.parents if str(folder) in self._created):
                with suppress(OSError):
                    folder.rmdir()
                    self._created.remove(str(folder))
        self._save()

    def _real(self, path: Path) -> Path:
        """A link, as into a dotfiles repository, stays a link. One that came with a clone may not lead out of it."""
        file = Path(os.path.realpath(path))
        if self._within and path.is_relative_to(self._within) and not file.is_relative_to(self._within):
            raise LinkError("A symbolic link leads out of the repository.", "Remove the link, then retry.")
        return file

    def _save(self) -> None:
        record = {"files": {file: sorted(keys) for file, keys in self._keys.items()}, "created": sorted(self._created)}
        with suppress(OSError):
            if self._keys:
                _replace(self._record, json.dumps(record, indent=1).encode(), read_file(self._record))
            else:
                self._record.unlink()


def _document(text: str, made: set[Keys], is_toml: bool) -> Document:
    return (TomlDocument if is_toml else JsonDocument)(text, made)


def _replace(file: Path, data: bytes, expected: bytes | None) -> None:
    """Whole or not at all. A new file is private, because agents keep tokens in theirs."""
    file.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(".tmp", f".{file.name}.", file.parent)
    os.close(descriptor)
    try:
        write_flushed(Path(name), data, like=file)
        if read_file(file) != expected:
            raise LinkError("Another program changed it meanwhile.", "Run the command again.")
        os.replace(name, file)
    finally:
        Path(name).unlink(missing_ok=True)
