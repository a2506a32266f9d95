"""Proposals for memories, from what a person said or wrote elsewhere."""
