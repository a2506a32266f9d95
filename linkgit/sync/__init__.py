"""Exchanging commits with other machines, and memories with a team."""
