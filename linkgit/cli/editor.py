"""Editing a page in the person's editor. They edit a copy, so that the write gate sees the text first."""

import os
import shutil
import tempfile
from pathlib import Path

import click

from linkgit.cli import text
from linkgit.cli.base import actor
from linkgit.errors import LinkError
from linkgit.memory.names import name_of
from linkgit.ops import Result, Workspace
from linkgit.ops.edit import page_file, save_edit
from linkgit.ops.gate import NOTHING, Allow


def edit_page(workspace: Workspace, identifier: str, allow: Allow = NOTHING) -> Result:
    editor = actor()
    if editor.kind != "person" and not (os.environ.get("VISUAL") or os.environ.get("EDITOR")):
        raise LinkError("There is no terminal to edit in, and $EDITOR is not set.", "Use `lnk update-memory` instead.")
    path, original = page_file(workspace, identifier)
    copy = Path(tempfile.mkdtemp(prefix="linkgit-"), "memory.md")
    copy.write_bytes(original)
    while True:
        try:
            _run_editor(copy)
            edited = copy.read_bytes()
            unchanged = {"updated": False, "name": name_of(path), "path": path}
            result = (
                unchanged if edited == original else save_edit(workspace, path, original, edited, editor, allow=allow)
            )
        except LinkError as error:
            if copy.read_bytes() == original:
                shutil.rmtree(copy.parent)
                raise
            kept = f"Your text is kept in {copy}"
            if editor.kind != "person":
                raise LinkError(error.cause, f"{error.hint} {kept}".strip(), **error.details) from None
            text.warn(f"{error}\n{kept}")
            if not click.confirm("Open it again?", default=True, err=True):
                raise LinkError("Nothing was saved.") from None
        else:
            shutil.rmtree(copy.parent)
            return result


def _run_editor(file: Path) -> None:
    try:
        click.edit(filename=str(file))
    except click.ClickException as error:
        raise LinkError(f"The editor failed ({error.message}), so nothing was saved.", "Check $EDITOR.") from None
