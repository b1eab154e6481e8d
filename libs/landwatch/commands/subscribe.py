"""`landwatch subscribe`."""

import click

from landwatch_contracts.enums import Kind, Verdict


@click.command()
@click.argument("url")
@click.option("--site", metavar="NAME", help="Only this site. By default all, future ones too.")
@click.option(
    "--verdict",
    "verdicts",
    multiple=True,
    type=click.Choice([verdict.value for verdict in Verdict]),
    default=("illegal", "inspect"),
    show_default=True,
)
@click.option("--kind", "kinds", multiple=True, type=click.Choice([kind.value for kind in Kind]))
@click.option("--remove", is_flag=True, help="Stop sending there.")
def command(
    url: str, site: str | None, verdicts: tuple[str, ...], kinds: tuple[str, ...], remove: bool
) -> None:
    """Send findings to a URL, as a signed POST of a GeoJSON FeatureCollection."""
    from landwatch.client import Client
    from landwatch_contracts.errors import InputError

    with Client.find() as client:
        if not remove:
            made = client.subscribe(url, site, verdicts=verdicts, kinds=kinds or None)
            click.echo(f"Alerts of {site or 'every site'} go to {made.url}")
            click.echo(f"Signing secret: {made.secret}")
            return
        there = [
            subscription["id"]
            for subscription in client.call("GET", "/subscriptions")
            if subscription["url"] in (url, f"{url}/") and site in (None, subscription["site"])
        ]
        if not there:
            raise InputError(f"No alerts go to {url}. Check the URL and the site.")
        for subscription in there:
            client.call("DELETE", f"/subscriptions/{subscription}")
        click.echo(f"No more alerts{f' of {site}' if site else ''} go to {url}")
