"""A page's past: each version with what it changed, and who wrote each line."""

from collections.abc import Iterator
from itertools import islice, pairwise

from pygit2 import Commit, Repository

from linkgit.errors import NotFound
from linkgit.memory.note_reading import body_of, open_note
from linkgit.memory.screening import screened
from linkgit.ops import Result, Workspace
from linkgit.ops.blame import blame
from linkgit.ops.changes import unified_diff
from linkgit.ops.statement import statement
from linkgit.store import git
from linkgit.store.history import Version, event_of, events, versions
from linkgit.store.index import reading
from linkgit.store.patterns import scanner

_MOST_VERSIONS = 30
_MOST_CHARS = 100_000


def timeline(workspace: Workspace, path: str) -> Result:
    """The latest versions, newest first."""
    with reading(workspace) as index:
        memories = index.having("path", path)
        if not memories and index.graph().row_of(path) is None:
            raise NotFound(f"There is no page at {path}.")
    repo, screen = git.open_repository(workspace), scanner(workspace)

    def text_of(version: Version) -> str:
        if memories:
            return statement(screened(version.memory(), screen))
        return screen.redact(body_of(version.data)[:_MOST_CHARS])

    found = list(islice(versions(repo, memories[0]) if memories else _versions(repo, path), _MOST_VERSIONS + 1))
    texts = pairwise([*map(text_of, found), ""])
    entries = [
        {
            "commit": event.commit.short_id,
            "timestamp": event.timestamp,
            "operation": event.message.operation or "commit",
            "actor": event.actor,
            "diff": unified_diff(before, after, "before", "after"),
        }
        for (event, _, _), (after, before) in zip(found[:_MOST_VERSIONS], texts, strict=False)
    ]
    lines = blame(workspace, path)["lines"] if memories else _lines(workspace, repo, found[0]) if repo and found else []
    return {"entries": entries, "has_more": len(found) > _MOST_VERSIONS, "lines": lines}


def _versions(repo: Repository | None, path: str) -> Iterator[Version]:
    """Of a note, which has no id, and so is followed only through `lnk rename`."""
    for event in events(repo):
        blob, earlier = (
            git.blob_at(event.commit.tree, path),
            [git.blob_at(it.tree, path) for it in event.commit.parents],
        )
        if repo and blob and blob not in earlier:
            yield Version(event, path, git.read_blob(repo, blob))
            if not any(earlier):
                if event.message.operation != "rename":
                    return
                path = next(change.path for change in event.changes() if not change.after)


def _lines(workspace: Workspace, repo: Repository, latest: Version) -> list[Result]:
    page = open_note(latest.data)[0]
    if page.encoding not in ("utf-8", "utf-8-sig") or len(latest.data) > _MOST_CHARS:
        return []
    texts, redact = latest.data.decode(errors="replace").split("\n"), scanner(workspace).redact
    if "PRIVATE KEY" in page.body:  # It spans lines.
        return []
    body_from = len(texts) - page.body.count("\n")
    return [
        {"text": redact(texts[number - 1].rstrip()), "written_by": event.actor, "written_at": event.timestamp}
        for hunk in repo.blame(latest.path, newest_commit=latest.event.commit.id)
        for event in [event_of(repo[hunk.final_commit_id].peel(Commit))]
        for number in range(
            max(body_from, hunk.final_start_line_number), hunk.final_start_line_number + hunk.lines_in_hunk
        )
        if texts[number - 1].strip()
    ]
