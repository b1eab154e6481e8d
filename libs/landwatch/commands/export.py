"""`landwatch export`."""

from pathlib import Path

import click

from landwatch.printing import print_site, site_option


@click.command()
@site_option
@click.option("--out", required=True, type=click.Path(path_type=Path), metavar="DIR")
@click.option("--polygons", is_flag=True, help="Also write the land cover as landcover.gpkg.")
def command(site: str, out: Path, polygons: bool) -> None:
    """Write a site's results, as the same files that `run` writes."""
    from landwatch.client import Client

    with Client.find() as client:
        info = client.site(site)
        client.export(site, out, polygons=polygons)
    if not info.settled:
        click.echo(f"{site} is still being worked on. These are its last finished results.")
    print_site(info)
    click.echo(f"Report: {click.format_filename(out / 'report.html')}")
