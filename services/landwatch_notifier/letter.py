"""A digest as an e-mail, in plain text and in HTML with its pictures inside."""

import re
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime, parseaddr
from functools import cache
from typing import Any

import jinja2

from landwatch_notifier.digest import TEST, Digest
from landwatch_notifier.pictures import Pictures
from landwatch_notifier.wording import describe
from landwatch_platform.links import site_link
from landwatch_platform.settings import Settings
from landwatch_platform.tables.columns import now
from landwatch_reports.palette import VERDICT_COLOURS

PICTURED = 10
LISTED = 40
"""Gmail cuts a message off after 102 kB of HTML."""


def compose(
    digest: Digest, pictures: dict[str, Pictures], address: str, settings: Settings
) -> EmailMessage:
    letter = EmailMessage(SMTP.clone(cte_type="7bit"))
    sender = settings.smtp_from or "Landwatch <landwatch@localhost>"
    domain = parseaddr(sender)[1].rpartition("@")[2]
    letter["From"], letter["To"] = sender, address
    letter["Subject"] = re.sub(r"=\?", "= ?", digest.title)  # Or it would be decoded as a header.
    letter["Date"] = format_datetime(now())
    letter["Message-ID"] = f"<{digest.id}@{domain}>"  # Lets a mailbox drop a repeat.
    letter["Auto-Submitted"] = "auto-generated"
    if digest.site is None:
        letter.set_content(TEST)
        return letter

    standing, withdrawn = digest.standing[:LISTED], digest.withdrawn[:LISTED]
    values: dict[str, Any] = {
        "digest": digest,
        "link": site_link(settings, digest.site),
        "standing": [describe(feature, settings) for feature in standing],
        "withdrawn": [describe(feature, settings) for feature in withdrawn],
        "left_out": len(digest.features) - len(standing) - len(withdrawn),
        "pictures": pictures,
        "colours": VERDICT_COLOURS,
    }
    text, page = (_templates().get_template(f"letter.{kind}") for kind in ("txt", "html"))
    letter.set_content(text.render(values))
    letter.add_alternative(page.render(values), subtype="html")
    body: Any = letter.get_body(("html",))
    for finding, pair in pictures.items():
        for when, jpeg in pair.items():
            name = f"{finding}-{when}"
            body.add_related(
                jpeg,
                "image",
                "jpeg",
                cid=f"<{name}@landwatch>",
                filename=f"{name}.jpg",
                disposition="inline",
            )
    return letter


@cache
def _templates() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader("landwatch_notifier"),
        autoescape=jinja2.select_autoescape(),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
