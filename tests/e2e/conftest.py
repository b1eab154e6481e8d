import datetime
import re

import pytest

from landwatch.synthetic import Event, draw_site
from landwatch_contracts.enums import Kind
from tests.e2e.mail_server import MailServer
from tests.e2e.receiver import Receiver
from tests.e2e.stack import Stack


@pytest.fixture(scope="session")
def mail_server():
    with MailServer() as server:
        yield server


@pytest.fixture(scope="session")
def stack(tmp_path_factory, mail_server):
    """One for all tests, each of which has a site of its own."""
    stack = Stack(tmp_path_factory.mktemp("stack") / "a home; 100%")
    stack.environment["LANDWATCH_SMTP_URL"] = f"smtp://127.0.0.1:{mail_server.port}"
    try:
        stack.up("--scale", "segment=2")
        yield stack
    finally:
        stack.command("down")


@pytest.fixture
def site(request):
    return re.sub(r"\W", "-", request.node.name.removeprefix("test_"))[:80]


@pytest.fixture
def new_receiver():
    receivers = []
    yield lambda: receivers.append(Receiver()) or receivers[-1]
    for receiver in receivers:
        receiver.close()


@pytest.fixture
def receiver(stack, site, new_receiver):
    """Subscribed to the test's site."""
    receiver = new_receiver()
    receiver.secret = stack.client.subscribe(receiver.url, site).secret
    return receiver


@pytest.fixture(scope="session")
def farmland(tmp_path_factory):
    """Two dates with the default events."""
    return draw_site(tmp_path_factory.mktemp("farmland"), size_m=200, resolution_m=0.3)


@pytest.fixture(scope="session")
def three_flights(tmp_path_factory):
    """A house is built on forbidden ground before the second, and another before the third."""
    return draw_site(
        tmp_path_factory.mktemp("three-flights"),
        size_m=200,
        resolution_m=0.3,
        dates=[datetime.date(2026, month, 1) for month in (3, 5, 7)],
        events=[Event(Kind.NEW_BUILDING, survey=i, ground="forbidden") for i in (1, 2)],
        seasons=False,
    )
