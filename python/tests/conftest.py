import os
import socket
import sys
import tempfile
import uuid

import pytest

from asknown import Client
from dev.server import serve

# The frameworks read these as they are imported.
HOME = tempfile.TemporaryDirectory()
os.environ.update(
    HOME=HOME.name,
    XDG_CONFIG_HOME=HOME.name,
    XDG_DATA_HOME=HOME.name,
    CREWAI_STORAGE_DIR=HOME.name,
    CREWAI_DISABLE_TELEMETRY="true",
    CREWAI_DISABLE_TRACKING="true",
    CREWAI_DISABLE_VERSION_CHECK="true",
    CREWAI_TRACING_ENABLED="false",
    CREWAI_TESTING="true",
    OTEL_SDK_DISABLED="true",
    LANGSMITH_TRACING="false",
    LANGCHAIN_TRACING_V2="false",
    AGENT_FRAMEWORK_USER_AGENT_DISABLED="true",
    AZURE_TELEMETRY_DISABLED="true",
    NO_PROXY="127.0.0.1",
)

other_hosts = []


def refuse_other_hosts(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in ("127.0.0.1", b"127.0.0.1"):
        other_hosts.append(host)
        raise OSError(f"The tests may not reach {host}.")


sys.addaudithook(refuse_other_hosts)


@pytest.fixture(autouse=True)
def _no_other_host_is_tried():
    """A framework would swallow the refusal, so the attempt itself fails the test."""
    yield
    tried, other_hosts[:] = other_hosts[:], []
    assert tried == []


@pytest.fixture(scope="session")
def server():
    with serve() as running:
        yield running


@pytest.fixture(scope="session")
def owner(server):
    with Client(server.url, server.token) as client:
        yield client


@pytest.fixture
def alice():
    return f"alice-{uuid.uuid4().hex[:8]}"


@pytest.fixture
def bob():
    return f"bob-{uuid.uuid4().hex[:8]}"


@pytest.fixture
def hers(owner, alice):
    return owner.narrow(user=alice)


@pytest.fixture
def port():
    """Held, so that nothing else answers there."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held


@pytest.fixture
def away_url(port):
    """Connections to it are refused."""
    return f"http://127.0.0.1:{port.getsockname()[1]}"


@pytest.fixture
def silent_url(port, away_url):
    """Connections to it are taken, and never answered."""
    port.listen()
    return away_url


@pytest.fixture
def away(away_url):
    with Client(away_url, "token", retries=0) as client:
        yield client


class Reports(list):
    """An `on_error` that keeps each step and code."""

    def __call__(self, error, step):
        self.append((step, error.code))


@pytest.fixture
def reports():
    return Reports()
