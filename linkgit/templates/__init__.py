"""Text that ships with the package."""

from pathlib import Path


def read(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
