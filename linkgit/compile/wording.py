"""What the compiled files say. Every line costs tokens in every conversation, so they say little."""

import json
import re
from collections.abc import Container, Mapping, Sequence

from linkgit.agents.markers import BEGIN, END, OWNED, split_frontmatter
from linkgit.compile.escape import as_text
from linkgit.compile.record import Entry
from linkgit.compile.targets import Target
from linkgit.memory.anchors import read_anchors
from linkgit.memory.claim import shorten
from linkgit.memory.names import free_name, slug

# Each type with its heading. What does not fit is shed from the end.
HEADINGS = {
    "preference": "Preferences",
    "decision": "Decisions",
    "procedure": "Procedures",
    "project": "Project",
    "fact": "Facts",
    "note": "Notes",
}
TITLE = "## Link memory\n"
KEEP, KEEP_END = "<!-- prettier-ignore-start -->\n\n", "\n<!-- prettier-ignore-end -->\n"
_LONGEST_NAME = 58  # With a number after it, a skill's name stays within 64.
# A script to run, a guide to follow or a list to add to is needed before anyone has opened it.
_POINTS_TO = (
    r"(?i)\b(?:(?:run|execute|see|follow|update|regenerate) +`?(?:\w+ )?"
    r"|(?:as \w+ in|according to|per) +`?"
    r"|(?:add|append|put|record|register|document) [^.\n]{0,60}?\b(?:to|in|into|under) +`?)(?:\./)?"
)
# So is something to use: the rule is for its callers.
_CALLS_FOR = (
    r"(?i)(?:^|[,.:;] |\b(?:always|must|should|never|to) )(?:use|call|import|prefer) (?:the |our )?[`@]*(?:\w+\.)*"
)


def globs_of(entry: Entry) -> list[str]:
    """The paths that a memory is about. `?` stands in for a character that a glob or frontmatter would misread."""
    if not entry.anchors and not entry.paths:
        return []
    globs = list(entry.paths)
    for anchor in () if globs else read_anchors(entry.anchors):
        lead, name = (_CALLS_FOR, anchor.symbol.rpartition(".")[2]) if anchor.symbol else (_POINTS_TO, anchor.path)
        if re.search(rf"{lead}{re.escape(name)}(?!\w)", entry.text):
            continue
        may_be_folder = not anchor.symbol and "." not in anchor.path.rpartition("/")[2][1:]
        globs += [anchor.path, f"{anchor.path}/**"][: 1 + may_be_folder]
    return list(dict.fromkeys(re.sub(r"[^\w ./*?+@$=~-]", "?", glob) for glob in globs))


def name_of(entry: Entry, taken: Container[str]) -> str:
    """A name that every agent accepts for a skill. `link-memory.md` is the overflow's."""
    name = "-".join(re.findall(r"[a-z0-9]+", slug(entry.title))) or entry.id[:8]
    if len(name) > _LONGEST_NAME:
        name = name[: _LONGEST_NAME + 1].rpartition("-")[0]
    return free_name(name, lambda it: it in taken or it == "memory")


def claim(entry: Entry) -> str:
    text = as_text(entry.text)
    gap = "\n\n" if "\n" in text else " "
    return f"{text}{gap}(Until {as_text(entry.expires_at)}.)" if entry.expires_at else text


def item(entry: Entry) -> tuple[str, str]:
    """The memory in a list: its heading and its lines."""
    text = claim(entry)
    label = as_text(entry.trigger or entry.title) if entry.memory_type == "procedure" else _listed(globs_of(entry))
    if label:
        text = f"{label}:\n\n{text}" if "\n" in text else f"{label}: {text}"
    return HEADINGS[entry.memory_type], "- " + re.sub(r"\n(?=.)", "\n  ", text) + "\n"


def reference(entry: Entry, home: Target, name: str) -> tuple[str, str]:
    """Stands in a list for a memory that has a file of its own, for agents that do not load that file."""
    if home.kind == "skill":
        title = "" if name == slug(entry.title) else f": {as_text(entry.title)}"
        return f"Procedures in `{home.folder}`", f"- {name}{title}\n"
    return (
        f"Before changing these, read their rules in `{home.folder}` unless loaded",
        f"- {_listed(globs_of(entry))}\n",
    )


def heading(title: str) -> str:
    return f"\n### {title}\n\n"


def listing(sections: Mapping[str, Sequence[str]]) -> str:
    return TITLE + "".join(heading(title) + "".join(items) for title, items in sections.items())


def block(body: str) -> str:
    return f"{BEGIN}\n\n{_kept(body)}\n{END}\n"


def owned_file(frontmatter: str, body: str) -> str:
    return f"---\n{frontmatter}\n---\n\n{OWNED}\n\n{_kept(body)}"


def frontmatter(target: Target, entry: Entry, name: str) -> str:
    globs = globs_of(entry)
    description = f"Use when: {entry.trigger}" if entry.trigger else entry.title
    values = {"quoted_name": name, "description": shorten(description, 250)}  # Within 1,024 bytes in any script.
    quoted = {**values, "glob_list": globs, "quoted_globs": ",".join(globs)}
    return target.template.format(
        bare_globs=",".join(globs), **{key: json.dumps(value, ensure_ascii=False) for key, value in quoted.items()}
    )


def reads_the_same(old: str, new: str) -> bool:
    """Whether generated text differs only by what a formatter or a checkout does to it."""

    def essence(text: str) -> tuple[str, list[str]]:
        header, body = split_frontmatter(text)
        if KEEP in new:
            pieces = [line.rstrip() for line in body.splitlines() if line.strip()]
        else:
            pieces = re.sub(r"(?m)^[*+] ", "- ", body).split()
        return re.sub(r",\s*(?=\])|[\s\"'\\\ufeff]", "", header), pieces

    return old == new or essence(old) == essence(new)


def _kept(body: str) -> str:
    """Prettier only rewraps plain prose. It is told to leave alone anything that it would rewrite."""
    prose = re.sub(r"(?<![^\s(])`[^`\s]+(?: [^`\s]+)*`|(?<=[^\W_])_(?=[^\W_])", "", body)
    is_plain = prose.isascii() and not re.search(
        r"(?m)[*_\\|~<>&$\[`]|^(?:- )?(?:[ +=]|-[^ ]|\d+[.)])|^- [-#]|^#(?!#)", prose
    )
    return body if is_plain else KEEP + body + KEEP_END


def _listed(globs: Sequence[str]) -> str:
    return ", ".join(f"`{glob}`" for glob in globs)
