"""Local, reviewed Markdown memory that all your coding agents share, kept in git."""

__version__ = "0.1.0"
