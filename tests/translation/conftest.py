import pytest

from tooling.extraction import extract_messages


@pytest.fixture(scope="session")
def extracted_messages():
    return extract_messages()
