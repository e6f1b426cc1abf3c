"""The visibility policy: `viewer` checks audiences, and `policy` applies the models' labels."""

from campaigns.labels import (
    GMS,
    NOBODY,
    TABLE,
    build_audience,
    includes_audience,
    intersect_audiences,
)
from campaigns.visibility.viewer import PUBLIC, WHOLE_TABLE, Viewer

__all__ = [
    "GMS",
    "NOBODY",
    "PUBLIC",
    "TABLE",
    "WHOLE_TABLE",
    "Viewer",
    "build_audience",
    "includes_audience",
    "intersect_audiences",
]
