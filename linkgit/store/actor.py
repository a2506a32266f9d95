"""Who is acting, and what that lets them decide."""

from typing import Literal, NamedTuple

from linkgit.errors import ConsentNeeded


class Actor(NamedTuple):
    """A person at a terminal, a script running as that person, or an agent."""

    kind: Literal["person", "script", "agent"] = "script"
    surface: str = "api"
    name: str = ""  # An agent's own word for itself.
    consent: str = ""  # The question to which the person said yes, on an agent's behalf.

    def needs_person(self, question: str, command: str) -> None:
        """Stop an agent, unless the person agreed to this very question. A changed page makes a new question."""
        if self.kind == "agent" and self.consent != question:
            raise ConsentNeeded(question, command)

    def describe(self) -> str:
        name = "".join(char if char.isalnum() or char in "._" else "-" for char in self.name[:40])
        who = f"agent {name or 'unknown'}" if self.kind == "agent" else self.kind
        return f"person, asked by {who} via {self.surface}" if self.consent else f"{who} via {self.surface}"
