"""The folders where agents keep their settings on this machine, with the environment's overrides."""

import os
import sys
from pathlib import Path


def locate(template: str) -> Path:
    """The path that a template such as `{codex}/config.toml` stands for."""
    return Path(os.path.abspath(template.format_map(_places())))


def _places() -> dict[str, Path]:
    home = Path.home()
    is_windows, is_mac = sys.platform == "win32", sys.platform == "darwin"
    xdg = _setting("XDG_CONFIG_HOME", home / ".config")
    roaming = _setting("APPDATA", home / "AppData/Roaming")
    applications = roaming if is_windows else home / "Library/Application Support" if is_mac else xdg
    opencode = _setting("OPENCODE_CONFIG_DIR", xdg / "opencode")
    cline_data = _setting("CLINE_DATA_DIR", home / ".cline/data")
    return {
        "home": home,
        "claude": _setting("CLAUDE_CONFIG_DIR", home / ".claude"),
        "claude_json": _setting("CLAUDE_CONFIG_DIR", home) / ".claude.json",
        "cline_data": cline_data,
        "cline_json": _setting("CLINE_MCP_SETTINGS_PATH", cline_data / "settings/cline_mcp_settings.json"),
        "codex": _setting("CODEX_HOME", home / ".codex"),
        "copilot": _setting("COPILOT_HOME", home / ".copilot"),
        "devin": (roaming if is_windows else home / ".config") / "devin",
        "gemini_home": _setting("GEMINI_CLI_HOME", home),
        "kiro": _setting("KIRO_HOME", home / ".kiro"),
        "opencode": opencode,
        "opencode_json": _setting("OPENCODE_CONFIG", opencode / "opencode.json"),
        "opencode_jsonc": _setting("OPENCODE_CONFIG", opencode / "opencode.jsonc"),
        "vscode": applications / "Code/User",
        "zed": roaming / "Zed" if is_windows else (home / ".config" if is_mac else xdg) / "zed",
    }


def _setting(variable: str, default: Path) -> Path:
    return Path(os.path.expanduser(os.environ.get(variable) or default))
