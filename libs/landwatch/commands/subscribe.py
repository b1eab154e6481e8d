"""`landwatch subscribe`."""

import sys
from pathlib import Path
from typing import Any

import click

from landwatch_contracts.enums import Kind, Verdict


@click.command()
@click.argument("url", required=False)
@click.option("--site", metavar="NAME", help="Only this site. By default all, future ones too.")
@click.option(
    "--area",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Only findings that touch the polygons in this vector file.",
)
@click.option("--crs", metavar="CRS", help="The area's CRS, if its file names none.")
@click.option(
    "--verdict",
    "verdicts",
    multiple=True,
    type=click.Choice([verdict.value for verdict in Verdict]),
    default=("illegal", "inspect"),
    show_default=True,
)
@click.option(
    "--kind",
    "kinds",
    multiple=True,
    type=click.Choice([kind.value for kind in Kind]),
    metavar="KIND",
    help="Only this kind, such as new_building. By default all.",
)
@click.option("--name", help="What to call it in lists, which hide most of a URL.")
@click.option("--list", "action", flag_value="list", help="List the subscriptions.")
@click.option("--log", "action", flag_value="log", help="Show an id's latest deliveries.")
@click.option("--test", "action", flag_value="test", help="Send an id a test message.")
@click.option("--remove", "action", flag_value="remove", help="End those of a URL or an id.")
def command(
    url: str | None,
    site: str | None,
    area: Path | None,
    crs: str | None,
    action: str | None,
    **filters: Any,
) -> None:
    """Send findings to a webhook, an e-mail address, chat or SMS: one digest a survey.

    \b
    https://host/path        a signed POST of a GeoJSON FeatureCollection
    mailto:name@example.org  e-mail with pictures
    tgram://TOKEN/CHAT       or any other Apprise URL
    -                        read the URL from standard input, to keep it out of the shell's history
    """
    from landwatch import subscribing
    from landwatch.client import Client

    if url == "-":
        url = sys.stdin.readline().strip()
    if not url and action != "list":
        raise click.UsageError("Give a URL or a subscription's id, or --list.")
    with Client.find() as client:
        if action == "list":
            lines = subscribing.listing(client, site)
        elif action == "log":
            lines = subscribing.delivery_log(client, url or "")
        elif action == "test":
            lines = subscribing.send_test(client, url or "")
        elif action == "remove":
            lines = subscribing.end(client, url or "", site)
        else:
            filters["kinds"] = filters["kinds"] or None
            filters["area"] = area and subscribing.read_area(area, crs)
            lines = subscribing.confirmation(client.subscribe(url or "", site, **filters))
    click.echo("\n".join(lines))
