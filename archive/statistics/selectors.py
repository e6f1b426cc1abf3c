from collections import Counter

from archive.statistics.aggregates import refresh_statistics
from campaigns.access import ViewContext


def get_visible_counts(context: ViewContext) -> Counter[str]:
    """Return the counts summed over every audience that the viewer belongs to."""
    total: Counter[str] = Counter()
    for audience, counts in refresh_statistics(context.snapshot).counts.items():
        if context.viewer.can_view(audience):
            total.update(counts)
    return total
