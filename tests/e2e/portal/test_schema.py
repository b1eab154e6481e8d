"""Schemathesis sends each operation requests that fit its schema, and requests that do not."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings, strategies

from tests.e2e.portal.conftest import load

EXAMPLES = 12


@pytest.fixture
def real(stack, site, farmland):
    """Values that name things which exist, so that requests get past the first look-up."""
    load(stack, site, farmland)
    return {
        "site": site,
        "finding": next(iter(stack.findings(site))),
        "collection": "findings",
    }


def test_no_request_gets_a_500(stack, real, new_http, new_receiver, pytestconfig):
    http, receiver = new_http("admin"), new_receiver()
    schema = schemathesis.openapi.from_dict(http.get("/api/openapi.json").json())
    headers = {name: http.headers[name] for name in ("authorization", "x-forwarded-for")}
    failures, answered = [], set()

    def keep_to_this_test(case):
        """No alert may go anywhere but to our own receiver, and no other site may be changed."""
        case.path_parameters |= {k: v for k, v in real.items() if k in case.path_parameters}
        if case.path.startswith("/api/subscriptions") and isinstance(case.body, dict):
            case.body |= {"url": receiver.url, "site": real["site"]}

    for operation in (result.ok() for result in schema.get_all_operations()):

        @settings(
            max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
        )
        @given(strategies.one_of(*map(operation.as_strategy, schemathesis.GenerationMode)))
        def send(case):
            keep_to_this_test(case)
            answer = case.call(stack.home.portal_url, headers=headers, timeout=120)
            answered.add((case.path, answer.status_code // 100))
            if answer.status_code >= 500:
                failures.append((case.method, answer.request.url, answer.request.body))

        send()

    assert failures == []
    assert sum(status == 2 for _, status in answered) > 30
