"""`landwatch compare`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from landwatch.training_options import (
    ARCHITECTURES,
    PATH,
    budget_options,
    data_options,
    need,
    training_progress,
)

if TYPE_CHECKING:
    from landwatch_training.settings import Settings
    from landwatch_training.sources import Sources


@click.command(epilog=f"NAME is one of {', '.join(ARCHITECTURES)}, random-forest and svm.")
@click.option(
    "--out", required=True, type=PATH, metavar="DIR", help="For the report and new models."
)
@click.option(
    "--model", "folders", multiple=True, metavar="DIR|default", help="A model to score as it is."
)
@click.option(
    "--train",
    "names",
    multiple=True,
    metavar="NAME[:random]",
    help="An architecture to train from its published encoder or random weights, or a baseline.",
)
@data_options
@budget_options
def command(
    sources: "Sources",
    settings: "Settings",
    out: Path,
    folders: tuple[str, ...],
    names: tuple[str, ...],
) -> None:
    """Score models, architectures and baselines side by side.

    All are scored on the same held-out ground, and those given with --train learn from the same
    crops. Repeat the command to go on after an interruption.
    """
    from landwatch_models.model import load_model
    from landwatch_training.evaluation import Evaluation, evaluate, held_out
    from landwatch_training.pages import REPORT_FILE, write_report
    from landwatch_training.predictions import Contender
    from landwatch_training.progress import tracked
    from landwatch_training.tables import by_model, print_tables

    if not folders and not names:
        raise click.UsageError("Give what to compare, with --model and --train.")
    models = {
        folder: load_model(None if folder == "default" else Path(folder)) for folder in folders
    }
    evaluations: list[Evaluation] = []
    with training_progress() as show, sources.tiles() as tiles:
        if names:
            need("torch", "onnx", "sklearn")
            from landwatch_training.comparison import train_each

            evaluations += train_each(names, tiles, out, settings, show)
        for name, model in models.items():
            report = tracked(show, f"Comparing {name}")
            evaluations.append(evaluate(Contender.of(model, name), held_out(tiles), report))
    write_report(evaluations, out)
    print_tables(*by_model(evaluations))
    click.echo(f"Report: {click.format_filename(out / REPORT_FILE)}")
