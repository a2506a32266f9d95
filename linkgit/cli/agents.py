"""Commands that connect coding agents."""
