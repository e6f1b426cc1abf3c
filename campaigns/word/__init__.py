"""Converts a .docx file, as Word or Google Docs saves it, to Markdown."""
