"""Features that an environment variable turns off, and defaults from the config file."""

import os

_TYPES = {"workspace": str, "agent": str, "mode": str, "limit": int, "tokens": int, "port": int}


def is_switched_off(variable: str) -> bool:
    return os.environ.get(variable, "").strip().lower() in ("0", "off", "false", "no")


def config_file() -> str:
    """The person's own. A file in the working directory could be anybody's."""
    return os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "linkgit", "config.toml")


def configured(key: str, default: str = "") -> str:
    return str(_settings().get(key, default)) if os.path.exists(config_file()) else default


def _settings() -> dict[str, object]:
    import json
    import tomllib

    from linkgit.errors import LinkError

    try:
        with open(config_file(), "rb") as file:
            data = file.read()
        text = data.decode(json.detect_encoding(data))
        found = {key.lower(): value for key, value in tomllib.loads(text).items()}
    except UnicodeDecodeError:
        raise LinkError(f"{config_file()} is not UTF-8 text.", "Save it as UTF-8.") from None
    except (OSError, ValueError, RecursionError) as error:
        raise LinkError(f"{config_file()} cannot be read: {error}.", "Correct it, or delete it.") from None
    for key, value in found.items():
        if type(value) is not _TYPES.get(key) or (isinstance(value, int) and value < 1):
            hint = "It takes workspace, agent and mode as text, and limit, tokens and port as numbers above 0."
            raise LinkError(f"`{key} = {value!r}` in {config_file()} is not understood.", hint)
    return found
