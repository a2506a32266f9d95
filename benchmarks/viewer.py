"""Time each page and API route of the viewer, beside Link 5.0.0's where it has one. Half the pages are memories.

python benchmarks/viewer.py [--sizes 10000] [--runs 15] [--seed 1]
"""

import http.client
import os
import random
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import corpus
import speed

# Ours, and Link's. A question takes the place of {q}, and a note's name that of {n}.
ROUTES = {
    "/": "/",
    "/search?q={q}": "/search?q={q}",
    "/inbox": "/inbox",
    "/memories": "/memory",
    "/memories?as_of=2026-06-30": "",
    "/notes": "/all",
    "/page/wiki/concepts/{n}.md": "/page/{n}",
    "/page/wiki/concepts/{n}.md?view=history": "",
    "/graph": "/graph",
    "/health": "/health",
    "/onboard": "/onboard",
    "/sources": "/ingest",
    "/receipts": "",
    "/digest": "",
    "/api/search?q={q}": "/api/search?q={q}",
    "/api/context?q={q}": "/api/context?topic={q}",
    "/api/graph": "/api/graph-summary",
    "/api/graph-layout?focus={n}": "",
    "/api/backlinks?title={n}": "/api/backlinks",
    "/api/status": "/api/status",
    "/api/validate": "/api/validate",
    "/api/pages": "/api/pages",
    **dict.fromkeys(("/api/agents", "/api/links", "/api/stats", "/api/broken-links", "/api/orphans"), ""),
    **dict.fromkeys(("/api/memories", "/api/recall?q={q}", "/api/inbox", "/api/page?path=wiki/concepts/{n}.md"), ""),
}


@contextmanager
def serving(lnk: Path, workspace: Path) -> Iterator[Callable[[str], None]]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def get(route: str) -> None:
        with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
            connection.request("GET", route)
            response = connection.getresponse()
            if not response.read() or response.status != 200:
                raise SystemExit(f"{lnk} answered {route} with {response.status}")

    command = [lnk, "serve", workspace, "--port", str(port)]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True
    ) as server:
        try:
            while server.poll() is None:
                with suppress(ConnectionError):
                    get("/api/status")
                    break
                time.sleep(0.2)
            yield get
        finally:
            os.killpg(server.pid, signal.SIGTERM)  # Link serves from a child process.


def measure(link_bin: Path, our_bin: Path, folder: Path, size: int, rounds: int, rng: random.Random) -> dict[str, str]:
    theirs, ours = folder / f"link-{size}", folder / f"linkgit-{size}"
    speed.run(link_bin / "lnk", "init", theirs)
    corpus.write_notes(theirs / "wiki/concepts", size // 2, rng)
    corpus.write_memories(theirs / "wiki/memories", size // 2, rng)
    speed.run(link_bin / "lnk", "rebuild-backlinks", theirs)
    shutil.copytree(theirs / "wiki", ours / "wiki")
    speed.run(our_bin / "lnk", "migrate", ours)
    values = [
        {"q": quote(corpus.question(rng)), "n": f"topic-{int(size // 2 * rng.random() ** 3)}"} for _ in range(rounds)
    ]
    cells = {}
    with serving(link_bin / "lnk", theirs) as get_theirs, serving(our_bin / "lnk", ours) as get_ours:
        for route, links in ROUTES.items():
            asked = [(get_ours, route), *[(get_theirs, links)] * bool(links)]
            times = speed.medians([lambda it, get=get, at=at: get(at.format_map(it)) for get, at in asked], values)
            cells[f"`{route}`"] = (f"{times[1]:,.0f}" if links else "-") + f" / {times[0]:.0f} ms"
    return cells


if __name__ == "__main__":
    options = speed.parse_options(__doc__, sizes=[10_000])
    with speed.installed() as places:
        columns = [
            measure(*places, size, options.runs + 2, random.Random(f"{options.seed} {size}")) for size in options.sizes
        ]
    speed.print_table(options.sizes, columns, unit="pages")
