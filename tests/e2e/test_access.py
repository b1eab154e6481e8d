import hashlib

import httpx
import pytest
from sqlmodel import select

from landwatch.client import Client
from landwatch_contracts.errors import InputError, LandwatchError
from landwatch_platform.tables.portal import Token


def client_for(stack, role, sites):
    made = stack.client.call("POST", "/tokens", json={"name": role, "role": role, "sites": sites})
    return Client(stack.home.portal_url, made["token"]), made["id"]


@pytest.mark.parametrize("headers", [{}, {"authorization": "Bearer lw_wrong"}])
def test_a_stranger_gets_401_from_every_route(stack, headers):
    paths = stack.client.call("GET", "/openapi.json")["paths"]
    routes = [(m, path) for path in paths for m in paths[path] if path.startswith("/api/sites")]
    with httpx.Client(base_url=stack.home.portal_url, headers=headers, trust_env=False) as http:
        assert {http.request(method, path).status_code for method, path in routes} == {401}
        assert http.get("/api/tokens").status_code == 401
        assert http.get("/health").status_code == 200


def test_a_token_reaches_only_its_role_and_its_sites(stack, site, farmland):
    uploader, token_id = client_for(stack, "uploader", [site])
    inspector, _ = client_for(stack, "inspector", [site])
    local_admin, _ = client_for(stack, "admin", [site])

    uploader.wait(*uploader.upload(site, farmland.images[:1]))
    assert inspector.findings(site) == []
    assert inspector.call("GET", "/sites") == [site]
    for refused in (
        lambda: uploader.upload("elsewhere", farmland.images[:1]),
        lambda: uploader.findings(site),
        lambda: inspector.findings("elsewhere"),
        lambda: inspector.subscribe(stack.home.portal_url, site),
        lambda: local_admin.subscribe(stack.home.portal_url),
        lambda: local_admin.call("POST", "/tokens", json={"name": "x", "role": "admin"}),
    ):
        with pytest.raises(LandwatchError, match=r"needs an|no rights|not for this site"):
            refused()

    stack.client.call("DELETE", f"/tokens/{token_id}")
    with pytest.raises(LandwatchError, match="revoked"):
        uploader.surveys(site)
    with stack.backends.work() as work:
        stored = str(work.session.exec(select(Token)).all())
    assert hashlib.sha256(inspector.token.encode()).hexdigest() in stored
    assert inspector.token not in stored


def test_a_file_must_match_its_hash_and_stay_in_its_folder(stack, site):
    sha256 = hashlib.sha256(b"one").hexdigest()
    source, uploads = f"/sites/{site}/sources/{sha256}", f"/sites/{site}/uploads"

    with pytest.raises(InputError, match="SHA-256"):
        stack.client.call("PUT", source, body=lambda: iter([b"another"]))
    for name, words in ("a.tif", "has not been sent"), ("../a.tif", "not a relative path"):
        with pytest.raises(InputError, match=words):
            stack.client.call("POST", uploads, json={"files": [{"name": name, "sha256": sha256}]})
