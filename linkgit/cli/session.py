"""Commands for what passes between sessions, and for what memory did in them."""
