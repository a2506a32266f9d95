"""The workspace's git repository: opening it, and reading and building trees."""

import getpass
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

import pygit2
from pygit2 import Commit, Oid, Repository, Tree
from pygit2.enums import DiffOption, FileMode, ObjectType, RepositoryOpenFlag

from linkgit.errors import LinkError
from linkgit.store.files import remove
from linkgit.store.workspace import Workspace

pygit2.settings.enable_fsync_gitdir(True)
# By default a tree of over 4 KB is never cached, so each lookup in a large folder would read the folder again.
pygit2.settings.cache_object_limit(ObjectType.TREE, 32 * 1024**2)
pygit2.settings.cache_max_size(64 * 1024**2)

_LARGE_FOLDER = 500
_EMPTY_TREE = Oid(hex="4b825dc642cb6eb9a060e54bf8d69288fbee4904")
_FOLDER_MODE = b"40000 "
_NO_FILE = (FileMode.UNREADABLE, FileMode.COMMIT)  # An absent file, and a submodule.


class Change(NamedTuple):
    """A file's blob id before and after. None means that the file is absent."""

    path: str
    before: str | None
    after: str | None


def open_repository(workspace: Workspace) -> Repository | None:
    """The workspace's own repository, never an enclosing one."""
    if not (workspace.root / ".git").exists():
        return None
    try:
        return Repository(workspace.root, RepositoryOpenFlag.NO_SEARCH)
    except pygit2.GitError as error:
        raise LinkError(
            f"The git repository in {workspace.root} cannot be opened: {error}.",
            "It must be yours, and in git's default format (SHA-1 objects, refs as files).",
        ) from None


def create_repository(workspace: Workspace) -> Repository:
    """Built aside and moved into place, so that a kill cannot leave half a repository."""
    aside = workspace.state / "new"
    remove(aside)
    pygit2.init_repository(aside, initial_head="main").free()
    (aside / ".git").rename(workspace.root / ".git")
    aside.rmdir()
    return Repository(workspace.root, RepositoryOpenFlag.NO_SEARCH)


def setting(repo: Repository, key: str) -> str:
    return (repo.config[key] or "") if key in repo.config else ""


def signature(repo: Repository) -> pygit2.Signature:
    """The person's git identity, or their login name if they have none."""

    name, email = (re.sub(r"[<>\n]", "", setting(repo, key)).strip() for key in ("user.name", "user.email"))
    try:
        login = getpass.getuser()
    except (KeyError, OSError):
        login = "user"
    return pygit2.Signature(name or login, email or f"{login}@localhost")


def head_commit(repo: Repository) -> Commit | None:
    return None if repo.head_is_unborn else repo.head.peel(Commit)


def head_tree(repo: Repository) -> Tree | None:
    return None if repo.head_is_unborn else repo.head.peel(Tree)


def parent_tree(commit: Commit) -> Tree | None:
    return commit.parents[0].tree if commit.parent_ids else None


def blob_at(tree: Tree | None, path: str) -> str | None:
    try:
        return None if tree is None else str(tree[path].id)
    except KeyError:
        return None


def subtree(tree: Tree | None, folder: str) -> Tree | None:
    return _as_tree(tree[folder]) if tree is not None and folder in tree else None


def read_blob(repo: Repository, blob: str) -> bytes:
    return repo[blob].read_raw()


def changes(old: Tree | None, new: Tree | None, folder: str = "") -> Iterator[Change]:
    """The files that differ between two trees.

    libgit2's diff opens every folder, changed or not, so it is used only within one that has no folders or is too
    large to list here.
    """
    if old is not None and new is not None and (len(new) > _LARGE_FOLDER or _FOLDER_MODE not in new.read_raw()):
        for delta in old.diff_to_tree(new, DiffOption.INCLUDE_TYPECHANGE).deltas:
            ids = (str(file.id) if file.mode not in _NO_FILE else None for file in (delta.old_file, delta.new_file))
            yield Change(folder + delta.new_file.path, *ids)
        return
    olds, news = ({entry.name: entry for entry in tree or ()} for tree in (old, new))
    for name in {**olds, **news}:
        was, now = olds.get(name), news.get(name)
        if was is not None and now is not None and was.id == now.id:
            continue
        if isinstance(was, Tree) or isinstance(now, Tree):
            yield from changes(_as_tree(was), _as_tree(now), f"{folder}{name}/")
        before, after = _as_blob(was), _as_blob(now)
        if before or after:
            yield Change(f"{folder}{name}", before, after)


def blobs_in(tree: Tree | None, folder: str = "") -> dict[str, str]:
    found = {}
    for entry in tree or ():
        if isinstance(entry, Tree):
            found.update(blobs_in(entry, f"{folder}{entry.name}/"))
        else:
            found[f"{folder}{entry.name}"] = str(entry.id)
    return found


def edit_tree(
    repo: Repository, tree: Tree | None, edits: Mapping[str, str | None], done: dict[object, Oid | None] | None = None
) -> Oid:
    """A tree with the blobs at these paths replaced, or dropped where None. Folders left empty go too.

    With `done` kept between calls, a folder that many trees share is edited once.
    """
    done = {} if done is None else done
    builder = repo.TreeBuilder() if tree is None else repo.TreeBuilder(tree.id)
    nested: dict[str, dict[str, str | None]] = defaultdict(dict)
    for path, blob in edits.items():
        name, _, rest = path.partition("/")
        if rest:
            nested[name][rest] = blob
        elif blob:
            builder.insert(name, Oid(hex=blob), FileMode.BLOB)
        elif builder.get(name) is not None:
            builder.remove(name)
    for name, inner in nested.items():
        old = subtree(tree, name)
        if (key := (None if old is None else old.id, *inner.items())) not in done:
            edited = edit_tree(repo, old, inner, done)
            done[key] = None if edited == _EMPTY_TREE else edited
        if new := done[key]:
            builder.insert(name, new, FileMode.TREE)
        elif old is not None:
            builder.remove(name)
    return builder.write()


@contextmanager
def unflushed() -> Iterator[None]:
    """Write many objects without waiting for the disk after each. The caller packs them, which flushes."""
    pygit2.settings.enable_fsync_gitdir(False)
    try:
        yield
    finally:
        pygit2.settings.enable_fsync_gitdir(True)


def _as_tree(entry: pygit2.Object | None) -> Tree | None:
    return entry if isinstance(entry, Tree) else None


def _as_blob(entry: pygit2.Object | None) -> str | None:
    return str(entry.id) if isinstance(entry, pygit2.Blob) else None
