"""Sends a digest to chat, SMS or a pager, through Apprise."""

import re

from apprise import NotifyFormat, NotifyType
from apprise.attachment.memory import AttachMemory

from landwatch_contracts.enums import Status, Verdict
from landwatch_notifier.digest import TEST, Digest, Outcome
from landwatch_notifier.pictures import pictures_of
from landwatch_notifier.wording import describe
from landwatch_platform.links import site_link
from landwatch_platform.receivers import apprise_of
from landwatch_platform.settings import Settings
from landwatch_platform.work import Backends

LISTED = 10
PICTURED = 1
TRIES_WITH_PICTURES = 2
"""Some services take the text and refuse the files, and would get the text again and again."""
_NO_MARKUP = str.maketrans("@<>[]`", "\uff20\u2039\u203a()'")
"""A site's name must not mention a channel or make a link."""


def send(backends: Backends, url: str, digest: Digest) -> Outcome:
    apprise = apprise_of(url)
    service, title = apprise[0], digest.title.translate(_NO_MARKUP)
    shows_pictures = service.attachment_support and digest.tries < TRIES_WITH_PICTURES
    pictures = pictures_of(backends, digest.standing[: PICTURED if shows_pictures else 0])
    is_urgent = any(f["properties"]["verdict"] == Verdict.ILLEGAL for f in digest.standing)
    with apprise.notify(
        _body(digest, backends.settings, service.body_maxlen - len(title) - 2),
        title,
        NotifyType.WARNING if is_urgent else NotifyType.INFO,
        NotifyFormat.TEXT,
        attach=[
            AttachMemory(jpeg, f"{finding}-{when}.jpg", "image/jpeg")
            for finding, pair in pictures.items()
            for when, jpeg in pair.items()
        ]
        or None,
    ) as result:
        if result:
            return Outcome(True, f"Sent to {service.service_name}")
        # Apprise's own words can hold a token, so only the status is taken from them.
        told = " ".join(entry.message for entry in result.logs())
    if status := re.search(r"error=(\d{3})\b", told):
        return Outcome(False, f"{service.service_name} answered HTTP {status[1]}")
    cause = "could not be reached" if "connection" in told.lower() else "did not take the message"
    return Outcome(False, f"{service.service_name} {cause}")


def _body(digest: Digest, settings: Settings, most_characters: int) -> str:
    """The link, and as many findings as fit. An SMS has room for none."""
    if digest.site is None:
        return TEST
    body = site_link(settings, digest.site)
    for feature in digest.features[:LISTED]:
        finding = describe(feature, settings)
        state = finding["status" if finding["status"] == Status.WITHDRAWN else "verdict"]
        more = (
            f"\n\n{state.upper()}: {finding['what']}, at {finding['position']}\n{finding['link']}"
        )
        if len(body) + len(more) > most_characters:
            break
        body += more
    return body
