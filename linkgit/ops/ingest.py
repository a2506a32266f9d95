"""Making source pages of raw files: first a plan, then one commit."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from linkgit.errors import LinkError, reason_for
from linkgit.memory.injection import injection_labels
from linkgit.memory.names import free_name, name_of, slug
from linkgit.memory.values import as_text
from linkgit.ops import Actor, Result, Workspace
from linkgit.store.files import blob_id, read_file
from linkgit.store.index import Index, reading
from linkgit.store.layout import is_safe
from linkgit.store.patterns import scanner
from linkgit.store.scan import spelled_out
from linkgit.store.transaction import transaction
from linkgit.wiki.adapters import ADAPTERS, BY_SUFFIX, check_size
from linkgit.wiki.raw_files import SEEDS, files_under, looks_like_credentials, sources_in
from linkgit.wiki.source_pages import SOURCES, is_untouched, source_page


class Options(NamedTuple):
    adapter: str = ""  # By default, each file's ending decides.
    exclude: Sequence[str] = ()
    replace_unmanaged: bool = False
    prune: bool = False


DEFAULTS = Options()


def ingest(
    workspace: Workspace, source: str, actor: Actor, options: Options = DEFAULTS, *, apply: bool = False
) -> Result:
    """`source` is a file or a folder. One from outside the workspace is copied to raw/ first."""
    if options.adapter and options.adapter not in ADAPTERS:
        raise LinkError(f'"{options.adapter}" is not an adapter.', f"Choose one of {', '.join(ADAPTERS)}.")
    workspace.require()
    top, files, other_kinds = _files(workspace, source)
    if not apply:
        with reading(workspace) as index:
            plan = _Plan(index, lambda path: read_file(workspace.root / path), options).made(top, files)
    else:
        with transaction(workspace, actor) as tx:
            plan = _Plan(tx.index, tx.read, options).made(top, files)
            for path, data in plan.writes.items():
                tx.write(path, data)
            tx.commit("ingest", scanner(workspace).redact(top), [])
    plan.warnings += [{"path": spelled_out(path), "left_out": "No adapter reads such files."} for path in other_kinds]
    changed = sum(change["action"] != "unchanged" for change in plan.changes)
    return {
        "source": top,
        "adapter": options.adapter,
        "applied": apply,
        "can_apply": not plan.conflicts,
        "output_count": len(plan.changes),
        "changed_count": changed,
        **{key: getattr(plan, key) for key in ("changes", "conflicts", "errors", "left_over", "warnings")},
        "next": workspace.command("ingest", source, **options._asdict(), apply=True) if changed and not apply else "",
    }


def _files(workspace: Workspace, source: str) -> tuple[str, dict[str, Path], list[str]]:
    """The source's place in raw/, each of its files by its own place there, and those that no adapter reads."""
    inside, given = workspace.root / source, Path(os.path.expanduser(source))
    place = (inside if inside.exists() and not given.exists() else given).resolve()
    if not place.exists():
        raise LinkError(
            f"There is no file or folder {source}.", f"See what waits with: {workspace.command('ingest-status')}"
        )
    if place.is_relative_to(workspace.root / "raw"):
        top = place.relative_to(workspace.root).as_posix()
        files = {path: workspace.root / path for path in (sources_in(workspace, place) if place.is_dir() else [top])}
    elif place.is_relative_to(workspace.root) or workspace.root.is_relative_to(place):
        raise LinkError(f"{place} overlaps the workspace.", "Name a file in raw/, or one outside the workspace.")
    else:
        found = files_under(place) if place.is_dir() else [place]
        top, files = _copies(workspace, place, list(found))
    if not place.is_dir():
        return top, files, []
    files = {path: it for path, it in files.items() if not path.startswith(SEEDS)}
    known = {path: it for path, it in files.items() if it.suffix.lower() in BY_SUFFIX or it.is_dir()}
    return top, known, [path for path in files if path not in known]


def _copies(workspace: Workspace, place: Path, found: list[Path]) -> tuple[str, dict[str, Path]]:
    """Where in raw/ a source from outside goes: under its name, with a number if another has taken that."""
    stem, suffix = (place.name, "") if place.is_dir() else (place.stem, place.suffix)

    def is_copy(raw_path: str, file: Path) -> bool:
        with suppress(OSError):
            origin, copy = (read_file(workspace.root / it) for it in (_origin_of(raw_path), raw_path))
            return origin == os.fsencode(file) or (copy is not None and copy == read_file(file))
        return False

    number = 1
    while True:
        top = f"raw/{stem}{f'-{number}' if number > 1 else ''}{suffix}"
        files = {PurePosixPath(top, it.relative_to(place)).as_posix(): it for it in found}
        if not os.path.lexists(workspace.root / top) or any(is_copy(*it) for it in files.items()):
            return top, files
        number += 1


def _origin_of(raw_path: str) -> str:
    """The file that says where a copy came from."""
    return f"raw/.origins/{blob_id(raw_path.encode())}"


