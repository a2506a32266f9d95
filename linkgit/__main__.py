"""The entry point of `lnk` and `linkgit`."""

import gc


def main() -> None:
    gc.disable()  # Most of a command's life is imports, which make no garbage; `lnk mcp` turns it back on.
    from linkgit.cli import lnk

    try:
        lnk()
    finally:
        gc.freeze()  # Spares the collection at exit.


if __name__ == "__main__":
    main()
