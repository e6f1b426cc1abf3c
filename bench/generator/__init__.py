"""Generates seeded campaigns: one season runs through the real commands, then is copied."""
