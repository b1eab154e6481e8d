import ssl
from types import SimpleNamespace

import pytest
import trustme
from aiosmtpd.smtp import AuthResult
from shapely import box

from landwatch_notifier import mail
from landwatch_notifier.digest import Digest
from landwatch_notifier.letter import LISTED, compose
from landwatch_platform.settings import Settings
from tests.e2e.mail_server import MailServer

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:aiosmtpd", "ignore:Session.login_data")
TEST = Digest("msg_1", None, [], 0)
SERVERS = dict.fromkeys(
    ("database_url", "nats_url", "s3_url", "s3_access_key", "s3_secret_key"), ""
)


def send(smtp_url):
    settings = Settings(**SERVERS, smtp_url=smtp_url, smtp_from="البلدية <town@example.org>")
    return mail.send(SimpleNamespace(settings=settings), "mailto:a@example.org", TEST)


def login(_server, _session, _envelope, _mechanism, given):
    return AuthResult(success=given == (b"me@town", b"p/w"), handled=False)


@pytest.fixture
def tls(tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    return context


@pytest.mark.parametrize(("scheme", "option"), [("smtp", "tls_context"), ("smtps", "ssl_context")])
def test_a_password_goes_only_to_a_trusted_server(tls, tmp_path, monkeypatch, scheme, option):
    with MailServer(**{option: tls}, authenticator=login, auth_require_tls=False) as server:
        url = f"{scheme}://me%40town:p%2Fw@127.0.0.1:{server.port}"
        assert "CERTIFICATE_VERIFY_FAILED" in send(url).words

        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        assert send(url.replace("p%2Fw", "no")).words == "SMTP 535: the server refused the login"
        assert send(url).arrived

    [letter] = server.letters_to("a@example.org")
    assert letter["from"] == "البلدية <town@example.org>"


def test_a_password_travels_in_the_clear_only_if_the_url_says_so():
    with MailServer(authenticator=login, auth_require_tls=False) as server:
        url = f"smtp://me%40town:p%2Fw@127.0.0.1:{server.port}"
        assert not send(url).arrived
        assert send(f"{url}?starttls=no").arrived
    assert "ConnectionRefusedError" in send(url).words


def feature(number, status):
    properties = {"id": str(number), "site": "s", "kind": "new_building", "verdict": "illegal"}
    properties |= {"status": status, "area_m2": 90, "reason": "x", "patch": "p", "parcel_id": None}
    return {"properties": properties, "geometry": box(31, 30, 31.1, 30.1).__geo_interface__}


def test_a_long_digest_is_cut_and_still_tells_of_withdrawals():
    features = [feature(n, "open") for n in range(1000)] + [feature("gone", "withdrawn")]
    digest = Digest("msg_1", "a =?utf-8?q?=0ABcc:_b?=", features, 0)

    letter = compose(digest, {}, "a@example.org", Settings(**SERVERS))

    page = letter.get_body(("html",)).get_content()
    assert f"{1000 - LISTED} more" in page and "/findings/gone" in page and len(page) < 100_000
    assert letter["subject"].startswith("Landwatch: 1,000 illegal, 1 withdrawn in a ")
    assert b"\nBcc" not in letter.as_bytes().partition(b"\r\n\r\n")[0]
    assert letter.as_bytes().isascii()
