import shutil
import uuid
from contextlib import ExitStack

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from landwatch.client.connection import site_path

PASSWORD = "plough canal sunrise"
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]


def load(stack, site, farmland):
    for kind in "zones", "register", "assets", "parcels":
        stack.client.layer(site, kind, getattr(farmland, kind))
    stack.upload(site, *farmland.images)
    return site


@pytest.fixture(scope="session")
def village(stack, farmland):
    """A loaded site that no test changes. Its name needs escaping in a URL and in HTML."""
    return load(stack, "قرية 마을 <b>&?#100%", farmland)


@pytest.fixture(scope="session")
def workshop(stack, farmland):
    """A loaded site whose findings tests may decide on."""
    return load(stack, "workshop", farmland)


@pytest.fixture
def findings(stack, workshop):
    """The workshop's, all open again, most urgent first."""
    every = stack.findings(
        workshop, status=["open", "assigned", "confirmed", "dismissed", "resolved"]
    )
    for finding in every.values():
        if finding["status"] != "open":
            address = f"{site_path(workshop)}/findings/{finding['id']}/reviews"
            stack.client.call("POST", address, json={"status": "open"})
    return list(every.values())


@pytest.fixture
def new_http(stack):
    """Makes clients that keep cookies. Each seems to come from its own address."""
    with ExitStack() as clients:

        def make(role=None, sites=None):
            headers = {"x-forwarded-for": f"2001:db8::{uuid.uuid4().hex[:4]}"}
            if role:
                wanted = {"name": role, "role": role, "sites": sites}
                token = stack.client.call("POST", "/tokens", json=wanted)["token"]
                headers["authorization"] = f"Bearer {token}"
            options = {"headers": headers, "trust_env": False, "verify": False, "timeout": 60}
            return clients.enter_context(httpx.Client(base_url=stack.home.portal_url, **options))

        yield make


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("chromium is not on PATH")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def page(browser, stack):
    """Fails the test on a script's error, a breach of the content policy, or a 5xx."""
    context = browser.new_context(
        base_url=stack.home.portal_url, viewport={"width": 1360, "height": 860}
    )
    page, faults = context.new_page(), []
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    page.on("response", lambda answer: answer.status >= 500 and faults.append(answer.url))
    yield page
    context.close()
    assert faults == []
