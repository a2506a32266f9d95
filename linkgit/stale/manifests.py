"""What manifests declare: dependencies, scripts and targets. One that does not parse declares nothing."""

import json
import posixpath
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from linkgit.memory.page import readable

_REQUIREMENT = re.compile(r"(?m)^[ \t]*([A-Za-z\d][\w.-]*)")


def text_in(data: bytes) -> str:
    return readable(data).removeprefix("\ufeff").replace("\r\n", "\n")


def parsed(path: str, data: bytes) -> dict[str, Any] | None:
    """A JSON or TOML manifest, or None if it is neither."""
    import tomllib

    with suppress(ValueError, RecursionError):
        found = (json.loads if path.endswith(".json") else tomllib.loads)(text_in(data))
        return found if isinstance(found, dict) else None
    return None


def table(manifest: object, *keys: str) -> dict[str, Any]:
    for key in keys:
        manifest = manifest.get(key) if isinstance(manifest, dict) else None
    return manifest if isinstance(manifest, dict) else {}


def package_key(name: str) -> str:
    return re.sub(r"[-_. ]+", "-", name.lower())


def is_manifest(path: str) -> bool:
    return _reader(path) is not None and not re.search(r"(?:^|/)(?:node_modules|vendor|fixtures?|testdata)/", path)


@lru_cache(maxsize=256)
def dependencies(path: str, data: bytes) -> frozenset[str]:
    """By `package_key`. A version that a catalog pins for others to use is not among them."""
    read = _reader(path)
    names = list(read(path, data)) if read else []
    names += [
        found[2] for name in names if (found := re.fullmatch(r"@(.*)/(.+)", name)) and found[1].startswith(found[2])
    ]  # @biomejs/biome
    return frozenset(map(package_key, names))


@lru_cache(maxsize=256)
def scripts(data: bytes) -> set[str]:
    return set(table(parsed(".json", data), "scripts"))


@lru_cache(maxsize=256)
def python_scripts(data: bytes) -> set[str]:
    places = ("project.scripts", "tool.poetry.scripts", "tool.pdm.scripts", "tool.poe.tasks")
    manifest = parsed(".toml", data)
    return {name for place in places for name in table(manifest, *place.split("."))}


def make_targets(data: bytes) -> set[str]:
    rules = re.findall(r"(?m)^ *([^\s#:=][^#:=&\n]*+)&?::?(?![:=])", re.sub(r"\\\n\s*|(?<=\S)\t+", " ", text_in(data)))
    return {target for rule in rules for target in rule.split() if target[0] != "."}


def just_recipes(data: bytes) -> set[str]:
    found = re.findall(r"(?m)^(?:(?:alias|mod\??) +([\w-]+)|@?([\w-]+)(?: [^\n]*?)?:(?!=))", text_in(data))
    return {alias or recipe for alias, recipe in found} - {"set", "export"}


def taskfile_tasks(data: bytes) -> set[str]:
    """With their aliases. An included file may have any task under its name, which `%` stands for."""
    found: set[str] = set()
    for section, block in re.findall(r"(?m)^(tasks|includes):.*((?:\n(?:[ \t#].*)?)*)", text_in(data)):
        keys = re.findall(r"""(?m)^( +)["']?([\w:.*-]+?)["']?:(?:\s|$)""", block)
        names = [key for indent, key in keys if indent == keys[0][0]]
        names += re.findall(r"\w[\w:-]*", " ".join(re.findall(r"aliases:(.*(?:\n +- .*)*)", block)))
        found |= {name + (":%" if section == "includes" else "") for name in names}
    return found


def mise_tasks(data: bytes) -> set[str]:
    """With their aliases. A file that holds nothing but tasks has them at its top."""
    manifest = parsed(".toml", data) or {}
    tasks = table(manifest, "tasks") or manifest
    given = [table(task).get("alias") for task in tasks.values()]
    aliases = (alias for it in given for alias in (it if isinstance(it, list) else [it]))
    return {*tasks, *(alias for alias in aliases if isinstance(alias, str))}


def _in_tables(path: str, data: bytes) -> Iterator[str]:
    """package.json, composer.json, pyproject.toml, Pipfile and Cargo.toml all name their lists alike."""
    pending: list[tuple[str, object, bool]] = [("", parsed(path, data), False)]
    while pending:
        key, value, is_group = pending.pop()
        is_list = is_group or re.fullmatch(r"(?i).*dependencies|require(?:s|-dev)?|(?:dev-)?packages", key)
        if isinstance(value, list) and is_list and not key.endswith("packages"):
            yield from (found[1] for item in value if isinstance(item, str) and (found := _REQUIREMENT.match(item)))
        elif isinstance(value, dict):
            has_groups = key in ("optional-dependencies", "dependency-groups") or (
                is_list and all(isinstance(it, list) for it in value.values())
            )
            if is_list and not has_groups:
                yield from value
            else:
                pending += [
                    (inner, it, bool(has_groups))
                    for inner, it in value.items()
                    if inner not in ("workspace", "workspaces", "pnpm")
                ]


def _by_pattern(pattern: str) -> Callable[[str, bytes], list[str]]:
    return lambda path, data: re.findall(pattern, text_in(data))


def _go_modules(path: str, data: bytes) -> Iterator[str]:
    for module in re.findall(
        r"(?m)^(?:require|[ \t])[ \t]*([\w.-]+\.\w+/\S+)[ \t]+v\S+[ \t]*(?:$|//(?! indirect))", text_in(data)
    ):
        parts = re.sub(r"/v\d+$", "", module).split("/")
        yield from (module, "/".join(parts[-2:]), parts[-1])


_READERS: dict[str, Callable[[str, bytes], Any]] = {
    r"package\.json|composer\.json|pyproject\.toml|Pipfile|Cargo\.toml": _in_tables,
    r"[\w.-]*requirements[\w.-]*\.(?:txt|in)": _by_pattern(_REQUIREMENT.pattern),
    r"go\.mod": _go_modules,
    r"Gemfile|[\w-]+\.gemspec": _by_pattern(r"""(?m)^[ \t]*(?:gem|\w+\.add_\w*dependency)[ (]+["']([\w.-]+)"""),
    r"pom\.xml": _by_pattern(r"<dependency>\s*<groupId>[^<]*</groupId>\s*<artifactId>([\w.-]+)"),
    r"build\.gradle(?:\.kts)?": _by_pattern(r"""["'][\w.-]+:([\w.-]+)(?::[^"'\n]*)?["']"""),
    r"[\w.-]+\.csproj": _by_pattern(r'<PackageReference\s+Include="([\w.-]+)"'),
}
_NAMES = re.compile("|".join(f"({names})" for names in _READERS))


def _reader(path: str) -> Callable[[str, bytes], Any] | None:
    found = _NAMES.fullmatch(posixpath.basename(path))
    return list(_READERS.values())[(found.lastindex or 1) - 1] if found else None
