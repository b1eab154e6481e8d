"""`landwatch dead-letters`."""

import click

from landwatch.printing import print_table
from landwatch_contracts.errors import InputError


@click.command()
@click.option("--replay", "ids", multiple=True, metavar="ID", help="Send one again, or `all`.")
@click.option("--discard", multiple=True, metavar="ID", help="Take one off the list.")
def command(ids: tuple[str, ...], discard: tuple[str, ...]) -> None:
    """List the messages that a service gave up on, or replay them."""
    from landwatch.client import Client

    with Client.find() as client:
        letters = {letter["id"]: letter for letter in client.call("GET", "/dead-letters")}
        if not (ids or discard):
            fields = "id", "consumer", "site", "survey", "cause"
            rows = ([letter[field] for field in fields] for letter in letters.values())
            print_table([field.capitalize() for field in fields], rows)
            return
        if unknown := {*ids, *discard} - {*letters} - ({"all"} - {*discard}):
            raise InputError(
                f"There is no dead letter {min(unknown)}. Give no option to list them."
            )
        for letter in letters if "all" in ids else ids:
            client.call("POST", f"/dead-letters/{letter}/replay")
            click.echo(f"Replayed {letter}")
        for letter in discard:
            client.call("DELETE", f"/dead-letters/{letter}")
            click.echo(f"Discarded {letter}")
