"""The URLs that alerts go to. Any part of one may be a credential, so no message repeats it."""

import logging
import re
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from pydantic import HttpUrl, ValidationError

from landwatch_contracts.errors import InputError
from landwatch_contracts.subscriptions import Channel

if TYPE_CHECKING:
    from apprise import Apprise

LOCAL_SCHEMES = (
    "blink1",
    "dbus",
    "gio",
    "glib",
    "gnome",
    "kde",
    "macosx",
    "qt",
    "syslog",
    "windows",
)
"""Apprise's ways of telling the machine that it runs on."""
_ADDRESS = re.compile(r"[\w!#$%&'*+/=^`{|}~-]+(\.[\w!#$%&'*+/=^`{|}~-]+)*@[\w-]+(\.[\w-]+)*")

# Both put URLs in their warnings.
for _name in ("apprise", "urllib3"):
    logging.getLogger(_name).propagate = False
    logging.getLogger(_name).addHandler(logging.NullHandler())


def channel_of(url: str) -> Channel:
    """`mailto://` with slashes is Apprise's, and names a mail server of its own."""
    if re.match("https?:", url, re.IGNORECASE):
        return Channel.WEBHOOK
    return Channel.EMAIL if re.match("mailto:(?!//)", url, re.IGNORECASE) else Channel.APPRISE


def normal_url(url: str) -> str:
    """One spelling for each receiver. A bare address is taken as e-mail."""
    url = url.strip()
    if _ADDRESS.fullmatch(url):
        return f"mailto:{url.replace('%', '%25')}"
    if channel_of(url) is not Channel.WEBHOOK:
        return url
    try:
        return str(HttpUrl(url))
    except ValidationError as error:
        raise InputError(f"The webhook's URL is wrong. {error.errors()[0]['msg']}.") from None


def shown_url(url: str) -> str:
    channel = channel_of(url)
    if channel is Channel.WEBHOOK:
        parts = urlsplit(url)
        hidden = "…" if parts.path.strip("/") or parts.query else ""
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}/{hidden}"
    return url if channel is Channel.EMAIL else f"{url.split(':')[0]}://…"


def address_of(url: str) -> str:
    address = unquote(url.partition(":")[2])
    if not _ADDRESS.fullmatch(address) or len(address) > 254:
        raise InputError("Give one e-mail address, as in mailto:inspector@example.org.")
    return address


def apprise_of(url: str) -> "Apprise":
    """For one receiver. Templates and key files are refused: a URL may not read local files."""
    from apprise import Apprise, AppriseAsset

    # With a time limit Apprise would send from one small pool, which dead receivers can fill.
    asset = AppriseAsset(
        app_id="Landwatch",
        app_desc="Landwatch",
        app_url="",
        image_url_mask="",
        image_url_logo="",
        image_path_mask="",
        service_timeout=0,
        allow_path="",
        allow_url="",
    )
    scheme, slashes, _ = url.lower().partition("://")
    is_remote = slashes and scheme.isalnum() and scheme not in LOCAL_SCHEMES
    plugin = Apprise.instantiate(url, asset) if is_remote else None
    if plugin is None or not plugin.enabled:
        raise InputError(
            "Alerts cannot go to this URL. Give an http(s) URL, mailto:ADDRESS, or a complete "
            "Apprise URL such as tgram://TOKEN/CHAT that names no template or key file."
        )
    if len(plugin) > 1:
        raise InputError(
            f"This URL has {len(plugin)} receivers. Subscribe each by itself, so that the others "
            "do not get an alert again whenever one of them fails."
        )
    return Apprise(plugin, asset=asset)
