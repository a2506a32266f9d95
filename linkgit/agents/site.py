"""The files that connect one agent: the user's own, a repository's, or ones that were named."""

import os
from pathlib import Path
from typing import NamedTuple

from linkgit.agents.places import locate
from linkgit.agents.table import Agent
from linkgit.errors import LinkError


class Site(NamedTuple):
    agent: Agent
    configs: tuple[Path, ...]
    hooks: Path | None
    skills: Path | None
    instructions: Path | None
    repo: Path | None  # The files are in this repository, so teammates may share them.

    @classmethod
    def of(cls, agent: Agent, repo: Path | None = None, *, config: str = "", hooks: str = "") -> "Site":
        """A `config` that is named stands alone: no skills or instructions go with it."""
        files = agent.project if repo else agent.user
        if files is None:
            raise LinkError(f"{agent.title} reads no servers from a repository.", "Leave out --repo.")
        if hooks and not agent.hooks:
            raise LinkError(f"linkgit has no hooks for {agent.title}.", "Leave out --hooks-settings.")

        def place(template: str) -> Path:
            return repo / template if repo else locate(template)

        return cls(
            agent,
            configs=(_named(config),) if config else tuple(dict.fromkeys(map(place, files.configs))),
            hooks=_named(hooks) if hooks else place(files.hooks) if files.hooks else None,
            skills=None if config else place(files.skills),
            instructions=place(files.instructions) if files.instructions and not config else None,
            repo=repo,
        )

    @property
    def config(self) -> Path:
        return next(filter(os.path.exists, self.configs), self.configs[0])


def _named(path: str) -> Path:
    return Path(os.path.abspath(os.path.expanduser(path)))
