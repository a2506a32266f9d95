"""The command line. A command parses its arguments, calls one operation and prints the result.

Commands import their operation inside their body, so that each loads only what it uses.
"""

from linkgit.cli.base import lnk

__all__ = ["lnk"]
