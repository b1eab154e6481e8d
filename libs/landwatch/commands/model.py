"""`landwatch model`."""

import functools
import tempfile
from pathlib import Path

import click

from landwatch.printing import plain, print_site, print_table, site_option, wait_option


@click.group()
def command() -> None:
    """Store models, and choose which one maps a site."""


@command.command()
@click.argument("folder", type=click.Path(path_type=Path))
def push(folder: Path) -> None:
    """Store a model folder. No site uses it until it is assigned."""
    from landwatch.client import Client
    from landwatch.client.files import chunks
    from landwatch_models.card import read_card
    from landwatch_platform.model_store import pack_model

    read_card(folder)
    with Client.find() as client, tempfile.TemporaryDirectory(prefix="landwatch-") as scratch:
        pack_model(folder, archive := Path(scratch, "model.zip"))
        model = client.call("POST", "/models", body=functools.partial(chunks, archive))
    click.echo(plain(f"Stored {model['name']} as {model['id']}"))


@command.command("list")
def list_models() -> None:
    """Show the stored models, and the sites that use each."""
    from landwatch.client import Client

    with Client.find() as client:
        sites = [client.site(name) for name in client.call("GET", "/sites")]
        models = client.call("GET", "/models")
    rows = []
    for model in models:
        users = ", ".join(site.name for site in sites if site.model == model["id"])
        day = model["created_at"][:10]
        rows.append((model["id"], model["name"], model["resolution_m"], day, users))
    print_table(("Id", "Name", "Metres", "Stored", "Sites"), rows)


@command.command()
@click.argument("model")
@site_option
@click.option("--force", is_flag=True, help="Even if it scores worse, or cannot be scored.")
@wait_option
def assign(model: str, site: str, force: bool, wait: bool) -> None:
    """Have a site mapped by MODEL, an id or a name, unless it scores worse there.

    All the site's surveys are mapped again, so the new model raises no false change.
    """
    _change(site, wait, "PUT", "", {"model": model, "force": force})


@command.command()
@site_option
@wait_option
def rollback(site: str, wait: bool) -> None:
    """Go back to the model that the site had before."""
    _change(site, wait, "POST", "/rollback", None)


def _change(site: str, wait: bool, method: str, action: str, body: object) -> None:
    from landwatch.client import Client
    from landwatch.client.connection import site_path

    with Client.find() as client:
        made = client.call(method, f"{site_path(site)}/model{action}", json=body)
        click.echo(f"{site} is now mapped by {made['model']}.")
        if made["score"] is not None:
            scores = f"{made['score']:.3f}, against {made['previous_score']:.3f} before"
            click.echo(f"Its IoU with the register is {scores}.")
        elif not client.surveys(site):
            click.echo("It has no survey yet.")
        if wait:
            print_site(client.settle(site))
