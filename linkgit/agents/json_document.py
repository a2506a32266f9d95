"""JSON, with any comments and trailing commas. Removing what was added gives the same text back.

Comments and trailing commas are blanked in a copy of the same length, where Python's parser finds each item's place.
"""

import json
import re
from typing import Any, NamedTuple

from linkgit.agents.document import Document, Keys
from linkgit.errors import LinkError

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENTS = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*[\s\S]*?\*/)|/\*[\s\S]*")
_TRAILING_COMMAS = re.compile(rf"{_STRING}|[\[{{]\s*,|(,)(?=\s*[\]}}])")
_TOKEN = re.compile(r"[^\s,:]")
_SPACE = " \t\r\n"
_DECODER = json.JSONDecoder()


class _Item(NamedTuple):
    key: str | int
    start: int
    value: int  # Where the value starts, after any key.
    end: int


class JsonDocument(Document):
    def _parse(self, text: str) -> dict[str, Any]:
        self._code = _blanked(_COMMENTS, text)
        self._strict = _blanked(_TRAILING_COMMAS, self._code)
        differs = {"comments": self._code != text, "trailing commas": self._strict != self._code}
        self.extras = {name for name in differs if differs[name]}
        try:
            data = json.loads(self._strict) if self._strict.strip(_SPACE) else {}
        except (ValueError, RecursionError) as error:
            raise LinkError(f"It is not valid JSON: {error}.", "Fix it, then retry.") from None
        if not isinstance(data, dict):
            raise LinkError("It is not a JSON object.", "Fix it, then retry.")
        return data

    def _put(self, keys: Keys, value: Any) -> None:
        if not self._strict.strip():
            root = "{}" + self.newline
            self._become(self.text + root if self.text.endswith("\n") else root + self.text)
            self.made.add(())
        if self._has(keys):
            item = self._item(keys)
            self._splice((item.value, item.end, self._render(value, self._indent_if_first(item.start))))
        else:
            self._append(self._item(keys[:-1]), keys[-1], value)

    def _append(self, parent: _Item, key: str | int, value: Any) -> None:
        label = f"{json.dumps(key)}: " if isinstance(key, str) else ""
        items, close = self._items(parent), parent.end - 1
        tail = len(self.text[:close].rstrip(_SPACE))  # After the last item, comma or comment.
        if not items:
            outer = self._indent_at(parent.value)
            line = self._line(outer + self._unit(), label, value)
            is_bare = tail == parent.value + 1
            self._splice((close, close, line + self.newline + outer) if is_bare else (tail, tail, line))
            return
        last = items[-1]
        indent, comma = self._indent_if_first(last.start), self._code.find(",", last.end, close)
        if indent is None:
            at, new = max(comma + 1, last.end), f" {label}{self._render(value, None)}"
        else:
            at, new = tail, self._line(indent, label, value)
        self._splice(*([(at, at, new + ",")] if comma >= 0 else [(last.end, last.end, ","), (at, at, new)]))

    def remove(self, keys: Keys) -> None:
        if not keys:
            self._become(re.sub(r"(?m)^\{\}\r?\n", "", self.text, count=1))
            return
        parent, item = self._item(keys[:-1]), self._item(keys)
        others = [other for other in self._items(parent) if other != item]
        before = max((other.end for other in others if other.end < item.start), default=parent.value + 1)
        after = min((other.start for other in others if other.start > item.start), default=parent.end - 1)
        comma = max(self._code.find(",", item.end, after), self._code.find(",", before, item.start))
        lead, trail = self.text[before : item.start], self.text[item.end : after]
        kept = re.sub(r"\r?\n\Z", "", lead.rstrip(" \t"), count=1)
        ends_in_comment = _blanked(_COMMENTS, kept + "x").endswith(" ")
        if ends_in_comment and not re.match(r",?[ \t]*\r?\n", trail):
            kept = lead  # Without its line end, the comment would swallow what follows.
        start = before + len(kept)
        if not others and not (lead + trail).strip(_SPACE + ","):
            self._splice((start, after, ""))
        else:
            self._splice((start, item.end, ""), *([(comma, comma + 1, "")] if comma >= 0 else []))

    def _item(self, keys: Keys) -> _Item:
        """Of two with the same key the last counts, as it does for every parser."""
        if keys:
            return [item for item in self._items(self._item(keys[:-1])) if item.key == keys[-1]][-1]
        start = self._strict.index("{")
        return _Item("", start, start, self._strict.rindex("}") + 1)

    def _items(self, parent: _Item) -> list[_Item]:
        tokens, end = [], parent.value + 1
        while token := _TOKEN.search(self._strict, end, parent.end - 1):
            value, end = _DECODER.raw_decode(self._strict, token.start())
            tokens.append((value, token.start(), end))
        if self._strict[parent.value] == "[":
            return [_Item(index, start, start, end) for index, (_, start, end) in enumerate(tokens)]
        return [_Item(*key[:2], *value[1:]) for key, value in zip(tokens[::2], tokens[1::2], strict=True)]

    def _line(self, indent: str, label: str, value: Any) -> str:
        return self.newline + indent + label + self._render(value, indent)

    def _render(self, value: Any, indent: str | None) -> str:
        """On one line if there is no `indent`."""
        text = json.dumps(value, ensure_ascii=False, indent=None if indent is None else self._unit())
        return text.replace("\n", self.newline + (indent or ""))

    def _unit(self) -> str:
        return found[1] if (found := re.search(r'\n([ \t]+)"', self._code)) else "  "

    def _indent_at(self, offset: int) -> str:
        line = self.text[:offset].rpartition("\n")[2]
        return line.removesuffix(line.lstrip(" \t"))

    def _indent_if_first(self, offset: int) -> str | None:
        indent = self._indent_at(offset)
        return indent if self.text.endswith("\n" + indent, 0, offset) else None

    def _splice(self, *edits: tuple[int, int, str]) -> None:
        text = self.text
        for start, end, new in sorted(edits, key=lambda edit: edit[0])[::-1]:
            text = text[:start] + new + text[end:]
        self._become(text)


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """With spaces for what the pattern's group matches. Line ends stay, so that errors name the right line."""
    return pattern.sub(lambda found: re.sub(".", " ", found[1]) if found[1] else found[0], text)
