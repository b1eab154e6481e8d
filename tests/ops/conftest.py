from contextlib import closing

import pytest

from tests.e2e.conftest import farmland, new_receiver, receiver, site, three_flights
from tests.ops.collector import Collector
from tests.ops.stack import running_stack

__all__ = ["farmland", "new_receiver", "receiver", "site", "three_flights"]


@pytest.fixture(scope="package")
def collector():
    with closing(Collector()) as collector:
        yield collector


@pytest.fixture(scope="package")
def stack(tmp_path_factory, collector):
    tracing = {"OTEL_EXPORTER_OTLP_ENDPOINT": collector.url, "OTEL_BSP_SCHEDULE_DELAY": "200"}
    with running_stack(tmp_path_factory.mktemp("ops"), ["--scale=segment=2"], **tracing) as stack:
        yield stack
