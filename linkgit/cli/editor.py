"""Editing a page in the person's editor. They edit a copy, so that the write gate sees the text first."""

import os
import shutil
from pathlib import Path

import click

from linkgit.cli import text
from linkgit.cli.base import actor
from linkgit.errors import LinkError
from linkgit.memory.names import name_of
from linkgit.ops import Result, Workspace
from linkgit.ops.edit import save_edit, working_copy
from linkgit.ops.gate import NOTHING, Allow


def edit_page(workspace: Workspace, identifier: str, allow: Allow = NOTHING) -> Result:
    editor = actor()
    if editor.kind != "person" and not (os.environ.get("VISUAL") or os.environ.get("EDITOR")):
        raise LinkError("There is no terminal to edit in, and $EDITOR is not set.", "Use `lnk update-memory` instead.")
    path, copy = working_copy(workspace, identifier)
    original = copy.read_bytes()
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


def edit_text(text: str) -> str:
    """The text as the person saved it; empty if they did not."""
    try:
        return (click.edit(text, extension=".md") or "").strip()
    except click.ClickException as error:
        raise LinkError(f"The editor failed ({error.message}).", "Check $EDITOR.") from None


def _run_editor(file: Path) -> None:
    try:
        click.edit(filename=str(file))
    except click.ClickException as error:
        raise LinkError(f"The editor failed ({error.message}), so nothing was saved.", "Check $EDITOR.") from None
