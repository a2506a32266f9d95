"""What the coding agents read, and where."""
