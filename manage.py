#!/usr/bin/env python
"""Runs the `regard` command from a source checkout."""

from regard_site.cli import main
from tooling.catalogues import compile_catalogues

if __name__ == "__main__":
    compile_catalogues()
    main()
