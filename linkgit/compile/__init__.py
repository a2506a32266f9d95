"""Memories as the instruction files of a code repository."""
