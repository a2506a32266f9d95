"""The viewer as an application: its routes, its errors, and the decisions that can still be undone."""

import json
import threading
from collections.abc import Callable
from functools import partial

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from linkgit.errors import LinkError, NotFound
from linkgit.ops import Actor, Result, Workspace, desk, viewing
from linkgit.ops.decisions import Decision, Outcome, decide
from linkgit.ops.pulse import pulse
from linkgit.web import api, views
from linkgit.web.asking import Asked
from linkgit.web.guard import MOST_BODY_BYTES, POLICY, Guard
from linkgit.web.rendering import pages

_PERSON = Actor("person", "web")
_MOST_UNDONE = 50


def application(workspace: Workspace, token: str) -> ASGIApp:
    viewer = _Viewer(workspace)
    routes = [
        *(Route(path, partial(viewer.page, view)) for path, view in views.ROUTES.items()),
        *(Route(f"/api/{name}", partial(viewer.data, read)) for name, read in api.ROUTES.items()),
        Route("/api/pulse", partial(viewer.data, lambda asked: viewer.state())),
        Route("/api/decide", viewer.decide, methods=["POST"]),
        Route("/api/undo", viewer.undo, methods=["POST"]),
        Route("/file/{path:path}", viewer.file),
        Mount("/static", StaticFiles(packages=[("linkgit.templates", "web/static")])),
    ]
    failures = dict.fromkeys((LinkError, OSError, HTTPException), viewer.failure)
    return Guard(Starlette(routes=routes, exception_handlers=failures), token)


class _Viewer:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._lock = workspace, threading.Lock()
        self._outcomes: list[Outcome] = []
        self._state: Result = {}

    def state(self) -> Result:
        """The pulse, with the counts that every page shows. The code is checked again when its HEAD has moved."""
        now = pulse(self._workspace)
        with self._lock:
            before = self._state.get("pulse", {})
            if any(before.get(key) != now[key] for key in ("pages", "code")):
                self._state = desk.tally(self._workspace, checking_code=before.get("code") != now["code"])
            self._state = self._state | {"pulse": now}
            return self._state

    def page(self, view: Callable[[Asked], Result], request: Request) -> Response:
        state = self.state()
        return self._html(view.__name__, request, state, view(Asked(request, self._workspace)))

    def data(self, read: Callable[[Asked], Result], request: Request) -> Response:
        return _json(read(Asked(request, self._workspace)))

    def file(self, request: Request) -> Response:
        """An SVG or a PDF may hold a script, so it gets no origin and no right to run one."""
        file = viewing.attachment(self._workspace, request.path_params["path"])
        return FileResponse(file, headers={"Content-Security-Policy": f"sandbox; {POLICY}"})

    async def decide(self, request: Request) -> Response:
        body = b""
        async for chunk in request.stream():
            if len(body := body + chunk) > MOST_BODY_BYTES:
                raise LinkError("That is too long for a memory.")
        try:
            decision = Decision(**{key: str(value) for key, value in json.loads(body).items()})
        except (ValueError, TypeError, AttributeError, RecursionError):
            raise LinkError("That is not a decision.", f"Send an object with: {', '.join(Decision._fields)}.") from None
        outcome = await run_in_threadpool(decide, self._workspace, decision, _PERSON)
        self._outcomes = [*self._outcomes[-_MOST_UNDONE:], outcome]
        return _json({"message": outcome.message})

    def undo(self, request: Request) -> Response:
        if not self._outcomes:
            raise LinkError("There is nothing to undo.")
        outcome = self._outcomes.pop()
        outcome.take_back()
        return _json({"message": f"Undone: {outcome.message}"})

    def failure(self, request: Request, error: Exception) -> Response:
        status = 404 if isinstance(error, NotFound) else getattr(error, "status_code", 400)
        known = error if isinstance(error, LinkError) else LinkError(str(getattr(error, "detail", error)))
        if request.url.path.startswith("/api/"):
            return _json(known.as_json(), status)
        return self._html("failure", request, self._state or {"waiting": 0, "pulse": {}}, {"error": known}, status)

    def _html(self, name: str, request: Request, state: Result, data: Result, status: int = 200) -> Response:
        common = {
            "view": name,
            "state": state,
            "asked": request.query_params,
            "url": request.url,
            "workspace": self._workspace,
        }
        return HTMLResponse(pages.get_template(f"{name}.html").render(data | common).encode(errors="replace"), status)


def _json(data: Result, status: int = 200) -> Response:
    return Response(json.dumps(data, separators=(",", ":")), status, media_type=JSONResponse.media_type)
