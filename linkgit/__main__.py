"""The entry point of `lnk` and `linkgit`."""

import gc
import os
import sys
from contextlib import suppress


def main() -> None:
    gc.disable()  # Most of a command's life is imports, which make no garbage; `lnk mcp` turns it back on.
    code = _run()
    # Every file is closed by now, and taking the interpreter apart would add a tenth to a recall.
    with suppress(OSError, AttributeError):
        sys.stdout.flush()
        sys.stderr.flush()
    os._exit(code)


def _run() -> int:
    if sys.argv[1:2] == ["hook"]:
        from linkgit import hooks

        return hooks.run(sys.argv[2:])
    from linkgit.cli import lnk

    try:
        lnk()
    except SystemExit as done:
        return done.code if isinstance(done.code, int) else 1
    return 0


if __name__ == "__main__":
    main()
