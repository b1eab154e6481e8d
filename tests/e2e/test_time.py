"""Late surveys, corrections, reviews and new layers: what subscribers hear, and how often."""

import datetime


def told(alert):
    return sorted((finding["id"], finding["status"], finding["verdict"]) for finding in alert)


def test_a_late_survey_takes_its_place_and_corrections_follow(stack, site, receiver, three_flights):
    march, may, july = three_flights.images
    stack.upload(site, march, july)
    houses = stack.findings(site)
    assert [finding["after_date"] for finding in houses.values()] == ["2026-07-01"] * 2
    assert {finding["id"] for finding in receiver.alert(1)} == houses.keys()

    stack.upload(site, may)
    first_seen = {finding["after_date"]: i for i, finding in stack.findings(site).items()}
    assert first_seen.keys() == {"2026-05-01", "2026-07-01"}
    assert set(first_seen.values()) == houses.keys()

    second = first_seen["2026-07-01"]
    stack.command("survey", "withdraw", july.name, "--site", site, "--wait")
    assert told(receiver.alert(2)) == [(second, "withdrawn", "inspect")]  # May raised nothing.
    assert stack.findings(site, status="withdrawn").keys() == {second}
    assert "withdrawn" in stack.command("survey", "list", "--site", site)

    stack.command("survey", "restore", "2026-07-01", "--site", site, "--wait")
    assert told(receiver.alert(3)) == [(second, "open", "inspect")]


def test_a_mistaken_date_is_put_right(stack, site, receiver, three_flights):
    march, may, _ = three_flights.images
    stack.upload(site, march)
    (wrong,) = stack.upload(site, may, date=datetime.date(2025, 5, 1))
    assert [finding["kind"] for finding in stack.findings(site).values()] == ["demolished_building"]

    clash = stack.command("survey", "redate", wrong.id, "2026-03-01", "--site", site, status=2)
    stack.command("survey", "redate", wrong.id[:8], "2026-05-01", "--site", site, "--wait")

    assert "already the survey of 2026-03-01" in clash
    assert [finding["kind"] for finding in stack.findings(site).values()] == ["new_building"]
    assert [finding["kind"] for finding in receiver.alert(1)] == ["new_building"]
    assert [survey.id for survey in stack.upload(site, may)] == [wrong.id]


def test_withdrawing_the_reference_aligns_the_rest_afresh(stack, site, three_flights):
    stack.upload(site, *three_flights.images)

    stack.command("survey", "withdraw", "2026-03-01", "--site", site, "--wait")

    alignments = [survey.alignment["state"] for survey in stack.client.surveys(site)[1:]]
    assert alignments == ["reference", "aligned"]
    assert [finding["after_date"] for finding in stack.findings(site).values()] == ["2026-07-01"]


def test_a_new_layer_judges_again_all_but_the_dismissed(stack, site, receiver, three_flights):
    stack.upload(site, three_flights.images[0], three_flights.images[2])
    dismissed, kept = stack.findings(site)
    reviews = f"/sites/{site}/findings/{dismissed}/reviews"
    stack.client.call("POST", reviews, json={"status": "assigned", "assignee": "inspector 7"})
    stack.client.call("POST", reviews, json={"status": "dismissed", "note": "A tent."})

    zones = stack.client.layer(site, "zones", three_flights.zones)
    assert told(receiver.alert(2)) == [(kept, "open", "illegal")]
    assert zones.version in stack.findings(site)[kept]["layer_versions"]
    assert stack.client.layer(site, "zones", three_flights.zones).number == 1

    stack.upload(site, three_flights.images[1])
    assert stack.findings(site).keys() == {kept}
    assert stack.findings(site, status="dismissed").keys() == {dismissed}
    history = [(r["status"], r["author"]) for r in stack.client.call("GET", reviews)]
    assert history == [("assigned", "admin"), ("dismissed", "admin")]

    stack.client.call("POST", reviews, json={"status": "open"})
    assert told(receiver.alert(3)) == [(dismissed, "open", "illegal")]
