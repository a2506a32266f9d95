"""A request's parameters, checked."""

from starlette.requests import Request

from linkgit.errors import LinkError
from linkgit.ops import Workspace


class Asked:
    def __init__(self, request: Request, workspace: Workspace) -> None:
        self.request, self.workspace = request, workspace

    @property
    def path(self) -> str:
        return str(self.request.path_params["path"])

    def text(self, name: str, default: str = "") -> str:
        return self.request.query_params.get(name, "").strip() or default

    def number(self, name: str, default: int, most: int = 10**6) -> int:
        written = self.text(name, str(default))
        if not (written.isascii() and written.isdecimal() and len(written) < 10):
            raise LinkError(f"{name} must be a whole number.")
        return min(int(written), most)
