import pytest

from labeling.recruiting import prolific as client
from tests.crowd.prolific_mock import MockProlific


@pytest.fixture
def prolific(settings, monkeypatch):
    mock = MockProlific()
    settings.PROLIFIC_API = mock.url
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr(client, "WAITS_AFTER_429", (0, 0, 0))
    monkeypatch.setattr(client, "TIMEOUT_SECONDS", 1.5)
    yield mock
    mock.close()
