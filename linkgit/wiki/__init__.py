"""Notes and sources: searching them by section, making pages of files, and rewriting links."""
