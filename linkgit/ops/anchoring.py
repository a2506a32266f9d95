"""Setting a memory's anchors as it is saved, edited or approved inside its repository."""

from collections.abc import Sequence
from contextlib import suppress

from linkgit.errors import CannotCheck, LinkError
from linkgit.memory import policy
from linkgit.memory.anchors import MAX_ANCHORS, Anchor, may_name_symbol, read_anchors
from linkgit.memory.model import Memory
from linkgit.ops.verdicts import Judge
from linkgit.settings import is_switched_off


def anchors_for(judge: Judge, memory: Memory, *, asked: Sequence[str] = (), was: str = "") -> list[str]:
    """Its anchors once its text is new. Those that only the earlier text, `was`, named are dropped."""
    if len(asked) > MAX_ANCHORS:
        raise LinkError(f"A memory can have {MAX_ANCHORS} anchors at most.", "Anchor a folder, or split the memory.")
    if asked and not judge.concerns(memory):
        raise LinkError("An anchor needs the code that it points to.", "Run this inside the memory's repository.")
    is_automatic = not is_switched_off("LINK_ANCHORS")
    if (
        not judge.checkout
        or not judge.concerns(memory)
        or not (asked or memory.anchors or (is_automatic and may_name_symbol(memory.text)))
    ):
        return list(memory.anchors)
    from linkgit.stale.anchoring import anchor_asked_for, anchors_named
    from linkgit.stale.code import Code

    folder = judge.checkout.place_of(judge.folder)
    with Code(judge.checkout) as code:
        new = [anchor_asked_for(code, written, folder=folder) for written in asked]
        with suppress(CannotCheck):  # A repository that git cannot read is no reason to lose the memory.
            is_general = policy.is_about_the_person(memory)
            new += anchors_named(code, memory.text, folder=folder, is_general=is_general) if is_automatic else []
    kept = [
        it
        for it in memory.anchors
        if not any(_is_named(one, was) and not _is_named(one, memory.text) for one in read_anchors([it]))
    ]
    known = {anchor.label for anchor in read_anchors(kept)}
    repository = judge.project.root_mark().removeprefix("root-") if new else ""
    added = {
        it.label: str(it._replace(repository=repository))
        for it in new
        if it.label not in known and it.label.isprintable()
    }
    return [*kept, *added.values()][:MAX_ANCHORS]


def renewed_anchors(judge: Judge, memory: Memory) -> list[str]:
    """Its anchors on the code as it is now. Those for another branch or repository stay as they are."""
    if (
        not judge.checkout
        or not judge.concerns(memory)
        or not memory.anchors
        or judge([memory])[0].code_verdict in ("", "fresh")
    ):
        return list(memory.anchors)
    from linkgit.stale.code import Code
    from linkgit.stale.memories import check_memories

    renewed: dict[Anchor, Anchor | None] = {}
    with suppress(CannotCheck), Code(judge.checkout) as code:
        for report in check_memories(code, [memory], lambda _, reference: reference.kind == "anchor"):
            renewed = {old: new for old, new in report.renewed.items() if new != old}
    anchors = [next((renewed[old] for old in read_anchors([it]) if old in renewed), it) for it in memory.anchors]
    return list(dict.fromkeys(str(anchor) for anchor in anchors if anchor))


def _is_named(anchor: Anchor, text: str) -> bool:
    return (anchor.symbol.rpartition(".")[2] or anchor.path.rpartition("/")[2]) in text
