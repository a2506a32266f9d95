"""Putting our server, hooks and skills into one agent's files, and taking them out. Each file fares on its own."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from linkgit.agents import hook_entries, link_section, server_entry, skills
from linkgit.agents.document import Document
from linkgit.agents.editor import Editor
from linkgit.agents.launch import Launch, workspace_of
from linkgit.agents.site import Site
from linkgit.agents.table import AGENTS, BY_NAME
from linkgit.errors import LinkError
from linkgit.store.workspace import Workspace


class Step(NamedTuple):
    part: str  # server, hooks, skill or instructions
    path: Path
    action: str  # create, update, delete, or "" for none
    error: str = ""


class Wiring:
    def __init__(self, site: Site, *, write: bool = False) -> None:
        self.site, self.agent = site, site.agent
        self.editor = Editor(write=write, within=site.repo)
        self.steps: list[Step] = []
        self.notes: list[str] = []

    def connect(self, launch: Launch, *, hooks: bool) -> None:
        """Hooks that are there already are brought up to date, asked for or not."""
        site = self.site
        if self._edit_servers(site.config, lambda document: self._add_server(document, launch)).error:
            return
        if site.hooks and (hooks or (site.skills and self.hook_triggers())):
            step = self._edit_hooks(site.hooks, lambda document: self._add_hooks(document, launch))
            self.notes += [self.agent.hooks_advice] if step.action and self.agent.hooks_advice else []
        elif hooks:
            self.notes.append(
                f"There are no hooks for {self.agent.title}, so its brief comes with the first tool call."
            )
        for file in skills.files(site.skills) if site.skills else ():
            self._edit_skill(file, skills.render(file.parent.name, launch))
        if site.instructions:
            with suppress(LinkError, OSError):  # A file that cannot be read has no section to cut.
                self._cut_link_section(site.instructions, self.editor.text(site.instructions))

    def disconnect(self) -> None:
        site = self.site
        for config in site.configs:
            self._edit_servers(config, lambda document: server_entry.remove(document, self.agent))
        if self.agent.migrates_to and site.skills:
            heir = Site.of(BY_NAME[self.agent.migrates_to], site.repo)
            if _is_connected(heir) and not self.editor.has_written(heir.config):
                self._edit_servers(heir.config, lambda document: server_entry.remove(document, heir.agent))
        usual = Site.of(self.agent, site.repo)
        hooks_serve_another = site.hooks == usual.hooks and site.config not in usual.configs and _is_connected(usual)
        if site.hooks and not hooks_serve_another:
            self._edit_hooks(site.hooks, hook_entries.remove)
        if site.skills and not self._skills_are_shared():
            for file in skills.files(site.skills):
                self._edit_skill(file, "")
        self.editor.release([step.path for step in self.steps if not step.error])

    def entry(self) -> server_entry.Entry | None:
        return server_entry.find(self.editor.read(self.site.config, is_toml=self.agent.is_toml), self.agent)

    def workspace(self) -> Workspace | None:
        """The one that the agent's config gives our server, or Link's."""
        with suppress(LinkError, OSError, ValueError):
            if (entry := self.entry()) and entry.is_replaceable and (named := workspace_of(entry.words)):
                return Workspace.find(named)
        return None

    def hook_triggers(self) -> list[str]:
        """The agent's events that call us or Link."""
        with suppress(LinkError, OSError):
            if self.site.hooks:
                return [str(keys[1]) for keys in hook_entries.find(self.editor.read(self.site.hooks))]
        return []

    def _add_server(self, document: Document, launch: Launch) -> None:
        old = server_entry.find(document, self.agent)
        server_entry.add(document, self.agent, launch.server())
        if (before := self.workspace()) and str(before.root) != launch.workspace:
            self.notes.append(f"{self.agent.title} was using the workspace {before.root}. To keep that one, name it.")
        if document.get(("features", "hooks")) is False:
            self.notes.append(f"No hook runs while [features] has hooks = false in {self.site.config}.")
        if old and old.is_disabled:
            self.notes.append(f"The server is switched off in {self.site.config}, and stays so.")
        self._note_rejects(document, self.site.config)

    def _add_hooks(self, document: Document, launch: Launch) -> None:
        hook_entries.add(document, self.agent, launch)
        if document.get(("disableAllHooks",)):
            self.notes.append(f"No hook runs while disableAllHooks is set in {self.site.hooks}.")
        self._note_rejects(document, self.site.hooks)

    def _note_rejects(self, document: Document, path: Path | None) -> None:
        if found := sorted(document.extras.intersection(self.agent.rejects)):
            self.notes.append(f"{self.agent.title} cannot read {path} until you take out its {' and '.join(found)}.")

    def _cut_link_section(self, path: Path, text: str) -> None:
        if link_section.cut(text) != text:
            copy = path.with_name(f"{path.name}.before-linkgit")
            self.notes.append(f"The skills replace Link's section in {path}. The old text is kept in {copy.name}.")
            if not self._step("instructions", copy, lambda: self.editor.edit(copy, lambda kept: kept + text)).error:
                self._step("instructions", path, lambda: self.editor.edit(path, link_section.cut))
            self.editor.release([copy, path])
        elif link_section.is_in(text):
            self.notes.append(f'Delete the "Link" section of {path} by hand: where it ends is not clear.')

    def _skills_are_shared(self) -> bool:
        repo = self.site.repo
        others = (Site.of(agent, repo) for agent in AGENTS if agent != self.agent and (agent.project or not repo))
        cleared = [step.path for step in self.steps]
        return any(
            other.skills == self.site.skills and other.config not in cleared and _is_connected(other)
            for other in others
        )

    def _edit_servers(self, path: Path, change: Callable[[Document], None]) -> Step:
        return self._step("server", path, lambda: self.editor.edit_config(path, change, is_toml=self.agent.is_toml))

    def _edit_hooks(self, path: Path, change: Callable[[Document], None]) -> Step:
        return self._step("hooks", path, lambda: self.editor.edit_config(path, change))

    def _edit_skill(self, file: Path, new: str) -> None:
        def change(old: str) -> str:
            if old and not skills.is_ours(old):
                self.notes.append(f"{file} is your own, so it stays as it is.")
                return old
            return old if old.replace("\r\n", "\n") == new else new

        self._step("skill", file, lambda: self.editor.edit(file, change))

    def _step(self, part: str, path: Path, edit: Callable[[], str]) -> Step:
        try:
            step = Step(part, path, edit())
        except LinkError as error:
            step = Step(part, path, "", f"{error.cause} {error.hint}")
        except OSError as error:
            step = Step(part, path, "", f"It cannot be changed: {error.strerror}. Fix that, then retry.")
        self.steps.append(step)
        return step


def _is_connected(site: Site) -> bool:
    try:
        entry = Wiring(site).entry()
    except (LinkError, OSError):
        return Editor().has_written(site.config)
    return bool(entry and entry.is_replaceable)
