"""`landwatch survey`."""

import datetime
from typing import TYPE_CHECKING

import click

from landwatch.printing import plain, print_site, print_table, site_option, wait_option
from landwatch_contracts.errors import InputError

if TYPE_CHECKING:
    from landwatch.client import Client
    from landwatch_contracts.resources import SurveyInfo


@click.group()
def command() -> None:
    """List a site's surveys, or correct a mistaken upload.

    SURVEY is an id or its start, a file's name, or a date.
    """


@command.command("list")
@site_option
@click.option("--json", "as_json", is_flag=True, help="As JSON, with quality and alignment.")
def list_surveys(site: str, as_json: bool) -> None:
    """Show each survey and how far it has come."""
    from pydantic_core import to_json

    from landwatch.client import Client

    with Client.find() as client:
        surveys = _surveys_of(client, site)
    if as_json:
        click.echo(to_json(surveys, indent=2))
        return
    rows = ((s.id, s.date, s.revision, s.state, s.name, s.error or "") for s in surveys)
    print_table(("Id", "Date", "Revision", "State", "Name", ""), rows)


@command.command()
@click.argument("survey")
@click.argument("date", type=click.DateTime(["%Y-%m-%d", "%Y%m%d"]), metavar="DATE")
@site_option
@wait_option
def redate(survey: str, date: datetime.datetime, site: str, wait: bool) -> None:
    """Give a survey another date. It takes its place, and is compared again."""
    _correct(site, survey, wait, date=date.date().isoformat())


@command.command()
@click.argument("survey")
@site_option
@wait_option
def withdraw(survey: str, site: str, wait: bool) -> None:
    """Take a survey out, with the findings that rest on it. An earlier revision returns."""
    _correct(site, survey, wait, withdrawn=True)


@command.command()
@click.argument("survey")
@site_option
@wait_option
def restore(survey: str, site: str, wait: bool) -> None:
    """Bring a withdrawn survey back."""
    _correct(site, survey, wait, withdrawn=False)


def _surveys_of(client: "Client", site: str) -> "list[SurveyInfo]":
    if not (surveys := client.surveys(site)):
        client.site(site)  # It raises for a mistyped name.
    return surveys


def _correct(site: str, name: str, wait: bool, **correction: object) -> None:
    from landwatch.client import Client
    from landwatch.client.connection import site_path

    with Client.find() as client:
        surveys = _surveys_of(client, site)
        named = [s for s in surveys if name in (s.name, str(s.date)) or s.id.startswith(name)]
        states = ("withdrawn",) if correction.get("withdrawn") is False else ()
        likely = [s for s in named if s.state in states] or [
            s for s in named if s.state not in ("withdrawn", "replaced", "failed")
        ]
        if not name or len(found := likely or named) != 1:
            raise InputError(
                f"{name!r} names {'several surveys' if named else 'no survey'} of {site}. Give an "
                "id from `landwatch survey list`."
            )
        now = client.call("PATCH", f"{site_path(site)}/surveys/{found[0].id}", json=correction)
        done = "withdrawn" if now["state"] == "withdrawn" else f"the survey of {now['date']}"
        click.echo(plain(f"{now['name']} ({now['id']}) is now {done}."))
        if wait:
            print_site(client.settle(site))
