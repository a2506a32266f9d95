"""TOML. A table is added and cut as whole lines, because tomlkit moves blank lines and takes the comments after a table
away with it. tomlkit makes every other edit, and an edit counts only if the result parses to the data intended.
"""

import copy
import functools
import json
import operator
import re
import tomllib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from linkgit.agents.document import Document, Keys
from linkgit.errors import LinkError

# The group is a string that may span lines.
_STRING_OR_COMMENT = re.compile(r"""(?s)("{3}(?:\\.|.)*?"{3,5}|'{3}.*?'{3,5})|"(?:\\.|[^"\\])*+"|'[^']*+'|#[^\n]*""")


class TomlDocument(Document):
    def _parse(self, text: str) -> dict[str, Any]:
        try:
            return copy.deepcopy(tomllib.loads(text))  # The copy fails for what is nested too deep to edit.
        except (ValueError, RecursionError) as error:
            raise LinkError(f"It is not valid TOML: {error}.", "Fix it, then retry.") from None

    def _put(self, keys: Keys, value: Any) -> None:
        nested = functools.reduce(lambda inner, key: {key: inner}, reversed(keys), value)
        table = tomlkit.dumps(nested).strip().replace("\n", self.newline)
        body = re.sub(r"\r?\n\Z", "", self.text)
        appended = body + self.newline * 2 + table + self.text[len(body) :] if self.text else table + self.newline
        self._edit(keys, lambda parent: operator.setitem(parent, keys[-1], value), appended)

    def remove(self, keys: Keys) -> None:
        name = r"[ \t]*\.[ \t]*".join(f"[\"']?{key}[\"']?" for key in keys)
        header = rf"^[ \t]*\[[ \t]*{name}[ \t]*[.\]][^\r\n]*"
        settings = r"(?:(?:\s|#[^\n]*+)++[^\s#\[][^\r\n]*)*"  # Up to the last line that is not a comment.
        table = rf"(?m)\A{header}{settings}(?:\r?\n)?|(?:\r?\n){{0,2}}{header}{settings}"
        in_string = {at for it in _STRING_OR_COMMENT.finditer(self.text) if it[1] for at in range(*it.span())}
        cut = re.sub(table, lambda found: found[0] if found.start() in in_string else "", self.text)
        self._edit(keys, lambda parent: operator.delitem(parent, keys[-1]), cut)

    def prune(self) -> None:
        """A parent that we created has no line of its own, so it went with its last table."""

    def _edit(self, keys: Keys, change: Callable[[Any], None], by_lines: str) -> None:
        def changed(data: Any) -> Any:
            change(functools.reduce(operator.getitem, keys[:-1], data))
            return data

        intended = _meaning(changed(copy.deepcopy(self.data)))
        for attempt in (by_lines, None):
            with suppress(ValueError, TOMLKitError):
                text = tomlkit.dumps(changed(tomlkit.parse(self.text))) if attempt is None else attempt
                if _meaning(tomllib.loads(text)) == intended:
                    return self._become(text)
        place = ".".join(map(str, keys))
        raise LinkError(f'"{place}" cannot be changed without harm to other settings.', "Edit it by hand.")


def _meaning(data: dict[str, Any]) -> str:
    """Without the empty tables, and as text, in which `nan` equals itself."""
    return json.dumps({key: value for key, value in data.items() if value != {}}, sort_keys=True, default=str)
