"""Markdown parsing and serialization of sheets."""
