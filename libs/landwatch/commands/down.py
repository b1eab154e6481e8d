"""`landwatch down`."""

import click


@click.command()
def command() -> None:
    """Stop what `landwatch up` started. The data is kept."""
    from landwatch_platform.local import supervision
    from landwatch_platform.local.home import Home, default_folder

    home = Home.load(default_folder())
    was_up = home is not None and supervision.stop(home)
    click.echo("Landwatch is down." if was_up else "Landwatch was not running.")
