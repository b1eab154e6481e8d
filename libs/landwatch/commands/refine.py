"""`landwatch refine`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from landwatch.training_options import (
    FILE,
    PATH,
    budget_options,
    data_options,
    need,
    start_options,
    training_progress,
)

if TYPE_CHECKING:
    from landwatch_models.card import Architecture
    from landwatch_training.settings import Settings
    from landwatch_training.sources import Sources


@click.command()
@click.option("--out", required=True, type=PATH, metavar="DIR", help="The new model folder.")
@click.option("--drop", type=FILE, help="The tiles to leave out, as the review page saves them.")
@click.option(
    "--drop-share", type=click.FloatRange(0, 0.9), help="Or this share of the worst: 0.2."
)
@data_options
@start_options
@budget_options
def command(
    sources: "Sources",
    settings: "Settings",
    out: Path,
    drop: Path | None,
    drop_share: float | None,
    architecture: "Architecture | None",
    origin: str | None,
) -> None:
    """Train, find the tiles whose labels look wrong, and train without them.

    With neither --drop nor --drop-share it stops at a page of the worst tiles. Choose there, and
    repeat the command with --drop: the first training is not done again.
    """
    if drop and drop_share is not None:
        raise click.UsageError("Give --drop or --drop-share, not both.")
    need("torch", "onnx", "matplotlib")
    from landwatch_training.pages import REVIEW_FILE, write_report
    from landwatch_training.refinement import refine
    from landwatch_training.start import Start
    from landwatch_training.tables import by_model, print_tables

    start = Start.choose(architecture, origin)
    with training_progress() as show, sources.tiles() as tiles:
        refinement = refine(tiles, out, start, settings, drop or drop_share, show)
    write_report(refinement.evaluations, out)
    click.echo("On ground that was held out of training:\n")
    print_tables(*by_model(refinement.evaluations))
    review = click.format_filename(out / REVIEW_FILE)
    if len(refinement.evaluations) == 1:
        click.echo(f"Choose the tiles to drop in {review}, and repeat the command with --drop.")
    else:
        click.echo(f"Dropped {refinement.dropped} of {len(refinement.ranking)} tiles: see {review}")
        click.echo(f"Model: {click.format_filename(out)}")
