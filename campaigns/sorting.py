"""The order of every list that is sorted by name."""

from natsort import natsort_keygen
from natsort.utils import NatsortOutType

from campaigns.normalization import compute_name_key

_compute_natural_key = natsort_keygen()


def compute_sort_key(name: str) -> tuple[NatsortOutType, str]:
    """Return a key that ignores case and accents, and compares numbers by value.

    `name` breaks ties, so the result does not depend on the input order.
    """
    return _compute_natural_key(compute_name_key(name)), name
