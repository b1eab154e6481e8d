import hashlib
import random

import httpx

from landwatch_platform import keys
from tests.servers import until


def put(url, data):
    return httpx.put(url, content=data, trust_env=False, verify=False, timeout=60)


def test_a_file_resumes_from_its_parts_and_lands_under_its_true_hash(stack, site, new_http):
    data, http = random.Random(1).randbytes(34 << 20), new_http("uploader", [site])

    def advance(http=http):
        wanted = {"stamp": "ortho.tif", "size": len(data)}
        return http.post(f"/api/sites/{site}/transfers", json=wanted).raise_for_status().json()

    start = advance()
    size, urls = start["part_bytes"], start["urls"]
    assert [httpx.URL(url).port for url in urls.values()] == [stack.home.ports["minio"]] * 3
    put(urls["0"], data[:size]).raise_for_status()
    put(urls["1"], data[size : size + 1000]).raise_for_status()  # Not the whole part.
    assert put(urls["2"].replace("/00002", "/sha256"), b"0" * 64).status_code == 403

    resumed = advance()
    assert (list(resumed["urls"]), resumed["missing_bytes"]) == (["1", "2"], len(data) - size)
    assert advance(new_http("uploader", [site]))["missing_bytes"] == len(data)
    for number, url in resumed["urls"].items():
        put(url, data[int(number) * size :][:size]).raise_for_status()

    sha256 = until(lambda: advance()["sha256"])
    assert sha256 == hashlib.sha256(data).hexdigest()
    assert stack.backends.store.get(keys.source(site, sha256)) == data
    until(lambda: len(stack.backends.store.listing(f"{keys.TRANSFERS}{site}/")) == 1)
    assert advance() == {"part_bytes": size, "missing_bytes": 0, "urls": {}, "sha256": sha256}


def test_the_largest_file_has_few_enough_parts_and_a_larger_is_refused(site, new_http):
    http, address = new_http("uploader", [site]), f"/api/sites/{site}/transfers"
    largest = http.post(address, json={"stamp": "a", "size": 200 << 30}).json()
    assert (200 << 30) / largest["part_bytes"] <= 10_000
    assert http.post(address, json={"stamp": "a", "size": 201 << 30}).status_code == 422
