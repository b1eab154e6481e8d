import base64
import datetime
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import update
from sqlmodel import select

from landwatch_platform.tables.columns import now
from landwatch_platform.tables.portal import Login, LoginAttempt, User
from landwatch_platform.tokens import hash_token
from landwatch_platform.work import Backends
from tests.e2e.portal.conftest import PASSWORD


def follow(http, link):
    answer = http.post("/api/login/link", json={"code": link.strip().rpartition("/")[2]})
    if answer.is_success:
        http.headers["x-csrf-token"] = answer.json()["csrf"]
    return answer


def log_in(http, name, password=PASSWORD):
    return http.post("/api/login", json={"name": name, "password": password})


@pytest.fixture
def name(site):
    return f"Ünal {site}"


@pytest.fixture
def user(stack, new_http, name):
    """The browser of an inspector who has taken up an invitation."""
    http = new_http()
    link = stack.command("user", "add", name, "--role", "inspector", "--site", "a")
    assert follow(http, link).json()["needs_password"]
    assert follow(new_http(), link).status_code == 401
    http.headers["x-csrf-token"] = http.put("/api/me/password", json={"password": PASSWORD}).json()[
        "csrf"
    ]
    return http


def test_a_password_gives_a_guarded_cookie_and_only_hashes_are_kept(stack, user, name, new_http):
    http = new_http()
    answer = log_in(http, name.upper())

    assert {"HttpOnly", "SameSite=lax"} <= set(answer.headers["set-cookie"].split("; "))
    assert http.get("/api/me").json()["sites"] == ["a"]
    assert http.get("/api/me").headers["cache-control"] == "no-store"
    with stack.backends.work() as work:
        stored = str([work.session.exec(select(t)).all() for t in (User, Login, LoginAttempt)])
    assert "$argon2id$" in stored
    assert PASSWORD not in stored
    assert http.cookies["landwatch"] not in stored
    http.headers["x-forwarded-proto"] = "https"
    assert "Secure" in log_in(http, name).headers["set-cookie"]


def test_there_is_no_password_until_one_is_chosen(stack, new_http, name):
    http = new_http()
    link = stack.command("user", "add", name, "--role", "admin", "--every-site")
    assert {log_in(http, *pair).status_code for pair in ((name, ""), ("admin", "admin"))} == {401}
    http.cookies["landwatch"] = link.strip().rpartition("/")[2]
    assert http.get("/api/me").status_code == 401

    follow(http := new_http(), link)
    for weak in "hunter2", "a" * 20, name:
        answer = http.put("/api/me/password", json={"password": weak})
        assert answer.status_code == 422
        assert weak not in answer.text


def test_guesses_are_limited_even_at_once_but_lock_nobody_else_out(user, name, new_http):
    guesser = new_http()
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda n: log_in(guesser, name, f"guess {n}"), range(8)))

    assert sorted(answer.status_code for answer in answers) == [401] * 5 + [429] * 3
    assert log_in(guesser, name).status_code == 429
    assert log_in(new_http(), name).status_code == 200


def test_a_cookie_changes_nothing_without_its_csrf_token(user, name, new_http):
    assert user.post("/api/logout", headers={"x-csrf-token": ""}).status_code == 403
    assert user.post("/api/logout", headers={"sec-fetch-site": "same-site"}).status_code == 403
    form = {"content": f'{{"name": "{name}", "password": "{PASSWORD}"}}'}
    assert new_http().post("/api/login", **form, headers={"content-type": "text/plain"}).is_error

    cookie = user.cookies["landwatch"]
    assert user.post("/api/logout").status_code == 204
    user.cookies["landwatch"] = cookie
    assert user.get("/api/me").status_code == 401


def test_a_new_password_or_invitation_or_disabling_ends_logins(stack, user, name, new_http):
    log_in(other := new_http(), name)
    change = {"current": "not the one", "password": "another few words"}
    assert user.put("/api/me/password", json=change).status_code == 422
    assert user.put("/api/me/password", json=change | {"current": PASSWORD}).status_code == 200
    assert [http.get("/api/me").status_code for http in (user, other)] == [200, 401]

    follow(other := new_http(), stack.command("user", "invite", name))
    assert [http.get("/api/me").status_code for http in (user, other)] == [401, 200]
    assert log_in(user, name, change["password"]).status_code == 401

    stack.command("user", "disable", name)
    assert other.get("/api/me").status_code == 401
    assert "disabled" in next(
        line for line in stack.command("user", "list").splitlines() if name in line
    )

    stack.command("user", "enable", name)
    follow(other := new_http(), stack.command("user", "invite", name))
    assert other.get("/api/me").status_code == 200


def test_a_tokens_link_lasts_no_longer_than_the_token_or_its_time(stack, new_http):
    made = stack.client.call("POST", "/tokens", json={"name": "kiosk", "role": "uploader"})
    bearer = {"authorization": f"Bearer {made['token']}"}
    first, second = (
        new_http().post("/api/login-links", headers=bearer).json()["path"] for _ in "12"
    )
    assert follow(http := new_http(), first).json()["role"] == "uploader"
    assert http.post("/api/login-links").status_code == 403

    portal = Backends(stack.backends.settings, "portal")
    with portal.work() as work:
        own = Login.sha256 == hash_token(second.rpartition("/")[2])
        work.session.execute(
            update(Login).where(own).values(expires_at=now() - datetime.timedelta(1))
        )
    portal.engine.dispose()
    assert follow(new_http(), second).status_code == 401
    stack.client.call("DELETE", f"/tokens/{made['id']}")
    assert http.get("/api/me").status_code == 401


def test_a_token_as_a_basic_password_only_reads(stack, new_http):
    http = new_http()
    http.headers["authorization"] = (
        "Basic " + base64.b64encode(f"qgis:{stack.home.token}".encode()).decode()
    )
    assert http.get("/api/sites").status_code == 200
    assert http.post("/api/login-links").status_code == 401
    assert http.get("/api/sites", headers={"authorization": "Basic %%"}).status_code == 401


def test_a_stranger_cannot_send_a_large_body_and_pages_run_only_their_own_code(new_http):
    http = new_http()
    assert log_in(http, "a", "b" * 100_000).status_code == 413
    policy = http.get("/").headers["content-security-policy"]
    assert "script-src 'self';" in policy
    assert "unsafe" not in policy
