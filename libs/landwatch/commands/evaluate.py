"""`landwatch evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from landwatch.training_options import PATH, data_options, training_progress

if TYPE_CHECKING:
    from landwatch_training.sources import Sources


@click.command()
@click.option("--model", type=PATH, metavar="DIR", help="A model folder, in place of the default.")
@click.option("--out", type=PATH, metavar="DIR", help="Where the report and the JSON go.")
@click.option(
    "--split",
    type=click.Choice(["train", "val", "test", "all"]),
    help="By default val and test. Use all if the model never saw the data.",
)
@data_options
def command(
    sources: "Sources",
    model: Path | None,
    out: Path | None,
    split: Literal["train", "val", "test", "all"] | None,
) -> None:
    """Score a model against labels, by region and by class.

    DATA is orthophotos with --register or --labels, or folders of tiles with an index.json.
    """
    from landwatch_models.model import load_model
    from landwatch_training.evaluation import evaluate, held_out
    from landwatch_training.pages import REPORT_FILE, write_report
    from landwatch_training.predictions import Contender
    from landwatch_training.progress import tracked
    from landwatch_training.tables import by_class, by_region, confusion, print_tables

    contender = Contender.of(load_model(model))
    with training_progress() as show, sources.tiles() as tiles:
        scored = tiles if split == "all" else held_out(tiles, split)
        evaluation = evaluate(contender, scored, tracked(show, "Scoring"))
    *_, everything = evaluation.regions.values()
    print_tables(by_region(evaluation), by_class(evaluation), confusion(everything))
    if out:
        write_report([evaluation], out)
        click.echo(f"Report: {click.format_filename(out / REPORT_FILE)}")
