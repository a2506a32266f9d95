"""Long lists, a part at a time."""

from collections.abc import Sequence
from typing import TypeVar

from linkgit.ops import Result

Item = TypeVar("Item")


def part_of(items: Sequence[Item], limit: int, offset: int) -> Sequence[Item]:
    """A limit of -1 is none."""
    return items[offset : offset + limit if limit >= 0 else None]


def paged(key: str, part: list[Result], total: int, offset: int) -> Result:
    more = {"next_offset": offset + len(part)} if offset + len(part) < total else {}
    return {"count": len(part), "total": total, key: part, **more}
