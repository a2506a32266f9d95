"""Holding an agent's tool calls against the approved rules.

This runs before every tool call, so it imports none of `typing`, `pathlib` and `sqlite3`: each costs as much as all
its own work.
"""
