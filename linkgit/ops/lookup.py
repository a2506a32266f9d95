"""From what a person typed to the memory they meant."""

from collections.abc import Iterator

from linkgit.errors import LinkError, NotFound
from linkgit.memory.model import Memory
from linkgit.memory.names import fold, name_of, slug
from linkgit.recall.search import search
from linkgit.store.index import Filter, Index
from linkgit.store.layout import MARKDOWN, MEMORIES

_SUGGESTIONS = 5


def find(index: Index, identifier: str, *, exact: bool = False) -> Memory:
    """A memory by path, name, id or title, or by the start of a name or title unless `exact`."""
    typed = " ".join(identifier[:1000].split()).encode(errors="replace").decode()
    for found in _candidates(index, typed, exact):
        if len(found) == 1:
            return found[0]
        if found:
            names = [memory.name for memory in found]
            choices = names if len(set(names)) == len(names) else [memory.path for memory in found]
            hint = f"Which one? {', '.join(choices[:10])}"
            raise LinkError(f'"{typed}" fits more than one memory.', hint, found=False, suggestions=choices)
    suggestions = _suggest(index, typed)
    hint = f"Did you mean: {', '.join(suggestions)}" if suggestions else f"See all: {index.workspace.command('list')}"
    raise NotFound(f'No memory is called "{typed}".', hint, found=False, suggestions=suggestions)


def _candidates(index: Index, typed: str, exact: bool) -> Iterator[list[Memory]]:
    """Surest first. Words that merely slug to a name come after titles, since "Use C#" and "Use C++" share a slug."""
    path, title = typed.replace("\\", "/"), fold(typed)
    name = name_of(path) if path.lower().endswith(MARKDOWN) else typed
    named = index.having("name_key", slug(name)) if slug(name) else []
    yield index.having("path", path) or index.having("path", MEMORIES + path.rpartition("memories/")[2])
    yield [memory for memory in named if memory.name == name]
    yield index.having("id", typed.lower())
    if title:
        yield index.having("title_key", title) or index.having("title_key", title.rstrip(".") or title)
    yield named
    for column, start in () if exact else (("name_key", slug(typed)), ("title_key", title)):
        yield index.having(column, start, as_prefix=True) if start else []


def _suggest(index: Index, typed: str) -> list[str]:
    from difflib import get_close_matches

    key, names = slug(typed), index.name_keys()
    openings = {name[: len(key) + 1]: name for name in names}  # So that a typo in a prefix is close to something.
    spelled_alike = [openings[opening] for opening in get_close_matches(key, openings, _SUGGESTIONS, 0.75)]
    hits = search(index, typed, Filter(), limit=_SUGGESTIONS)
    about_it = [hit.memory.name for hit in hits if hit.confidence != "weak"]
    return list(dict.fromkeys(spelled_alike + about_it))[:_SUGGESTIONS]
