"""The memories in a code repository's record, for checking against its code."""

from collections.abc import Sequence

from linkgit.compile.record import read_record
from linkgit.compile.tree import Tree
from linkgit.memory.model import Memory
from linkgit.memory.reading import unreadable


def only_in_record(tree: Tree, memories: Sequence[Memory]) -> list[Memory]:
    """What was compiled into the repository by teammates, or from an earlier text."""
    record, known = read_record(tree), {(memory.id, memory.text) for memory in memories}
    entries = record.settled().entries.values()
    damaged = [unreadable(problem.path, problem.reason) for problem in record.problems.values()]
    return [it.as_memory()._replace(imported_from="repo") for it in entries if (it.id, it.text) not in known] + damaged
