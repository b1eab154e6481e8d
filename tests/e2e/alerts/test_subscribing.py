import pytest
from standardwebhooks.webhooks import Webhook

from landwatch_contracts.errors import InputError
from landwatch_platform.tables.portal import Subscription


def test_a_subscription_is_tested_listed_and_ended(stack, site, new_receiver):
    receiver = new_receiver()
    made = stack.client.subscribe(receiver.url, site, name="Town hall")
    again = stack.client.subscribe(receiver.url, site, verdicts=["illegal"])
    assert (again.id, again.secret, again.name) == (made.id, made.secret, "Town hall")

    assert "arrived" in stack.command("subscribe", "--test", made.id)
    [(headers, body)] = receiver.posts
    assert Webhook(made.secret).verify(body, headers)["features"] == []
    listed = stack.command("subscribe", "--list", "--site", site)
    assert made.id in listed and made.secret not in listed and "/alerts" not in listed

    stack.command("subscribe", "--remove", receiver.url)
    assert made.id not in stack.command("subscribe", "--list")
    with stack.backends.work() as work:
        assert "/alerts" not in work.session.get_one(Subscription, made.id).url
    stack.command("subscribe", "--remove", receiver.url, status=2)


@pytest.mark.parametrize(
    "url",
    [
        "",
        "hunter2",
        "unknown://hunter2",
        "http://hunter2:99999/",
        "json://[hunter2",
        "tgram://hunter2",
        "syslog://hunter2",
        "mailto:hunter2",
        "mailto:hunter2@example.org%0ABcc:b@example.org",
        "mailto:hunter2@example.org,b@example.org",
        "mailto://hunter2:x@127.0.0.1?from=a@example.org&to=b@example.org,c@example.org",
        f"discord://{'1' * 18}/hunter2?template={__file__}",
    ],
)
def test_an_unusable_url_is_refused_and_not_repeated(stack, site, url):
    with pytest.raises(InputError) as refusal:
        stack.client.subscribe(url, site)
    assert "hunter2" not in str(refusal.value)


def test_an_area_must_be_a_valid_polygon(stack, site):
    bow_tie = {"type": "Polygon", "coordinates": [[[0, 0], [1, 1], [1, 0], [0, 1], [0, 0]]]}
    metres = {"type": "Polygon", "coordinates": [[[0, 0], [500, 0], [0, 500], [0, 0]]]}
    for area in (bow_tie, metres, {"type": "Point", "coordinates": [0, 0]}):
        with pytest.raises(InputError):
            stack.client.subscribe("a@example.org", site, area=area)


def test_an_inspector_cannot_see_or_set_where_alerts_go(town):
    assert town.http.get("/api/subscriptions").status_code == 403
    assert town.http.post("/api/subscriptions", json={"url": "a@example.org"}).status_code == 403
