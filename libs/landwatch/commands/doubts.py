"""`landwatch doubts`."""

from pathlib import Path

import click

from landwatch.printing import site_option
from landwatch_contracts.errors import InputError


@click.group()
def command() -> None:
    """Have the tiles that `refine` doubts kept or dropped in the portal."""


@command.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@site_option
def send(folder: Path, site: str) -> None:
    """Put them on a site's Training page. DIR is the --out of `refine`."""
    from landwatch.client.connection import Connection, site_path
    from landwatch_contracts.doubts import DOUBTS_FILE

    if not (path := folder / DOUBTS_FILE).is_file():
        raise InputError(f"{path} does not exist. Give the folder that `landwatch refine` wrote.")
    request = {"body": lambda: [path.read_bytes()], "headers": {"content-type": "application/json"}}
    with Connection.find() as connection:
        tiles = connection.call("POST", f"{site_path(site)}/doubts", **request)
        click.echo(f"{len(tiles)} tiles wait at {connection.url}/#{site_path(site)}/training")


@command.command()
@site_option
def dropped(site: str) -> None:
    """Print those that were dropped, as `refine --drop` takes them."""
    from landwatch.client.connection import Connection, site_path

    address = f"{site_path(site)}/doubts/dropped.txt"
    with Connection.find() as connection, connection.stream("GET", address) as response:
        click.echo(response.read(), nl=False)
