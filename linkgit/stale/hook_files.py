"""Our lines in a repository's git hooks, beside whatever was there.

The lines hold no path of this machine. They run a script in the git folder if it is there, so they do nothing in
another clone, and are safe to commit.
"""

import os
import re
import shutil
import zlib
from pathlib import Path
from typing import NamedTuple

from linkgit.errors import LinkError
from linkgit.store.checkout import Checkout
from linkgit.store.code_git import Git

EVENTS = ("pre-commit", "post-commit", "post-merge", "post-checkout", "post-rewrite")

_ASIDE = ".before-lnk"
_SHELL = re.compile(rb"#!\s*/\S*?(?:/env +|/)(?:ba|da|z|k)?sh\b[^\r\n]*\n")
_OWN_FILE = b"""#!/bin/sh
# Created by `lnk git-hooks install`. The hook that was here, if any, runs next.
kept="$(dirname "$0").before-lnk/$(basename "$0" .legacy)"
if [ -x "$kept" ]; then "$kept" "$@" || exit; fi
"""


class Hooks(NamedTuple):
    folder: Path
    script: Path
    is_husky: bool  # It runs the files with sh, whatever their first line and permissions.

    @classmethod
    def of(cls, checkout: Checkout) -> "Hooks":
        folder = (checkout.top / Git(checkout.top).run("rev-parse", "--git-path", "hooks").rstrip("\n")).resolve()
        if folder.exists() and not folder.is_dir():
            raise LinkError(f"core.hooksPath is {folder}, which turns hooks off.", "Unset it with `git config`.")
        is_own = folder.is_relative_to(checkout.top) or folder.is_relative_to(checkout.common_dir)
        # In a folder that serves other repositories too, each has lines of its own.
        name = "hook" if is_own else f"hook-{zlib.crc32(bytes(checkout.common_dir)):08x}"
        is_husky = folder.name == "_" and (folder / "h").is_file()
        return cls(folder.parent if is_husky else folder, checkout.common_dir / "linkgit" / name, is_husky)

    def has(self, event: str) -> bool:
        """Our lines, or a call that the person wrote."""
        by_hand = re.compile(rb"(?m)^[^#\n]*(?:lnk|linkgit)\W{1,6}hook\W{1,6}" + event.encode())
        contents = [_read(file) for file in self._places(event)]
        return any(self._ours(event).search(it) or by_hand.search(it) for it in contents)

    def add(self, event: str, git: Git, *, options: str = "") -> None:
        """A shell script gains our lines at its top. Any other hook is set aside, and run by a file of ours, unless it
        is committed: other clones would get ours without it."""
        if self.has(event):
            return
        file = self.folder / event
        content = _read(file)
        start = _SHELL.match(content)
        is_live = file.is_file() and not file.is_symlink() and (self.is_husky or (start and os.access(file, os.X_OK)))
        if not is_live:
            self.folder.mkdir(parents=True, exist_ok=True)
            if file.is_symlink() or file.exists():
                by_hand = f"Have it run: lnk hook {event} {options}".strip()
                if git.attempt("ls-files", "--", str(file))[0]:
                    raise LinkError(f"{file} is committed, and is no executable shell script.", by_hand)
                if (aside := file.with_name(event + _ASIDE)).exists():
                    raise LinkError(f"{aside} is in the way.", "Move it or delete it, and try again.")
                file.rename(aside)
                try:
                    self._mirror()
                except OSError:  # Windows lets few users make links.
                    aside.rename(file)
                    raise LinkError(f"{file} is not a shell script, and cannot be set aside here.", by_hand) from None
            file.touch(0o755)
            content, start = _OWN_FILE, _SHELL.match(_OWN_FILE)
        at = start.end() if start else 0
        file.write_bytes(content[:at] + self._lines(event) + content[at:])

    def remove(self, event: str) -> None:
        for file in self._places(event):
            rest, found = self._ours(event).subn(b"", _read(file))
            if not found:
                continue
            if rest.split() != _OWN_FILE.split():
                file.write_bytes(rest)
            elif (aside := self.folder / (event + _ASIDE)).is_symlink() or aside.exists():
                aside.replace(file)
                self._mirror()
            else:
                file.unlink()

    @property
    def mirror(self) -> Path:
        return self.folder.with_name(self.folder.name + _ASIDE)

    def _mirror(self) -> None:
        """A folder of links that looks as the hooks did before. Run from it, a hook that was set aside still has its
        name, its neighbours and its depth."""
        shutil.rmtree(self.mirror, ignore_errors=True)
        names = {path.name for path in self.folder.iterdir() if path.suffix != ".sample"}
        if any(name.endswith(_ASIDE) for name in names):
            self.mirror.mkdir()
            for name in names - {*EVENTS, *(f"{event}.legacy" for event in EVENTS)}:
                (self.mirror / name.removesuffix(_ASIDE)).symlink_to(Path("..", self.folder.name, name))

    def _places(self, event: str) -> list[Path]:
        """The pre-commit framework renames a hook that it finds, and keeps running it."""
        return [self.folder / event, self.folder / f"{event}.legacy"]

    def _ours(self, event: str) -> re.Pattern[bytes]:
        """Our lines, whatever an editor has made of their ends."""
        return re.compile(b"".join(re.escape(line) + rb"\r?(?:\n|\Z)" for line in self._lines(event).splitlines()))

    def _lines(self, event: str) -> bytes:
        return (
            "# linkgit: `lnk git-hooks uninstall` removes this line and the next two.\n"
            f'lnk_hook="$(git rev-parse --git-common-dir)/linkgit/{self.script.name}"\n'
            f'if [ -f "$lnk_hook" ]; then sh "$lnk_hook" {event} || exit 1; fi\n'
        ).encode()


def _read(file: Path) -> bytes:
    return file.read_bytes() if file.is_file() else b""
