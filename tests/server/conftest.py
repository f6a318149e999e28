import pytest

from tests.server.kit import Harness


@pytest.fixture
def gmail(hub, sid):
    """An app of the catalog that has no bundle here."""
    return Harness(f"{hub.url}/gmail", sid)
