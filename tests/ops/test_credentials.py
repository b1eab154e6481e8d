import io
import shlex
from urllib.parse import urlsplit

import pytest
from minio import Minio
from minio.error import S3Error

from tests.ops.waiting import until


def test_an_uploader_s_keys_reach_only_their_own_site_s_prefix(stack, farmland):
    site = "قرية one"
    printed = shlex.split(stack.command("credentials", "--site", site), comments=True)
    given = dict(word.split("=", 1) for word in printed if "=" in word)
    assert given["UPLOAD_TO"] == f"s3://landwatch/uploads/{site}/"
    names = "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"
    keys = dict(
        zip(("access_key", "secret_key", "session_token"), map(given.get, names), strict=True)
    )
    s3 = Minio(urlsplit(given["AWS_ENDPOINT_URL"]).netloc, **keys, secure=False)

    s3.fput_object("landwatch", own := f"uploads/{site}/a.tif", str(farmland.images[0]))
    assert [found.object_name for found in s3.list_objects("landwatch", f"uploads/{site}/")] == [
        own
    ]
    until(lambda: site in stack.client.call("GET", "/sites"), "the survey")

    others = "uploads/other/a.tif", f"uploads/{site}-2/a.tif", f"sources/{site}/a", "models/a.zip"
    refused = [lambda key=key: s3.put_object("landwatch", key, io.BytesIO(), 0) for key in others]
    refused += [
        lambda p=prefix: list(s3.list_objects("landwatch", p)) for prefix in ("", "uploads/")
    ]
    refused += [lambda: s3.get_object("landwatch", own), lambda: s3.remove_object("landwatch", own)]
    for request in refused:
        with pytest.raises(S3Error, match="AccessDenied"):
            request()


def test_a_name_that_a_policy_would_read_as_a_pattern_gets_no_keys(stack):
    assert "pattern" in stack.command("credentials", "--site", "a*", status=2)
