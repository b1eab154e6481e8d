"""What the commands that talk to the portal print."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from landwatch_contracts.resources import SiteInfo

site_option = click.option("--site", required=True, metavar="NAME", help="The site's name.")
wait_option = click.option("--wait", is_flag=True, help="Return when the findings are stored.")


def plain(value: object) -> str:
    """Other people's text cannot steer the terminal."""
    text = "-" if value is None else str(value)
    return "".join(sign if sign.isprintable() else " " for sign in text)


def print_table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [list(heads), *([plain(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for number, line in enumerate(lines):
        cells = (cell.ljust(width) for cell, width in zip(line, widths, strict=True))
        click.secho("  ".join(cells).rstrip(), bold=number == 0)


def print_site(site: "SiteInfo") -> None:
    for note in site.notes:
        click.echo(plain(note))
    if site.findings:
        counts = (f"{count:,} {verdict}" for verdict, count in sorted(site.findings.items()))
        click.echo(f"Findings in {site.name}: {', '.join(counts)}")
