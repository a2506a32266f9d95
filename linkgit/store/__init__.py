"""The workspace on disk: its files, its git repository and the index over them."""
