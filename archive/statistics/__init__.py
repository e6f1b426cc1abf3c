"""Campaign statistics: aggregated counts, and the charts built from those that a seat can view."""
