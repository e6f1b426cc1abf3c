"""The PDF book: the HTML book, converted to JSON nodes that the files of `layout/` typeset.

Typst receives user text only as JSON strings, which it never evaluates.
"""
