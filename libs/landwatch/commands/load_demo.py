"""`landwatch load-demo`."""

import datetime
import tempfile
from pathlib import Path

import click

from landwatch.printing import print_site

SITE = "synthetic-delta"


@click.command()
def command() -> None:
    """Load a synthetic site into the running system, unless it is there already.

    It has three surveys and four layers, and is named synthetic-delta.
    """
    from landwatch.client import Client
    from landwatch.synthetic import DEFAULT_EVENTS, Event, draw_site
    from landwatch_contracts.enums import Kind

    dates = [datetime.date(2026, month, 1) for month in (3, 5, 7)]
    events = [
        *DEFAULT_EVENTS,
        Event(Kind.NEW_BUILDING, survey=2, ground="forbidden"),
        Event(Kind.NEW_BUILDING, survey=2, ground="asset"),
        Event(Kind.LOST_FIELD, survey=2),
        Event(Kind.CLEARED_TREES, survey=2),
    ]
    with Client.find() as client, tempfile.TemporaryDirectory(prefix="landwatch-") as scratch:
        if len(client.surveys(SITE)) < len(dates):
            click.echo(f"Loading {SITE}", err=True)
            site = draw_site(Path(scratch), dates=dates, size_m=(420, 300), events=events)
            for kind in "zones", "register", "assets", "parcels":
                client.layer(SITE, kind, getattr(site, kind))
            for upload in client.upload(SITE, site.images):
                client.wait(upload)
        print_site(client.settle(SITE))
