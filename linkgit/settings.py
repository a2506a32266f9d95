"""Features that an environment variable turns off."""

import os


def is_switched_off(variable: str) -> bool:
    return os.environ.get(variable, "").strip().lower() in ("0", "off", "false", "no")
