"""`landwatch examples`."""

import json
import tempfile
import zipfile
from pathlib import Path

import click

from landwatch.printing import site_option
from landwatch_contracts.errors import InputError


@click.command()
@site_option
@click.option("--out", required=True, type=click.Path(path_type=Path), metavar="DIR")
def command(site: str, out: Path) -> None:
    """Write a site's confirmed and dismissed findings as labelled tiles.

    Give the folder to `train` and `train-classifier`, beside your other data.
    """
    from landwatch.client.connection import Connection, site_path

    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} is not an empty folder. Give --out a new one.")
    with Connection.find() as connection, tempfile.TemporaryFile() as archive:
        with connection.stream("GET", f"{site_path(site)}/examples.zip") as response:
            archive.writelines(response.iter_bytes())
        with zipfile.ZipFile(archive) as packed:
            try:
                packed.extractall(out)
            except OSError as error:
                raise InputError(
                    f"{out} cannot be written: {error.strerror}. Give --out another folder."
                ) from None
            count = len(json.loads(packed.read("index.json")))
    click.echo(f"{count} tiles are in {click.format_filename(out)}")
