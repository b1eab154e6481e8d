"""`landwatch queues`."""

import click

from landwatch.printing import print_table


@click.command()
def command() -> None:
    """Show how much work waits for each service."""
    from landwatch.client.connection import Connection

    with Connection.find() as connection:
        found = connection.call("GET", "/queues")
    fields = "service", "event", "waiting", "in_hand", "dead_letters"
    rows = (
        [*(str(queue[field]) for field in fields), f"{queue['oldest_s'] or 0:.0f} s"]
        for queue in found["queues"]
    )
    print_table(("Service", "Message", "Waiting", "In hand", "Dead", "Oldest"), rows)
    click.echo(f"In the outbox: {found['outbox']}")
