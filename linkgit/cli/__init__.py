"""The command line. A command parses its arguments, calls one operation and prints the result.

Commands import their operation inside their body, so that each loads only what it uses.
"""

from linkgit.cli import backup, history, read, review, sync, workspace, write
from linkgit.cli.base import lnk

__all__ = ["backup", "history", "lnk", "read", "review", "sync", "workspace", "write"]
