"""`landwatch restore`."""

from pathlib import Path

import click


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
def command(folder: Path) -> None:
    """Fill a new, empty system from the backup in FOLDER.

    It needs the bootstrap job's LANDWATCH_* variables, or else the stack in $LANDWATCH_HOME.
    """
    from landwatch.client.servers import server_settings, told_plainly
    from landwatch_platform.restore import restore

    with told_plainly():
        index = restore(server_settings(), folder)
    click.echo(f"Restored the backup of {index.created_at:%Y-%m-%d %H:%M} UTC")
