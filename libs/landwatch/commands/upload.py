"""`landwatch upload`."""

import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from landwatch.options import imagery_options
from landwatch.printing import plain, print_site, site_option, wait_option
from landwatch.progress import progress_bars

if TYPE_CHECKING:
    from landwatch_contracts.resources import SurveyInfo
    from landwatch_geo.options import ImageryOptions

PATH = click.Path(path_type=Path)


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=PATH)
@site_option
@click.option("--date", type=click.DateTime(["%Y-%m-%d", "%Y%m%d"]), help="When it was flown.")
@click.option("--dsm", "dsms", multiple=True, type=PATH, help="A surface model.")
@wait_option
@imagery_options
def command(
    files: tuple[Path, ...],
    site: str,
    date: datetime.datetime | None,
    dsms: tuple[Path, ...],
    wait: bool,
    imagery: "ImageryOptions",
) -> None:
    """Upload a survey, making the site on first use.

    A FILE is an orthophoto, a folder or a zip. Files for a date that the site already has, such as
    a further tile or a surface model, make a new revision of that survey.
    """
    from landwatch.client import Client

    day = date.date() if date else None
    with Client.find() as client:
        with progress_bars() as show:
            uploads = client.upload(
                site, files, date=day, dsms=dsms, options=imagery, on_progress=show, on_note=_say
            )
            surveys = [s for upload in uploads if wait for s in client.wait(upload, show)]
        if not wait:
            for upload in uploads:
                client.await_check(upload)
            click.echo("Uploaded. `landwatch survey list` shows how far it has come.")
            return
        for survey in surveys:
            for line in _report(survey):
                _say(f"{survey.name}: {line}")
        if any(survey.state == "done" for survey in surveys):
            print_site(client.site(site))


def _say(line: str) -> None:
    click.echo(plain(line))


def _report(survey: "SurveyInfo") -> list[str]:
    lines = [f"survey {survey.id} of {survey.date or 'no date'} is {survey.state}."]
    lines += survey.quality["flags"] if survey.quality else []
    if survey.state == "withdrawn":
        lines.append("`landwatch survey restore` brings it back.")
    if survey.alignment and survey.alignment["state"] == "failed":
        lines.append("It could not be aligned, so it gives at most `inspect`.")
    return lines
