"""What a file is for, going by its path. A name in a manual or a lock file is no sign that the code has it."""

import re

from linkgit.stale.languages import language_of

_BORROWED = re.compile(
    r"(?:^|/)(?:node_modules|vendor|third[_-]?party|dist|\.yarn|\.venv|[._]next|storybook-static)/"
    r"|[.-](?:min|bundle|chunk|[\da-f]{8,32})\.js$|assets/[^/]*-(?=[\w-]{0,7}[A-Z\d])[\w-]{8}\.js$"  # Built bundles.
)
_WRITING = re.compile(
    r"(?i)\.(?:md|mdx|mdc|markdown|rst|adoc|ipynb|html?|svg|png|jpe?g|gif|ico|webp|pdf|woff2?|ttf|mp[34]|zip|gz|wasm|bin"
    r"|snap|map|lock|lockb|sum|log|jsonl|csv|po|patch|diff|golden)$|(?<!requirements)(?<!cmakelists)\.txt$"
    r"|[-.]lock\.(?:json|yaml)$|(?:^|/)(?:\.\w*rules|changelog|changes|news|license|\.link/.*|\.changeset/.*|(?:cassettes|testdata)/.*)$"
)
_SIDE = re.compile(
    r"(?i)(?:^|/)(?:tests?|test-\w+|__tests__|specs?|e2e|fixtures?|testdata|examples?|samples?|demos?|docs?|evals?|benchmarks?)/"
    r"|(?:^|/)(?:test_[^/]*\.(?:py|rb|c|cc|cpp|rs|sh)|conftest\.py)$|[._-]tests?\.\w+$|\.spec\.\w+$|_spec\.rb$"
)
_TEST_HELPER = re.compile(
    r"(?i)^(?=.*(?:test|spec))(?!.*(?:fixtures|examples)/.*/).*(?:conftest|helper|util|support|setup|fixture|mock|common)[^/]*(?:/[^/]*)?(?<![._]test\.ts)(?<!_test\.go)$"
)
_CONFIGURATION = re.compile(
    r"(?i)\.(?:ya?ml|toml|ini|cfg|conf|mk|tf|vue|svelte|erb|exs?|scala|dart|lua|zig|ps1)$|\.env|file(?:\.\w+)?$|package\.json$"
)
_MIGRATION = re.compile(r"(?i)codemod|migrat|upgrad|deprecat|alembic")


def is_source(path: str) -> bool:
    return language_of(path) is not None and not _BORROWED.search(path)


def is_working(path: str) -> bool:
    """Code or configuration, in any language."""
    return not _WRITING.search(path) and not _BORROWED.search(path)


def is_beside_product(path: str) -> bool:
    """A test, an example or the like, whose names are often made up."""
    return bool(_SIDE.search(path))


def keeps_old_names(path: str) -> bool:
    return bool(_MIGRATION.search(path))


def helps_tests(path: str) -> bool:
    return bool(_TEST_HELPER.search(path))


def may_read_settings(path: str) -> bool:
    """The product's code and configuration, and the helpers of its tests."""
    is_ours = not is_beside_product(path) or helps_tests(path)
    return is_ours and (is_source(path) or (is_working(path) and bool(_CONFIGURATION.search(path))))
