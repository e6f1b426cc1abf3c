"""The chronicle's data, shared by the site, the public pages, the book and the Markdown export.

The four outputs differ only in the `LinkResolver` that maps their links and images to URLs.
"""
