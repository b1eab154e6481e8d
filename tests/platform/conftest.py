import pytest

from landwatch_platform.bootstrap import bootstrap
from landwatch_platform.settings import Settings
from landwatch_platform.work import Backends
from tests.servers import real_servers


@pytest.fixture(scope="session")
def fields(tmp_path_factory):
    """Of `Settings`, for bootstrapped servers with no service on them."""
    with real_servers(tmp_path_factory.mktemp("servers")) as fields:
        fields |= {"ack_wait_s": 1, "retry_s": 0.05, "max_tries": 2}
        bootstrap(Settings(**fields))
        yield fields


@pytest.fixture
def backends(fields):
    backends = Backends(Settings(**fields), "ingest")
    yield backends
    backends.engine.dispose()
