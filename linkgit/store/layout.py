"""What lives where in a workspace. Paths are relative to its root, with forward slashes."""

import re

from linkgit.memory.names import name_of

MARKER = "wiki/_link_schema.json"
MEMORIES = "wiki/memories/"
APPROVED_RULES = "wiki/_rules/"
TOMBSTONES = "wiki/_forgotten/"
TEAM = "wiki/_team/"
TEAM_SETTINGS = ".link-team.json"
BACKUPS = ".link-backups/"
LOCAL_INBOX = "raw/linkgit-inbox/"  # Memories that wait on this machine alone.
UNSAVED_EDITS = "raw/linkgit-edits/"
WITHHELD = "raw/withheld/"
LINK_OPERATIONS = "wiki/.link-operations/"
LINK_LOG = "wiki/log.md"
GENERATED = ("wiki/index.md", "wiki/_backlinks.json")
CAPTURES = "raw/memory-captures/"
HANDOFFS = "raw/handoffs/"
CONVERSATIONS = "raw/conversations/"
ROOT_FILES = (".gitattributes", ".gitignore")

MARKDOWN = (".md", ".markdown")
IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif", ".bmp")
ATTACHMENTS = (*IMAGES, *".pdf .canvas .base .mp3 .m4a .ogg .wav .flac .mp4 .webm .mov .mkv .ogv .3gp".split())


def is_committed(path: str) -> bool:
    """Whether linkgit commits the file. Anything else, such as a stray `.env`, stays out of history."""
    if not path.startswith("wiki/") or "/." in path or path in GENERATED:
        return path in ROOT_FILES
    if path.endswith(".json"):
        return path == MARKER or path.startswith((APPROVED_RULES, TOMBSTONES, TEAM))
    return path.lower().endswith(MARKDOWN + ATTACHMENTS) or path.startswith(LINK_LOG + ".")


def may_travel(path: str) -> bool:
    """Whether a push may send the file: what linkgit commits, and the harmless files of Link and of git hosts."""
    harmless = (*GENERATED, ".linkignore", "README.md", "LICENSE", "LINK.md")
    return is_committed(path) or path in harmless or path.endswith("/.gitkeep")


def is_safe(path: str) -> bool:
    """Whether a path from outside names a file that may be written in the workspace."""
    parts = path.lower().replace("\\", "/").split("/")
    is_plain = not any(char < " " for char in path) and not {"", ".", "..", ".git", "git~1"}.intersection(parts)
    return is_plain and ":" not in parts[0] and parts[0] not in (".link-state", ".link-cache")


def is_memory(path: str) -> bool:
    return path.startswith((MEMORIES, LOCAL_INBOX)) and path.lower().endswith(MARKDOWN) and "/." not in path


def is_in_graph(path: str) -> bool:
    """Whether a file in the index is a page or an attachment, rather than one of linkgit's or Link's own records."""
    is_content = path.lower().endswith(MARKDOWN + ATTACHMENTS) and path != LINK_LOG
    return is_content and path.startswith(("wiki/", CONVERSATIONS))


def is_conflict_copy(path: str) -> bool:
    """Whether sync made the file, to hold the second version of another."""
    return bool(re.search(r"-other-[0-9a-f]{6}\.\w+$", path))


def known_as(path: str) -> str:
    """What people call a file: a memory by its name, a note by its path, and our own records nothing."""
    return name_of(path) if is_memory(path) else path.removeprefix("wiki/") if is_in_graph(path) else ""


def memory_path(name: str, day: str) -> str:
    """A folder for each month keeps git's trees small, and so keeps commits and blame fast."""
    return f"{MEMORIES}{day[:7]}/{name}.md"


def rules_path(memory_id: str) -> str:
    return f"{APPROVED_RULES}{memory_id}.json"


def tombstone_path(memory_id: str) -> str:
    return f"{TOMBSTONES}{memory_id}.json"


def team_path(memory_id: str) -> str:
    return f"{TEAM}{memory_id}.json"
