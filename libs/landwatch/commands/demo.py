"""`landwatch demo`."""

from pathlib import Path

import click


@click.command()
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    default="out/demo",
    show_default=True,
    metavar="DIR",
    help="Where the site's files and the results go.",
)
@click.option("--seed", type=click.IntRange(0), default=1, metavar="N", help="Draws another site.")
def command(out: Path, seed: int) -> None:
    """Push a synthetic site through the real services, and print its alerts.

    The demo starts a stack of its own, and stops and removes it at the end.
    """
    from landwatch.demo.tour import run_demo

    run_demo(out, seed)
