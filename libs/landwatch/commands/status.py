"""`landwatch status`."""

import json
import os

import click

from landwatch.printing import print_table


@click.command()
@click.option("--json", "as_json", is_flag=True, help="As JSON, with an admin's token.")
def command(as_json: bool) -> None:
    """Show the portal's address and the processes that run."""
    from landwatch.client.connection import Connection, running_home
    from landwatch_platform.local import supervision

    processes: dict[str, list[int]] = {}
    with Connection.find() as connection:
        if os.environ.get("LANDWATCH_URL"):
            connection.call("GET", "/sites")
        else:
            processes = supervision.processes(running_home()) or {}
    if as_json:
        status = {"portal": connection.url, "token": connection.token, "processes": processes}
        click.echo(json.dumps(status, indent=2))
        return
    click.echo(f"Portal: {connection.url}")
    if processes:
        rows = ((name, " ".join(map(str, ids)) or "restarting") for name, ids in processes.items())
        print_table(("Process", "Ids"), rows)
