"""`landwatch train`."""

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
@click.option("--name", help="The model's name, by default its folder's.")
@data_options
@start_options
@budget_options
@click.option(
    "--teacher",
    type=FILE,
    metavar="POINTS.csv",
    help="Have DINOv2 name open ground, with the help of these labelled points.",
)
@click.option(
    "--average-with",
    type=PATH,
    metavar="DIR",
    help="End on the mean of the new weights and those of this related model.",
)
def command(
    sources: "Sources",
    settings: "Settings",
    out: Path,
    name: str | None,
    architecture: "Architecture | None",
    origin: str | None,
    teacher: Path | None,
    average_with: Path | None,
) -> None:
    """Teach a model your region, from its register or other labels.

    DATA is orthophotos with --register or --labels, or folders of tiles with an index.json. The
    default model is fine-tuned unless you say otherwise. Repeat the command to go on after an
    interruption.
    """
    need("torch", "onnx", "matplotlib")
    from landwatch_models.model import load_model
    from landwatch_training.destination import check_free
    from landwatch_training.evaluation import evaluate, held_out
    from landwatch_training.pages import REPORT_FILE, write_report
    from landwatch_training.predictions import Contender
    from landwatch_training.start import Start
    from landwatch_training.tables import by_model, print_tables
    from landwatch_training.train import train

    check_free(out)
    start = Start.choose(architecture, origin)
    partner = load_model(average_with) if average_with else None
    with training_progress() as show, sources.tiles() as tiles:
        before = evaluate(Contender.of(start.model), held_out(tiles))
        after = train(
            tiles,
            out,
            start,
            settings,
            name=name,
            points=teacher,
            partner=partner,
            on_progress=show,
        )
    write_report([before, after], out)
    click.echo("On ground that was held out of training:\n")
    print_tables(*by_model([before, after]))
    click.echo(f"Model: {click.format_filename(out)}, with curves.png and {REPORT_FILE}")
