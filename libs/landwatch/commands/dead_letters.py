"""`landwatch dead-letters`."""

import click

from landwatch.printing import print_table
from landwatch_contracts.errors import InputError


@click.command()
@click.option("--replay", "ids", multiple=True, metavar="ID", help="Send one again, or `all`.")
def command(ids: tuple[str, ...]) -> None:
    """List the messages that a service gave up on, or replay them."""
    from landwatch.client import Client

    with Client.find() as client:
        letters = {letter["id"]: letter for letter in client.call("GET", "/dead-letters")}
        if not ids:
            fields = "id", "consumer", "site", "survey", "cause"
            rows = ([letter[field] for field in fields] for letter in letters.values())
            print_table([field.capitalize() for field in fields], rows)
            return
        if unknown := set(ids) - {*letters, "all"}:
            raise InputError(f"There is no dead letter {min(unknown)}. Leave out --replay to list.")
        for letter in letters if "all" in ids else ids:
            client.call("POST", f"/dead-letters/{letter}/replay")
            click.echo(f"Replayed {letter}")
