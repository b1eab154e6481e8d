"""Hands a digest to the mail server at `LANDWATCH_SMTP_URL`."""

import smtplib
import ssl
from contextlib import closing, suppress
from email.message import EmailMessage
from urllib.parse import unquote

from pydantic import AnyUrl

from landwatch_notifier.digest import Digest, Outcome
from landwatch_notifier.letter import PICTURED, compose
from landwatch_notifier.pictures import pictures_of
from landwatch_platform.receivers import address_of
from landwatch_platform.work import Backends


def send(backends: Backends, url: str, digest: Digest) -> Outcome:
    settings = backends.settings
    if settings.smtp_url is None:
        return Outcome(False, "The notifier has no LANDWATCH_SMTP_URL")
    pictures = pictures_of(backends, digest.standing[:PICTURED])
    letter = compose(digest, pictures, address_of(url), settings)
    try:
        _submit(letter, settings.smtp_url.get_secret_value(), settings.webhook_timeout_s)
    except smtplib.SMTPRecipientsRefused as error:
        [(code, _)] = error.recipients.values()
        return Outcome(False, f"SMTP {code}: the server refused the address")
    except smtplib.SMTPAuthenticationError as error:
        return Outcome(False, f"SMTP {error.smtp_code}: the server refused the login")
    except smtplib.SMTPResponseException as error:
        return Outcome(False, f"SMTP {error.smtp_code}: the server refused the message")
    except OSError as error:
        return Outcome(False, f"{type(error).__name__}: {error}")
    return Outcome(True, "SMTP 250")


def _submit(letter: EmailMessage, server: AnyUrl, timeout_s: float) -> None:
    """`smtp://` takes STARTTLS if it is offered, and insists on it before it gives a password."""
    host, tls = (server.host or "").strip("[]"), ssl.create_default_context()
    connection = (
        smtplib.SMTP_SSL(host, server.port or 465, timeout=timeout_s, context=tls)
        if server.scheme == "smtps"
        else smtplib.SMTP(host, server.port or 25, timeout=timeout_s)
    )
    with closing(connection) as smtp:
        smtp.ehlo_or_helo_if_needed()
        may_upgrade = server.scheme == "smtp" and ("starttls", "no") not in server.query_params()
        if may_upgrade and (server.username or smtp.has_extn("starttls")):
            smtp.starttls(context=tls)
        if server.username:
            smtp.login(unquote(server.username), unquote(server.password or ""))
        smtp.send_message(letter)
        with suppress(OSError):  # It has been accepted, and must not be sent again.
            smtp.quit()
