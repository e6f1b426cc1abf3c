import pytest


@pytest.fixture(autouse=True)
def demo_rate_limit(request, settings):
    """Rate-limit demo creation, which takes seconds. A 429 still shows that access was granted."""
    if request.node.name.endswith("[demo]"):
        settings.RATE_LIMITS = settings.RATE_LIMITS | {"campaign": "0 per hour"}
