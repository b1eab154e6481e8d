"""`landwatch login`."""

from urllib.parse import quote

import click


@click.command()
@click.option("--site", metavar="NAME", help="Open this site's map.")
def command(site: str | None) -> None:
    """Print a link that logs a browser in to the portal, with the rights of your token.

    It works once, within 12 hours.
    """
    from landwatch.client.connection import Connection, site_path

    page = f"?to={quote(site_path(site))}" if site else ""
    with Connection.find() as connection:
        click.echo(connection.url + connection.call("POST", "/login-links")["path"] + page)
