"""`make bench` measures the site on loopback, as ratios to a baseline from the same run.

See docs/performance.md. `generator` builds seeded campaigns of any size, `harness` starts the
servers, and each module of `scenarios` measures one group of figures.
"""
