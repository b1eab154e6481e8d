"""`landwatch run`."""

import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from landwatch.options import imagery_options, layer_options
from landwatch.progress import progress_bars

if TYPE_CHECKING:
    from landwatch.api import Results

PATH = click.Path(path_type=Path)


@click.command()
@click.argument("images", metavar="IMAGE...", nargs=-1, required=True, type=PATH)
@click.option("--out", required=True, type=PATH, metavar="DIR", help="Where the results go.")
@click.option("--zones", type=PATH, help="Where building is allowed.")
@click.option("--register", type=PATH, help="The official buildings.")
@click.option(
    "--assets", type=PATH, help="Canals, pipelines and the like, to keep a distance from."
)
@click.option("--parcels", type=PATH, help="Ties each finding to its parcel.")
@click.option("--boundary", type=PATH, help="Results are clipped to it.")
@click.option("--dsm", "dsms", multiple=True, type=PATH, help="A surface model, one for each date.")
@click.option("--site", default="", metavar="NAME", help="The site's name in the report.")
@click.option("--date", type=click.DateTime(["%Y-%m-%d"]), help="Makes all the images one survey.")
@click.option("--model", type=PATH, metavar="DIR", help="A model folder, in place of the default.")
@click.option("--polygons", is_flag=True, help="Also write the land cover as landcover.gpkg.")
@click.option("--set", "settings", multiple=True, metavar="NAME=VALUE", help="Changes a threshold.")
@imagery_options
@layer_options
def command(
    out: Path, date: datetime.datetime | None, settings: tuple[str, ...], **arguments: Any
) -> None:
    """Map orthophotos, find what changed and judge it, with no servers.

    An IMAGE is a file, a folder or a zip. A date such as 2026-03-01 in its name dates it, and
    images of one date form one survey. One survey gives a map and a register audit.
    """
    from landwatch.api import run

    arguments["thresholds"] = dict(setting.partition("=")[::2] for setting in settings)
    with progress_bars() as show:
        results = run(out=out, date=date.date() if date else None, on_progress=show, **arguments)
    for note in results.notes:
        click.echo(note)
    _print_table(results)
    click.echo(f"Report: {click.format_filename(out / 'report.html')}")


def _print_table(results: "Results") -> None:
    findings = results.findings
    click.echo(f"\n{len(results.buildings):,} buildings, {len(findings):,} findings")
    if len(findings):
        click.secho(f"\n{'Verdict':9}{'Kind':22}{'Findings':>9}{'Area, m²':>11}", bold=True)
    for (verdict, kind), areas in findings.groupby(["verdict", "kind"], sort=False)["area_m2"]:
        line = f"{verdict:9}{kind:22}{len(areas):9,}{areas.sum():11,.0f}"
        click.secho(line, fg={"illegal": "red", "inspect": "yellow"}.get(verdict))
    click.echo()
