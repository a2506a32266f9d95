"""Telling the person what a slow command is doing. A quick one leaves nothing behind."""

import _thread  # Importing `threading` would cost every command a millisecond or two.
import sys
import time

from linkgit.display import inert

_PATIENCE_SECONDS = 1.0
_TICK_SECONDS = 0.1


class Progress:
    """Call it with the current step, and with "" when that is over.

    At a terminal it rewrites one line; elsewhere it prints a line for each step.
    """

    def __init__(self) -> None:
        self._step = self._shown = ""
        self._is_stopped = self._has_spoken = False
        self._lock = _thread.allocate_lock()

    def __call__(self, step: str) -> None:
        self._step = step
        if self._shown and not step and sys.stderr.isatty():
            self._show()

    def start(self) -> None:
        self._is_stopped = False
        _thread.start_new_thread(self._watch, ())

    def stop(self) -> None:
        """Before anything else is printed."""
        self._is_stopped = True
        self("")

    def _watch(self) -> None:
        time.sleep(_PATIENCE_SECONDS)
        busy_ticks = 0
        while not self._is_stopped:
            self._show()
            before = time.process_time()
            time.sleep(_TICK_SECONDS)
            # Work that names no step is known by the processor's time: waiting for the person is not work.
            busy_ticks += time.process_time() - before > _TICK_SECONDS / 5
            if busy_ticks > 5 and not (self._has_spoken or self._step or self._is_stopped):
                self._has_spoken = True
                print("Working...", file=sys.stderr, flush=True)

    def _show(self) -> None:
        with self._lock:
            step = "" if self._is_stopped else inert(self._step)[:78]
            stage = step.partition(":")[0]
            if sys.stderr.isatty() and step != self._shown:
                print("\r\x1b[K" + (step and f"{step}... "), end="", file=sys.stderr, flush=True)
            elif stage and stage != self._shown.partition(":")[0]:
                print(f"{stage}...", file=sys.stderr, flush=True)
            self._shown, self._has_spoken = step, self._has_spoken or bool(step)


progress = Progress()
