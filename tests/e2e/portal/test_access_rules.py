"""Walks every route that the app has, so a new one cannot be left open by an oversight."""

import re
from urllib.parse import quote

import pytest
from fastapi.routing import iter_route_contexts

from landwatch_portal.access import Rule
from landwatch_portal.app import make_app

PUBLIC = {("GET", "/"), ("GET", "/health"), ("POST", "/api/login"), ("POST", "/api/login/link")}
FOR_UPLOADERS = r"/api/sites/\{site\}(/(surveys|uploads|sources|transfers|credentials).*)?"


@pytest.fixture(scope="module")
def routes(stack):
    """Each method and path, with its rules. What is mounted must be the pages' code."""
    found = {}
    for route in iter_route_contexts(make_app(stack.backends).routes):
        if not getattr(route, "methods", None):
            assert route.path.startswith("/assets")
            continue
        for method in route.methods:
            found[method, route.path] = list(rules_in(route.dependant))
    return found


def rules_in(dependant):
    for each in dependant.dependencies:
        yield from [each.call] if isinstance(each.call, Rule) else rules_in(each)


def statuses(http, routes, site):
    def address(path):
        return re.sub(r"\{.*?\}", "1", path.replace("{site}", quote(site, safe="")))

    return {
        (method, path): http.request(method, address(path)).status_code for method, path in routes
    }


def test_every_route_has_an_access_rule(routes):
    assert len(routes) > 50
    assert {route for route, rules in routes.items() if not rules} == PUBLIC


def test_a_stranger_gets_401_from_all_but_the_login(routes, new_http, village):
    answers = statuses(new_http(), routes, village)
    assert {route for route, status in answers.items() if status != 401} == PUBLIC


def test_an_admin_of_another_site_learns_nothing_of_this_one(stack, routes, new_http, village):
    outsider = new_http("admin", ["elsewhere"])
    of_a_site = [route for route in routes if "{site}" in route[1]]
    assert set(statuses(outsider, of_a_site, village).values()) <= {403, 404}

    secrets = ["마을", quote("마을"), *stack.findings(village)]
    lists = [path for method, path in routes if method == "GET" and "{" not in path]
    for path in [*lists, "/ogc/collections/findings/items", "/ogc/collections/buildings/items"]:
        text = outsider.get(path).text
        assert not any(secret in text for secret in secrets), path


def test_a_finding_is_not_reached_through_a_site_of_ones_own(stack, routes, new_http, village):
    outsider, finding = new_http("admin", ["elsewhere"]), next(iter(stack.findings(village)))
    for method, path in routes:
        if "{finding}" in path:
            address = path.format(site="elsewhere", finding=finding, side="after", photo="a.jpg")
            body = {"json": {"status": "open"}} if "reviews" in path else {"data": {"text": "a"}}
            assert outsider.request(method, address, **body).status_code in (403, 404), path


def test_an_uploader_reaches_only_uploads_and_their_reports(routes, new_http, village):
    of_a_site = [route for route in routes if "{site}" in route[1]]
    answers = statuses(new_http("uploader", [village]), of_a_site, village)
    for (method, path), status in answers.items():
        is_allowed = bool(re.fullmatch(FOR_UPLOADERS, path)) and method != "PATCH"
        assert (status != 403) == is_allowed, (method, path)


def test_an_inspector_changes_only_reviews_notes_and_doubts(routes, new_http, village):
    changing = [route for route in routes.keys() - PUBLIC if route[0] not in ("GET", "HEAD")]
    answers = statuses(new_http("inspector"), changing, village)
    allowed = {path.rpartition("/")[2] for (_, path), status in answers.items() if status != 403}
    assert allowed - {"search"} == {
        "reviews",
        "notes",
        "{number}",
        "logout",
        "password",
        "login-links",
    }
