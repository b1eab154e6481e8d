"""`landwatch layer`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from landwatch.options import layer_options
from landwatch.printing import plain, print_site, site_option
from landwatch_contracts.enums import LayerKind

if TYPE_CHECKING:
    from landwatch_geo.options import LayerOptions

JUDGING_S = 20


@click.command()
@click.argument("kind", type=click.Choice([kind.value for kind in LayerKind]))
@click.argument("file", type=click.Path(path_type=Path))
@site_option
@layer_options
def command(kind: str, file: Path, site: str, layer_options: "LayerOptions") -> None:
    """Store a new version of a layer. The site's findings are judged again."""
    from landwatch.client import Client

    with Client.find() as client:
        layer = client.layer(site, kind, file, layer_options)
        click.echo(plain(layer.description))
        click.echo(f"Stored as version {layer.number} of the {kind} of {site} ({layer.version}).")
        if not any(survey.state.is_moving for survey in client.surveys(site)):
            info = client.settle(site, JUDGING_S)
            if info.settled:
                print_site(info)
