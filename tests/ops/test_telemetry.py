import pytest
from prometheus_client.parser import text_string_to_metric_families

from landwatch_contracts.routes import ROUTES, Service
from tests.ops.collector import attributes
from tests.ops.waiting import until


def metric(stack, service, name, **labels):
    families = text_string_to_metric_families(stack.monitor(service, "/metrics").text)
    samples = (sample for family in families for sample in family.samples if sample.name == name)
    return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())


def test_one_trace_leads_from_upload_to_alert_through_every_service(
    stack, collector, site, receiver, farmland
):
    stack.upload(site, farmland.images[0])
    (survey,) = stack.upload(site, farmland.images[1])
    receiver.alert(1)

    def path_to_the_alert():
        spans = {span.span_id: (service, span) for service, span in collector.spans}
        own = {s.trace_id for _, s in spans.values() if survey.id in attributes(s).values()}
        path = [(n, s) for n, s in spans.values() if s.name == "deliver" and s.trace_id in own]
        while path and path[0][1].parent_span_id in spans:
            path.insert(0, spans[path[0][1].parent_span_id])
        return path and not path[0][1].parent_span_id and path

    path = until(path_to_the_alert, "the whole trace", 30)
    services = list(dict.fromkeys(service for service, _ in path))
    assert services == ["portal", *(service for service in Service if service != "portal")]
    assert path[0][1].name == "POST /api/sites/{site}/uploads"
    (trace,) = {span.trace_id.hex() for _, span in path}
    logged = [line for line in stack.log("classify") if line.get("survey") == survey.id]
    assert {line["trace_id"] for line in logged} == {trace}


def test_metrics_count_ground_findings_and_stage_time(stack, site, receiver, farmland):
    def read():
        return (
            sum(
                metric(stack, f"segment.{n}", "landwatch_mapped_square_meters_total") for n in "01"
            ),
            metric(stack, "ledger-audit", "landwatch_findings_raised_total", verdict="illegal"),
            metric(stack, "notifier", "landwatch_deliveries_total", outcome="delivered"),
            metric(stack, "classify", "landwatch_stage_seconds_count"),
        )

    before = read()
    stack.client.layer(site, "zones", farmland.zones)
    surveys = stack.upload(site, *farmland.images)
    receiver.alert(1)
    until(stack.is_idle, "the queues to empty")
    ground_m2, illegal, delivered, blocks = (b - a for a, b in zip(before, read(), strict=True))
    assert ground_m2 == pytest.approx(2 * 200 * 200, rel=0.03)
    assert (illegal, delivered) == (len(stack.findings(site, verdict="illegal")), 1)
    assert blocks == sum(survey.blocks for survey in surveys)


def test_the_portal_reports_the_lag_of_a_service_that_is_not_running(stack, site, farmland):
    consumer = next(route.consumer for route in ROUTES if route.message.event == "layer.updated")
    with stack.without("ledger-audit"):
        stack.client.layer(site, "zones", farmland.zones)
        waiting = {"consumer": consumer, "state": "waiting"}
        until(lambda: metric(stack, "portal", "landwatch_queue_messages", **waiting) == 1, "lag")
        assert metric(stack, "portal", "landwatch_queue_lag_seconds", consumer=consumer) > 0
        (line,) = (x for x in stack.command("queues").splitlines() if "layer.updated" in x)
        assert line.split()[:3] == ["ledger-audit", "layer.updated", "1"]
    until(stack.is_idle, "the queues to empty")


@pytest.mark.parametrize(
    ("server", "check"), [("postgres", "database"), ("minio", "store"), ("nats", "bus")]
)
def test_an_outage_fails_readiness_and_not_liveness(stack, server, check):
    stack.await_ready("ingest")
    with stack.without(server):
        answer = stack.monitor("ingest", "/readyz")
        assert answer.status_code == 503
        assert [name for name, said in answer.json().items() if said != "ok"] == [check]
        assert stack.monitor("ingest", "/livez").status_code == 200
    stack.await_ready("ingest")


def test_a_full_disk_fails_readiness(stack):
    if not stack.has_small_disk:
        pytest.skip("this user may not mount a small disk")
    with stack.full_disk():
        assert "is full" in stack.monitor("preprocess", "/readyz").json()["scratch"]
    stack.await_ready("preprocess")
