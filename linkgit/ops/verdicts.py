"""How memories stand against the code around the caller. With verdicts in the ledger, this starts no process."""

from collections.abc import Sequence

from linkgit.memory import dates, policy
from linkgit.memory.anchors import may_name_code
from linkgit.memory.model import Memory
from linkgit.memory.project import Project
from linkgit.ops import Workspace
from linkgit.stale.ledger import Entry, Ledger, stale_wherever_checked
from linkgit.store.checkout import Checkout
from linkgit.store.index import Filter, Index
from linkgit.store.project import find_project


class Judge:
    """Away from a memory's repository it checks nothing new, but still tells what was found stale there."""

    def __init__(self, workspace: Workspace, folder: str = ".", *, around: Project | None = None) -> None:
        """`around` is the project of the folder, for a caller that has found it already."""
        self._workspace, self.folder = workspace, folder
        self.project = around if around and around.marks else find_project(workspace, "", folder)
        self.checkout = Checkout.around(folder) if self.project.name else None

    def __call__(self, memories: Sequence[Memory]) -> list[Memory]:
        """The same memories, with their verdicts."""
        entries = self._entries(memories) | self._found_elsewhere(memories)
        return [entries[it.id].applied_to(it) if it.id in entries else it for it in memories]

    def _entries(self, memories: Sequence[Memory]) -> dict[str, Entry]:
        ours = [it for it in memories if self.concerns(it)]
        if not self.checkout or not ours:
            return {}
        ledger = Ledger(self._workspace, self.checkout)
        entries = ledger.entries(ours)
        due = [it for it in ours if (not ledger.holds(entries[it.id]) if it.id in entries else may_name_code(it))]
        if due:
            from linkgit.ops.recheck import recheck

            with self._workspace.doing("Checking against the code"):
                entries |= recheck(self.checkout, ledger, due, entries)
        return entries

    def _found_elsewhere(self, memories: Sequence[Memory]) -> dict[str, Entry]:
        away = [it for it in memories if (it.project or it.anchors) and not self.concerns(it)]
        found_in = stale_wherever_checked(self._workspace) if away else {}
        entries: dict[str, Entry] = {}
        for checkout in {found_in[it.id] for it in away if it.id in found_in}:
            if checkout.top.is_dir():
                there = Judge(self._workspace, str(checkout.top))
                entries |= there._entries([it for it in away if found_in.get(it.id) == checkout])
        return entries

    def concerns(self, memory: Memory) -> bool:
        is_served = policy.served_until(memory) > dates.today() or bool(memory.imported_from and memory.text)
        return bool(self.checkout) and is_served and self.project.includes(policy.fence(memory), memory.project_marks)

    def stale(self, index: Index, *, only_known: bool = False) -> list[Memory]:
        """All that have findings here. `only_known` looks again at just those that had some before."""
        if not self.checkout:
            return []
        known = [it for key in Ledger(self._workspace, self.checkout).stale_ids() for it in index.having("id", key)]
        others = [] if only_known else index.memories(Filter(self.project, served_on=dates.today(), names_code=True))
        return [
            memory for memory in self(list({it.path: it for it in known + others}.values())) if memory.code_findings
        ]