class _Plan:
    def __init__(self, index: Index, read: Callable[[str], bytes | None], options: Options) -> None:
        self._workspace, self._read, self._options = index.workspace, read, options
        graph = index.graph()
        made = [it for it in map(graph.note, graph.rows("cites")) if it.raw_hash]
        self._made_from = {it.path: it.cites[0] for it in made}
        self._ingested = {it.raw_hash for it in made}
        self._groups: set[str] = set()
        self._excluded = {slug(group) for group in options.exclude}
        self.writes: dict[str, bytes | None] = {}
        self.changes: list[Result] = []
        self.conflicts: list[Result] = []
        self.errors: list[Result] = []
        self.warnings: list[Result] = []
        self.left_over: list[str] = []

    def made(self, top: str, files: dict[str, Path]) -> "_Plan":
        for raw_path, file in self._workspace.counting("Reading files", files.items()):
            try:
                self._add(raw_path, file)
            except (LinkError, OSError) as error:
                self.errors.append({"path": raw_path.encode(errors="replace").decode(), "reason": reason_for(error)})
        if unknown := sorted(self._excluded - self._groups):
            hint = f"Its groups: {', '.join(sorted(self._groups)) or 'none'}."
            raise LinkError(f'{top} has no group "{unknown[0]}" to leave out, so nothing was done.', hint)
        kept = {it["path"] for it in (*self.changes, *self.conflicts)}
        failed = {it["path"] for it in self.errors}
        for path, raw_path in list(self._made_from.items()):
            is_gone = raw_path in files or not (self._workspace.root / raw_path).exists()
            if f"{raw_path}/".startswith(f"{top}/") and is_gone and path not in kept and raw_path not in failed:
                self._put(path, raw_path, None) if self._options.prune else self.left_over.append(path)
        return self

    def _add(self, raw_path: str, file: Path) -> None:
        if looks_like_credentials(raw_path.rpartition("/")[2]) or not is_safe(raw_path) or not raw_path.isprintable():
            raise LinkError(
                "Its name looks like that of a file of credentials, or is not plain.", "If it is none, rename it."
            )
        raw, screen = read_file(file) or b"", scanner(self._workspace)
        if not (adapter := self._options.adapter or BY_SUFFIX.get(file.suffix.lower())):
            raise LinkError(
                f"No adapter reads {file.suffix or 'such'} files.", f"Pass --adapter with one of {', '.join(ADAPTERS)}."
            )
        if not self._may_copy(raw_path, file, raw):
            raise LinkError(f"{raw_path} was edited, or is another file of that name.", "Move it, or delete it.")
        documents = [it for it in ADAPTERS[adapter](raw_path, raw) if not self._is_excluded(it.group)]
        stem, taken = str(PurePosixPath(raw_path[4:]).with_suffix("")), set[str]()
        paths = [self._place(screen.redact(f"{stem} {it.part and it.title}"), raw_path, taken) for it in documents]
        names = {document.part: name_of(paths[at]) for at, document in enumerate(documents)}
        pages = {}
        for at, document in enumerate(documents):
            check_size(document.markdown.encode())
            text = "\n".join((document.title, document.url, document.markdown, *map(as_text, document.fields.values())))
            found = {"secrets_redacted": screen.labels(text), "injection_warnings": injection_labels(text)}
            if found["secrets_redacted"]:
                title, markdown, url = map(screen.redact, (document.title, document.markdown, document.url))
                fields = {**document.fields, "tags": "", "aliases": ""}
                document = document._replace(title=title, markdown=markdown, url=url, fields=fields)
            self.warnings += [{"path": paths[at], key: labels} for key, labels in found.items() if labels]
            if document.left_out:
                self.warnings.append({"path": raw_path, "left_out": document.left_out})
            links = [names[part] for part in document.related if part in names and part != document.part]
            pages[paths[at]] = source_page(document, raw_path, raw, links=links)
        self.writes[raw_path] = raw
        if file != self._workspace.root / raw_path:
            self.writes[_origin_of(raw_path)] = os.fsencode(file)
        for path, page in pages.items():
            self._put(path, raw_path, page)

    def _may_copy(self, raw_path: str, file: Path, raw: bytes) -> bool:
        """A copy is replaced by a later version of the file that it was made of, unless it has been edited."""
        if (copy := self._read(raw_path)) in (None, raw):
            return True
        return self._read(_origin_of(raw_path)) == os.fsencode(file) and blob_id(copy) in self._ingested

    def _is_excluded(self, group: str) -> bool:
        names = {slug(group), slug(group.partition(" / ")[0])} - {""}
        self._groups |= names
        return not self._excluded.isdisjoint(names)

    def _place(self, title: str, raw_path: str, taken: set[str]) -> str:
        def is_taken(name: str) -> bool:
            path = f"{SOURCES}{name}.md"
            return path in taken or self._made_from.get(path, raw_path) != raw_path

        taken.add(place := f"{SOURCES}{free_name(title, is_taken)}.md")
        return place

    def _put(self, path: str, raw_path: str, page: bytes | None) -> None:
        old = self._read(path)
        if old is not None and old != page and not is_untouched(old) and not self._options.replace_unmanaged:
            self.conflicts.append(
                {"path": path, "reason": "Somebody wrote or edited it; --replace-unmanaged replaces it."}
            )
            return
        action = "unchanged" if old == page else "delete" if page is None else "create" if old is None else "update"
        self.changes.append({"path": path, "raw": raw_path, "action": action})
        self.writes[path] = page
        self._made_from[path] = raw_path
