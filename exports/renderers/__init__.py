"""Readable exports of a campaign as one seat sees it: an HTML book and a Markdown vault."""
