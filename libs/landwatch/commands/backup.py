"""`landwatch backup`."""

from pathlib import Path

import click


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
def command(folder: Path) -> None:
    """Copy the database and the bucket into FOLDER, while the system runs.

    A second backup into the same FOLDER copies only the new objects. It needs the services'
    LANDWATCH_* variables, or else the stack in $LANDWATCH_HOME.
    """
    from landwatch.client.servers import server_settings, told_plainly
    from landwatch_platform.backup import back_up
    from landwatch_platform.work import Backends

    with told_plainly():
        index = back_up(Backends(server_settings(), "backup"), folder)
    click.echo(f"Backed up {len(index.tables)} tables and {len(index.objects)} objects to {folder}")
