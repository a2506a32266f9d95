"""Telling the person what a slow command is doing. A quick one leaves nothing behind."""

import sys
import threading

from linkgit.cli import text

_PATIENCE_SECONDS = 1.0


class Progress:
    """Call it with the current step. At a terminal it rewrites one line; elsewhere it prints a line for each step."""

    def __init__(self, step: str = "") -> None:
        self._step, self._shown = step, ""
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._report, daemon=True)

    def __enter__(self) -> "Progress":
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._done.set()
        self._thread.join()
        if self._shown and sys.stderr.isatty():
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    def __call__(self, step: str) -> None:
        self._step = step

    def _report(self) -> None:
        wait = 0.1 if sys.stderr.isatty() else _PATIENCE_SECONDS
        while not self._done.wait(wait):
            wait, step = 0.1, text.inert(self._step)[:78]
            if sys.stderr.isatty() and step != self._shown:
                print(f"\r\x1b[K{step}... ", end="", file=sys.stderr, flush=True)
            elif step.partition(":")[0] != self._shown.partition(":")[0]:
                print(f"{step.partition(':')[0]}...", file=sys.stderr, flush=True)
            self._shown = step
