"""Whether a text still matches the code that it describes."""
