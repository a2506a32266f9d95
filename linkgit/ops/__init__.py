"""The Python API. An operation takes a workspace and arguments, returns data that is ready for JSON, and never prints.

Import the module for the subject you need, such as `linkgit.ops.recall`. Failures raise `linkgit.errors.LinkError`.
"""

from typing import Any

from linkgit.store.actor import Actor
from linkgit.store.workspace import Workspace

__all__ = ["Actor", "Result", "Workspace"]

Result = dict[str, Any]
