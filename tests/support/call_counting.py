import sys
from collections import Counter
from contextlib import contextmanager


@contextmanager
def count_calls():
    """Yield the number of calls of each Python function, by qualified name."""
    call_counts = Counter()

    def count_call(frame, event, _argument):
        if event == "call":
            call_counts[frame.f_code.co_qualname] += 1

    sys.setprofile(count_call)
    try:
        yield call_counts
    finally:
        sys.setprofile(None)
