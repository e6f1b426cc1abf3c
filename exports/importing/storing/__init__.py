"""Writes each kind of imported item, and reverts it."""
