"""The steps that every change to a memory shares, inside a transaction."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from linkgit.errors import LinkError
from linkgit.memory import approval, dates
from linkgit.memory.model import Memory
from linkgit.memory.names import free_name
from linkgit.memory.page import Page
from linkgit.memory.reading import own_id, read_memory
from linkgit.memory.screening import screened
from linkgit.memory.sharing import without_spent_update
from linkgit.memory.values import Value
from linkgit.ops.lookup import find
from linkgit.store import approved_rules, git
from linkgit.store.layout import LOCAL_INBOX, memory_path, rules_path
from linkgit.store.patterns import scanner
from linkgit.store.transaction import Transaction


class OpenPage(NamedTuple):
    """A page in a transaction, and the memory it holds. Each change is staged, and returns the new state."""

    tx: Transaction
    page: Page
    memory: Memory

    def changed(self, fields: Mapping[str, Value | None], *, text: str = "") -> "OpenPage":
        page = self.page.with_body(text) if text else self.page
        if not own_id(page.to_bytes()):
            fields = {"id": self.memory.id, **fields}  # A derived id depends on the name, so it is pinned now.
        return put(self.tx, self.memory.path, page.with_fields(fields))

    def anchored(self, anchors: Sequence[str]) -> "OpenPage":
        return self if list(anchors) == list(self.memory.anchors) else self.changed({"anchors": anchors or None})

    def approved(self, note: str = "") -> "OpenPage":
        owner = approved_rules.ApprovedRules(self.tx.workspace).owner(self.memory)
        after = self._out_of_local_inbox() if self.memory.path.startswith(LOCAL_INBOX) else self
        after = after.changed(approval.granted(self.memory, by=git.signature(self.tx.repo).name, note=note))
        if not self.tx.index.having("id", owner):
            self.tx.write(rules_path(owner), None)
        self.tx.write(rules_path(after.memory.id), approved_rules.record(after.memory))
        return after

    def as_served(self) -> Memory:
        """The memory with its warnings and its rules in force, as the index would give it."""
        rules = approved_rules.ApprovedRules(self.tx.workspace)
        memory = rules.applied_to(self.memory, has_id=bool(own_id(self.page.to_bytes())))
        return screened(memory, scanner(self.tx.workspace))

    def commit(self, operation: str, *also: "OpenPage") -> bool:
        return self.tx.commit(operation, self.memory.name, [page.memory.id for page in (self, *also)])

    def _out_of_local_inbox(self) -> "OpenPage":
        self.tx.write(self.memory.path, None)
        return add(self.tx, self.page.with_fields({"imported_from": None}), self.memory.title)


def open_page(tx: Transaction, identifier: str) -> OpenPage:
    indexed = find(tx.index, identifier)
    data = b"" if indexed.status == "unreadable" else tx.read(indexed.path)
    memory = read_memory(indexed.path, data) if data else indexed
    if data is None or memory.status == "unreadable":
        reason = " ".join(message for _, message in memory.faults)
        raise LinkError(
            f"{memory.path} cannot be read. {reason}", f"Fix it: {tx.workspace.command('edit', memory.name)}"
        )
    return OpenPage(tx, Page.parse(data), memory)


def add(tx: Transaction, page: Page, title: str) -> OpenPage:
    """Put a new page under the first free name for its title."""

    def is_taken(name: str) -> bool:
        return bool(tx.index.having("name_key", name)) or tx.read(memory_path(name, dates.today())) is not None

    return put(tx, memory_path(free_name(title, is_taken), dates.today()), page)


def put(tx: Transaction, path: str, page: Page) -> OpenPage:
    memory = read_memory(path, page.to_bytes())
    page = without_spent_update(page, memory)
    tx.write(path, page.to_bytes())
    return OpenPage(tx, page, memory)
