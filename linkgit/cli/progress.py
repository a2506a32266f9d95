"""Telling the person what a slow command is doing. A quick one leaves nothing behind."""

import _thread
import sys
import time

from linkgit.cli import text

_PATIENCE_SECONDS = 1.0


class Steps:
    """Call it with the current step, and with "" at the end. Nothing shows until the work has taken a while.

    At a terminal it rewrites one line; elsewhere it prints a line for each step.
    """

    have_shown = False

    def __init__(self) -> None:
        self._shown, self._due = "", time.monotonic() + (0.1 if sys.stderr.isatty() else _PATIENCE_SECONDS)

    def __call__(self, step: str) -> None:
        if step == self._shown or (step and time.monotonic() < self._due):
            return
        step, Steps.have_shown = text.inert(step)[:78], True
        if sys.stderr.isatty():
            print(f"\r\x1b[K{step}{'... ' * bool(step)}", end="", file=sys.stderr, flush=True)
        elif step and step.partition(":")[0] != self._shown.partition(":")[0]:
            print(f"{step.partition(':')[0]}...", file=sys.stderr, flush=True)
        self._shown, self._due = step, time.monotonic() + 0.1


class Progress:
    """Steps for work that may sit in one call for long."""

    def __init__(self, step: str = "") -> None:
        import threading

        self._step, self._show = step, Steps()
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._report, daemon=True)

    def __enter__(self) -> "Progress":
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._done.set()
        self._thread.join()
        self._show("")

    def __call__(self, step: str) -> None:
        self._step = step

    def _report(self) -> None:
        while not self._done.wait(0.1):
            self._show(self._step)


def speak_up_if_busy() -> None:
    """For work that reports no steps: say so once, if it is still computing after a while. Waiting is not work."""

    def watch() -> None:
        time.sleep(_PATIENCE_SECONDS + 0.4)
        before = time.process_time()
        time.sleep(0.3)
        if time.process_time() - before > 0.05 and not Steps.have_shown:
            print("Working...", file=sys.stderr, flush=True)

    _thread.start_new_thread(watch, ())  # Importing `threading` would cost every command a millisecond or two.
